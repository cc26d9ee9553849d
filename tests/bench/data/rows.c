/* Backlot's half of ../data.mjs: prints the milliseconds that reading and checking FOLDER's NAME takes. */
#include "../support/measure.h"
#include "data/documents/document.h"
#include "data/library/library.h"
#include "hosts/files/files.h"
#include "intake/checker.h"

#include <backlot/folder.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct sample {
    const char *path;
    bl_buffer text;
    bl_source source;
} sample;

static void read_and_check(void *context) {
    const sample *s = context;
    bl_document *document =
        bl_document_read_among(s->text.bytes, s->text.size, &(bl_document_options){s->path, &bl_data_kind}, &s->source);
    const bl_data *data = bl_document_content(document, &bl_data_kind);
    if (!data || !data->schema || document->json.diagnostic_count)
        abort();
    bl_document_destroy(document);
}

int main(int count, char **arguments) {
    if (count != 3)
        return 2;
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", arguments[1], arguments[2]);
    bl_library *library = bl_library_load(arguments[1], NULL);
    sample s = {arguments[2]};
    if (!library || !bl_stream_read(bl_file_open(path), &s.text))
        return 1;
    s.source = bl_library_source(library);
    s.source.checker = &bl_data_checker;
    contender backlot = {read_and_check, &s};
    measure(&backlot, 1);
    printf("%f\n", 1000 * backlot.seconds);
    bl_buffer_free(&s.text);
    bl_library_destroy(library);
    return 0;
}

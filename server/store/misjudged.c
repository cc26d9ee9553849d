#include "store/misjudged.h"

#include "data/documents/document.h"

#include <string.h>

/** A file that was made as that kind may show little of it, but then it fits. One that is of another doesn't. */
static bool is_misjudged(const bl_document *document) {
    const bl_json *json = &document->json;
    int strangers = 0;
    for (int i = 0; i < json->diagnostic_count; i++)
        strangers += strcmp(json->diagnostics[i].code, "unknown-key") == 0;
    return bl_kind_of_content(document->path, json->root) != document->kind &&
           (json->error_count || json->omitted[BL_WARNING] || 2 * strangers > bl_json_count(json->root));
}

void bl_sql_is_misjudged(sqlite3_context *call, int count, sqlite3_value **values) {
    (void)count;
    const void *bytes = sqlite3_value_blob(values[2]);
    if (!bytes)
        return;
    bl_document_options options = {(const char *)sqlite3_value_text(values[0]),
                                   bl_kind_named((const char *)sqlite3_value_text(values[1]))};
    bl_document *document = bl_document_read(bytes, (size_t)sqlite3_value_bytes(values[2]), &options);
    if (!document)
        sqlite3_result_error_nomem(call);
    else if (document->is_json)
        sqlite3_result_int(call, is_misjudged(document));
    bl_document_destroy(document);
}

#include "corpus.h"

#include "unit.h"

#include <stdio.h>
#include <stdlib.h>

static const char *read_and_close(FILE *file) {
    bl_buffer text = {0};
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        bl_buffer_append(&text, block, size);
    fclose(file);
    return take_text(&text);
}

const char *corpus_text(const char *path) {
    const char *given = getenv("BACKLOT_CORPUS"), *whole = text_of("%s/%s", given ? given : "../shared/corpus", path);
    FILE *file = fopen(whole, "rb");
    if (!file) {
        print_message("Skipped: %s is absent.\n", whole);
        skip();
        return "";
    }
    return read_and_close(file);
}

const char *manual_example(const char *kind) {
    static const char fence[] = "```json\n";
    FILE *file = fopen(text_of("docs/%s.md", kind), "rb");
    const char *start = file ? strstr(read_and_close(file), fence) : NULL;
    const char *end = start ? strstr(start, "\n```") : NULL;
    if (!end) {
        fail_msg("docs/%s.md has no JSON example.", kind);
        return "";
    }
    start += strlen(fence);
    return bl_arena_copy(scratch(), start, (size_t)(end - start));
}

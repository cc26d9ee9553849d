#include "corpus.h"

#include "unit.h"

#include <stdio.h>
#include <stdlib.h>

static const char *read_or_skip(const char *path) {
    const char *given = getenv("BACKLOT_CORPUS"), *whole = text_of("%s/%s", given ? given : "../shared/corpus", path);
    FILE *file = fopen(whole, "rb");
    if (!file) {
        print_message("Skipped: %s is absent.\n", whole);
        skip();
        return "";
    }
    bl_buffer text = {0};
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        bl_buffer_append(&text, block, size);
    fclose(file);
    return take_text(&text);
}

const char *corpus_text(const char *path) {
    return read_or_skip(path);
}

static const char *object_end(const char *start) {
    int depth = 0;
    do {
        depth += (*start == '{') - (*start == '}');
    } while (*++start && depth);
    return start;
}

const char *format_example(const char *kind, int index) {
    static const char *const pages[][2] = {
        {"weapons", "../reference/000_b1bf3ce73d0da490.txt"},
        {"model-settings", "../reference/003_dfa56679ccea3813.txt"},
        {"plays", "../reference/004_a1570cc3ecb39401.txt"},
        {"graphs", "../animation.md"},
    };
    const char *page = "";
    for (int i = 0; i < BL_COUNT(pages); i++)
        page = strcmp(pages[i][0], kind) == 0 ? read_or_skip(pages[i][1]) : page;
    for (const char *at = page; (at = strstr(at, "\n{\n")) != NULL; at++)
        if (index-- == 0)
            return bl_arena_copy(scratch(), at + 1, (size_t)(object_end(at + 1) - at - 1));
    return NULL;
}

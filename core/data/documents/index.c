#include "data/documents/index.h"

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"

#include <backlot/document.h>

#include <string.h>

const char *bl_name_key(bl_arena *arena, const char *path, const char *name) {
    int64_t number;
    if (!bl_path_may_be_document(path) && bl_integer_parse(bl_path_stem(arena, path), &number))
        return BL_NUMBERED_KEY;
    const char *key = name ? bl_text_folded(arena, name) : NULL;
    return key && strcmp(key, bl_path_key(arena, path)) != 0 ? key : NULL;
}

typedef struct indexed {
    const bl_listing *file;
    const struct indexed *next;
} indexed;

static void add_key(bl_index *index, const char *key, const bl_listing *file) {
    indexed *entry = key ? bl_arena_take(index->by_key.arena, 1, sizeof *entry) : NULL;
    if (entry) {
        *entry = (indexed){file, bl_table_get(&index->by_key, key)};
        bl_table_put(&index->by_key, key, entry);
    }
}

void bl_index_add(bl_index *index, const bl_listing *file) {
    add_key(index, bl_path_key(index->by_key.arena, file->path), file);
    add_key(index, bl_name_key(index->by_key.arena, file->path, file->name), file);
}

void bl_index_find(const bl_index *index, const char *key, bl_listing_visitor visit, void *visitor) {
    for (const indexed *entry = bl_table_get(&index->by_key, key); entry; entry = entry->next)
        visit(visitor, entry->file);
}

#include "kinds/data/tables.h"

#include "data/documents/kind.h"
#include "json/patch.h"

#include <string.h>

/** `variant` is the key's field, a line break and the pointer to the rows. Either may be empty. */
static const bl_table_keys *list_keys(bl_arena *arena, const char *path, const bl_json_value *root,
                                      const char *variant) {
    const char *pointer = strchr(variant, '\n');
    if (!pointer)
        return NULL;
    const bl_json_value *container =
        pointer[1] ? bl_json_at(arena, root, pointer + 1) : bl_rows_find(arena, root, NULL).container;
    container = container || pointer[1] ? container : root;
    bl_table_keys *keys =
        bl_json_is(container, BL_JSON_OBJECT | BL_JSON_ARRAY) ? bl_arena_take(arena, 1, sizeof *keys) : NULL;
    if (!keys)
        return NULL;
    const char *field =
        pointer > variant ? bl_arena_copy(arena, variant, (size_t)(pointer - variant)) : bl_rows_key_field(container);
    *keys = (bl_table_keys){path, container, field, {arena}};
    BL_JSON_EACH (row, container) {
        const char *key = bl_is_row(row) ? bl_row_key(arena, row, field) : NULL;
        if (key)
            bl_table_claim(&keys->rows, key, row);
    }
    return keys;
}

static const char NO_ROWS[] = "It has no list or object there.";

static const void *read_table(bl_opening *opening) {
    bl_json json = {opening->arena, .syntax = &bl_commented_json};
    if (opening->file->size > opening->files->limits.document ||
        !bl_files_read_json(opening->files, opening->file, &json))
        return bl_opening_fail(opening, "It is not JSON.");
    const bl_table_keys *keys = list_keys(opening->arena, opening->file->path, json.root, opening->variant);
    return keys ? keys : bl_opening_fail(opening, NO_ROWS);
}

static const bl_format table_format = {"table", read_table};

const bl_table_keys *bl_table_open(bl_files *files, bl_schema_place link, const char *own_path,
                                   const bl_json_value *own, const char **fault) {
    const char *written = bl_json_text(link.value, "table"), *field = bl_json_text(link.value, "key"),
               *mark = strchr(written, '#');
    const char *path = bl_arena_print(files->arena, "%.*s", (int)strcspn(written, "#"), written);
    const char *variant = bl_arena_print(files->arena, "%s\n%s", field ? field : "", mark ? mark + 1 : "");
    const bl_listing *file = *path ? bl_files_resolve(files, link.path, path, NULL) : NULL;
    *fault = "It is not in the project.";
    if (*path && (!file || strcmp(file->path, own_path) != 0))
        return file ? bl_files_open(files, file, &table_format, variant, fault) : NULL;
    *fault = NO_ROWS;
    return list_keys(files->arena, own_path, own, variant);
}

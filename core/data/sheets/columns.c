#include "data/sheets/columns.h"

#include "data/documents/document.h"

#include <string.h>

/* Every row has every column, so keys beyond these stay out of the sheet. */
enum { MOST_MAP_COLUMNS = 256 };

typedef struct listing {
    bl_arena *arena;
    const bl_json_value *root;
    bl_names names;
    bl_columns columns;
} listing;

static void add(listing *l, bl_column column) {
    bl_column *items = bl_arena_grow(l->arena, l->columns.items, l->columns.count, sizeof column);
    if (!items)
        return;
    l->columns.items = items;
    items[l->columns.count++] = column;
}

static bl_column inside(listing *l, bl_column outer, const char *key, const bl_field *field) {
    outer.name = outer.depth ? bl_arena_print(l->arena, "%s.%s", outer.name, key) : key;
    outer.keys[outer.depth++] = key;
    outer.field = field;
    return outer;
}

static void add_map_key(listing *l, const bl_column *map, bl_table *seen, const char *key) {
    if (*key && seen->count < MOST_MAP_COLUMNS && !bl_table_claim(seen, key, key))
        add(l, inside(l, *map, key, &map->field->shape->fields[0]));
}

static void add_map(listing *l, const bl_column *map) {
    bl_table seen = {l->arena};
    size_t size = strlen(map->name);
    for (int i = 0; i < l->names.count; i++) {
        const char *name = bl_names_at(l->names, i);
        if (bl_text_starts_with(name, map->name) && name[size] == '.')
            add_map_key(l, map, &seen, name + size + 1);
    }
    BL_JSON_EACH (row, l->names.count ? NULL : l->root) {
        const bl_json_value *object = bl_json_follow(row, map->keys, map->depth);
        BL_JSON_EACH (member, bl_json_is(object, BL_JSON_OBJECT) ? object : NULL)
            add_map_key(l, map, &seen, member->key);
    }
}

static bool is_in_use(const listing *l, const bl_column *column) {
    BL_JSON_EACH (row, l->root)
        if (bl_json_follow(row, column->keys, column->depth))
            return true;
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than BL_COLUMN_DEPTH
static void add_shape(listing *l, const bl_shape *shape, bl_column outer) {
    for (const bl_field *field = shape->fields; field < shape->fields + shape->field_count; field++) {
        bl_column column = inside(l, outer, field->name, field);
        bool has_room = column.depth < BL_COLUMN_DEPTH;
        if ((field->rules & BL_RETIRED) && !l->names.count && !is_in_use(l, &column))
            continue;
        if (field->type == BL_OBJECT && has_room)
            add_shape(l, field->shape, column);
        else if (field->type == BL_MAP && field->shape->shorthand && has_room)
            add_map(l, &column);
        else if (field->type == BL_TEXT || field->type == BL_CHOICE || field->type == BL_NUMBER ||
                 field->type == BL_INTEGER)
            add(l, column);
        for (int i = 0; field->type == BL_VECTOR && i < 3; i++) {
            bl_column part = column;
            part.name = bl_arena_print(l->arena, "%s.%c", column.name, "xyz"[i]);
            part.component = i;
            add(l, part);
        }
    }
}

bl_columns bl_sheet_columns(bl_call *call, bl_names names) {
    listing l = {call->request->json->arena, call->document->json.root, names};
    add_shape(&l, call->document->kind->shape, (bl_column){0});
    return l.columns;
}

const bl_json_value *bl_column_value(const bl_column *column, const bl_json_value *row) {
    const bl_json_value *value = bl_json_follow(row, column->keys, column->depth);
    if (column->field->type == BL_VECTOR) {
        value = bl_json_is(value, BL_JSON_ARRAY) ? value->first : NULL;
        for (int i = 0; value && i < column->component; i++)
            value = value->next;
    }
    return bl_json_is(value, BL_JSON_STRING | BL_JSON_NUMBER | BL_JSON_TRUE | BL_JSON_FALSE) ? value : NULL;
}

bool bl_sheet_decimal_mark(bl_call *call, char *mark) {
    const char *given = call->parameter(call->context, "decimal");
    *mark = (char)(bl_text_equal(given, "point") ? '.' : bl_text_equal(given, "comma") ? ',' : '\0');
    if (given && !*mark)
        call->failure = "\"decimal\" is \"point\" or \"comma\".";
    return !given || *mark;
}

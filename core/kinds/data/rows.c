#include "kinds/data/rows.h"

#include "base/number.h"
#include "schema/outline.h"

static const char *const key_fields[] = {"id", "key", "name"};

bool bl_is_row(const bl_json_value *item) {
    return !item->repeated && (!item->key || *item->key != '$' || item->parent->parent || item->type == BL_JSON_OBJECT);
}

int bl_rows_count(const bl_json_value *container) {
    int count = 0;
    BL_JSON_EACH (item, container && container->type == BL_JSON_OBJECT ? container : NULL)
        count += !bl_is_row(item);
    return bl_json_count(container) - count;
}

const char *bl_rows_key_field(const bl_json_value *list) {
    for (int i = 0; i < BL_COUNT(key_fields) && list->type == BL_JSON_ARRAY; i++)
        if (bl_json_is(bl_json_member(list->first, key_fields[i]), BL_JSON_STRING | BL_JSON_NUMBER))
            return key_fields[i];
    return NULL;
}

const char *bl_key_text(bl_arena *arena, const bl_json_value *value) {
    if (!bl_json_is(value, BL_JSON_NUMBER))
        return bl_json_as_text(value);
    bl_buffer text = {.allocator = arena->allocator};
    bl_number_print(&text, value->number);
    return bl_buffer_keep(&text, arena);
}

const bl_json_value *bl_row_key_holder(const bl_json_value *row, const char *key_field) {
    if (row->key || !bl_json_is(row, BL_JSON_OBJECT))
        return row;
    return key_field ? bl_json_member(row, key_field) : NULL;
}

const char *bl_row_key(bl_arena *arena, const bl_json_value *row, const char *key_field) {
    return row->key ? row->key : bl_key_text(arena, bl_row_key_holder(row, key_field));
}

static bool holds_only_objects(const bl_json_value *container) {
    int count = 0;
    BL_JSON_EACH (item, container) {
        if (bl_is_row(item) && item->type != BL_JSON_OBJECT)
            return false;
        count += item->type == BL_JSON_OBJECT;
    }
    return count > 0;
}

/** The rows, if `container` is a table by its schema, or else by its content. */
static bl_rows as_table(bl_arena *arena, const bl_json_value *container, const bl_schema_node *node, int *budget) {
    if (!bl_json_is(container, BL_JSON_OBJECT | BL_JSON_ARRAY))
        return (bl_rows){0};
    bl_outline outline = bl_outline_of(arena, node, budget);
    const bl_schema_node *row = container->type == BL_JSON_ARRAY ? outline.items : outline.others;
    bl_outline of_row = bl_outline_of(arena, row, budget);
    int named = outline.properties.count -
                (bl_names_find(BL_NAMES(outline.properties.items, outline.properties.count, key), "$schema") >= 0);
    bool is_said = row && row->types && (of_row.types != BL_ANY_TYPE || of_row.properties.count);
    if (named || !(is_said ? (of_row.types & BL_JSON_OBJECT) != 0 : holds_only_objects(container)))
        return (bl_rows){0};
    bl_rows rows = {container, bl_rows_key_field(container), node, row};
    bl_names names = BL_NAMES(of_row.properties.items, of_row.properties.count, key);
    for (int i = 0; i < BL_COUNT(key_fields) && !rows.key_field && container->type == BL_JSON_ARRAY; i++)
        rows.key_field = bl_names_find(names, key_fields[i]) >= 0 ? key_fields[i] : NULL;
    return rows;
}

bl_rows bl_rows_find(bl_arena *arena, const bl_json_value *root, const bl_schema *schema) {
    int budget = BL_OUTLINE_BUDGET;
    const bl_schema_node *node = schema ? schema->root : NULL;
    bl_rows whole = as_table(arena, root, node, &budget);
    if (whole.row || root->type != BL_JSON_OBJECT)
        return whole;
    /* A table is often wrapped, beside a version or a name. */
    const bl_json_value *inner = NULL;
    BL_JSON_EACH (member, root) {
        if (bl_json_is(member, BL_JSON_OBJECT | BL_JSON_ARRAY) && inner)
            return whole;
        inner = bl_json_is(member, BL_JSON_OBJECT | BL_JSON_ARRAY) ? member : inner;
    }
    bl_outline outline = bl_outline_of(arena, node, &budget);
    bl_rows wrapped = inner ? as_table(arena, inner, bl_outline_member(&outline, inner->key), &budget) : whole;
    return wrapped.container ? wrapped : whole;
}

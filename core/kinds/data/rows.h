/** Where a data file has its table: an object of rows by key, or a list of rows that each have a key of their own. */
#ifndef BL_KINDS_DATA_ROWS_H
#define BL_KINDS_DATA_ROWS_H

#include "schema/schema.h"

typedef struct bl_rows {
    const bl_json_value *container;    /**< The root or one of its members. NULL for a file that is no table. */
    const char *key_field;             /**< For a list: `id`, `key` or `name`; NULL when its rows have none of them. */
    const bl_schema_node *table, *row; /**< The schemas of the container and of each row, where there are any. */
} bl_rows;

/** `schema` may be NULL. It settles what the content alone leaves open, such as whether `{}` is a table. */
bl_rows bl_rows_find(bl_arena *arena, const bl_json_value *root, const bl_schema *schema);

/** False for `$schema` and its like at the top of a file, and for a repeated key. */
bool bl_is_row(const bl_json_value *item);

int bl_rows_count(const bl_json_value *container);

/** The first of `id`, `key` and `name` that a list's first row has, or NULL. */
const char *bl_rows_key_field(const bl_json_value *list);

/** The value that holds a row's key: the row itself in an object, and its `key_field` in a list. May give NULL. */
const bl_json_value *bl_row_key_holder(const bl_json_value *row, const char *key_field);

/** A row's key as text; NULL when it has none. */
const char *bl_row_key(bl_arena *arena, const bl_json_value *row, const char *key_field);

/** A text as it is, and a number in its shortest spelling. NULL for any other value. */
const char *bl_key_text(bl_arena *arena, const bl_json_value *value);

#endif

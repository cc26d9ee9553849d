/** JSON values as a schema compares them: key order and number spelling don't count. */
#ifndef BL_SCHEMA_VALUES_H
#define BL_SCHEMA_VALUES_H

#include "json/json.h"

/** Takes a step from `*budget` for each value that it looks at. */
bool bl_schema_values_equal(const bl_json_value *a, const bl_json_value *b, int64_t *budget);

/** The first item of `list` that equals an earlier one, or NULL. A failed allocation fails `arena`. */
const bl_json_value *bl_schema_find_repeat(bl_arena *arena, const bl_json_value *list, int64_t *budget);

#endif

/** The table that a schema's link names, for looking keys up in it. */
#ifndef BL_KINDS_DATA_TABLES_H
#define BL_KINDS_DATA_TABLES_H

#include "data/files/resource.h"
#include "kinds/data/rows.h"

typedef struct bl_table_keys {
    const char *path;
    const bl_json_value *container;
    const char *key_field;
    bl_table rows; /**< By key. */
} bl_table_keys;

/**
 * `link` is an object with a `table`. `own` is the document at `own_path`, which may be newer than the project's.
 * Returns NULL with the reason in `*fault`.
 */
const bl_table_keys *bl_table_open(bl_files *files, bl_schema_place link, const char *own_path,
                                   const bl_json_value *own, const char **fault);

#endif

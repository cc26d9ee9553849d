/**
 * The kinds `data`, a game's own JSON, and `schemas`, which describe it. See docs/data.md.
 *
 * A game takes data as it is. Only the server and the command line check it, through the `checker` of their source, so
 * no game links the validator.
 */
#ifndef BL_KINDS_DATA_KIND_H
#define BL_KINDS_DATA_KIND_H

#include "data/documents/references.h"
#include "schema/schema.h"

extern const bl_kind bl_data_kind, bl_schemas_kind;

typedef struct bl_data {
    const bl_json_value *root;
    /* NULL unless it was checked against a schema. */
    const bl_schema *schema;
    const char *schema_path;
} bl_data;

typedef struct bl_checker {
    void (*check_data)(bl_reader *reader, bl_data *data);
    void (*check_schema)(bl_reader *reader);
    const bl_regex_engine *regex; /**< May be NULL. */
} bl_checker;

/** The `$schema` of a document when that is a relative path, else NULL. */
const bl_json_value *bl_data_declaration(const bl_json_value *root);

/* For a bl_checker. */
void bl_data_check(bl_reader *reader, bl_data *data);
void bl_schema_file_check(bl_reader *reader);

/* Operations. */
bl_outcome bl_data_get_outline(bl_call *call);
bl_outcome bl_data_export_sheet(bl_call *call);
bl_outcome bl_data_update_from_sheet(bl_call *call);
bl_outcome bl_data_replace_from_sheet(bl_call *call);

#endif

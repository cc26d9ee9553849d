/** What a schema says of one value, with its references and branches folded in. Editors and sheets are made from it. */
#ifndef BL_SCHEMA_OUTLINE_H
#define BL_SCHEMA_OUTLINE_H

#include "schema/node.h"

typedef struct bl_outline {
    unsigned types;
    const bl_json_value *title, *description, *fallback;
    const bl_json_value **choices;
    int choice_count;
    bl_schema_range number, open_number;
    bl_schema_members properties;
    const bl_schema_node *items;  /**< Of a list. */
    const bl_schema_node *others; /**< Of the members that `properties` doesn't name. */
    const bl_schema_node *keys;
    int link; /**< As in a node. */
} bl_outline;

/** `node` may be NULL, which allows anything. Once `*budget` has run out, the outline says less than the schema. */
bl_outline bl_outline_of(bl_arena *arena, const bl_schema_node *node, int *budget);

/** Enough for all the outlines of one request. */
enum { BL_OUTLINE_BUDGET = 500000 };

/** The schema of the member `key`, or NULL. */
const bl_schema_node *bl_outline_member(const bl_outline *outline, const char *key);

#endif

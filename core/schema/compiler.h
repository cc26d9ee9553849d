/** What the two halves of the compiler share: keywords.c reads one subschema, and compile.c joins them. */
#ifndef BL_SCHEMA_COMPILER_H
#define BL_SCHEMA_COMPILER_H

#include "schema/node.h"

typedef struct bl_schema_compiler {
    bl_arena *arena;
    const bl_schema_options *options;
    bl_schema *schema;
    bl_table resources; /**< By URI. */
    bl_table by_value;  /**< Nodes, by the address of their source. */
    bl_schema_nodes nodes;
} bl_schema_compiler;

/** Keeps the first fault. Returns NULL. */
void *bl_schema_fail(bl_schema_compiler *compiler, const bl_schema_resource *resource, const char *code,
                     const bl_json_value *value, const char *format, ...) BL_PRINTF(5, 6);

/** The node for `value`, which is made with all below it when it is first asked for. NULL for NULL or after a fault. */
bl_schema_node *bl_schema_node_of(bl_schema_compiler *compiler, bl_schema_resource *resource,
                                  const bl_json_value *value);

/** Fills a node whose source is an object. Its references are only noted. */
void bl_schema_read_keywords(bl_schema_compiler *compiler, bl_schema_node *node);

#endif

/** One compiled schema or subschema, for the files of this folder. */
#ifndef BL_SCHEMA_NODE_H
#define BL_SCHEMA_NODE_H

#include "schema/schema.h"

/** Beside the bits of bl_json_type. */
enum { BL_TYPE_INTEGER = 128, BL_TYPE_BOOLEAN = BL_JSON_TRUE | BL_JSON_FALSE, BL_ANY_TYPE = 127 };

/** A schema with a URI of its own: a file, or a subschema with an `$id`. */
typedef struct bl_schema_resource {
    const char *uri, *path;
    const bl_json_value *root;
    bl_draft draft;
    bl_table anchors, dynamic_anchors; /**< Nodes, by name. */
} bl_schema_resource;

typedef struct bl_schema_nodes {
    bl_schema_node **items;
    int count;
} bl_schema_nodes;

/** A member of `properties`, `patternProperties`, or one of the keywords for dependencies. */
typedef struct bl_schema_member {
    const char *key;
    bl_schema_node *node;
    bool is_required;
    const void *regex;
    const bl_json_value *needed; /**< In place of `node`: the keys that must come with this one. */
} bl_schema_member;

typedef struct bl_schema_members {
    bl_schema_member *items;
    int count;
} bl_schema_members;

typedef struct bl_schema_range {
    double least, most;
} bl_schema_range;

struct bl_schema_node {
    const bl_json_value *source;
    bl_schema_resource *resource;
    unsigned types;       /**< 0 for the schema `false`. */
    int link;             /**< An index in the schema's `links`, or -1. */
    bool has_applicators; /**< Other nodes apply to the same value. */

    const bl_json_value *constant, *choices;
    bl_table choice_texts; /**< Those of `choices` that are text. */

    bl_schema_range number, open_number; /**< The second leaves out its ends. */
    double multiple;
    bl_schema_range length;
    const char *pattern;
    const void *regex;

    bl_schema_range item_count, contained_count;
    bl_schema_nodes first_items;
    bl_schema_node *items, *contains, *unevaluated_items;
    bool has_unique_items;

    bl_schema_range member_count;
    bl_schema_members properties, patterned, dependents;
    bl_table properties_by_key;
    const bl_json_value *required;
    bl_schema_node *others, *keys, *unevaluated_members;

    bl_schema_node *target, *dynamic_target; /**< Of `$ref` and `$dynamicRef`. */
    const char *dynamic_anchor; /**< When set, an outer resource with this anchor takes the latter's place. */
    bl_schema_nodes all_of, any_of, one_of;
    bl_schema_node *negated, *condition, *consequence, *alternative;

    /* While it is compiled. */
    int weight; /**< How many nodes it applies to one value: 0 before that is known, and -1 while it is worked out. */
    const bl_json_value *ref, *dynamic_ref;
};

/** The names of types as a schema has them, such as "integer", each with its bits. The last name is NULL. */
typedef struct bl_schema_type {
    const char *name;
    unsigned bits;
    const char *words;
} bl_schema_type;

extern const bl_schema_type bl_schema_types[];

#endif

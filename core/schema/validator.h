/** What the files of the validator share. validate.c walks, and scalars.c, containers.c and branches.c judge. */
#ifndef BL_SCHEMA_VALIDATOR_H
#define BL_SCHEMA_VALIDATOR_H

#include "schema/node.h"

/** The resources that the walk has come through, innermost first. `$dynamicRef` looks in them. */
typedef struct bl_schema_scope {
    const bl_schema_resource *resource;
    const struct bl_schema_scope *outer;
} bl_schema_scope;

typedef struct bl_validator {
    const bl_schema *schema;
    bl_json *json;
    bl_validation *result;
    int64_t budget; /**< Steps left. At 0 or less every check fails at once. */
    int depth;
    bool is_quiet; /**< A branch is being tried: nothing is reported, and its first fault ends it. */
    int guesses;   /**< Patterns that were taken to match, for want of an engine. */
    const bl_schema_scope *scope;
    const bl_json_value *key_of;   /**< While a key is checked, as a value of its own: its member. */
    const bl_json_value *stuck_at; /**< Where the budget ran out. */
    const char *stuck_pattern;
    void *scratch;   /**< The regex engine's. */
    int linked_room; /**< In the result. A branch that fails takes its linked values back. */
} bl_validator;

/** For each item or member of a value, by index, whether a schema has evaluated it. NULL when nothing will ask. */
typedef bool *bl_evaluated;

bool bl_validate(bl_validator *v, const bl_schema_node *node, const bl_json_value *value, bl_evaluated evaluated);

/** The same in silence. A node that fails leaves no trace in `evaluated` or among the linked values. */
bool bl_validate_quietly(bl_validator *v, const bl_schema_node *node, const bl_json_value *value,
                         bl_evaluated evaluated);

/** Reports a sentence that starts with the value's name and goes on with `format`. Returns false. */
bool bl_validator_fail(bl_validator *v, const char *code, const bl_json_value *value, const char *format, ...)
    BL_PRINTF(4, 5);

/** Whether a check that has come to `is_valid` so far should look further. */
static inline bool bl_validator_goes_on(const bl_validator *v, bool is_valid) {
    return (is_valid || !v->is_quiet) && v->budget > 0;
}

/* scalars.c */

bool bl_has_schema_type(const bl_json_value *value, unsigned types);
bool bl_validator_fail_type(bl_validator *v, unsigned types, const bl_json_value *value);

/** Reports that `value` is none of `choices`. */
bool bl_validator_fail_choice(bl_validator *v, const bl_json_value *const *choices, int count,
                              const bl_json_value *value);

/** Checks a count of characters, items or members. */
bool bl_validate_count(bl_validator *v, bl_schema_range range, const bl_json_value *value, double count,
                       const char *noun);

/** `regex` is NULL when there is no engine, and then it counts as a guess. */
bool bl_validator_matches(bl_validator *v, const void *regex, const char *pattern, const char *text);

bool bl_validate_choice(bl_validator *v, const bl_schema_node *node, const bl_json_value *value);
bool bl_validate_number(bl_validator *v, const bl_schema_node *node, const bl_json_value *value);
bool bl_validate_text(bl_validator *v, const bl_schema_node *node, const bl_json_value *value);

/* containers.c */

bool bl_validate_list(bl_validator *v, const bl_schema_node *node, const bl_json_value *list, bl_evaluated evaluated);
bool bl_validate_object(bl_validator *v, const bl_schema_node *node, const bl_json_value *object,
                        bl_evaluated evaluated);

/** Applies `rest` to the items or members that are not evaluated. */
bool bl_validate_rest(bl_validator *v, const bl_schema_node *rest, const bl_json_value *container,
                      bl_evaluated evaluated);

/* branches.c */

/** Applies the nodes that look at the same value: references, `allOf`, `if` and so on. */
bool bl_validate_branches(bl_validator *v, const bl_schema_node *node, const bl_json_value *value,
                          bl_evaluated evaluated);

#endif

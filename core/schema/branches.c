/* The keywords that apply other schemas to the same value. A branch that rests on a guessed pattern refuses nothing. */
#include "schema/validator.h"
#include "schema/values.h"

static const bl_schema_node *dynamic_target(bl_validator *v, const bl_schema_node *node) {
    const bl_schema_node *target = node->dynamic_target;
    for (const bl_schema_scope *scope = v->scope; scope && node->dynamic_anchor; scope = scope->outer) {
        const bl_schema_node *outer = bl_table_get(&scope->resource->dynamic_anchors, node->dynamic_anchor);
        target = outer ? outer : target;
        v->budget--;
    }
    return target;
}

/** False when the value's type, or a member that tags its sort, shows that its author did not mean this branch. */
static bool may_be_meant(bl_validator *v, const bl_schema_node *node, const bl_json_value *value) {
    for (; node; node = node->target) {
        if (node->constant ||
            !(node->types & (value->type == BL_JSON_NUMBER ? BL_JSON_NUMBER | BL_TYPE_INTEGER : value->type)))
            return false;
        v->budget -= 1 + node->properties.count;
        for (int i = 0; i < node->properties.count; i++) {
            const bl_json_value *tag = node->properties.items[i].node->constant,
                                *given = bl_json_member(value, node->properties.items[i].key);
            if (tag && given && !bl_schema_values_equal(tag, given, &v->budget))
                return false;
        }
    }
    return true;
}

/** Reports the faults of the one branch that was meant, if that is plain. */
static bool explain_no_match(bl_validator *v, bl_schema_nodes branches, const bl_json_value *value) {
    if (!bl_validator_goes_on(v, false))
        return false;
    const bl_allocator *allocator = &v->json->arena->allocator;
    const bl_json_value **constants = bl_allocate(allocator, (size_t)branches.count, sizeof(bl_json_value *));
    v->json->arena->failed |= !constants;
    const bl_schema_node *meant = NULL;
    int meant_count = 0, constant_count = 0;
    for (int i = 0; i < branches.count; i++) {
        if (constants && branches.items[i]->constant)
            constants[constant_count++] = branches.items[i]->constant;
        if (may_be_meant(v, branches.items[i], value)) {
            meant = branches.items[i];
            meant_count++;
        }
    }
    int errors = v->json->error_count;
    if (constant_count == branches.count)
        bl_validator_fail_choice(v, constants, constant_count, value);
    else if (meant_count == 1)
        bl_validate(v, meant, value, NULL);
    bl_free(allocator, constants);
    return v->json->error_count == errors &&
           bl_validator_fail(v, "no-match", value, "has none of the %d forms that the schema allows.", branches.count);
}

static bool validate_choices(bl_validator *v, bl_schema_nodes branches, bool wants_one, const bl_json_value *value,
                             bl_evaluated evaluated) {
    int count = 0, guesses = v->guesses, enough = wants_one ? 2 : evaluated ? branches.count : 1;
    for (int i = 0; i < branches.count && count < enough && v->budget > 0; i++)
        count += bl_validate_quietly(v, branches.items[i], value, evaluated);
    if (!count)
        return explain_no_match(v, branches, value);
    return !wants_one || count == 1 || v->guesses > guesses ||
           bl_validator_fail(v, "no-match", value, "has several of the forms in \"oneOf\", and must have just one.");
}

static bool validate_negation(bl_validator *v, const bl_schema_node *negated, const bl_json_value *value) {
    int guesses = v->guesses, linked_count = v->result->linked_count;
    bool is_match = bl_validate_quietly(v, negated, value, NULL);
    v->result->linked_count = linked_count;
    return !is_match || v->guesses > guesses ||
           bl_validator_fail(v, "no-match", value, "has a form that the schema rules out.");
}

static bool validate_condition(bl_validator *v, const bl_schema_node *node, const bl_json_value *value,
                               bl_evaluated evaluated) {
    int guesses = v->guesses;
    bool holds = bl_validate_quietly(v, node->condition, value, evaluated);
    const bl_schema_node *next = holds ? node->consequence : node->alternative;
    return !next || (holds && v->guesses > guesses) || bl_validate(v, next, value, evaluated);
}

bool bl_validate_branches(bl_validator *v, const bl_schema_node *node, const bl_json_value *value,
                          bl_evaluated evaluated) {
    bool is_valid = !node->target || bl_validate(v, node->target, value, evaluated);
    if (node->dynamic_target && bl_validator_goes_on(v, is_valid))
        is_valid &= bl_validate(v, dynamic_target(v, node), value, evaluated);
    for (int i = 0; i < node->all_of.count && bl_validator_goes_on(v, is_valid); i++)
        is_valid &= bl_validate(v, node->all_of.items[i], value, evaluated);
    if (node->any_of.count && bl_validator_goes_on(v, is_valid))
        is_valid &= validate_choices(v, node->any_of, false, value, evaluated);
    if (node->one_of.count && bl_validator_goes_on(v, is_valid))
        is_valid &= validate_choices(v, node->one_of, true, value, evaluated);
    if (node->negated && bl_validator_goes_on(v, is_valid))
        is_valid &= validate_negation(v, node->negated, value);
    if (node->condition && bl_validator_goes_on(v, is_valid))
        is_valid &= validate_condition(v, node, value, evaluated);
    return is_valid;
}

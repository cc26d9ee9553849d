/* The keywords for lists and objects. */
#include "schema/validator.h"
#include "schema/values.h"
#include "json/diagnostics.h"

#include <string.h>

static bool validate_contains(bl_validator *v, const bl_schema_node *node, const bl_json_value *list,
                              bl_evaluated evaluated) {
    int count = 0, guesses = v->guesses;
    for (const bl_json_value *item = list->first; item && v->budget > 0; item = item->next) {
        bool is_match = bl_validate_quietly(v, node->contains, item, NULL);
        count += is_match;
        if (evaluated)
            evaluated[item->index] |= is_match;
    }
    return v->guesses > guesses || bl_validate_count(v, node->contained_count, list, count, "matching item");
}

bool bl_validate_list(bl_validator *v, const bl_schema_node *node, const bl_json_value *list, bl_evaluated evaluated) {
    bool is_valid = bl_validate_count(v, node->item_count, list, bl_json_count(list), "item");
    for (const bl_json_value *item = list->first; item && bl_validator_goes_on(v, is_valid); item = item->next) {
        const bl_schema_node *own =
            (int)item->index < node->first_items.count ? node->first_items.items[item->index] : node->items;
        if (!own)
            break;
        is_valid &= bl_validate(v, own, item, NULL);
        if (evaluated)
            evaluated[item->index] = true;
    }
    if (node->contains && bl_validator_goes_on(v, is_valid))
        is_valid &= validate_contains(v, node, list, evaluated);
    const bl_json_value *repeat = node->has_unique_items && bl_validator_goes_on(v, is_valid)
                                      ? bl_schema_find_repeat(v->json->arena, list, &v->budget)
                                      : NULL;
    return repeat ? bl_validator_fail(v, "repeated-item", repeat, "is in the list already.") : is_valid;
}

static bool validate_key(bl_validator *v, const bl_schema_node *node, const bl_json_value *member) {
    bl_json_value key = {.text = member->key, .type = BL_JSON_STRING, .start = member->key_start, .end = member->start};
    v->key_of = member;
    bool is_valid = bl_validate(v, node, &key, NULL);
    v->key_of = NULL;
    return is_valid;
}

static bool refuse_unknown(bl_validator *v, const bl_schema_node *node, const bl_json_value *member) {
    bl_names known = BL_NAMES(node->properties.items, node->properties.count, key);
    return bl_validator_fail(v, "unknown-key", member, "is not in the schema.%s",
                             v->is_quiet ? "" : bl_suggest(v->json, known, member->key));
}

/** Applies `patternProperties`, `additionalProperties` and `propertyNames`. `*is_known` says if any schema saw it. */
static bool validate_by_key(bl_validator *v, const bl_schema_node *node, const bl_json_value *member, bool *is_known) {
    bool is_valid = !node->keys || validate_key(v, node->keys, member);
    for (int i = 0; i < node->patterned.count && bl_validator_goes_on(v, is_valid); i++) {
        const bl_schema_member *patterned = &node->patterned.items[i];
        bool is_match = bl_validator_matches(v, patterned->regex, patterned->key, member->key);
        *is_known |= is_match;
        v->budget--;
        if (is_match && patterned->regex)
            is_valid &= bl_validate(v, patterned->node, member, NULL);
    }
    if (*is_known || !node->others || !bl_validator_goes_on(v, is_valid))
        return is_valid;
    *is_known = true;
    return (node->others->types ? bl_validate(v, node->others, member, NULL) : refuse_unknown(v, node, member)) &&
           is_valid;
}

/** `because` is the key that brings the others, or NULL. */
static bool validate_required(bl_validator *v, const bl_json_value *keys, const bl_json_value *object,
                              const char *because) {
    bool is_valid = true;
    for (const bl_json_value *key = keys->first; key && bl_validator_goes_on(v, is_valid); key = key->next) {
        v->budget--;
        if (!bl_json_member(object, key->text))
            is_valid =
                bl_validator_fail(v, "missing", object, "needs \"%.80s\"%s%.80s%s.", key->text,
                                  because ? ", since it has \"" : "", because ? because : "", because ? "\"" : "");
    }
    return is_valid;
}

bool bl_validate_object(bl_validator *v, const bl_schema_node *node, const bl_json_value *object,
                        bl_evaluated evaluated) {
    const bl_schema_member *properties = node->properties.items;
    bool is_valid = true, looks_at_keys = node->keys || node->patterned.count;
    int count = 0, required_count = 0, expected = 0;
    for (const bl_json_value *member = object->first; member && bl_validator_goes_on(v, is_valid);
         member = member->next) {
        v->budget -= 1 + (member->start - member->key_start) / 32;
        if (member->repeated)
            continue;
        /* A table's rows mostly have their keys in the schema's order, which spares hashing them. */
        const bl_schema_member *property =
            expected < node->properties.count && strcmp(properties[expected].key, member->key) == 0
                ? &properties[expected]
            : properties ? bl_table_get(&node->properties_by_key, member->key)
                         : NULL;
        if (!property && member == v->result->ignored)
            continue;
        count++;
        bool is_known = property != NULL;
        if (property) {
            expected = (int)(property - properties) + 1;
            required_count += property->is_required;
            is_valid &= bl_validate(v, property->node, member, NULL);
        }
        if (!property || looks_at_keys)
            is_valid &= validate_by_key(v, node, member, &is_known);
        if (evaluated)
            evaluated[member->index] |= is_known;
    }
    if (node->required && required_count != bl_json_count(node->required) && bl_validator_goes_on(v, is_valid))
        is_valid &= validate_required(v, node->required, object, NULL);
    for (int i = 0; i < node->dependents.count && bl_validator_goes_on(v, is_valid); i++) {
        const bl_schema_member *dependent = &node->dependents.items[i];
        v->budget--;
        if (bl_json_member(object, dependent->key))
            is_valid &= dependent->node ? bl_validate(v, dependent->node, object, evaluated)
                                        : validate_required(v, dependent->needed, object, dependent->key);
    }
    return bl_validator_goes_on(v, is_valid) && bl_validate_count(v, node->member_count, object, count, "member") &&
           is_valid;
}

bool bl_validate_rest(bl_validator *v, const bl_schema_node *rest, const bl_json_value *container,
                      bl_evaluated evaluated) {
    bool is_valid = true;
    for (const bl_json_value *item = container->first; item && bl_validator_goes_on(v, is_valid); item = item->next) {
        if (!evaluated[item->index] && !item->repeated && item != v->result->ignored && !v->guesses)
            is_valid &= bl_validate(v, rest, item, NULL);
        evaluated[item->index] = true;
    }
    return is_valid;
}

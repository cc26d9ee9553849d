/* Values are compared by hashes of 64 bits, which keeps the work linear whatever the order of their keys. */
#include "data/merge/compare.h"

#include <string.h>

static const char *start_of(bl_value value) {
    return value.json->text + value.node->start;
}

static size_t size_of(bl_value value) {
    return value.node->end - value.node->start;
}

const char *bl_value_text(bl_arena *arena, bl_value value) {
    if (!value.node)
        return NULL;
    bl_buffer out = {.allocator = arena->allocator};
    bl_json_write(&out, NULL, value.json, value.node);
    return bl_buffer_keep(&out, arena);
}

static const bl_merge_rule *rule_for_key(const bl_merge_rule *rules, const bl_json_value *node) {
    const bl_json_value *parent = node->parent;
    if (parent && !(node->key && *node->key))
        return NULL;
    for (; rules && rules->key; rules++)
        if (strcmp(rules->key, parent ? node->key : "") == 0)
            return rules;
    return NULL;
}

const bl_merge_rule *bl_rule_of(const bl_comparison *comparison, const bl_json_value *node) {
    static const bl_merge_rule usual = {.identities = {"id", "name"}};
    if (comparison->rules && bl_text_equal(comparison->rules->key, BL_ANY_KEY))
        return comparison->rules;
    const bl_merge_rule *rule = rule_for_key(comparison->rules, node);
    const bl_json_value *parent = node->parent;
    /* A key that the user chose must not match a rule, even if it is spelled like one. */
    const bl_merge_rule *above = rule && parent ? rule_for_key(comparison->rules, parent) : NULL;
    return rule && !(above && above->noun) ? rule : &usual;
}

/** Two ids of 64 bits can be one double, so the digits of such integers decide. */
static uint64_t hash_number(bl_value value) {
    size_t size = size_of(value), digits = *start_of(value) == '-';
    while (digits < size && bl_is_digit(start_of(value)[digits]))
        digits++;
    double number = value.node->number == 0 ? 0 : value.node->number;
    if (digits == size && (number >= 0x1p53 || number <= -0x1p53))
        return bl_hash_bytes(BL_JSON_INVALID, start_of(value), size);
    return bl_hash_bytes(BL_JSON_NUMBER, &number, sizeof number);
}

/** Inside a cosmetic value only text is hashed, and all else gives 0. With no `comparison`, nothing is cosmetic. */
static uint64_t hash_value(const bl_comparison *comparison, bl_value value, bool is_cosmetic) {
    const bl_json_value *node = value.node;
    if (bl_json_is(node, BL_JSON_STRING))
        return bl_hash_bytes(BL_JSON_STRING, node->text, strlen(node->text));
    is_cosmetic = is_cosmetic || (comparison && bl_rule_of(comparison, node)->is_cosmetic);
    if (!bl_json_is(node, BL_JSON_OBJECT | BL_JSON_ARRAY))
        return is_cosmetic                        ? 0
               : bl_json_is(node, BL_JSON_NUMBER) ? hash_number(value)
                                                  : bl_hash_combine(0, (uint64_t)node->type);
    uint64_t hash = 0;
    BL_JSON_EACH (item, node) {
        uint64_t of_item = hash_value(comparison, (bl_value){value.json, item}, is_cosmetic);
        if (of_item && item->key)
            hash += bl_hash_bytes(of_item + item->repeated, item->key, strlen(item->key));
        else if (of_item)
            hash = bl_hash_combine(hash, of_item);
    }
    return is_cosmetic && !hash ? 0 : bl_hash_combine(hash, (uint64_t)node->type);
}

uint64_t bl_value_hash(bl_value value) {
    return value.node ? hash_value(NULL, value, false) : 0;
}

uint64_t bl_value_meaning(const bl_comparison *comparison, bl_value value) {
    bool is_cosmetic = false;
    for (const bl_json_value *node = value.node; node; node = node->parent)
        is_cosmetic |= bl_rule_of(comparison, node)->is_cosmetic;
    return value.node ? hash_value(comparison, value, is_cosmetic) : 0;
}

bool bl_values_equal(bl_value a, bl_value b) {
    if (!a.node || !b.node)
        return !a.node && !b.node;
    if (size_of(a) == size_of(b) && memcmp(start_of(a), start_of(b), size_of(a)) == 0)
        return true;
    return a.node->type == b.node->type && bl_json_count(a.node) == bl_json_count(b.node) &&
           bl_value_hash(a) == bl_value_hash(b);
}

bool bl_value_is_vector(bl_value value) {
    if (!bl_json_is(value.node, BL_JSON_ARRAY) || !value.node->first)
        return false;
    BL_JSON_EACH (item, value.node)
        if (!bl_json_is(item, BL_JSON_NUMBER))
            return false;
    return true;
}

/* Values are compared by hashes of 64 bits, which keeps the work linear whatever the order of their keys. */
#include "data/merge/compare.h"

#include <string.h>

/* SplitMix64's finaliser. */
static uint64_t mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

static uint64_t combine(uint64_t a, uint64_t b) {
    return mix(mix(a + 0x9e3779b97f4a7c15U) + b);
}

uint64_t bl_hash_bytes(uint64_t seed, const void *bytes, size_t size) {
    const unsigned char *at = bytes;
    uint64_t hash = combine(seed, size), word = 0;
    for (size_t i = 0; i < size; i++) {
        word = word << 8 | at[i];
        if (i % 8 == 7 || i + 1 == size)
            hash = combine(hash, word);
    }
    return hash;
}

static const char *start_of(bl_value value) {
    return value.json->text + bl_json_place_of(value.node)->start;
}

static size_t size_of(bl_value value) {
    return bl_json_place_of(value.node)->end - bl_json_place_of(value.node)->start;
}

const char *bl_value_text(bl_arena *arena, bl_value value) {
    return value.node ? bl_arena_copy(arena, start_of(value), size_of(value)) : NULL;
}

static const bl_merge_rule *rule_for_key(const bl_merge_rule *rules, const cJSON *node) {
    const cJSON *parent = bl_json_place_of(node)->parent;
    if (parent && !(node->string && *node->string))
        return NULL;
    for (; rules && rules->key; rules++)
        if (strcmp(rules->key, parent ? node->string : "") == 0)
            return rules;
    return NULL;
}

const bl_merge_rule *bl_rule_of(const bl_comparison *comparison, const cJSON *node) {
    static const bl_merge_rule usual = {.identities = {"id", "name"}};
    const bl_merge_rule *rule = rule_for_key(comparison->rules, node);
    const cJSON *parent = bl_json_place_of(node)->parent;
    /* Where keys are the user's own names, they mean nothing to us. */
    const bl_merge_rule *above = rule && parent ? rule_for_key(comparison->rules, parent) : NULL;
    return rule && !(above && above->noun) ? rule : &usual;
}

/** Two ids of 64 bits can be one double, so the digits of such integers decide. */
static uint64_t hash_number(bl_value value) {
    size_t size = size_of(value), digits = *start_of(value) == '-';
    while (digits < size && bl_is_digit(start_of(value)[digits]))
        digits++;
    double number = value.node->valuedouble == 0 ? 0 : value.node->valuedouble;
    if (digits == size && (number >= 0x1p53 || number <= -0x1p53))
        return bl_hash_bytes(cJSON_Raw, start_of(value), size);
    return bl_hash_bytes(cJSON_Number, &number, sizeof number);
}

/** With no `comparison`, nothing is cosmetic. Inside what is, only text counts, and all else hashes to 0. */
static uint64_t hash_value(const bl_comparison *comparison, bl_value value, bool is_cosmetic) {
    const cJSON *node = value.node;
    if (bl_json_is(node, cJSON_String))
        return bl_hash_bytes(cJSON_String, node->valuestring, strlen(node->valuestring));
    is_cosmetic = is_cosmetic || (comparison && bl_rule_of(comparison, node)->is_cosmetic);
    if (!bl_json_is(node, cJSON_Object | cJSON_Array))
        return is_cosmetic ? 0 : bl_json_is(node, cJSON_Number) ? hash_number(value) : combine(0, (uint64_t)node->type);
    uint64_t hash = 0;
    BL_JSON_EACH (item, node) {
        uint64_t of_item = hash_value(comparison, (bl_value){value.json, item}, is_cosmetic);
        if (of_item && item->string)
            hash += bl_hash_bytes(of_item + bl_json_place_of(item)->repeated, item->string, strlen(item->string));
        else if (of_item)
            hash = combine(hash, of_item);
    }
    return is_cosmetic && !hash ? 0 : combine(hash, (uint64_t)node->type);
}

uint64_t bl_value_hash(bl_value value) {
    return value.node ? hash_value(NULL, value, false) : 0;
}

uint64_t bl_value_meaning(const bl_comparison *comparison, bl_value value) {
    bool is_cosmetic = false;
    for (const cJSON *node = value.node; node; node = bl_json_place_of(node)->parent)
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
    if (!bl_json_is(value.node, cJSON_Array) || !value.node->child)
        return false;
    BL_JSON_EACH (item, value.node)
        if (!bl_json_is(item, cJSON_Number))
            return false;
    return true;
}

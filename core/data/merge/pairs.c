/* Pairs the items of two versions of a list. Each pass looks only at the items that are still unpaired. */
#include "data/merge/compare.h"

#include <stdlib.h>
#include <string.h>

/* Members compared in the search for nearly equal items, the only pass that is not n log n. */
enum { WORK_ALLOWED = 2000000 };

typedef struct pairing {
    bl_comparison *comparison;
    const char *minted;
    bl_items a, b;
} pairing;

typedef struct keyed {
    uint64_t key;
    int index;
} keyed;

/** An item's key in one pass, or 0 when it has none. */
typedef uint64_t (*key_function)(bl_value item, const char *fields);

bl_items bl_items_of(bl_arena *arena, bl_value container) {
    bl_items items = {bl_arena_take(arena, (size_t)bl_json_count(container.node), sizeof(bl_item))};
    BL_JSON_EACH (node, items.at ? container.node : NULL)
        items.at[items.count++] = (bl_item){{container.json, node}, BL_UNPAIRED};
    return items;
}

static bl_value member_of(bl_value object, const char *key) {
    return (bl_value){object.json, bl_json_given(object.node, key)};
}

static uint64_t key_of_name(bl_value item, const char *fields) {
    (void)fields;
    return bl_hash_bytes(0, item.node->key, strlen(item.node->key));
}

static uint64_t key_of_content(bl_value item, const char *fields) {
    (void)fields;
    return bl_value_hash(item);
}

static uint64_t key_of_fields(bl_value item, const char *fields) {
    uint64_t key = 0, of_field = 0;
    while (*fields) {
        char field[32] = {0};
        size_t size = strcspn(fields, " ");
        memcpy(field, fields, size < sizeof field ? size : sizeof field - 1);
        of_field = bl_value_hash(member_of(item, field));
        key = bl_hash_bytes(key, &of_field, sizeof of_field);
        fields += size + (fields[size] == ' ');
    }
    return of_field ? key : 0;
}

static bool is_free(bl_items items, int index) {
    return index < items.count && items.at[index].partner == BL_UNPAIRED;
}

static bool may_pair(const pairing *p, int a, int b) {
    if (!p->minted)
        return true;
    bl_value of_a = member_of(p->a.at[a].value, p->minted), of_b = member_of(p->b.at[b].value, p->minted);
    return !of_a.node || !of_b.node || bl_values_equal(of_a, of_b);
}

static void pair(const pairing *p, int a, int b, bool is_guess) {
    if (!may_pair(p, a, b))
        return;
    p->a.at[a].partner = b;
    p->b.at[b].partner = a;
    p->a.at[a].is_guess = p->b.at[b].is_guess = is_guess;
}

static int compare_keyed(const void *a, const void *b) {
    const keyed *x = a, *y = b;
    return x->key != y->key ? (x->key < y->key ? -1 : 1) : x->index - y->index;
}

static keyed *sorted_keys(bl_arena *arena, bl_items items, key_function key_of, const char *fields, int *count) {
    size_t room = 0;
    for (int i = 0; i < items.count; i++)
        room += is_free(items, i);
    keyed *keys = bl_arena_take(arena, room, sizeof *keys);
    *count = 0;
    for (int i = 0; keys && i < items.count; i++) {
        uint64_t key = is_free(items, i) ? key_of(items.at[i].value, fields) : 0;
        if (key)
            keys[(*count)++] = (keyed){key, i};
    }
    if (*count)
        qsort(keys, (size_t)*count, sizeof *keys, compare_keyed);
    return keys;
}

/** Several items with one key are paired in their order, or with `must_be_alone` not at all. */
static void pair_by(const pairing *p, key_function key_of, const char *fields, bool must_be_alone) {
    int a_count, b_count;
    const keyed *a = sorted_keys(p->comparison->arena, p->a, key_of, fields, &a_count);
    const keyed *b = sorted_keys(p->comparison->arena, p->b, key_of, fields, &b_count);
    for (int i = 0, j = 0; i < a_count && j < b_count;) {
        uint64_t key = a[i].key < b[j].key ? a[i].key : b[j].key;
        int in_a = 0, in_b = 0;
        while (i + in_a < a_count && a[i + in_a].key == key)
            in_a++;
        while (j + in_b < b_count && b[j + in_b].key == key)
            in_b++;
        for (int k = 0; k < in_a && k < in_b && (!must_be_alone || in_a + in_b == 2); k++)
            pair(p, a[i + k].index, b[j + k].index, false);
        i += in_a;
        j += in_b;
    }
}

/** Pairs equal items at both ends. It runs first, so that among duplicates the changed one stays unpaired. */
static void pair_equal_ends(const pairing *p) {
    int start = 0, a = p->a.count - 1, b = p->b.count - 1;
    for (; start <= a && start <= b && bl_values_equal(p->a.at[start].value, p->b.at[start].value); start++)
        pair(p, start, start, false);
    for (; a >= start && b >= start && bl_values_equal(p->a.at[a].value, p->b.at[b].value); a--, b--)
        pair(p, a, b, false);
}

static bool differ_in_one_member(bl_comparison *comparison, bl_value a, bl_value b) {
    if (!bl_json_is(a.node, BL_JSON_OBJECT) || !bl_json_is(b.node, BL_JSON_OBJECT))
        return false;
    int shared = 0, different = 0;
    for (int pass = 0; pass < 2; pass++) {
        bool is_reversed = pass == 1;
        bl_value one = is_reversed ? b : a, other = is_reversed ? a : b;
        BL_JSON_EACH (member, one.node) {
            comparison->work_spent += 1 + (member->end - member->start + (size_t)bl_json_count(other.node)) / 64;
            if (different > 1 || comparison->work_spent > WORK_ALLOWED)
                return false;
            bl_value counterpart = {other.json, bl_json_member(other.node, member->key)};
            if (bl_rule_of(comparison, member)->is_cosmetic || (is_reversed && counterpart.node))
                continue;
            ++*(bl_values_equal((bl_value){one.json, member}, counterpart) ? &shared : &different);
        }
    }
    return different <= 1 && shared > 0;
}

/** The one free item of `among` that is nearly `item`, or -1. */
static int only_lookalike(bl_comparison *comparison, bl_value item, bl_items among) {
    int found = -1;
    for (int i = 0; i < among.count && ++comparison->work_spent <= WORK_ALLOWED; i++) {
        if (!is_free(among, i) || !differ_in_one_member(comparison, item, among.at[i].value))
            continue;
        if (found >= 0)
            return -1;
        found = i;
    }
    return comparison->work_spent <= WORK_ALLOWED ? found : -1;
}

/** Follows a rename, and any other single change to what an item is known by. */
static void pair_lookalikes(const pairing *p) {
    for (int a = 0; a < p->a.count; a++) {
        int b = is_free(p->a, a) ? only_lookalike(p->comparison, p->a.at[a].value, p->b) : -1;
        if (b >= 0 && only_lookalike(p->comparison, p->b.at[b].value, p->a) == a)
            pair(p, a, b, false);
    }
}

/** An item that stands where another stood has replaced it. Otherwise two rewrites of one item would both be kept. */
static void pair_by_place(const pairing *p) {
    for (int a = 0, b = 0; a < p->a.count; a++) {
        if (is_free(p->a, a) && is_free(p->b, b))
            pair(p, a, b, true);
        if (p->a.at[a].partner >= 0)
            b = p->a.at[a].partner + 1;
    }
}

static bl_value container_of(bl_items items) {
    return (bl_value){items.at[0].value.json, items.at[0].value.node->parent};
}

void bl_items_pair(bl_comparison *comparison, const bl_merge_rule *rule, bl_items older, bl_items newer) {
    pairing p = {comparison, NULL, older, newer};
    if (!older.count || !newer.count)
        return;
    if (older.at[0].value.node->key) {
        pair_by(&p, key_of_name, NULL, false);
    } else if (older.count == newer.count && bl_value_is_vector(container_of(older)) &&
               bl_value_is_vector(container_of(newer))) {
        for (int i = 0; i < older.count; i++)
            pair(&p, i, i, false);
    } else {
        pair_equal_ends(&p);
        pair_by(&p, key_of_content, NULL, false);
        p.minted = rule->minted;
        if (rule->minted)
            pair_by(&p, key_of_fields, rule->minted, true);
        for (int i = 0; i < BL_MOST_IDENTITIES && rule->identities[i]; i++)
            pair_by(&p, key_of_fields, rule->identities[i], true);
        pair_lookalikes(&p);
        pair_by_place(&p);
    }
}

void bl_items_pair_added(bl_comparison *comparison, const bl_merge_rule *rule, bl_items mine, bl_items theirs) {
    pairing p = {comparison, NULL, mine, theirs};
    if (!mine.count || !theirs.count)
        return;
    if (mine.at[0].value.node->key) {
        pair_by(&p, key_of_name, NULL, false);
        return;
    }
    pair_by(&p, key_of_content, NULL, false);
    if (rule->minted)
        pair_by(&p, key_of_fields, rule->minted, true);
    if (rule->identities[0])
        pair_by(&p, key_of_fields, rule->identities[0], true);
}

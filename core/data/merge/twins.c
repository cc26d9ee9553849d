/*
 * Twins are items that no name tells apart, such as three cues of one clip. Only their numbers and their order are left
 * to go by, and numbers mislead: cues at 0, 2 and 4 that are now at 2, 4 and 6 were either all shifted, or one was
 * deleted and one added. So a pair of twins is sure only when their order and their numbers agree.
 */
#include "data/merge/pairing.h"

#include <string.h>

static bl_item *older_at(const bl_pairing *p, bl_group group, int rank) {
    return &p->older.at[group.older.at[rank].index];
}

static bl_item *newer_at(const bl_pairing *p, bl_group group, int rank) {
    return &p->newer.at[group.newer.at[rank].index];
}

/** The free ones among `twins` by their content. Each index is a rank among the twins. */
static bl_keys by_content(bl_arena *arena, bl_items items, bl_keys twins) {
    bl_keys keys = {bl_arena_take(arena, (size_t)twins.count, sizeof(bl_keyed))};
    for (int rank = 0; keys.at && rank < twins.count; rank++)
        if (bl_is_free(items, twins.at[rank].index))
            keys.at[keys.count++] = (bl_keyed){bl_value_hash(items.at[twins.at[rank].index].value), rank};
    bl_keys_sort(keys);
    return keys;
}

/** Pairs the equal ones. Returns the old ones whose rank has changed by that, as indices of the list. */
static bl_keys pair_equals(const bl_pairing *p, bl_group twins) {
    bl_arena *arena = p->comparison->arena;
    for (int rank = 0; rank < twins.older.count && rank < twins.newer.count; rank++)
        if (bl_values_equal(older_at(p, twins, rank)->value, newer_at(p, twins, rank)->value))
            bl_pair(p, twins.older.at[rank].index, twins.newer.at[rank].index);
    bl_group rest = {by_content(arena, p->older, twins.older), by_content(arena, p->newer, twins.newer)}, equals;
    bl_keys moved = {bl_arena_take(arena, (size_t)rest.older.count, sizeof(bl_keyed))};
    while (moved.at && bl_group_next(&rest, &equals)) {
        for (int i = 0; i < equals.older.count && i < equals.newer.count; i++) {
            moved.at[moved.count] = twins.older.at[equals.older.at[i].index];
            bl_pair(p, moved.at[moved.count++].index, twins.newer.at[equals.newer.at[i].index].index);
        }
    }
    return moved;
}

static bl_keys keep_free(bl_items items, bl_keys keys) {
    bl_keys kept = {keys.at};
    for (int i = 0; i < keys.count; i++)
        if (bl_is_free(items, keys.at[i].index))
            kept.at[kept.count++] = keys.at[i];
    return kept;
}

/** True when one edit could have turned one of the old items that are `left` into the equal of `item`. */
static bool may_be_another(const bl_pairing *p, const bl_item *item, bl_keys left) {
    for (int i = 0; i < left.count; i++)
        if (bl_are_lookalikes(p->comparison, item->value, p->older.at[left.at[i].index].value) ||
            !bl_has_work_left(p->comparison))
            return true;
    return false;
}

/** Lists the members of `item` that `other` does not have so. With no room in `changes`, it only counts them. */
static void add_changes(bl_keys *changes, bl_value item, bl_value other) {
    BL_JSON_EACH (member, bl_json_is(item.node, BL_JSON_OBJECT) ? item.node : NULL) {
        bl_value value = {item.json, member};
        if (bl_values_equal(value, (bl_value){other.json, bl_json_member(other.node, member->key)}))
            continue;
        if (changes->at)
            changes->at[changes->count].key = bl_hash_bytes(bl_value_hash(value), member->key, strlen(member->key));
        changes->count++;
    }
}

/** True when, paired in their order, one item would have taken a value that another gave up. */
static bool values_change_hands(const bl_pairing *p, bl_group left) {
    bl_group changes = {0}, same;
    for (int pass = 0; pass < 2; pass++) {
        if (pass == 1) {
            bl_arena *arena = p->comparison->arena;
            changes = (bl_group){{bl_arena_take(arena, (size_t)changes.older.count, sizeof(bl_keyed))},
                                 {bl_arena_take(arena, (size_t)changes.newer.count, sizeof(bl_keyed))}};
            if (arena->failed)
                return true;
        }
        for (int rank = 0; rank < left.older.count; rank++) {
            bl_value older = older_at(p, left, rank)->value, newer = newer_at(p, left, rank)->value;
            add_changes(&changes.older, older, newer);
            add_changes(&changes.newer, newer, older);
        }
    }
    bl_keys_sort(changes.older);
    bl_keys_sort(changes.newer);
    while (bl_group_next(&changes, &same))
        if (same.older.count && same.newer.count)
            return true;
    return false;
}

static bool stands_in_place(const bl_pairing *p, int a, int b) {
    return a == b || p->older.count - a == p->newer.count - b ||
           (a > 0 && b > 0 && p->older.at[a - 1].partner == b - 1) ||
           (a + 1 < p->older.count && p->older.at[a + 1].partner == b + 1);
}

static bool is_edit_of(const bl_pairing *p, int a, int b, bool is_named) {
    const bl_item *older = &p->older.at[a], *newer = &p->newer.at[b];
    uint64_t position = p->rule->position ? bl_key_of_fields(p, older, p->rule->position) : 0;
    if (position && position == bl_key_of_fields(p, newer, p->rule->position))
        return true;
    return bl_are_near(p->comparison, older->value, newer->value) && (is_named || stands_in_place(p, a, b));
}

static bool are_edits_in_order(const bl_pairing *p, bl_group left, bool is_named) {
    if (left.older.count != left.newer.count)
        return false;
    for (int rank = 0; rank < left.older.count; rank++)
        if (!is_edit_of(p, left.older.at[rank].index, left.newer.at[rank].index, is_named))
            return false;
    return left.older.count == 1 || !values_change_hands(p, left);
}

void bl_pair_twins(const bl_pairing *p, bl_group group, bool is_named) {
    /* The rows of a grid are known by their places, so one that seems to have moved may be two that were edited. */
    bool are_rows = bl_json_is(older_at(p, group, 0)->value.node, BL_JSON_ARRAY);
    bool keeps_count = group.older.count == group.newer.count;
    bl_keys moved = pair_equals(p, group);
    bl_group left = {keep_free(p->older, group.older), keep_free(p->newer, group.newer)};
    bool has_edits = left.older.count && left.newer.count;
    for (int i = 0; i < moved.count; i++) {
        bl_item *item = &p->older.at[moved.at[i].index];
        if (are_rows ? has_edits || keeps_count : has_edits && may_be_another(p, item, left.older))
            item->is_unsure = p->newer.at[item->partner].is_unsure = true;
    }
    if (!has_edits)
        return;
    bool are_edits = !moved.count && are_edits_in_order(p, left, is_named);
    for (int rank = 0; !are_edits && rank < left.older.count; rank++)
        older_at(p, left, rank)->is_unsure = true;
    for (int rank = 0; !are_edits && rank < left.newer.count; rank++)
        newer_at(p, left, rank)->is_unsure = true;
    for (int rank = 0; rank < left.older.count && rank < left.newer.count; rank++)
        bl_pair(p, left.older.at[rank].index, left.newer.at[rank].index);
}

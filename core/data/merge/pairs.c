/* Pairs the items of two versions of a list, in passes from the best evidence to the worst. */
#include "data/merge/pairing.h"

bl_items bl_items_of(bl_arena *arena, bl_value container) {
    bl_items items = {bl_arena_take(arena, (size_t)bl_json_count(container.node), sizeof(bl_item))};
    BL_JSON_EACH (node, items.at ? container.node : NULL)
        items.at[items.count++] = (bl_item){{container.json, node}, BL_UNPAIRED};
    return items;
}

static bool has_other_minted_id(const bl_pairing *p, const bl_item *older, const bl_item *newer) {
    const char *minted = p->rule->minted;
    uint64_t old_id = minted ? bl_key_of_fields(p, older, minted) : 0;
    uint64_t new_id = old_id ? bl_key_of_fields(p, newer, minted) : 0;
    return new_id && old_id != new_id;
}

static void join(const bl_pairing *p, int a, int b) {
    bl_item *older = &p->older.at[a], *newer = &p->newer.at[b];
    older->partner = b;
    newer->partner = a;
    older->is_unsure = newer->is_unsure = older->is_unsure || newer->is_unsure;
}

void bl_pair(const bl_pairing *p, int a, int b) {
    if (!has_other_minted_id(p, &p->older.at[a], &p->newer.at[b]))
        join(p, a, b);
}

static bl_keys keys_of(const bl_pairing *p, bl_items items, bl_key_function key_of, const char *fields) {
    size_t room = 0;
    for (int i = 0; i < items.count; i++)
        room += bl_is_free(items, i);
    bl_keys keys = {0};
    for (int i = 0; i < items.count; i++) {
        uint64_t key = bl_is_free(items, i) ? key_of(p, &items.at[i], fields) : 0;
        if (key && !keys.at && (keys.at = bl_arena_take(p->comparison->arena, room, sizeof(bl_keyed))) == NULL)
            break;
        if (key)
            keys.at[keys.count++] = (bl_keyed){key, i};
    }
    bl_keys_sort(keys);
    return keys;
}

/** The free items that have a key, for bl_group_next(). */
static bl_group sorted_by(const bl_pairing *p, bl_key_function key_of, const char *fields) {
    return (bl_group){keys_of(p, p->older, key_of, fields), keys_of(p, p->newer, key_of, fields)};
}

static bool is_one_and_one(bl_group group) {
    return group.older.count == 1 && group.newer.count == 1;
}

/** Several items with one key are paired in their order, or with `must_be_alone` not at all. */
static void pair_by(const bl_pairing *p, bl_key_function key_of, const char *fields, bool must_be_alone) {
    for (bl_group rest = sorted_by(p, key_of, fields), group; bl_group_next(&rest, &group);)
        for (int i = 0; i < group.older.count && i < group.newer.count && (!must_be_alone || is_one_and_one(group));
             i++)
            join(p, group.older.at[i].index, group.newer.at[i].index);
}

static void pair_equal_ends(const bl_pairing *p) {
    int start = 0, a = p->older.count - 1, b = p->newer.count - 1;
    for (; start <= a && start <= b && bl_values_equal(p->older.at[start].value, p->newer.at[start].value); start++)
        join(p, start, start);
    for (; a >= start && b >= start && bl_values_equal(p->older.at[a].value, p->newer.at[b].value); a--, b--)
        join(p, a, b);
}

/** True when both have one of the first `count` identities, and differ in it. */
static bool differ_in_identity(const bl_pairing *p, const bl_item *older, const bl_item *newer, int count) {
    for (int i = 0; i < count; i++) {
        uint64_t old_key = bl_key_of_fields(p, older, p->rule->identities[i]);
        uint64_t new_key = old_key ? bl_key_of_fields(p, newer, p->rule->identities[i]) : 0;
        if (new_key && new_key != old_key)
            return true;
    }
    return false;
}

static void pair_by_identity(const bl_pairing *p, int number) {
    for (bl_group rest = sorted_by(p, bl_key_of_fields, p->rule->identities[number]), group;
         bl_group_next(&rest, &group);) {
        if (is_one_and_one(group)) {
            bl_item *older = &p->older.at[group.older.at->index], *newer = &p->newer.at[group.newer.at->index];
            /* Where a better identity says that they differ, the rest must bear this one out. */
            older->is_unsure |=
                differ_in_identity(p, older, newer, number) && !bl_are_near(p->comparison, older->value, newer->value);
            bl_pair(p, group.older.at->index, group.newer.at->index);
        } else if (group.older.count && group.newer.count) {
            bl_pair_twins(p, group, true);
        }
    }
}

/** The items that are free or were edited, by all that a rename leaves alone. A minted id needs no second opinion. */
static bl_keys unnamed_keys(const bl_pairing *p, bl_items items, bl_items others) {
    bl_keys keys = {bl_arena_take(p->comparison->arena, (size_t)items.count, sizeof(bl_keyed))};
    const char *minted = p->rule->minted;
    for (int i = 0; keys.at && i < items.count; i++) {
        const bl_item *item = &items.at[i], *partner = item->partner >= 0 ? &others.at[item->partner] : NULL;
        if (partner && (bl_values_equal(item->value, partner->value) ||
                        (minted && bl_key_of_fields(p, item, minted) && bl_key_of_fields(p, partner, minted))))
            continue;
        uint64_t key = bl_key_of_unnamed(p, item, p->rule->renamed);
        if (key)
            keys.at[keys.count++] = (bl_keyed){key, i};
    }
    bl_keys_sort(keys);
    return keys;
}

static void doubt(bl_items items, bl_items others, bl_keys keys) {
    for (int i = 0; i < keys.count; i++) {
        bl_item *item = &items.at[keys.at[i].index];
        item->is_unsure = true;
        if (item->partner >= 0)
            others.at[item->partner].is_unsure = true;
    }
}

/** True when each of the group is paired, and with another of it. */
static bool is_closed(const bl_pairing *p, bl_group group) {
    for (int i = 0; i < group.older.count; i++) {
        int partner = p->older.at[group.older.at[i].index].partner;
        if (partner < 0 || bl_key_of_unnamed(p, &p->newer.at[partner], p->rule->renamed) != group.older.at->key)
            return false;
    }
    return group.older.count == group.newer.count;
}

/** Also doubts a name that may have passed to another item, as when `walk` became `stroll` and a new `walk` came. */
static void follow_renames(const bl_pairing *p) {
    for (bl_group rest = {unnamed_keys(p, p->older, p->newer), unnamed_keys(p, p->newer, p->older)}, group;
         bl_group_next(&rest, &group);) {
        if (!group.older.count || !group.newer.count || is_closed(p, group))
            continue;
        int a = group.older.at->index, b = group.newer.at->index;
        if (is_one_and_one(group) && bl_is_free(p->older, a) && bl_is_free(p->newer, b)) {
            bl_pair(p, a, b);
        } else {
            doubt(p->older, p->newer, group.older);
            doubt(p->newer, p->older, group.newer);
        }
    }
}

static void follow_rewordings(const bl_pairing *p) {
    for (bl_group rest = sorted_by(p, bl_key_of_fields, p->rule->position), group; bl_group_next(&rest, &group);) {
        if (!is_one_and_one(group))
            continue;
        bl_value older = p->older.at[group.older.at->index].value, newer = p->newer.at[group.newer.at->index].value;
        if (bl_is_reworded(older, newer, p->rule->prose) && bl_are_near(p->comparison, older, newer))
            bl_pair(p, group.older.at->index, group.newer.at->index);
    }
}

static void pair_nameless(const bl_pairing *p) {
    for (bl_group rest = sorted_by(p, bl_key_of_texts, NULL), group; bl_group_next(&rest, &group);)
        if (group.older.count && group.newer.count)
            bl_pair_twins(p, group, false);
}

static void pair_unsurely(const bl_pairing *p, int a, int b) {
    if (has_other_minted_id(p, &p->older.at[a], &p->newer.at[b]))
        return;
    p->older.at[a].is_unsure = true;
    join(p, a, b);
}

/** Each may be the old item after an edit, or a new one that is much like it. */
static void pair_lookalikes(const bl_pairing *p) {
    bl_comparison *comparison = p->comparison;
    for (int a = 0, first_free = 0; a < p->older.count && bl_has_work_left(comparison); a++) {
        while (first_free < p->newer.count && !bl_is_free(p->newer, first_free))
            first_free++;
        for (int b = first_free; bl_is_free(p->older, a) && b < p->newer.count; b++, comparison->work_spent++)
            if (bl_is_free(p->newer, b) && bl_are_lookalikes(comparison, p->older.at[a].value, p->newer.at[b].value))
                pair_unsurely(p, a, b);
    }
}

/** An item that stands where another stood has replaced it. Otherwise two rewrites of one item would both be kept. */
static void pair_by_place(const bl_pairing *p) {
    for (int a = 0, b = 0; a < p->older.count; a++) {
        bl_item *older = &p->older.at[a];
        if (bl_is_free(p->older, a) && bl_is_free(p->newer, b) && !has_other_minted_id(p, older, &p->newer.at[b])) {
            older->is_guess = p->newer.at[b].is_guess = true;
            join(p, a, b);
        }
        if (older->partner >= 0)
            b = older->partner + 1;
    }
}

static void pair_listed(const bl_pairing *p) {
    const bl_merge_rule *rule = p->rule;
    pair_equal_ends(p);
    if (rule->minted)
        pair_by(p, bl_key_of_fields, rule->minted, true);
    for (int i = 0; i < BL_MOST_IDENTITIES && rule->identities[i]; i++)
        pair_by_identity(p, i);
    if (rule->renamed)
        follow_renames(p);
    if (rule->prose)
        follow_rewordings(p);
    pair_nameless(p);
    pair_lookalikes(p);
    pair_by_place(p);
}

static bl_value container_of(bl_items items) {
    return (bl_value){items.at[0].value.json, items.at[0].value.node->parent};
}

void bl_items_pair(bl_comparison *comparison, const bl_merge_rule *rule, bl_items older, bl_items newer) {
    bl_pairing p = {comparison, rule, older, newer};
    if (!older.count || !newer.count)
        return;
    if (older.at[0].value.node->key) {
        pair_by(&p, bl_key_of_name, NULL, false);
    } else if (older.count == newer.count && bl_value_is_vector(container_of(older)) &&
               bl_value_is_vector(container_of(newer))) {
        for (int i = 0; i < older.count; i++)
            join(&p, i, i);
    } else {
        pair_listed(&p);
    }
}

void bl_items_pair_added(bl_comparison *comparison, const bl_merge_rule *rule, bl_items mine, bl_items theirs) {
    bl_pairing p = {comparison, rule, mine, theirs};
    if (!mine.count || !theirs.count)
        return;
    if (mine.at[0].value.node->key) {
        pair_by(&p, bl_key_of_name, NULL, false);
        return;
    }
    pair_by(&p, bl_key_of_content, NULL, false);
    if (rule->minted)
        pair_by(&p, bl_key_of_fields, rule->minted, true);
    if (rule->position || rule->identities[0])
        pair_by(&p, bl_key_of_fields, rule->position ? rule->position : rule->identities[0], true);
}

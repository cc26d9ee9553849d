/* The three-way merge of values. */
#include "data/merge/merger.h"

/** One item or member, as each version has it. */
typedef struct entry {
    bl_three_values values;
    int base_index;     /**< -1 for one that was added. */
    bool is_whole;      /**< It is not merged field by field, as the versions may be of different items. */
    bool has_lookalike; /**< One side has it unchanged to all appearances, but that may be another item. */
    bl_edit *edit;      /**< What the result has; NULL when it is left out. */
    bool is_placed;     /**< It is in the list below. */
    struct entry *next; /**< In the result. */
} entry;

/** One side's entries, in its order. */
typedef struct side {
    entry **at;
    int count;
} side;

static bl_edit *merge_value(bl_merger *m, bl_three_values v, bl_edit *target, bool is_whole);

static bl_edit *take_mine(bl_merger *m, bl_value mine, bl_edit *target) {
    bl_edit *value = mine.node ? bl_edit_create(&m->editor, mine.json, mine.node) : NULL;
    if (value && target) {
        bl_edit_assign(&m->editor, target, value);
        return target;
    }
    if (value)
        value->key = mine.node->key;
    return value;
}

static const char *subject(bl_merger *m, const char *label) {
    return *label ? label : m->options->path ? m->options->path : "The file";
}

static bl_side clash(bl_merger *m, bl_three_values v, bool has_lookalike) {
    bl_arena *arena = m->comparison.arena;
    bl_value shown = v.mine.node ? v.mine : v.theirs;
    bl_conflict conflict = {.pointer = bl_json_pointer(arena, shown.node),
                            .label = bl_label_of(&m->comparison, shown),
                            .reason = v.mine.node && v.theirs.node ? "changed" : "deleted",
                            .base = bl_value_text(arena, v.base),
                            .mine = bl_value_text(arena, v.mine),
                            .theirs = bl_value_text(arena, v.theirs)};
    if (has_lookalike)
        conflict.message =
            bl_arena_print(arena, "%s is %s in %s, and may have been moved, renamed or replaced in %s.", conflict.label,
                           conflict.reason, bl_values_equal(v.mine, v.base) ? "their version" : "your version",
                           bl_values_equal(v.mine, v.base) ? "yours" : "theirs");
    else if (v.mine.node && v.theirs.node)
        conflict.message =
            bl_arena_print(arena, "%s is %s in your version and %s in theirs.", subject(m, conflict.label),
                           bl_value_brief(arena, v.mine), bl_value_brief(arena, v.theirs));
    else
        conflict.message = bl_arena_print(arena, "%s is %s in your version and %s in theirs.", conflict.label,
                                          v.mine.node ? "changed" : "deleted", v.mine.node ? "deleted" : "changed");
    return bl_merger_settle(m, conflict, bl_value_hash(v.mine), bl_value_hash(v.theirs));
}

/** The next entry from `*index` on that all three versions have, or NULL. */
static const entry *next_shared(side s, int *index) {
    while (*index < s.count) {
        const entry *e = s.at[(*index)++];
        if (e->values.base.node && e->values.mine.node && e->values.theirs.node)
            return e;
    }
    return NULL;
}

static bool is_reordered(side s) {
    int index = 0, last = -1;
    for (const entry *e; (e = next_shared(s, &index)) != NULL; last = e->base_index)
        if (e->base_index < last)
            return true;
    return false;
}

static uint64_t hash_of_order(side s) {
    int index = 0;
    uint64_t hash = 0;
    for (const entry *e; (e = next_shared(s, &index)) != NULL;)
        hash = bl_hash_bytes(hash + (uint64_t)e->base_index, "", 0);
    return hash;
}

static bool follows_my_order(bl_merger *m, bl_three_values v, side mine, side theirs) {
    if (!is_reordered(mine) || !is_reordered(theirs))
        return is_reordered(mine);
    uint64_t my_order = hash_of_order(mine), their_order = hash_of_order(theirs);
    if (my_order == their_order || bl_json_is(v.mine.node, BL_JSON_OBJECT) ||
        bl_rule_of(&m->comparison, v.mine.node)->is_unordered || !bl_value_meaning(&m->comparison, v.mine))
        return false;
    bl_arena *arena = m->comparison.arena;
    const char *label = bl_label_of(&m->comparison, v.mine);
    bl_conflict conflict = {
        .pointer = bl_json_pointer(arena, v.mine.node),
        .label = label,
        .reason = "order",
        .message =
            bl_arena_print(arena, "%s is in one order in your version and in another in theirs.", subject(m, label)),
        .base = bl_item_names(&m->comparison, v.base),
        .mine = bl_item_names(&m->comparison, v.mine),
        .theirs = bl_item_names(&m->comparison, v.theirs)};
    return bl_merger_settle(m, conflict, my_order, their_order) == BL_MINE;
}

/** What only `other` has goes after what it follows there, and after what `leader` added in the same place. */
static void arrange(bl_edit *target, side leader, side other, bool leader_is_mine) {
    entry head = {0}, *last = &head;
    for (int i = 0; i < leader.count; i++) {
        last = last->next = leader.at[i];
        last->is_placed = true;
    }
    last = &head;
    for (int i = 0; i < other.count; last = other.at[i++]) {
        if (other.at[i]->is_placed)
            continue;
        while (last->next && !(leader_is_mine ? last->next->values.theirs : last->next->values.mine).node)
            last = last->next;
        other.at[i]->next = last->next;
        last->next = other.at[i];
    }
    bl_edit_clear(target);
    for (const entry *e = head.next; e; e = e->next)
        if (e->edit)
            bl_edit_put_back(target, e->edit);
}

/** An item that was paired by position alone with one that the other side deleted counts as added. */
static void drop_idle_guesses(bl_items base, bl_items items, bl_items base_of_other) {
    for (int i = 0; i < base.count; i++)
        if (base.at[i].is_guess && !base.at[i].is_unsure && base_of_other.at[i].partner == BL_UNPAIRED)
            items.at[base.at[i].partner] = (bl_item){items.at[base.at[i].partner].value, BL_UNPAIRED};
}

/** Gives each item that the base has its entry, and sets it aside. */
static void join_base(bl_items items, entry *of_base, side s) {
    for (int i = 0; i < items.count; i++) {
        if (items.at[i].partner == BL_UNPAIRED)
            continue;
        entry *e = s.at[i] = &of_base[items.at[i].partner];
        e->is_whole |= items.at[i].is_guess || items.at[i].is_unsure;
        e->has_lookalike |= items.at[i].is_unsure && bl_values_equal(items.at[i].value, e->values.base);
        items.at[i].partner = BL_SET_ASIDE;
    }
}

/** An object that both sides took from under its key, and that one has under a new key, was perhaps only renamed. */
static void find_renamed_members(bl_arena *arena, entry *entries, int base_count, int count) {
    bl_table gone = {arena};
    for (int i = 0; i < count; i++) {
        entry *e = &entries[i];
        bl_three_values v = e->values;
        bl_value only = v.base.node ? v.base : v.mine.node ? v.mine : v.theirs;
        if (!!v.base.node + !!v.mine.node + !!v.theirs.node != 1 || !only.node->key ||
            !bl_json_is(only.node, BL_JSON_OBJECT) || !only.node->first || (i >= base_count && !gone.count))
            continue;
        const char *content = bl_arena_print(arena, "%llx", (unsigned long long)bl_value_hash(only));
        const entry *old = i < base_count ? bl_table_claim(&gone, content, e) : bl_table_get(&gone, content);
        if (old && i >= base_count) {
            e->values.base = old->values.base;
            e->has_lookalike = true;
        }
    }
}

static bool line_up(bl_merger *m, bl_three_values v, side *my_side, side *their_side) {
    bl_comparison *comparison = &m->comparison;
    bl_arena *arena = comparison->arena;
    const bl_merge_rule *rule = bl_rule_of(comparison, v.mine.node);
    bl_items mine = bl_items_of(arena, v.mine), my_base = bl_items_of(arena, v.base);
    bl_items theirs = bl_items_of(arena, v.theirs), their_base = bl_items_of(arena, v.base);
    entry *entries =
        bl_arena_take(arena, (size_t)my_base.count + (size_t)mine.count + (size_t)theirs.count, sizeof(entry));
    *my_side = (side){bl_arena_take(arena, (size_t)mine.count, sizeof(entry *)), mine.count};
    *their_side = (side){bl_arena_take(arena, (size_t)theirs.count, sizeof(entry *)), theirs.count};
    if (arena->failed)
        return false;
    bl_items_pair(comparison, rule, my_base, mine);
    bl_items_pair(comparison, rule, their_base, theirs);
    drop_idle_guesses(my_base, mine, their_base);
    drop_idle_guesses(their_base, theirs, my_base);
    int count = 0;
    for (; count < my_base.count; count++)
        entries[count] = (entry){.values.base = my_base.at[count].value, .base_index = count};
    join_base(mine, entries, *my_side);
    join_base(theirs, entries, *their_side);
    bl_items_pair_added(comparison, rule, mine, theirs);
    for (int i = 0; i < theirs.count; i++) {
        if (!their_side->at[i])
            their_side->at[i] = &entries[count++];
        their_side->at[i]->values.theirs = theirs.at[i].value;
    }
    for (int i = 0; i < mine.count; i++) {
        if (!my_side->at[i])
            my_side->at[i] = mine.at[i].partner >= 0 ? their_side->at[mine.at[i].partner] : &entries[count++];
        my_side->at[i]->values.mine = mine.at[i].value;
        /* Two items that were added under one name are two people's work, and a mix of them is nobody's. */
        my_side->at[i]->is_whole |= mine.at[i].partner >= 0 && !mine.at[i].value.node->key;
    }
    find_renamed_members(arena, entries, my_base.count, count);
    return !arena->failed;
}

static bl_edit *merge_entry(bl_merger *m, const entry *e, bl_edit *target) {
    bl_three_values v = e->values;
    if (!e->has_lookalike || bl_value_meaning(&m->comparison, v.mine) == bl_value_meaning(&m->comparison, v.theirs))
        return merge_value(m, v, target, e->is_whole);
    return clash(m, v, true) == BL_MINE ? take_mine(m, v.mine, target) : target;
}

static void merge_items(bl_merger *m, bl_three_values v, bl_edit *target) {
    side mine, theirs;
    bl_edit_open(&m->editor, target);
    if (!bl_editor_is_ok(&m->editor) || !line_up(m, v, &mine, &theirs))
        return;
    bl_edit *item = target->first;
    for (int i = 0; i < theirs.count; i++, item = item->next)
        theirs.at[i]->edit = merge_entry(m, theirs.at[i], item);
    for (int i = 0; i < mine.count; i++)
        if (!mine.at[i]->values.theirs.node)
            mine.at[i]->edit = merge_entry(m, mine.at[i], NULL);
    bool leader_is_mine = follows_my_order(m, v, mine, theirs);
    arrange(target, leader_is_mine ? mine : theirs, leader_is_mine ? theirs : mine, leader_is_mine);
}

/** A quaternion, a colour or a row of flags: its parts mean something only together, or by their places. */
static bool is_tuple(const bl_json_value *node) {
    if (bl_json_is(node, BL_JSON_OBJECT))
        return bl_json_count(node) == 4 && bl_json_member(node, "x") && bl_json_member(node, "y") &&
               bl_json_member(node, "z") && bl_json_member(node, "w");
    BL_JSON_EACH (item, node)
        if (bl_json_is(item, BL_JSON_NUMBER | BL_JSON_TRUE | BL_JSON_FALSE | BL_JSON_NULL))
            return true;
    return false;
}

static bool merges_by_parts(const bl_merger *m, bl_three_values v) {
    if (!bl_json_is(v.mine.node, BL_JSON_OBJECT | BL_JSON_ARRAY) || !bl_json_is(v.theirs.node, (int)v.mine.node->type))
        return false;
    if (!is_tuple(v.mine.node) && !is_tuple(v.theirs.node))
        return true;
    /* Where only one side changed it, going by parts keeps the spelling of the rest. */
    bool has_one_author = bl_values_equal(v.theirs, v.base);
    if (bl_json_is(v.mine.node, BL_JSON_OBJECT) ||
        !(has_one_author || bl_rule_of(&m->comparison, v.mine.node)->has_axes))
        return has_one_author && bl_json_is(v.mine.node, BL_JSON_OBJECT);
    int count = bl_json_count(v.base.node);
    return bl_value_is_vector(v.base) && bl_value_is_vector(v.mine) && bl_value_is_vector(v.theirs) &&
           bl_json_count(v.mine.node) == count && bl_json_count(v.theirs.node) == count;
}

/** Two editors have each given the same item an id. Either will do. */
static bool is_minted_twice(const bl_merger *m, bl_three_values v) {
    if (v.base.node || !v.mine.node || !v.mine.node->key)
        return false;
    const bl_json_value *list = v.mine.node->parent->parent;
    return list && bl_text_equal(bl_rule_of(&m->comparison, list)->minted, v.mine.node->key);
}

/** `target` is the editor's node for `v.theirs`. Returns what the result has there, or NULL for nothing. */
static bl_edit *merge_value(bl_merger *m, bl_three_values v, bl_edit *target, bool is_whole) {
    if (bl_values_equal(v.mine, v.base) || bl_values_equal(v.mine, v.theirs))
        return target;
    if (!is_whole && target && merges_by_parts(m, v)) {
        if (!bl_json_is(v.base.node, (int)v.mine.node->type))
            v.base.node = NULL;
        merge_items(m, v, target);
        return target;
    }
    if (bl_values_equal(v.theirs, v.base))
        return take_mine(m, v.mine, target);
    uint64_t base = bl_value_meaning(&m->comparison, v.base), mine = bl_value_meaning(&m->comparison, v.mine),
             theirs = bl_value_meaning(&m->comparison, v.theirs);
    if (theirs == base || theirs == mine)
        return take_mine(m, v.mine, target);
    return mine != base && !is_minted_twice(m, v) && clash(m, v, false) == BL_MINE ? take_mine(m, v.mine, target)
                                                                                   : target;
}

void bl_merger_run(bl_merger *merger, bl_three_values roots) {
    merge_value(merger, roots, merger->editor.root, false);
}

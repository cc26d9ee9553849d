/*
 * A blend in which a point has a `node`. Each of its points is then a child, with its weight as its `share`. The blend
 * moves the clocks of the blends and `simple` nodes among them (see sync.h), and the rest keep their own.
 */
#include "animation/nodes/blend.h"
#include "animation/nodes/sync.h"
#include "animation/nodes/table.h"

/* Reading */

/** A point with a slot becomes a `simple` node. One with no name of its own is called by its slot or its index. */
static void unfold_point(bl_reader *reader, bl_animation *point, int index, bl_table *names, bl_node *child) {
    if (point->node && point->slot_name)
        bl_fault(reader, "repeated-key", bl_field_place(point->source, "slot"),
                 "A point has a \"slot\" or a \"node\", not both. Remove one.");
    *child = point->node ? *point->node : (bl_node){point->source,       .type_index = BL_SIMPLE_TYPE,
                                                    .loop = true,        .advances_on_start = true,
                                                    .animations = point, .animation_count = 1};
    const char *slot = point->slot_name;
    if (!bl_text_is_blank(child->name))
        return;
    bool is_usable = !point->node && !bl_text_is_blank(slot) && !strchr(slot, '/') && strlen(slot) < 100;
    child->name =
        is_usable && !bl_table_claim(names, slot, point) ? slot : bl_arena_print(reader->json->arena, "#%d", index);
}

static void unfold(bl_reader *reader, bl_node *node) {
    bl_table names = {.arena = reader->json->arena};
    bl_node *children = bl_reader_take(reader, node->animation_count, sizeof *children);
    if (!children)
        return;
    for (const bl_animation *point = node->animations; point < node->animations + node->animation_count; point++)
        if (point->node && point->node->name)
            bl_table_claim(&names, point->node->name, point);
    for (int i = 0; i < node->animation_count; i++)
        unfold_point(reader, &node->animations[i], i, &names, &children[i]);
    node->points = node->animations;
    node->children = children;
    node->child_count = node->animation_count;
    node->animation_count = 0;
}

void bl_graph_unfold_blends(bl_reader *reader, bl_node *node) {
    bool nests = false;
    for (int i = 0; i < node->animation_count; i++)
        nests |= node->animations[i].node != NULL;
    if (nests)
        unfold(reader, node);
    for (int i = 0; i < node->child_count; i++)
        bl_graph_unfold_blends(reader, &node->children[i]);
}

/* Playing */

static void enter(bl_animator *animator, bl_playing *blend, double weight, double phase) {
    const bl_node *node = blend->node;
    bool is_new = !blend->first;
    if (is_new)
        bl_clock_start(animator, blend, phase, false);
    bl_mix mix = bl_blend_mix(animator, blend);
    bl_playing **link = &blend->first;
    for (int i = 0; i < node->child_count; i++, link = &(*link)->next) {
        double share = 0;
        for (int k = 0; k < mix.count; k++)
            share = mix.animations[k] == i ? mix.weights[k] : share;
        if (*link && (*link)->node == &node->children[i]) {
            bl_node_complete(animator, *link, weight * share, phase);
            continue;
        }
        bl_playing *added = bl_node_enter(animator, &node->children[i], weight * share, phase);
        added->share = share;
        added->next = *link;
        *link = added;
    }
    if (is_new && !node->is_led)
        bl_sync_start(animator, blend);
}

static void update_child(bl_animator *animator, bl_playing *child, double seconds, double weight, bool fires) {
    bl_node_update(animator, child, seconds, weight * child->share, fires);
    if (!fires)
        bl_close_windows(animator, child, 0);
}

/** Of the points that it leads, only the heaviest fires events, as in a blend of clips. */
static void update(bl_animator *animator, bl_playing *blend, double seconds, double weight, bool is_current) {
    bool leads = !blend->node->is_led;
    if (leads) {
        bl_leaf_begin_update(blend);
        bl_blend_choose(animator, blend);
    }
    const bl_playing *heaviest[2] = {NULL, NULL}; /* By `is_led`. */
    for (bl_playing *child = blend->first; child; child = child->next) {
        bool is_led = child->node->is_led;
        if (child->share > (heaviest[is_led] ? heaviest[is_led]->share : 0))
            heaviest[is_led] = child;
        if (!is_led)
            update_child(animator, child, seconds, weight, is_current && child->share > 0);
    }
    if (leads) {
        const bl_playing *other = heaviest[false] ? bl_clock_of(heaviest[false]) : NULL;
        bl_sync_advance(animator, blend, seconds, other ? other->played - other->played_before : 0);
        if (is_current)
            bl_sync_fire_markers(animator, blend, weight);
    }
    for (bl_playing *child = blend->first; child; child = child->next)
        if (child->node->is_led)
            update_child(animator, child, seconds, weight, is_current && child == heaviest[true]);
}

static void decide(bl_animator *animator, bl_playing *blend, double weight) {
    for (bl_playing *child = blend->first; child; child = child->next)
        bl_node_decide(animator, child, weight * child->share);
}

static void pose(const bl_mixing *m, const bl_playing *blend, bl_portion portion) {
    for (const bl_playing *child = blend->first; child; child = child->next)
        bl_node_pose(m, child, bl_part_of(portion, child->share));
}

static bl_mixed_motion motion(const bl_animator *animator, const bl_playing *blend) {
    bl_mixed_motion sum = {0};
    for (const bl_playing *child = blend->first; child; child = child->next)
        if (child->share > 0)
            bl_motion_add(&sum, bl_node_motion(animator, child), child->share);
    return sum;
}

static void describe(const bl_animator *animator, const bl_playing *blend, double weight, bl_cell *cells) {
    for (const bl_playing *child = blend->first; child; child = child->next)
        if (child->share > 0)
            bl_node_describe(animator, child, weight * child->share, blend->node, cells);
}

static bool restore(bl_restorer *restorer, const bl_playing *old, bl_playing *blend, bool is_current) {
    bl_clock_start(restorer->animator, blend, bl_clamp(bl_phase_of(old->phase), 0, 1), false);
    bl_clock_restore(restorer, old, blend);
    bool is_whole = bl_restore_children(restorer, old, blend, is_current);
    double total = 0;
    for (const bl_playing *child = blend->first; child; child = child->next)
        total += child->share;
    /* As in a blend of clips, a reload works the weights out anew, so that moved points show at once. */
    if ((old->node && !blend->node->is_led) || fabs(total - 1) > 1e-6)
        bl_blend_choose(restorer->animator, blend);
    return is_whole;
}

const bl_node_type bl_blend_tree_node = {
    .is_clocked = true,
    .lint = bl_blend_lint,
    .enter = enter,
    .update = update,
    .decide = decide,
    .pose = pose,
    .motion = motion,
    .describe = describe,
    .restore = restore,
};

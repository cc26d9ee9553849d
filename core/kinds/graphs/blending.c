/* Works out, once the clips are bound, what blending them needs: the zero of each additive clip, and spread blends. */
#include "kinds/graphs/graphs.h"

#include "animation/animator/node.h"
#include "animation/pose/spread.h"

static void mark_additive_slots(const bl_node *node, bool *marks) {
    for (const bl_animation *animation = node->animations; animation < node->animations + node->animation_count;
         animation++)
        if (animation->slot >= 0 && animation->additive)
            marks[animation->slot] = true;
    for (int i = 0; i < node->child_count; i++)
        mark_additive_slots(&node->children[i], marks);
}

static void find_zero(bl_reader *reader, const bl_graph *graph, bl_slot_clip *clip) {
    if (!clip->additive || clip->zero)
        return;
    bool is_rest = bl_text_equal(clip->zero_name, "rest");
    const bl_baked_clip *source = is_rest ? NULL : clip->zero_clip ? clip->zero_clip : clip->additive;
    clip->zero = bl_zero_pose(reader->json->arena, clip->additive, source, graph->skeleton);
    if (clip->additive->is_still && clip->additive->group_count && bl_text_is_blank(clip->zero_name))
        bl_report(reader->json, BL_WARNING, "empty-additive", clip->source,
                  "This clip is one pose and is played additively, so it adds nothing: its difference is from its own "
                  "first frame. Give it a \"reference\": \"rest\", or the clip whose first frame is the zero.");
}

static void find_zeros(bl_reader *reader, const bl_graph *graph, bool *marks) {
    mark_additive_slots(&graph->root, marks);
    for (const bl_set *set = graph->sets; set < graph->sets + graph->set_count; set++)
        for (int slot = 0; slot < graph->slot_count; slot++)
            if (marks[slot])
                find_zero(reader, graph, (bl_slot_clip *)set->by_slot[slot]);
}

typedef struct spread_search {
    bl_reader *reader;
    const bl_graph *graph;
    bool *marks; /**< One for each slot. They are all false between nodes. */
    int *slots;  /**< Those that are marked. */
    int slot_count;
    bl_spread *spreads; /**< One for each group. */
    uint8_t *lanes;
} spread_search;

static void list_slots(spread_search *s, const bl_node *node) {
    for (int i = 0; i < node->animation_count; i++) {
        int slot = node->animations[i].slot;
        if (slot >= 0 && !node->animations[i].additive && !s->marks[slot]) {
            s->marks[slot] = true;
            s->slots[s->slot_count++] = slot;
        }
    }
    for (int i = 0; i < node->child_count; i++)
        list_slots(s, &node->children[i]);
}

static bool is_spread(const spread_search *s, bool has_rest) {
    const bl_graph *graph = s->graph;
    size_t groups = (size_t)graph->skeleton->group_count;
    bool found = false;
    memset(s->lanes, 0, groups);
    for (const bl_set *set = graph->sets; set < graph->sets + graph->set_count; set++) {
        memset(s->spreads, 0, groups * sizeof *s->spreads);
        for (int i = 0; i < s->slot_count; i++)
            if (set->by_slot[s->slots[i]]->baked)
                bl_spread_add(s->spreads, set->by_slot[s->slots[i]]->baked, graph->skeleton);
        if (has_rest)
            bl_spread_add(s->spreads, NULL, graph->skeleton);
        for (size_t group = 0; group < groups; group++) {
            s->lanes[group] |= bl_spread_lanes(&s->spreads[group]);
            found |= s->lanes[group] != 0;
        }
    }
    return found;
}

/** A plain 1D blend mixes two clips at a time, so it has nothing to fear. */
static void find_spread_blends(spread_search *s, bl_node *node) {
    bool has_rest = node->type->is_leaf && !node->type->is_clocked && !node->space.axis_count;
    if (!has_rest && node->space.axis_count < (node->child_count ? 1 : 2)) {
        for (int i = 0; i < node->child_count; i++)
            find_spread_blends(s, &node->children[i]);
        return;
    }
    s->slot_count = 0;
    list_slots(s, node);
    for (int i = 0; i < s->slot_count; i++)
        s->marks[s->slots[i]] = false;
    if (s->slot_count + has_rest < 3 || !is_spread(s, has_rest))
        return;
    int groups = s->graph->skeleton->group_count;
    bl_spread_blend *blend = bl_reader_take(s->reader, 1, sizeof *blend);
    uint8_t *lanes = bl_reader_take(s->reader, groups, sizeof *lanes);
    int *slots = bl_reader_take(s->reader, s->slot_count, sizeof *slots);
    if (!blend || !lanes || !slots)
        return;
    memcpy(lanes, s->lanes, (size_t)groups);
    memcpy(slots, s->slots, (size_t)s->slot_count * sizeof *slots);
    *blend = (bl_spread_blend){lanes, slots, s->slot_count, has_rest};
    node->spread = blend;
}

void bl_graph_prepare_blending(bl_reader *reader, bl_graph *graph) {
    if (!graph->skeleton)
        return;
    int groups = graph->skeleton->group_count;
    spread_search s = {reader,
                       graph,
                       bl_reader_take(reader, graph->slot_count, sizeof(bool)),
                       bl_reader_take(reader, graph->slot_count, sizeof(int)),
                       .spreads = bl_reader_take(reader, groups, sizeof(bl_spread)),
                       .lanes = bl_reader_take(reader, groups, 1)};
    if (reader->json->arena->failed)
        return;
    find_spread_blends(&s, &graph->root);
    find_zeros(reader, graph, s.marks);
}

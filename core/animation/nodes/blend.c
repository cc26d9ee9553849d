#include "animation/nodes/blend.h"

void bl_blend_read(bl_compiler *c, bl_node *node, int axis_count) {
    bl_compile_animations(c, node);
    int count = node->animation_count;
    if (count > BL_MOST_BLEND_POINTS) {
        bl_fault(c->reader, "limit", bl_field_place(node->source, "animations"),
                 "A blend has at most %d animations, not %d.", BL_MOST_BLEND_POINTS, count);
        return;
    }
    bl_blend_point *points = bl_reader_take(c->reader, count, sizeof *points);
    if (!points || count == 0)
        return;
    for (int i = 0; i < count; i++)
        points[i] = (bl_blend_point){node->animations[i].x, node->animations[i].y, i};
    node->space = bl_blend_space_build(c->reader->json->arena, points, count, axis_count);
}

void bl_blend_lint(bl_reader *reader, const bl_node *node) {
    bool kept[BL_MOST_BLEND_POINTS] = {false};
    for (int i = 0; i < node->space.point_count; i++)
        kept[node->space.points[i].animation] = true;
    for (int i = 0; i < node->animation_count; i++)
        if (!kept[i])
            bl_report(reader->json, BL_WARNING, "repeated-point", node->animations[i].source,
                      "An earlier animation has the same place, so this one never plays. Move it.");
}

static inline void choose_clips(const bl_animator *animator, bl_playing *leaf) {
    const bl_node *node = leaf->node;
    leaf->mix = bl_blend_space_mix(&node->space, bl_steer_value(animator, &node->inputs[0], leaf),
                                   node->space.axis_count == 2 ? bl_steer_value(animator, &node->inputs[1], leaf) : 0);
}

void bl_blend_enter(bl_animator *animator, bl_playing *leaf, double weight, double phase) {
    (void)weight;
    choose_clips(animator, leaf);
    bl_clock_start(animator, leaf, phase, false);
}

void bl_blend_update(bl_animator *animator, bl_playing *leaf, double seconds, double weight, bool is_current) {
    bl_leaf_begin_update(leaf);
    choose_clips(animator, leaf);
    bl_clock_advance(animator, leaf, seconds, false);
    if (is_current)
        bl_leaf_fire_mix(animator, leaf, weight);
}

/** A snapshot gives back the mix that was saved. A reload works it out anew, so that moved points show at once. */
bool bl_blend_restore(bl_restorer *restorer, const bl_playing *old, bl_playing *leaf, bool is_current) {
    bl_leaf_restore(restorer, old, leaf, is_current);
    bl_mix saved = old->node ? (bl_mix){0} : restorer->find_mix(old, leaf->node);
    if (saved.count)
        leaf->mix = saved;
    return true;
}

#include "animation/nodes/blend.h"

#include "animation/nodes/sync.h"

void bl_blend_read(bl_compiler *c, bl_node *node, int axis_count) {
    if (node->child_count) {
        node->type = &bl_blend_tree_node;
        bl_compile_children(c, node);
    } else {
        node->points = node->animations;
        bl_compile_animations(c, node);
    }
    int count = node->animation_count + node->child_count;
    if (count > BL_MOST_BLEND_POINTS) {
        bl_fault(c->reader, "limit", bl_field_place(node->source, "animations"),
                 "A blend has at most %d animations, not %d.", BL_MOST_BLEND_POINTS, count);
        return;
    }
    bl_blend_point *points = bl_reader_take(c->reader, count, sizeof *points);
    if (!points || count == 0)
        return;
    for (int i = 0; i < count; i++)
        points[i] = (bl_blend_point){node->points[i].x, node->points[i].y, i};
    node->space = bl_blend_space_build(c->reader->json->arena, points, count, axis_count);
}

void bl_blend_lint(bl_reader *reader, const bl_node *node) {
    bool kept[BL_MOST_BLEND_POINTS] = {false};
    for (int i = 0; i < node->space.point_count; i++)
        kept[node->space.points[i].animation] = true;
    for (int i = 0; i < node->animation_count + node->child_count; i++)
        if (!kept[i])
            bl_report(reader->json, BL_WARNING, "repeated-point", node->points[i].source,
                      "An earlier animation has the same place, so this one never plays. Move it.");
}

void bl_blend_enter(bl_animator *animator, bl_playing *leaf, double weight, double phase) {
    (void)weight;
    bl_blend_choose(animator, leaf);
    bl_clock_start(animator, leaf, phase, false);
    if (bl_sync_of(animator, leaf->node) && !leaf->node->is_led)
        bl_sync_start(animator, leaf);
}

void bl_blend_update(bl_animator *animator, bl_playing *leaf, double seconds, double weight, bool is_current) {
    if (!bl_sync_of(animator, leaf->node)) {
        bl_leaf_begin_update(leaf);
        leaf->mix = bl_blend_mix(animator, leaf);
        bl_clock_advance(animator, leaf, seconds, false);
    } else if (!leaf->node->is_led) {
        bl_leaf_begin_update(leaf);
        leaf->mix = bl_blend_mix(animator, leaf);
        bl_sync_advance(animator, leaf, seconds, 0);
        if (is_current)
            bl_sync_fire_markers(animator, leaf, weight);
    }
    if (is_current)
        bl_leaf_fire_mix(animator, leaf, weight);
}

/** A snapshot gives back the mix that was saved. A reload works it out anew, so that moved points show at once. */
bool bl_blend_restore(bl_restorer *restorer, const bl_playing *old, bl_playing *leaf, bool is_current) {
    bl_leaf_restore(restorer, old, leaf, is_current);
    bl_mix saved = old->node ? (bl_mix){0} : restorer->find_mix(old, leaf->node);
    if (saved.count)
        leaf->mix = saved;
    else
        leaf->mix = bl_blend_mix(restorer->animator, leaf);
    return true;
}

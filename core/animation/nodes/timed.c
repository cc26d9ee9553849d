/* `timed`: holds one clip at the phase that an input gives. */
#include "animation/nodes/leaf.h"

static void read_node(bl_compiler *c, bl_node *node) {
    node->animations = bl_reader_take(c->reader, 1, sizeof *node->animations);
    if (!node->animations)
        return;
    node->animations[0] = (bl_animation){node->body ? node->body : node->source, node->slot_name, .weight = 1};
    node->animation_count = 1;
    if (node->slot_name)
        bl_compile_animations(c, node);
}

static double wanted_phase(const bl_animator *animator, const bl_playing *leaf) {
    return bl_clamp(bl_steer_value(animator, &leaf->node->inputs[0], leaf), 0, 1);
}

static void enter(bl_animator *animator, bl_playing *leaf, double weight, double phase) {
    (void)weight, (void)phase;
    leaf->mix = (bl_mix){1, {0}, {1}};
    leaf->has_ended = true;
    leaf->phase.from = leaf->phase.to = wanted_phase(animator, leaf);
}

static void update(bl_animator *animator, bl_playing *leaf, double seconds, double weight, bool is_current) {
    (void)seconds;
    bl_leaf_begin_update(leaf);
    leaf->phase.to = wanted_phase(animator, leaf);
    if (is_current)
        bl_leaf_fire_mix(animator, leaf, weight);
}

const bl_node_type bl_timed_node = {
    .is_leaf = true,
    .read = read_node,
    .enter = enter,
    .update = update,
    .pose = bl_leaf_pose,
    .motion = bl_leaf_motion,
    .curves = bl_leaf_curves,
    .describe = bl_leaf_describe,
    .save = bl_leaf_save,
    .restore = bl_leaf_restore,
};

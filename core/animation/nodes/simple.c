/* `simple`: plays one clip, picked by weight on entry. A clip with a negative speed reverses the node's own phase. */
#include "animation/nodes/blend.h"

static int pick(bl_animator *animator, const bl_node *node) {
    if (node->animation_count == 1)
        return 0;
    double total = 0;
    for (int i = 0; i < node->animation_count; i++)
        total += node->animations[i].weight;
    double left = bl_random(&animator->random) * total;
    int picked = 0;
    for (int i = 0; i < node->animation_count && !(left < 0); i++) {
        picked = node->animations[i].weight > 0 ? i : picked;
        left -= node->animations[i].weight;
    }
    return picked;
}

static bool is_reversed(const bl_animator *animator, const bl_playing *leaf) {
    return bl_leaf_clip(animator, leaf, leaf->mix.animations[0])->speed < 0;
}

static void enter(bl_animator *animator, bl_playing *leaf, double weight, double phase) {
    (void)weight;
    leaf->mix = (bl_mix){1, {pick(animator, leaf->node)}, {1}};
    bl_clock_start(animator, leaf, phase, is_reversed(animator, leaf));
}

static void update(bl_animator *animator, bl_playing *leaf, double seconds, double weight, bool is_current) {
    bl_leaf_begin_update(leaf);
    bl_clock_advance(animator, leaf, seconds, is_reversed(animator, leaf));
    if (is_current)
        bl_leaf_fire_clip(animator, leaf, leaf->mix.animations[0], leaf->phase, weight);
}

static void pose(const bl_mixing *m, const bl_playing *leaf, bl_portion portion) {
    bl_leaf_pose_clip(m, leaf, leaf->mix.animations[0], leaf->phase, portion);
}

static bl_mixed_motion motion(const bl_animator *animator, const bl_playing *leaf) {
    bl_mixed_motion sum = {0};
    bl_motion_add(&sum, bl_leaf_clip_motion(animator, leaf, leaf->mix.animations[0], leaf->phase), 1);
    return sum;
}

static void curves(const bl_animator *animator, const bl_playing *leaf, double weight, bl_curve_sum *sums) {
    int animation = leaf->mix.animations[0];
    bl_curves_add_clip(bl_leaf_clip(animator, leaf, animation), bl_phase_of(leaf->phase), weight,
                       leaf->node->animations[animation].additive, sums);
}

/** Keeps the clip that was picked if the node still has it. */
static bool restore(bl_restorer *restorer, const bl_playing *old, bl_playing *leaf, bool is_current) {
    uint64_t random = restorer->animator->random;
    bl_leaf_restore(restorer, old, leaf, is_current);
    bl_mix picked = bl_type_has_changed(old, leaf->node) ? (bl_mix){0} : restorer->find_mix(old, leaf->node);
    if (picked.count == 1) {
        leaf->mix.animations[0] = picked.animations[0];
        /* A reload goes on with the same random numbers, so it gives back the one that entering took. */
        if (old->node)
            restorer->animator->random = random;
    }
    return true;
}

const bl_node_type bl_simple_node = {
    .is_leaf = true,
    .is_clocked = true,
    .read = bl_compile_animations,
    .enter = enter,
    .update = update,
    .pose = pose,
    .motion = motion,
    .curves = curves,
    .describe = bl_leaf_describe,
    .save = bl_leaf_save,
    .restore = restore,
};

static void follow(bl_animator *animator, bl_playing *leaf, double seconds, double weight, bool is_current) {
    (void)seconds;
    if (is_current)
        bl_leaf_fire_mix(animator, leaf, weight);
}

const bl_node_type bl_led_simple_node = {
    .is_leaf = true,
    .is_clocked = true,
    .enter = enter,
    .update = follow,
    .pose = bl_leaf_pose,
    .motion = bl_leaf_motion,
    .curves = bl_leaf_curves,
    .describe = bl_leaf_describe,
    .save = bl_leaf_save,
    .restore = restore,
};

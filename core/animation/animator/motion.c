/* The root motion of an update: that of each clip, mixed as the pose of the joint that carries it is. */
#include "animation/animator/animator.h"

typedef struct mixed_motion {
    bl_motion motion;
    double used; /**< The weight of the clips that animate the joint. */
} mixed_motion;

static void add_motion(mixed_motion *sum, mixed_motion more, double weight) {
    for (int i = 0; i < 3; i++)
        sum->motion.translation[i] += more.motion.translation[i] * weight;
    sum->motion.turn += more.motion.turn * weight;
    sum->used += more.used * weight;
}

static mixed_motion motion_of_clip(const bl_animator *animator, const bl_playing *leaf, int animation) {
    const bl_baked_clip *clip = bl_leaf_clip(animator, leaf, animation)->baked;
    if (!clip || !clip->motion.count || leaf->node->animations[animation].additive)
        return (mixed_motion){0};
    bl_stretch stretch = bl_leaf_clip_stretch(animator, leaf, animation);
    return (mixed_motion){bl_motion_between(clip->motion, clip->length, stretch.from, stretch.to), 1};
}

static bool has_joint(const bl_bone_list *mask, int joint) {
    return !mask || mask->lanes[joint / BL_LANES] >> joint % BL_LANES & 1;
}

static mixed_motion motion_of(const bl_animator *animator, const bl_playing *playing) {
    const bl_node *node = playing->node;
    mixed_motion sum = {0};
    if (node->type == BL_NODE_MACHINE) {
        double progress = bl_fade_progress(playing);
        for (const bl_playing *entry = playing->first; entry; entry = entry->next)
            add_motion(&sum, motion_of(animator, entry),
                       entry == playing->first ? progress : entry->share * (1 - progress));
    } else if (node->type == BL_NODE_LAYERS) {
        for (const bl_playing *layer = playing->first; layer; layer = layer->next) {
            if (!has_joint(layer->node->mask, animator->graph->root_motion.rule.joint))
                continue;
            mixed_motion below = sum;
            sum = motion_of(animator, layer);
            add_motion(&sum, below, 1 - sum.used);
        }
    } else if (node->type == BL_NODE_DIRECT) {
        mixed_motion all = {0};
        for (int i = 0; i < node->animation_count; i++)
            add_motion(&all, motion_of_clip(animator, playing, i), bl_direct_weight(animator, &node->animations[i]));
        add_motion(&sum, all, all.used > 1 ? 1 / all.used : 1);
    } else {
        for (int i = 0; i < playing->mix.count; i++)
            add_motion(&sum, motion_of_clip(animator, playing, playing->mix.animations[i]), playing->mix.weights[i]);
    }
    return sum;
}

void bl_motion_gather(bl_animator *animator) {
    if (animator->graph->root_motion.rule.joint >= 0)
        animator->motion = motion_of(animator, animator->root).motion;
}

bl_motion bl_animator_root_motion(const bl_animator *animator) {
    return animator->motion;
}

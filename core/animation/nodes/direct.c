/* `direct`: plays all its clips at once, each on its own clock and weighted by its own input. */
#include "animation/nodes/leaf.h"

static void read_node(bl_compiler *c, bl_node *node) {
    for (int i = 0; i < node->animation_count; i++) {
        bl_animation *animation = &node->animations[i];
        bl_compile_animation(c, animation);
        if (animation->least == animation->most)
            bl_fault(c->reader, "out-of-range", bl_field_place(animation->source, "max"),
                     "\"min\" and \"max\" must differ.");
    }
}

static double weight_of(const bl_animator *animator, const bl_playing *leaf, const bl_animation *animation) {
    return bl_clamp((bl_steer_value(animator, &animation->input, leaf) - animation->least) /
                        (animation->most - animation->least),
                    0, 1);
}

static inline bl_stretch clip_stretch(const bl_animator *animator, const bl_playing *leaf, int animation) {
    const bl_slot_clip *clip = bl_leaf_clip(animator, leaf, animation);
    bl_stretch stretch = leaf->phase;
    stretch.from = bl_lengths_in(leaf->seconds_before * clip->speed, clip->length);
    stretch.to = bl_lengths_in(leaf->seconds * clip->speed, clip->length);
    return stretch;
}

static void enter(bl_animator *animator, bl_playing *leaf, double weight, double phase) {
    (void)animator, (void)weight, (void)phase;
    leaf->has_ended = leaf->phase.loops = true;
}

/** The node's own phase is that of its first clip. */
static void update(bl_animator *animator, bl_playing *leaf, double seconds, double weight, bool is_current) {
    const bl_node *node = leaf->node;
    bl_leaf_begin_update(leaf);
    leaf->seconds_before = leaf->seconds;
    leaf->seconds += seconds;
    leaf->phase = clip_stretch(animator, leaf, 0);
    for (int i = 0; is_current && i < node->animation_count; i++)
        if (bl_leaf_clip(animator, leaf, i)->event_count && weight_of(animator, leaf, &node->animations[i]) > 0)
            bl_leaf_fire_clip(animator, leaf, i, clip_stretch(animator, leaf, i), weight);
}

static void pose_clip(const bl_mixing *m, const bl_playing *leaf, int animation, bl_portion portion) {
    if (portion.weight > 0)
        bl_leaf_pose_clip(m, leaf, animation, clip_stretch(m->animator, leaf, animation), portion);
}

static void count_cover(const bl_mixer *mixer, const bl_baked_clip *clip, float weight, bl_weights *totals) {
    for (int i = 0; clip && i < clip->group_count; i++) {
        int index = clip->groups[i].group - mixer->first;
        for (int part = 0; index >= 0 && index < mixer->count && part < BL_PART_COUNT; part++)
            for (int lane = 0; lane < BL_LANES; lane++)
                totals[index].part[part].lane[lane] += clip->groups[i].covers[part] >> lane & 1 ? weight : 0;
    }
}

/**
 * Where the weights of the clips come to more than 1, a joint takes their mean. Morph targets add up
 * instead, since a clip for one of a mesh's targets also holds all the others at 0.
 */
static void pose_normalised(const bl_mixing *m, const bl_playing *leaf, bl_portion portion) {
    const bl_node *node = leaf->node;
    const bl_mixer *mixer = m->mixer;
    bl_weights totals[BL_SPAN_GROUPS] = {0}, shares[BL_SPAN_GROUPS];
    for (int i = 0; i < node->animation_count; i++)
        if (!node->animations[i].additive)
            count_cover(mixer, bl_leaf_clip(m->animator, leaf, i)->baked,
                        (float)weight_of(m->animator, leaf, &node->animations[i]), totals);
    for (int index = 0; index < mixer->count; index++) {
        bool is_morph = mixer->first + index >= mixer->skeleton->joint_groups;
        for (int part = 0; part < BL_PART_COUNT; part++) {
            for (int lane = 0; lane < BL_LANES; lane++) {
                float share = portion.shares ? portion.shares[index].part[part].lane[lane] : 1;
                float total = totals[index].part[part].lane[lane];
                total = total > 1 ? total : 1;
                shares[index].part[part].lane[lane] = is_morph ? share : share / total;
                /* However much they add, they hide no more than all of what is below. */
                mixer->sums[index].used.part[part].lane[lane] -= is_morph ? portion.weight * share * (total - 1) : 0;
            }
        }
    }
    for (int i = 0; i < node->animation_count; i++)
        pose_clip(m, leaf, i,
                  bl_part_of((bl_portion){portion.weight, node->animations[i].additive ? portion.shares : shares},
                             weight_of(m->animator, leaf, &node->animations[i])));
}

static void pose(const bl_mixing *m, const bl_playing *leaf, bl_portion portion) {
    const bl_node *node = leaf->node;
    double total = 0;
    for (int i = 0; i < node->animation_count; i++)
        total += node->animations[i].additive ? 0 : weight_of(m->animator, leaf, &node->animations[i]);
    if (total > 1) {
        pose_normalised(m, leaf, portion);
        return;
    }
    for (int i = 0; i < node->animation_count; i++)
        pose_clip(m, leaf, i, bl_part_of(portion, weight_of(m->animator, leaf, &node->animations[i])));
}

static bl_mixed_motion motion(const bl_animator *animator, const bl_playing *leaf) {
    const bl_node *node = leaf->node;
    bl_mixed_motion all = {0}, sum = {0};
    for (int i = 0; i < node->animation_count; i++)
        bl_motion_add(&all, bl_leaf_clip_motion(animator, leaf, i, clip_stretch(animator, leaf, i)),
                      weight_of(animator, leaf, &node->animations[i]));
    bl_motion_add(&sum, all, all.used > 1 ? 1 / all.used : 1);
    return sum;
}

static void curves(const bl_animator *animator, const bl_playing *leaf, double weight, bl_curve_sum *sums) {
    const bl_node *node = leaf->node;
    bl_curve_sum own[BL_MOST_SIGNALS];
    memset(own, 0, (size_t)animator->graph->curves.count * sizeof *own);
    for (int i = 0; i < node->animation_count; i++) {
        const bl_animation *animation = &node->animations[i];
        bl_curves_add_clip(bl_leaf_clip(animator, leaf, i), bl_phase_of(clip_stretch(animator, leaf, i)),
                           weight_of(animator, leaf, animation) * (animation->additive ? weight : 1),
                           animation->additive, animation->additive ? sums : own);
    }
    for (int i = 0; i < animator->graph->curves.count; i++) {
        double share = weight / fmax(own[i].used, 1);
        sums[i] = (bl_curve_sum){sums[i].value + own[i].value * share, sums[i].used + own[i].used * share};
    }
}

static void describe(const bl_animator *animator, const bl_playing *leaf, double weight, bl_cell *cells) {
    bl_leaf_describe(animator, leaf, weight, cells);
    for (int i = 0; i < leaf->node->animation_count; i++)
        bl_cell_add(&cells[1 + i], weight * weight_of(animator, leaf, &leaf->node->animations[i]), 0);
}

const bl_node_type bl_direct_node = {
    .is_leaf = true,
    .fires_all_clips = true,
    .read = read_node,
    .enter = enter,
    .update = update,
    .pose = pose,
    .motion = motion,
    .curves = curves,
    .describe = describe,
    .restore = bl_leaf_restore,
};

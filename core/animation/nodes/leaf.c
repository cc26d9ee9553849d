/* The nodes that play clips: their mixes and their clocks. */
#include "animation/animator/animator.h"

#include "base/maths.h"

#include <math.h>

/* Keeps every sum finite, whatever the step and the clip's length. */
static const double MOST_LENGTHS_A_STEP = 1e9;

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

/** Works out the mix from the inputs. A `simple` node picks anew. */
static void choose_clips(bl_animator *animator, bl_playing *leaf) {
    const bl_node *node = leaf->node;
    if (node->space.point_count)
        leaf->mix = bl_blend_space_mix(&node->space, animator->values[node->inputs[0]],
                                       node->type == BL_NODE_BLEND_2D ? animator->values[node->inputs[1]] : 0);
    else if (node->type == BL_NODE_SIMPLE || node->type == BL_NODE_TIMED)
        leaf->mix = (bl_mix){1, {pick(animator, node)}, {1}};
    else
        leaf->mix = (bl_mix){0};
}

double bl_direct_weight(const bl_animator *animator, const bl_animation *animation) {
    return bl_clamp((animator->values[animation->input] - animation->least) / (animation->most - animation->least), 0,
                    1);
}

static bool plays_backwards(const bl_animator *animator, const bl_playing *leaf) {
    bool clip_is_reversed =
        leaf->node->type == BL_NODE_SIMPLE && bl_leaf_clip(animator, leaf, leaf->mix.animations[0])->speed < 0;
    return (leaf->node->time_multiplier < 0) != clip_is_reversed;
}

void bl_leaf_start(bl_animator *animator, bl_playing *leaf, double phase) {
    const bl_node *node = leaf->node;
    choose_clips(animator, leaf);
    leaf->has_ended = !bl_node_is_clocked(node);
    leaf->phase.loops = node->type == BL_NODE_DIRECT || (bl_node_is_clocked(node) && node->loop);
    if (node->type == BL_NODE_TIMED) {
        phase = bl_clamp(animator->values[node->inputs[0]], 0, 1);
    } else if (!bl_node_is_clocked(node) || (node->loop && phase >= 1)) {
        phase = 0;
    } else if (plays_backwards(animator, leaf)) {
        leaf->played = phase > 0 ? 1 - phase : 0;
        phase = phase > 0 || node->loop ? phase : 1;
    } else {
        leaf->played = phase;
    }
    leaf->phase.from = leaf->phase.to = phase;
    leaf->played_before = leaf->played;
}

static double lengths_in(double seconds, double period) {
    double lengths = seconds / period;
    return isnan(lengths) ? 0 : bl_clamp(lengths, -MOST_LENGTHS_A_STEP, MOST_LENGTHS_A_STEP);
}

static void advance_clock(bl_animator *animator, bl_playing *leaf, double seconds) {
    if (leaf->node->space.point_count)
        choose_clips(animator, leaf);
    double period = 0;
    for (int i = 0; i < leaf->mix.count; i++) {
        const bl_slot_clip *clip = bl_leaf_clip(animator, leaf, leaf->mix.animations[i]);
        period += leaf->mix.weights[i] * clip->length / fabs(clip->speed);
    }
    double lengths = lengths_in(seconds * fabs(leaf->node->time_multiplier), period);
    bool backwards = plays_backwards(animator, leaf);
    leaf->phase.to += backwards ? -lengths : lengths;
    if (leaf->phase.loops) {
        leaf->played += lengths;
        return;
    }
    leaf->played = lengths < 0 ? fmax(fmin(leaf->played, 1) + lengths, 0) : leaf->played + lengths;
    leaf->has_ended = backwards ? leaf->phase.to <= BL_PHASE_SLACK : leaf->phase.to >= 1 - BL_PHASE_SLACK;
    leaf->phase.to = leaf->has_ended ? !backwards : bl_clamp(leaf->phase.to, 0, 1);
}

void bl_leaf_advance(bl_animator *animator, bl_playing *leaf, double seconds) {
    const bl_node *node = leaf->node;
    leaf->phase.from = leaf->phase.to;
    leaf->phase.is_first = !leaf->has_advanced && node->type != BL_NODE_EMPTY;
    leaf->has_advanced = true;
    leaf->played_before = leaf->played;
    if (bl_node_is_clocked(node)) {
        advance_clock(animator, leaf, seconds);
    } else if (node->type == BL_NODE_TIMED) {
        leaf->phase.to = bl_clamp(animator->values[node->inputs[0]], 0, 1);
    } else if (node->type == BL_NODE_DIRECT) {
        leaf->seconds_before = leaf->seconds;
        leaf->seconds += seconds;
        leaf->phase = bl_leaf_clip_stretch(animator, leaf, 0);
    }
}

bl_stretch bl_leaf_clip_stretch(const bl_animator *animator, const bl_playing *leaf, int animation) {
    const bl_slot_clip *clip = bl_leaf_clip(animator, leaf, animation);
    bl_stretch stretch = leaf->phase;
    if (leaf->node->type == BL_NODE_DIRECT) {
        stretch.from = lengths_in(leaf->seconds_before * clip->speed, clip->length);
        stretch.to = lengths_in(leaf->seconds * clip->speed, clip->length);
    } else if (leaf->node->type != BL_NODE_SIMPLE && clip->speed < 0) {
        stretch.from = 1 - stretch.from;
        stretch.to = 1 - stretch.to;
    }
    return stretch;
}

double bl_phase_of(bl_stretch stretch) {
    return stretch.loops ? fmax(stretch.to - floor(stretch.to + BL_PHASE_SLACK), 0) : stretch.to;
}

static void fire_clip(bl_animator *animator, const bl_playing *leaf, int animation, double weight) {
    const bl_slot_clip *clip = bl_leaf_clip(animator, leaf, animation);
    if (clip->event_count)
        bl_fire_crossed(animator, leaf->node, clip->events, clip->event_count,
                        bl_leaf_clip_stretch(animator, leaf, animation), weight);
}

void bl_leaf_fire_clip_events(bl_animator *animator, const bl_playing *leaf, double weight) {
    const bl_node *node = leaf->node;
    if (node->type == BL_NODE_DIRECT) {
        for (int i = 0; i < node->animation_count; i++)
            if (bl_direct_weight(animator, &node->animations[i]) > 0)
                fire_clip(animator, leaf, i, weight);
    } else if (leaf->mix.count) {
        /* Only the heaviest, or a blend of walk and run would land each foot twice. */
        int heaviest = 0;
        for (int i = 1; i < leaf->mix.count; i++)
            heaviest = leaf->mix.weights[i] > leaf->mix.weights[heaviest] ? i : heaviest;
        fire_clip(animator, leaf, leaf->mix.animations[heaviest], weight);
    }
}

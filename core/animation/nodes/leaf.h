/** What the types that play clips have in common. The parts that every update runs are inline. */
#ifndef BL_ANIMATION_NODES_LEAF_H
#define BL_ANIMATION_NODES_LEAF_H

#include "animation/animator/restore.h"
#include "animation/nodes/compile.h"

static inline const bl_slot_clip *bl_leaf_clip(const bl_animator *animator, const bl_playing *leaf, int animation) {
    return animator->set->by_slot[leaf->node->animations[animation].slot];
}

/** Call it first in each update of a leaf. */
static inline void bl_leaf_begin_update(bl_playing *leaf) {
    leaf->phase.from = leaf->phase.to;
    leaf->phase.is_first = !leaf->has_advanced;
    leaf->has_advanced = true;
    leaf->played_before = leaf->played;
}

/* The clock of a type that `is_clocked`. It runs through the clips of the leaf's `mix` together. */

/** `is_reversed`: it runs against the sign of its `timeMultiplier`. */
void bl_clock_start(const bl_animator *animator, bl_playing *leaf, double phase, bool is_reversed);

/** How many periods `seconds` are. It is capped, so that every sum stays finite. */
static inline double bl_lengths_in(double seconds, double period) {
    double lengths = seconds / period;
    return isnan(lengths) ? 0 : bl_clamp(lengths, -1e9, 1e9);
}

/** Applies the node's `timeMultiplier` to `*seconds`, but for its direction. Returns true when that is backwards. */
static inline bool bl_clock_scale(const bl_animator *animator, const bl_playing *leaf, double *seconds) {
    const bl_steer *steer = &leaf->node->time_multiplier;
    double multiplier = bl_steer_value(animator, steer, leaf);
    /* A one-shot's end stays where it was on entry, so a multiplier that changes its sign rewinds it. */
    bool backwards = leaf->phase.loops || bl_steer_is_constant(steer) ? multiplier < 0 : leaf->began_backwards;
    *seconds *= backwards ? -multiplier : multiplier;
    if (leaf->phase.is_first && !leaf->node->advances_on_start)
        *seconds = 0;
    return backwards;
}

static inline void bl_clock_move(bl_playing *leaf, double lengths, bool backwards) {
    leaf->phase.to += backwards ? -lengths : lengths;
    if (leaf->phase.loops) {
        leaf->played += lengths;
        return;
    }
    leaf->played = lengths < 0 ? fmax(fmin(leaf->played, 1) + lengths, 0) : leaf->played + lengths;
    leaf->has_ended = backwards ? leaf->phase.to <= BL_PHASE_SLACK : leaf->phase.to >= 1 - BL_PHASE_SLACK;
    leaf->phase.to = leaf->has_ended ? !backwards : bl_clamp(leaf->phase.to, 0, 1);
}

static inline void bl_clock_advance(const bl_animator *animator, bl_playing *leaf, double seconds, bool is_reversed) {
    double period = 0;
    for (int i = 0; i < leaf->mix.count; i++) {
        const bl_slot_clip *clip = bl_leaf_clip(animator, leaf, leaf->mix.animations[i]);
        period += leaf->mix.weights[i] * clip->length / fabs(clip->speed);
    }
    bool backwards = bl_clock_scale(animator, leaf, &seconds) != is_reversed;
    bl_clock_move(leaf, bl_lengths_in(seconds, period), backwards);
}

/* One of a leaf's animations. `stretch` is how that clip's own phase moved. */

static inline void bl_leaf_fire_clip(bl_animator *animator, bl_playing *leaf, int animation, bl_stretch stretch,
                                     double weight) {
    const bl_slot_clip *clip = bl_leaf_clip(animator, leaf, animation);
    if (clip->event_count)
        bl_fire_crossed(animator, leaf, clip->events, clip->event_count, stretch, weight);
}

static inline void bl_leaf_pose_clip(const bl_mixing *m, const bl_playing *leaf, int animation, bl_stretch stretch,
                                     bl_portion portion) {
    bool is_additive = leaf->node->animations[animation].additive;
    const bl_slot_clip *slot = bl_leaf_clip(m->animator, leaf, animation);
    const bl_baked_clip *clip = is_additive ? slot->additive : slot->baked;
    if (!clip || !(portion.weight > 0))
        return;
    float time = (float)(bl_phase_to_mix(m, stretch) * clip->length);
    if (is_additive)
        m->kernels->add_additive(m->mixer, clip, slot->zero, time, portion);
    else
        m->kernels->add_clip(m->mixer, clip, time, portion);
}

static inline bl_mixed_motion bl_leaf_clip_motion(const bl_animator *animator, const bl_playing *leaf, int animation,
                                                  bl_stretch stretch) {
    const bl_baked_clip *clip = bl_leaf_clip(animator, leaf, animation)->baked;
    if (!clip || !clip->motion.count || leaf->node->animations[animation].additive)
        return (bl_mixed_motion){0};
    return (bl_mixed_motion){bl_motion_between(clip->motion, clip->length, stretch.from, stretch.to), 1};
}

/* The clips of a leaf's `mix`, which share its phase. One with a negative speed runs from its end. */

/** Fires the events of the heaviest clip alone, or a blend of walk and run would land each foot twice. */
void bl_leaf_fire_mix(bl_animator *animator, bl_playing *leaf, double weight);

/* These fit bl_node_type as they are. */
void bl_leaf_pose(const bl_mixing *m, const bl_playing *leaf, bl_portion portion);
bl_mixed_motion bl_leaf_motion(const bl_animator *animator, const bl_playing *leaf);
void bl_leaf_curves(const bl_animator *animator, const bl_playing *leaf, double weight, bl_curve_sum *sums);
void bl_leaf_describe(const bl_animator *animator, const bl_playing *leaf, double weight, bl_cell *cells);
void bl_leaf_save(const bl_animator *animator, const bl_playing *leaf, bl_buffer *out);
/** Enters the leaf anew, which chooses its mix, and then gives it the clock of `old`. */
bool bl_leaf_restore(bl_restorer *restorer, const bl_playing *old, bl_playing *leaf, bool is_current);

/** Gives a clock that has been started the state of `old`, unless an edit has changed how it runs. */
void bl_clock_restore(const bl_restorer *restorer, const bl_playing *old, bl_playing *leaf);

/** Writes an item of `clips` in a snapshot. */
void bl_leaf_save_clip(bl_buffer *out, const bl_node *node, int index, double weight);

#endif

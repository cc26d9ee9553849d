/** An animator's memory for poses. States and events never depend on it, so snapshots leave it out. */
#ifndef BL_ANIMATION_ANIMATOR_POSE_H
#define BL_ANIMATION_ANIMATOR_POSE_H

#include "animation/animator/animator.h"

/** The start of one allocation, which holds all that it points to. */
typedef struct bl_pose_space {
    const bl_kernels *kernels;
    bl_pose_output output;
    bl_sum *frozen;        /**< A sum of the whole skeleton for each node that can freeze one, */
    bool *frozen_is_known; /**< unless it froze on another rig, or before a snapshot. It is then left out. */
} bl_pose_space;

/** One span of an animator's pose while it is being summed. */
typedef struct bl_mixing {
    const bl_animator *animator;
    const bl_kernels *kernels;
    const bl_mixer *mixer;
} bl_mixing;

static inline bl_portion bl_part_of(bl_portion portion, double share) {
    return (bl_portion){(float)(portion.weight * share), portion.shares};
}

/** Adds the pose of a machine that has a fade: its frozen pose, its older entries and its newest. */
void bl_mix_fade(const bl_mixing *m, const bl_playing *machine, bl_portion portion);

/** The mixer of the span that starts at group `first`. */
static inline bl_mixer bl_mixer_for(const bl_graph *graph, bl_sum *sums, int first) {
    int left = graph->skeleton->group_count - first;
    return (bl_mixer){graph->skeleton,    sums, first, left < BL_SPAN_GROUPS ? left : BL_SPAN_GROUPS, graph->has_layers,
                      graph->has_additive};
}

static inline bl_sum *bl_frozen_pose(const bl_animator *animator, const bl_node *machine) {
    return animator->pose->frozen + (size_t)machine->frozen_pose * (size_t)animator->graph->skeleton->group_count;
}

#endif

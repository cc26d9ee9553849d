/** What an animator keeps for poses. Its logic reads none of it, so none of it belongs in a snapshot. */
#ifndef BL_ANIMATION_ANIMATOR_POSE_H
#define BL_ANIMATION_ANIMATOR_POSE_H

#include "animation/animator/animator.h"

/** The start of one allocation, which holds all that it points to. */
typedef struct bl_pose_space {
    const bl_kernels *kernels;
    bl_pose_output output;
    bl_sum *frozen;        /**< A sum of the whole skeleton for each machine, */
    bool *frozen_is_known; /**< unless the machine froze on another rig, or before a snapshot. It is then left out. */
} bl_pose_space;

/** Adds the pose of all that plays to a mix. */
void bl_mix_tree(const bl_animator *animator, const bl_mixer *mixer);

/** The mixer of the span that starts at group `first`. */
static inline bl_mixer bl_mixer_for(const bl_graph *graph, bl_sum *sums, int first) {
    int left = graph->skeleton->group_count - first;
    return (bl_mixer){graph->skeleton,    sums, first, left < BL_SPAN_GROUPS ? left : BL_SPAN_GROUPS, graph->has_layers,
                      graph->has_additive};
}

static inline bl_sum *bl_frozen_pose(const bl_animator *animator, const bl_node *machine) {
    return animator->pose->frozen + (size_t)machine->machine * (size_t)animator->graph->skeleton->group_count;
}

#endif

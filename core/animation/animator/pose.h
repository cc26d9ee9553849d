/** An animator's memory for poses. States and events never depend on it. */
#ifndef BL_ANIMATION_ANIMATOR_POSE_H
#define BL_ANIMATION_ANIMATOR_POSE_H

#include "animation/animator/animator.h"

/** Seconds. A longer fade is cut to this, so that a velocity times it stays finite. */
#define BL_LONGEST_INERTIA 1e6

/** The start of one allocation, which holds all that it points to. */
typedef struct bl_pose_space {
    const bl_kernels *kernels;
    bl_pose_output output;
    bl_sum *frozen;        /**< A sum of the whole skeleton for each node that can freeze one, */
    bool *frozen_is_known; /**< unless it froze on another rig, or in an animator with no poses. It is then left out. */
    bl_pose_change *differences, *velocities; /**< Of its inertia, for each group. */
    bl_footing *footings;                     /**< As the last update found them, */
    bool has_footings;                        /**< once there has been one. */
    bool needs_both; /**< The model pose was once asked for after the local one, so now they come together. */
} bl_pose_space;

/** One span of an animator's pose while it is being summed. */
typedef struct bl_mixing {
    const bl_animator *animator;
    const bl_kernels *kernels;
    const bl_mixer *mixer;
    bl_moment moment;
    const bl_weights
        *detail; /**< NULL, or how much of the whole pose each joint takes. The rest pose has the remainder. */
} bl_mixing;

static inline bl_portion bl_part_of(bl_portion portion, double share) {
    return (bl_portion){(float)(portion.weight * share), portion.shares};
}

static inline double bl_phase_to_mix(const bl_mixing *m, bl_stretch stretch) {
    if (m->moment != BL_NOW && (m->moment == BL_A_STEP_EARLIER || stretch.is_first))
        stretch.to = stretch.from;
    return bl_phase_of(stretch);
}

/* mixing.c */
/** Clears the sums, and adds all that the animator plays. */
void bl_mix_tree(const bl_mixing *m);

/** Adds the pose of a node that has a `spread`. */
void bl_mix_spread(const bl_mixing *m, const bl_playing *blend, bl_portion portion);

/** Adds the pose of a machine that has a fade: its frozen pose, its older entries and its newest. */
void bl_mix_fade(const bl_mixing *m, const bl_playing *machine, bl_portion portion);

/* detail.c */
/** Writes the span's shares for `detail`. The animator goes without a mask's joints. */
void bl_detail_shares(const bl_mixing *m, bl_weights *shares);

/* inertia.c */
/** Adds what is left of the difference to a finished mix. */
void bl_inertia_apply(const bl_mixing *m);

/** A copy to mix from. A set that the game has chosen fades in from the next update, so until then it has the old. */
bl_animator bl_as_shown(const bl_animator *animator);

/* pose.c */
/** The model pose before feet, the look-at and IK. The animator has poses. */
const bl_matrix *bl_pose_bare(bl_animator *animator);

/** True when both have poses, and a pose of one is a pose of the other. */
bool bl_poses_match(const bl_animator *a, const bl_animator *b);

/* targets.c */
/** False when bl_targets_apply() would change nothing. */
bool bl_targets_matter(const bl_animator *animator);

/** Applies feet, the look-at and IK to a bare pose. */
void bl_targets_apply(const bl_animator *animator);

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

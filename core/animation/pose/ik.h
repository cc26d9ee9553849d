/** Inverse kinematics: turning a chain's joints so that its last one is at a target. */
#ifndef BL_ANIMATION_POSE_IK_H
#define BL_ANIMATION_POSE_IK_H

#include "animation/pose/mix.h"

enum { BL_MOST_CHAINS = 8, BL_MOST_CHAIN_BONES = 16 };

typedef struct bl_chain {
    const int *joints; /**< Each is the parent of the next. */
    int count;         /**< 0 for a chain that the rig can't follow. */
    const int *below;  /**< The first joint and all that is below it, in order. */
    int below_count;
} bl_chain;

/** Where a chain is asked to reach, in model space. */
typedef struct bl_reach {
    float target[3];
    float weight; /**< From 0 to 1. */
} bl_reach;

/** Changes only rotations, in both the local and the model pose. */
void bl_chain_solve(const bl_chain *chain, const bl_reach *reach, const bl_skeleton *skeleton,
                    const bl_pose_output *pose);

#endif

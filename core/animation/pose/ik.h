/** Inverse kinematics: turning a chain's joints so that its last one is at a target, or faces one. */
#ifndef BL_ANIMATION_POSE_IK_H
#define BL_ANIMATION_POSE_IK_H

#include "animation/pose/joints.h"

enum {
    BL_MOST_CHAINS = 8, /**< In a graph's `ik`. */
    BL_MOST_FEET = 8,
    BL_MOST_TARGETS = BL_MOST_CHAINS + BL_MOST_FEET + 1, /**< With the one that it looks at. */
    BL_MOST_CHAIN_BONES = 16
};

/** In radians. */
typedef struct bl_joint_limit {
    double least, most;
} bl_joint_limit;

typedef struct bl_chain {
    const int *joints; /**< Each lies below the one before. Joints that are left out between them stay stiff. */
    int count;         /**< 0 for a chain that the rig can't follow. */
    bl_branch below;   /**< From the first joint. */
    bl_vector bend;    /**< In the first joint's space: where the middle of a straight chain goes. */
    bool is_limb;      /**< It has a knee or an elbow, so it bends that way from nearly straight too. */
    /**
     * NULL, or one for each joint. They limit the first bone's angle from `rest_direction`, the angle between the two
     * bones of each joint after that, and how far a target's rotation turns the last.
     */
    const bl_joint_limit *limits;
    bl_vector rest_direction; /**< In the space of the first joint's parent. */
} bl_chain;

/** What the game asks of a chain, in model space. A foot's `target` is a point of the ground, and `pole` its normal. */
typedef struct bl_reach {
    float target[3];
    float weight; /**< From 0 to 1. */
    float pole[3];
    float has_pole;    /**< 0 or 1. */
    float rotation[4]; /**< Of any length; all 0 for none. */
} bl_reach;

/** Changes only rotations. */
void bl_chain_solve(const bl_chain *chain, const bl_reach *reach, const bl_figure *figure);

/** The same with, in place of the reach's rotation, NULL or a turn of the last joint in model space. */
void bl_chain_reach(const bl_chain *chain, const bl_reach *reach, const bl_rotation *end_turn, const bl_figure *figure);

/** How a chain's last joint faces, in its own space. */
typedef struct bl_gaze {
    bl_vector forward, up;
    double most; /**< Radians that it may turn from where the clips have it. */
} bl_gaze;

/** Shares the turn towards `target` among the joints. Changes only rotations. */
void bl_chain_look(const bl_chain *chain, const bl_gaze *gaze, bl_vector target, double weight,
                   const bl_figure *figure);

#endif

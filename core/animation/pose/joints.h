/** Changing single joints of a finished pose, which has both its local and its model half. */
#ifndef BL_ANIMATION_POSE_JOINTS_H
#define BL_ANIMATION_POSE_JOINTS_H

#include "animation/pose/mix.h"
#include "animation/pose/turns.h"

typedef struct bl_figure {
    const bl_skeleton *skeleton;
    bl_matrix *model; /**< The identity lies before the first. */
    bl_local_transform *local;
} bl_figure;

/** A joint and all that is below it, parents first. */
typedef struct bl_branch {
    const int *joints;
    int count;
} bl_branch;

/** It is empty when out of memory. */
bl_branch bl_branch_from(bl_arena *arena, const bl_skeleton *skeleton, int joint);

/** True when `joint` is `above` or lies below it. */
bool bl_joint_is_under(const bl_skeleton *skeleton, int joint, int above);

static inline bl_vector bl_joint_position(const bl_figure *figure, int joint) {
    return bl_vector_at(figure->model[joint].m + 12);
}

/** Takes a direction from a joint's own space to model space. */
static inline bl_vector bl_joint_direction(const bl_figure *figure, int joint, bl_vector own) {
    bl_affine space = bl_affine_of(&figure->model[joint]);
    return bl_direction(bl_affine_direction(&space, own), (bl_vector){0, 0, 1});
}

bl_rotation bl_joint_rotation(const bl_figure *figure, int joint);

/** Turns a joint by a rotation of length 1 in model space. Only its local rotation changes, until it is placed. */
void bl_joint_turn(const bl_figure *figure, int joint, bl_rotation change);

/** Works out the model matrices of the joints from `first` down to `last`. */
void bl_joints_place(const bl_figure *figure, int first, int last);

void bl_branch_place(const bl_figure *figure, bl_branch branch);

#endif

/**
 * A rig, whatever file it came from: joints, morph targets and skins. Its space is right-handed with Y up, and every
 * number in it is finite. An importer fills it, and after that it never changes.
 */
#ifndef BL_ANIMATION_RIG_RIG_H
#define BL_ANIMATION_RIG_RIG_H

#include "animation/rig/humanoid.h"
#include "base/geometry.h"
#include "base/table.h"

/** One morph target of one mesh. */
typedef struct bl_morph {
    const char *name; /**< Unique among the morph targets. */
    int node;         /**< The index of the mesh's node in its file. */
    int target;       /**< Its index among that mesh's morph targets. */
    float rest;
} bl_morph;

typedef struct bl_morph_bind {
    int morph;
    float weight; /**< The morph's weight when the expression's is 1. */
} bl_morph_bind;

/** A named set of morph weights. */
typedef struct bl_face_expression {
    const char *name; /**< Presets have the names that humanoids share, such as "aa" and "happy". */
    bl_morph_bind *binds;
    int bind_count;
    bool is_binary; /**< Its weight is rounded to 0 or 1. */
    int node;       /**< In a generic rig, which has no binds: the file's node whose x is the weight. Otherwise -1. */
} bl_face_expression;

typedef struct bl_joint {
    const char *name; /**< Unique among the joints. */
    int parent;       /**< Less than its own index; -1 for a root. */
    int node;         /**< Its index among the nodes of its file. */
    bl_local_transform rest;
    bl_matrix world;        /**< At rest, in the rig's space. */
    const char *expression; /**< In a generic rig: the expression whose weight is this joint's x. May be NULL. */
} bl_joint;

/** The joints that bend a mesh, in the order in which its vertices number them. */
typedef struct bl_skin {
    const int *joints;
    const bl_matrix *inverse_binds; /**< One for each. NULL when the file's can't be read. */
    int joint_count;
} bl_skin;

/** Writes each joint's matrix in `pose` times its inverse bind matrix, which the skin must have. */
void bl_skin_matrices(const bl_skin *skin, const bl_matrix *pose, bl_matrix *out);

typedef struct bl_rig {
    const char *path; /**< Of the file that it came from. */
    bl_joint *joints;
    int joint_count;
    bl_morph *morphs;
    int morph_count;
    bl_face_expression *expressions;
    int expression_count;
    bl_skin *skins;
    int skin_count;
    int humanoid[BL_HUMANOID_BONE_COUNT]; /**< Each bone's joint, or -1. */
    int found[BL_HUMANOID_BONE_COUNT];    /**< The same before the user's corrections, even if it makes no body. */
    bl_vector forward, up;                /**< Of a humanoid's body, with length 1. Otherwise +Z and +Y. */
    bool faces_back;                      /**< `forward` is nearer to -Z than to any other axis. */
    bool promises_t_pose;                 /**< Its format says that it rests in one. */
    bool is_generic;                      /**< It stands for any humanoid, so its clips are retargeted. */
    const char *map_fault;                /**< Why the map that the user gave can't be used, or NULL. */
    bl_table joints_by_name, morphs_by_name, expressions_by_name;
} bl_rig;

/** An index, or -1. `name` may be NULL. */
int bl_rig_find_joint(const bl_rig *rig, const char *name);
int bl_rig_find_morph(const bl_rig *rig, const char *name);

static inline bool bl_rig_is_humanoid(const bl_rig *rig) {
    return rig->humanoid[BL_HUMANOID_HIPS] >= 0;
}

/** A joint at rest in the rig's space. -1 gives the identity, as the parent of a root. */
bl_affine bl_rig_rest_transform(const bl_rig *rig, int joint);

static inline bl_vector bl_rig_rest_position(const bl_rig *rig, int joint) {
    return bl_vector_at(rig->joints[joint].world.m + 12);
}

/** True when `joint` is `top` or hangs from it, at any depth. False when either is -1. */
bool bl_rig_is_within(const bl_rig *rig, int joint, int top);

#endif

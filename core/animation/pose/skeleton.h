/** A rig as a struct of arrays, for poses: groups of eight joints, and then groups of eight morph targets. */
#ifndef BL_ANIMATION_POSE_SKELETON_H
#define BL_ANIMATION_POSE_SKELETON_H

#include "animation/rig/rig.h"
#include "base/prefetch.h"

enum { BL_LANES = 8, BL_ALL_LANES = 0xff };

/** Groups that are mixed at a time, on the stack. One span holds most rigs. */
enum { BL_SPAN_GROUPS = 12 };

/** A morph weight counts as the x of a translation. */
typedef enum bl_part { BL_PART_TRANSLATION, BL_PART_ROTATION, BL_PART_SCALE, BL_PART_COUNT } bl_part;

typedef struct bl_row {
    float lane[BL_LANES];
} bl_row;

typedef struct bl_group {
    bl_row translation[3], rotation[4], scale[3];
} bl_group;

/** One step in putting the joints in model space. */
typedef struct bl_placing {
    int joint, parent;
    int four; /**< Matrices are stored in fours. This is which four of its span holds it. */
    int depth;
} bl_placing;

typedef struct bl_skeleton {
    int joint_count, morph_count;
    int joint_groups, group_count;
    const bl_group *rest;
    const int *parents;
    const bl_rig *rig;
    /** Span by span, and in each from the roots down, so that a joint seldom waits for the one just before it. */
    const bl_placing *placings;
} bl_skeleton;

/** In `arena`. It borrows `rig`, which must have a joint. Returns NULL when out of memory. */
const bl_skeleton *bl_skeleton_create(bl_arena *arena, const bl_rig *rig);

/** True when a pose of one is a pose of the other. */
bool bl_skeletons_match(const bl_skeleton *a, const bl_skeleton *b);

static inline int bl_groups_for(int count) {
    return (count + BL_LANES - 1) / BL_LANES;
}

/** The first address from `memory` on that starts a cache line. */
static inline void *bl_cache_align(void *memory) {
    return (char *)memory + (BL_CACHE_LINE - (uintptr_t)memory % BL_CACHE_LINE) % BL_CACHE_LINE;
}

#endif

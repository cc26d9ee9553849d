/**
 * Which joint of one skeleton follows which of another, and how the two compare at rest. Retargeting works on it in
 * steps: pairing.c makes it, alignment.c matches the rest poses, retarget.c makes the keys, and footing.c places a
 * humanoid's hips in each of them.
 */
#ifndef BL_ANIMATION_RIG_PAIRING_H
#define BL_ANIMATION_RIG_PAIRING_H

#include "animation/rig/binding.h"
#include "animation/rig/directions.h"

/** A joint of the rig that is to be moved. */
typedef struct bl_pair {
    int source; /**< The joint of the other rig that it follows, or -1. */
    int bone;   /**< The bone that both are, or -1. */
    int anchor; /**< The nearest joint above that has a source, or -1. */
    /** In the rig's space: the turn from its own rest pose into that of its source. */
    bl_rotation alignment;
} bl_pair;

typedef struct bl_pairing {
    const bl_rig *from, *to;
    bl_pair *pairs;                    /**< For each joint of `to`. */
    int bones[BL_HUMANOID_BONE_COUNT]; /**< The joints of `to`; -1 for a bone that either rig lacks. */
    bl_affine view;                    /**< Turns or mirrors the space of `from` into that of `to`. */
    double ratio;                      /**< How many times as large `to` is. */
    bool mirrors;
    bool has_legs;      /**< Both have every required bone. */
    bool is_same_build; /**< All bones are in that ratio, so the rest poses differ only as poses do. */
    bool trusts_rest;   /**< Both formats promise a T-pose and keep it, so their own rules apply and no more. */
    int drifter;        /**< A joint above the hips that takes their travel from start to end, or -1. */
} bl_pairing;

/** The pairs for a binding. `varies` says for each joint of `from` whether the clip moves it. False for no memory. */
bool bl_pairing_of_binding(bl_pairing *pairing, const bl_binding *binding, const bool *varies, bl_arena *arena);

/** The pairs of a rig with its mirror image. A joint with nothing opposite it has no source. False for no memory. */
bool bl_pairing_of_mirror(bl_pairing *pairing, const bl_rig *rig, bl_arena *arena);

/** Sets each pair's alignment. */
void bl_pairing_align(bl_pairing *pairing);

/** The nearest bone above `bone` that both rigs have, or -1. */
int bl_pairing_parent(const bl_pairing *pairing, int bone);

/** The bone that a limb's or a finger's bone points at, if both rigs have it; or -1. */
int bl_pairing_tip(const bl_pairing *pairing, int bone);

/** A point or an offset of `from`, in the space and at the size of `to`. */
static inline bl_vector bl_pairing_view(const bl_pairing *pairing, bl_vector a) {
    return bl_times(bl_affine_direction(&pairing->view, a), pairing->ratio);
}

/** From one joint of `to` to another, at rest. */
bl_vector bl_pairing_own_offset(const bl_pairing *pairing, int start, int end);

/** The same between their sources, as viewed. */
bl_vector bl_pairing_source_offset(const bl_pairing *pairing, int start, int end);

#endif

/** Puts a retargeted humanoid's hips where its own legs have the feet on the ground as the source's are. */
#ifndef BL_ANIMATION_RIG_FOOTING_H
#define BL_ANIMATION_RIG_FOOTING_H

#include "animation/rig/pairing.h"

/** A humanoid at one time, in the space of the pairing's `to`. Only the bones that both rigs have are set. */
typedef struct bl_body {
    bl_vector sources[BL_HUMANOID_BONE_COUNT]; /**< Where the source has each bone, as viewed. */
    bl_rotation turns[BL_HUMANOID_BONE_COUNT]; /**< Of the rig's own bones, from their rest pose. */
    bl_vector places[BL_HUMANOID_BONE_COUNT];  /**< Of those. */
    bl_vector slides[BL_HUMANOID_BONE_COUNT];  /**< How far each is from where the bone above holds it. */
} bl_body;

/** The heights of the ankle and of the toes of a foot that stands flat on the ground. */
typedef struct bl_sole {
    double ankle, toes;
} bl_sole;

typedef struct bl_footing {
    const bl_pairing *pairing;
    double leg; /**< The rig's, from hip to ankle. */
    bl_sole own, source;
    bl_vector shift; /**< From between the source's hip joints to between the rig's. */
    /** The source doesn't rest on the plane through its origin, so its clip may have the ground at either height. */
    bool is_ground_in_doubt;

    /* Of the keys that were placed so far: */
    int key_count;
    double shortfalls[2][2]; /**< For each foot, how far it had to be moved in the last key and the one before. */
    bool was_low[2];         /**< For each foot: it was near the ground in the last key. */
    double roughness; /**< The most by which a low foot's shortfall left a straight line, over the leg's length. */
} bl_footing;

bl_footing bl_footing_of(const bl_pairing *pairing);

/** True when the feet need putting down, as the legs differ. */
static inline bool bl_footing_adjusts(const bl_pairing *pairing) {
    return pairing->has_legs && !pairing->trusts_rest && !pairing->is_same_build;
}

/** How far the lower of the source's feet is above its ground. */
double bl_footing_clearance(const bl_footing *footing, const bl_body *body);

/** Settles the doubt, given the least clearance in the whole clip. */
void bl_footing_find_ground(bl_footing *footing, double clearance);

/** Sets the places, from the sources and the turns. It may also turn the hips and legs, and slide the upper legs. */
void bl_footing_place(bl_footing *footing, bl_body *body);

/** Once all keys are placed, in order: how many times as many it takes to keep the feet down between them too. */
int bl_footing_density(const bl_footing *footing);

#endif

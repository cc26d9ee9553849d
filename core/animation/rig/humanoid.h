/** The bones that humanoids have in common, and finding them in a rig. */
#ifndef BL_ANIMATION_RIG_HUMANOID_H
#define BL_ANIMATION_RIG_HUMANOID_H

#include "base/memory.h"

/** Parents come first. A limb's bones follow each other, and so do the three of each finger, from the thumb on. */
enum {
    BL_HUMANOID_HIPS,
    BL_HUMANOID_SPINE,
    BL_HUMANOID_CHEST,
    BL_HUMANOID_UPPER_CHEST,
    BL_HUMANOID_NECK,
    BL_HUMANOID_HEAD,
    BL_HUMANOID_LEFT_EYE,
    BL_HUMANOID_RIGHT_EYE,
    BL_HUMANOID_JAW,
    BL_HUMANOID_LEFT_UPPER_LEG,
    BL_HUMANOID_LEFT_LOWER_LEG,
    BL_HUMANOID_LEFT_FOOT,
    BL_HUMANOID_LEFT_TOES,
    BL_HUMANOID_RIGHT_UPPER_LEG,
    BL_HUMANOID_RIGHT_LOWER_LEG,
    BL_HUMANOID_RIGHT_FOOT,
    BL_HUMANOID_RIGHT_TOES,
    BL_HUMANOID_LEFT_SHOULDER,
    BL_HUMANOID_LEFT_UPPER_ARM,
    BL_HUMANOID_LEFT_LOWER_ARM,
    BL_HUMANOID_LEFT_HAND,
    BL_HUMANOID_RIGHT_SHOULDER,
    BL_HUMANOID_RIGHT_UPPER_ARM,
    BL_HUMANOID_RIGHT_LOWER_ARM,
    BL_HUMANOID_RIGHT_HAND,
    BL_HUMANOID_LEFT_THUMB,
    BL_HUMANOID_LEFT_INDEX = BL_HUMANOID_LEFT_THUMB + 3,
    BL_HUMANOID_LEFT_MIDDLE = BL_HUMANOID_LEFT_THUMB + 6,
    BL_HUMANOID_LEFT_LITTLE = BL_HUMANOID_LEFT_THUMB + 12,
    BL_HUMANOID_RIGHT_THUMB = BL_HUMANOID_LEFT_THUMB + 15,
    BL_HUMANOID_BONE_COUNT = BL_HUMANOID_RIGHT_THUMB + 15
};

typedef enum bl_body_side { BL_LEFT, BL_RIGHT, BL_NO_SIDE } bl_body_side;

struct bl_rig;

/** Their names, which are those of the VRM 1.0 humanoid. */
extern const char *const bl_humanoid_bones[BL_HUMANOID_BONE_COUNT];

/** The bone with this name, or -1. `name` may be NULL. */
int bl_humanoid_find_bone(const char *name);

/** The bone that it hangs from in a body that has them all. -1 for the hips. */
int bl_humanoid_parent(int bone);

bl_body_side bl_humanoid_side(int bone);

/** The same bone on the left or the right. One in the middle gives itself. */
int bl_humanoid_on(bl_body_side side, int bone);

/** The hips, the head, and the three long bones of each limb: a body that has these can play any humanoid's clip. */
bool bl_humanoid_is_required(int bone);

/** The first required bone that a map of bones to joints lacks, or -1. */
int bl_humanoid_first_missing(const int *joints);

/**
 * Fills the rig's map from its joints' names and places, or failing that from their places alone. A rig that lacks a
 * required bone, or doesn't stand upright, gets -1 for every bone, and what there is of a body only in `found`. A
 * failed allocation shows in `scratch`.
 */
void bl_humanoid_detect(struct bl_rig *rig, bl_arena *scratch);

/** Sets `up`, `forward` and `faces_back` from the map. Where that has no legs, `faces_back` decides. */
void bl_humanoid_orient(struct bl_rig *rig);

#endif

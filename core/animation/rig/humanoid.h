/** The bones that humanoids have in common, and finding them in a rig. */
#ifndef BL_ANIMATION_RIG_HUMANOID_H
#define BL_ANIMATION_RIG_HUMANOID_H

enum { BL_HUMANOID_HIPS = 0, BL_HUMANOID_HEAD = 5, BL_HUMANOID_BONE_COUNT = 55 };

struct bl_rig;

/** Their names, which are those of the VRM 1.0 humanoid. */
extern const char *const bl_humanoid_bones[BL_HUMANOID_BONE_COUNT];

/** The bone with this name, or -1. `name` may be NULL. */
int bl_humanoid_find_bone(const char *name);

/** Fills the rig's map from its joints' names, when they are Mixamo's. Otherwise every bone is -1. */
void bl_humanoid_detect(struct bl_rig *rig);

#endif

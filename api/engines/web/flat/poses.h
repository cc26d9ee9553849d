/** Poses for an engine to draw: of characters and of a play's actors, many in one call. */
#ifndef BL_ENGINES_WEB_FLAT_POSES_H
#define BL_ENGINES_WEB_FLAT_POSES_H

#include "animation/rig/rig.h"
#include "engines/web/flat/flat.h"

#include <backlot/equipment.h>

/** What can be asked of a pose. A matrix is 16 floats, column by column. */
enum {
    BL_POSE_JOINTS, /**< A matrix for each joint, in model space. */
    BL_POSE_LOCALS, /**< For each joint, relative to its parent: a translation, a quaternion and a scale. */
    BL_POSE_MORPHS, /**< A weight for each morph target. */
    /** A matrix for each held weapon, in the order of the slots, in model space times the scale that was asked for. */
    BL_POSE_WEAPONS,
    BL_POSE_SKINS /**< Plus a skin's index: its skinning matrices. */
};

/** Writes `path`, `joints`, `morphs` and `skins` as an object, or null for NULL. */
void bl_flat_write_rig(bl_buffer *out, const char *key, const bl_rig *rig);

/** Appends the skinning matrices of a pose in model space, if the rig has that skin and its inverse bind matrices. */
void bl_flat_write_skin(bl_buffer *out, const bl_rig *rig, int skin, const bl_matrix *pose);

/** Writes an item: `slot`, `weapon`, `posture`, `attachmentPoint` and `model`. */
void bl_flat_write_weapon(bl_buffer *out, bl_weapon_slot slot, const bl_weapon *weapon, const bl_posture *posture,
                          const char *model);

static inline bl_matrix bl_flat_scaling(float scale) {
    return (bl_matrix){{[0] = scale, [5] = scale, [10] = scale, [15] = 1}};
}

#endif

/** Weapons (.smweapon): a model, and the postures in which a character holds it. */
#ifndef BACKLOT_WEAPON_H
#define BACKLOT_WEAPON_H

#include <backlot/document.h>

BL_BEGIN_API

/** A place relative to a parent, as the file gives it. */
typedef struct bl_placement {
    const struct cJSON *source; /**< What it was read from, here and below; NULL for a default. */
    double offset[3];
    double degrees[3]; /**< About X, then Z, then Y: the rotation is qY · qZ · qX. */
    double scale[3];
} bl_placement;

typedef struct bl_posture {
    const struct cJSON *source;
    const char *id;
    const char *name;
    const char *attachment_point; /**< A joint's name, or "" for the model's root. */
    bl_placement transform;
} bl_posture;

typedef enum bl_collider_shape { BL_COLLIDER_BOX, BL_COLLIDER_SPHERE } bl_collider_shape;

typedef struct bl_collider {
    const struct cJSON *source;
    const char *name;
    bl_collider_shape shape;
    bl_placement transform; /**< Under the posture's. */
} bl_collider;

typedef struct bl_weapon {
    const struct cJSON *source;
    const char *id;
    const char *model;          /**< A model file's stem or path; may be "". */
    const bl_posture *postures; /**< At least one. */
    int posture_count;
    const bl_posture *default_posture;
    const bl_collider *colliders;
    int collider_count;
} bl_weapon;

/** NULL unless `document` is a valid weapon. The result lasts as long as the document. */
const bl_weapon *bl_document_weapon(const bl_document *document);

/** The first posture with this id or name, ignoring case, or NULL. NULL or "" asks for the default posture. */
const bl_posture *bl_weapon_posture(const bl_weapon *weapon, const char *id_or_name);

/** The rotation as a quaternion: x, y, z, w. */
void bl_placement_rotation(const bl_placement *placement, double rotation[4]);

BL_END_API

#endif

/** Weapons (.smweapon): a model, and the postures in which a character holds it. */
#ifndef BACKLOT_WEAPON_H
#define BACKLOT_WEAPON_H

#include <backlot/document.h>
#include <backlot/pose.h>

BL_BEGIN_API

/** A place relative to a parent, as the file gives it. */
typedef struct bl_placement {
    const bl_json_value *source; /**< What it was read from, here and below; NULL for a default. */
    double offset[3];
    double degrees[3]; /**< About X, then Z, then Y: the rotation is qY · qZ · qX. */
    double scale[3];
} bl_placement;

typedef struct bl_posture {
    const bl_json_value *source;
    const char *id;
    const char *name;
    const char *attachment_point; /**< A joint's name, or "" for the model's root. */
    bl_placement transform;
    /** The model index's scale, offset and turn for the weapon's model, under `transform`; or NULL. */
    const bl_placement *model_transform;
} bl_posture;

typedef enum bl_collider_shape { BL_COLLIDER_BOX, BL_COLLIDER_SPHERE } bl_collider_shape;

typedef struct bl_collider {
    const bl_json_value *source;
    const char *name;
    bl_collider_shape shape;
    bl_placement transform;              /**< Under the posture's. */
    const bl_placement *model_transform; /**< As in a posture. It moves the model, and no collider. */
} bl_collider;

/** From the side file: when the holder's graph fires `event`, the weapon takes `posture`. */
typedef struct bl_posture_switch {
    const bl_json_value *source;
    const char *event;
    const char *posture;
} bl_posture_switch;

typedef struct bl_weapon {
    const bl_json_value *source;
    const char *id;
    const char *model;          /**< An id of the model index, or a model file's stem or path; may be "". */
    const bl_posture *postures; /**< At least one. */
    int posture_count;
    const bl_posture *default_posture;
    const bl_collider *colliders;
    int collider_count;
    const char *model_path;  /**< Of `model` in the project, or NULL. */
    const char *preview_rig; /**< The path of the character that editors show it on, or NULL. */
    const bl_posture_switch *switches;
    int switch_count;
    const bl_placement *preview_transform; /**< What the model index gives the preview rig, or NULL. */
} bl_weapon;

/** NULL unless `document` is a valid weapon. The result lasts as long as the document. */
BL_API const bl_weapon *bl_document_weapon(const bl_document *document);

/** The first posture with this id or name, ignoring case and outer space, or NULL. NULL or "" asks for the default
 * posture. */
BL_API const bl_posture *bl_weapon_posture(const bl_weapon *weapon, const char *id_or_name);

/** The rotation as a quaternion: x, y, z, w. */
BL_API void bl_placement_rotation(const bl_placement *placement, double rotation[4]);

/**
 * The matrix of the weapon's model, in the space that its joint's is in. The joint's scale is cancelled first, so
 * offsets are in world units on any rig and a giant's sword is no larger.
 */
BL_API bl_matrix bl_posture_place(const bl_posture *posture, const bl_matrix *joint);

typedef struct bl_placed_collider {
    bl_matrix matrix; /**< Takes a cube or a sphere that is 1 across to its place. Its position is the centre. */
    float rotation[4];
    float half_extents[3]; /**< For a box. */
    float radius;          /**< For a sphere. */
} bl_placed_collider;

/** `weapon` comes from bl_posture_place(). */
BL_API bl_placed_collider bl_collider_place(const bl_collider *collider, const bl_matrix *weapon);

BL_END_API

#endif

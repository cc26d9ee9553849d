/** What the files of this folder share, and what other kinds use to refer to a weapon. */
#ifndef BL_KINDS_WEAPONS_WEAPON_H
#define BL_KINDS_WEAPONS_WEAPON_H

#include "data/documents/document.h"

#include <backlot/weapon.h>

#define BL_WEAPON_TYPE "SceneMaxWeaponDefinition"

extern const bl_shape bl_weapon_side_shape;

/** Where to report a fault in a posture's attachment point, under whichever key it has. */
const bl_json_value *bl_posture_joint_place(const bl_posture *posture);

/** Follows a weapon's references, and reads its side file. It has at least one posture. */
void bl_weapon_link(bl_reader *reader, bl_weapon *weapon);

/** The posture that `value` names in the weapon at `path`, recorded as a reference; or NULL with a warning. */
const bl_posture *bl_refer_to_posture(bl_reader *reader, const bl_json_value *value, const bl_weapon *weapon,
                                      const char *path);

/** The posture of the call's weapon with this name, or NULL with the call's failure set. */
const bl_posture *bl_weapon_ask(bl_call *call, const char *name);

/** Each writes the members `translation`, `rotation` and `scale`: a posture's are its model's, from the joint. */
void bl_placement_write(bl_buffer *out, const bl_placement *placement);
void bl_posture_write(bl_buffer *out, const bl_posture *posture);

/** Writes an item: where the collider is on a weapon at `weapon`. */
void bl_collider_write(bl_buffer *out, const bl_collider *collider, const bl_matrix *weapon);

bl_outcome bl_weapon_resolve(bl_call *call);
bl_outcome bl_weapon_place_on_rig(bl_call *call);
bl_outcome bl_weapon_edit_postures(bl_call *call);
void bl_weapon_write_templates(bl_buffer *out, const char *name, const char *model);

#endif

/** Ties one character to nodes of a scene: it reads IK targets from some, and writes its pose to others. */
#ifndef BL_ENGINES_GODOT_NATIVE_PUPPET_H
#define BL_ENGINES_GODOT_NATIVE_PUPPET_H

#include "engines/godot/native/engine.h"
#include "engines/web/flat/flat.h"

#include <backlot/link.h>
#include <backlot/pose.h>

/** Start from all zero, with the first two set. Any of its nodes may be freed at any time. */
typedef struct bl_puppet {
    bl_handle handle;
    bl_character *character;
    int group;             /**< Those of one group are updated together. */
    bl_motion motion;      /**< Of the last update. */
    bool waits_for_ground; /**< A step leaves the drawing to the script, which first casts rays for the feet. */

    bl_godot_id space; /**< The Node3D whose space is the model's. */
    bl_godot_id weapons[BL_SLOT_COUNT];
    bl_buffer joints, morphs, targets; /**< Arrays of structs in puppet.c. */
    bool is_drawn;                     /**< Each joint and morph that is tied has been written. */
} bl_puppet;

/** Forgets every node and frees its memory. Indices hold for one graph only, so tie it again after an edit. */
void bl_puppet_untie(bl_puppet *puppet);

/* These return false when out of memory, and the last two when there is no such chain or slot. */

/** `object` is a Skeleton3D, or with -1 for `bone` a Node3D. */
bool bl_puppet_tie_joint(bl_puppet *puppet, int joint, bl_godot_id object, int bone);
bool bl_puppet_tie_morph(bl_puppet *puppet, int morph, bl_godot_id mesh, int shape);
/** With 0 for `node` it lets go. `pole` may be 0. When it `turns`, the last joint takes the node's rotation. */
bool bl_puppet_tie_target(bl_puppet *puppet, const char *chain, bl_godot_id node, float weight, bl_godot_id pole,
                          bool turns);
bool bl_puppet_tie_weapon(bl_puppet *puppet, const char *slot, bl_godot_id node);

/** Before an update: has each chain reach for where its node is now. */
void bl_puppet_aim(bl_puppet *puppet);

/** After one: poses bones, blend shapes and weapons. */
void bl_puppet_draw(bl_puppet *puppet);

#endif

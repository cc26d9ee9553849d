/** The weapons that one character holds. */
#ifndef BACKLOT_EQUIPMENT_H
#define BACKLOT_EQUIPMENT_H

#include <backlot/library.h>

BL_BEGIN_API

typedef enum bl_weapon_slot {
    BL_SLOT_RIGHT_HAND,
    BL_SLOT_LEFT_HAND,
    BL_SLOT_BOTH_HANDS,
    BL_SLOT_BACK,
    BL_SLOT_BELT,
    BL_SLOT_SHOULDER,
    BL_SLOT_WEAPON_PRIMARY,
    BL_SLOT_WEAPON_SECONDARY,
    BL_SLOT_COUNT
} bl_weapon_slot;

/** "rightHand", "leftHand" and so on; NULL for what is no slot. */
BL_API const char *bl_weapon_slot_name(bl_weapon_slot slot);

typedef enum bl_weapon_change { BL_WEAPON_ATTACHED, BL_WEAPON_DETACHED, BL_WEAPON_FAILED } bl_weapon_change;

/** Its strings last only for the call that delivers it. Those that a failure leaves unknown are "". */
typedef struct bl_weapon_event {
    bl_weapon_change change;
    bl_weapon_slot slot;
    const char *weapon;
    const char *posture;
    const char *attachment_point;
    const char *reason; /**< NULL unless it failed. */
} bl_weapon_event;

typedef struct bl_held_weapon {
    const bl_weapon *weapon; /**< NULL for an empty slot. */
    const bl_posture *posture;
    const bl_document *document;
} bl_held_weapon;

/** For a game whose engine has the skeletons or the models. Each that is set replaces Backlot's own check. */
typedef struct bl_equipment_checks {
    bool (*has_joint)(void *context, const char *joint);
    bool (*has_model)(void *context, const bl_weapon *weapon);
    void *context;
} bl_equipment_checks;

/** Start from all zero, with `library` set. It owns nothing, so it needs no clean-up. */
typedef struct bl_equipment {
    const bl_library *library; /**< Change it only through bl_equipment_reload(). */
    /** Hears of every change and failure. A change of posture is a detach, then an attach. May be NULL. */
    void (*on_event)(void *context, const bl_weapon_event *event);
    void *context;
    bl_held_weapon slots[BL_SLOT_COUNT]; /**< For reading. */
    /** The holder's, or NULL. When its graph has a rig, a posture's joint must be in it. */
    bl_animator *animator;
    bl_equipment_checks checks;
    bl_held_weapon dropped[BL_SLOT_COUNT]; /**< What an edit made unusable, until another mends it. */
} bl_equipment;

/**
 * Puts a weapon, named by its id or its file's stem, in a slot. `posture` is an id or a name, or NULL for the default.
 * It fails for an unknown weapon, posture or joint, and for a model that is named and is not in the library. It then
 * reports why, keeps what the slot held and returns false.
 */
BL_API bool bl_equipment_equip(bl_equipment *equipment, bl_weapon_slot slot, const char *weapon, const char *posture);

/** Changes the posture of the slot's weapon. It fails in the same way. */
BL_API bool bl_equipment_set_posture(bl_equipment *equipment, bl_weapon_slot slot, const char *posture);

BL_API void bl_equipment_unequip(bl_equipment *equipment, bl_weapon_slot slot);

/**
 * Moves to an edited library while the old one still exists. An edited weapon is attached again, in its default posture
 * if its own is gone; a deleted one is detached. One whose joint or model is gone is detached with a failure, and comes
 * back with the edit that mends it. Reload the animator first.
 */
BL_API void bl_equipment_reload(bl_equipment *equipment, const bl_library *library);

/** Switches the postures that the events of the animator's last update call for. The link's characters do it
 * themselves. */
BL_API void bl_equipment_follow_events(bl_equipment *equipment);

/**
 * Where the slot's weapon is in the animator's pose. `character` takes model space to the world, and may be NULL.
 * Returns false when the slot is empty, or its joint is not in a pose.
 */
BL_API bool bl_equipment_place(const bl_equipment *equipment, bl_weapon_slot slot, const bl_matrix *character,
                               bl_matrix *weapon);

BL_END_API

#endif

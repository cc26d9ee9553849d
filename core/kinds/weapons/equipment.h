/** Changes of equipment for a caller that wants the reason of a failure too. */
#ifndef BL_KINDS_WEAPONS_EQUIPMENT_H
#define BL_KINDS_WEAPONS_EQUIPMENT_H

#include <backlot/equipment.h>

typedef struct bl_refusal {
    char text[256];
} bl_refusal;

/** Equips `weapon`, or with NULL for it changes the held weapon's posture. `slot` is a valid one. */
bool bl_equipment_change(bl_equipment *equipment, bl_weapon_slot slot, const char *weapon, const char *posture,
                         bl_refusal *why);

#endif

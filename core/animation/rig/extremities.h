/** Where a humanoid's hands, feet and head are, for detection.c. */
#ifndef BL_ANIMATION_RIG_EXTREMITIES_H
#define BL_ANIMATION_RIG_EXTREMITIES_H

#include "animation/rig/rig.h"

/**
 * Finds them with no use of names, and writes them and the toes into the rig's map: two legs that hang from one joint,
 * and above them two arms and a neck that leave another. It writes nothing for a rig of any other shape.
 */
void bl_extremities_find(bl_rig *rig, bl_arena *scratch);

#endif

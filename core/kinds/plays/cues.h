/** Lists of cues, for whoever makes a performance. */
#ifndef BL_KINDS_PLAYS_CUES_H
#define BL_KINDS_PLAYS_CUES_H

#include "base/memory.h"

#include <backlot/performance.h>

/** Does nothing when the arena fails. */
void bl_cues_add(bl_arena *arena, bl_cues *list, const bl_cue *cue);

#endif

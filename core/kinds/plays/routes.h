/** A performance as JSON: whole, and at one time. */
#ifndef BL_KINDS_PLAYS_ROUTES_H
#define BL_KINDS_PLAYS_ROUTES_H

#include "data/documents/kind.h"

bl_outcome bl_play_get_cues(bl_call *call);
bl_outcome bl_play_get_state(bl_call *call);

#endif

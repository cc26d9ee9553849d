/** The fields of a play, in all three of its shapes. */
#ifndef BL_PLAYS_FORMAT_H
#define BL_PLAYS_FORMAT_H

#include "document/fields.h"

#include <backlot/play.h>

typedef struct bl_play_file {
    bl_play play;
    bl_actor chain_actor;
} bl_play_file;

extern const bl_shape bl_play_shape;

#endif

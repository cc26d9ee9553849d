/** The fields of a play, in all three of its shapes. */
#ifndef BL_KINDS_PLAYS_FORMAT_H
#define BL_KINDS_PLAYS_FORMAT_H

#include "data/documents/fields.h"

#include <backlot/performance.h>

typedef struct bl_play_file {
    bl_play play;
    bl_actor chain_actor;
    bl_performance performance;
} bl_play_file;

extern const bl_shape bl_play_shape;

/** In the order of bl_play_action, ending with NULL. */
extern const char *const bl_play_action_names[];

bool bl_event_animates(const bl_play_event *event);
bool bl_event_speaks(const bl_play_event *event);

/** -1 when the event names no slot that there is. */
int bl_event_slot(const bl_play_event *event);

#endif

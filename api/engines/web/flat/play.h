/** A play that is being performed. It holds the play's document, so that no edit can free what it runs on. */
#ifndef BL_ENGINES_WEB_FLAT_PLAY_H
#define BL_ENGINES_WEB_FLAT_PLAY_H

#include "engines/web/flat/flat.h"

#include <backlot/performance.h>

typedef struct bl_flat_play {
    bl_play_controller *controller;
    bl_document *document;
    bl_buffer *cues; /**< The reply, during an update. */
} bl_flat_play;

extern const bl_flat_type bl_flat_play_type;

#endif

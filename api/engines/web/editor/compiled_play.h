/** A performance read back from the reply of a play's `cues` route, which is all that the player is given. */
#ifndef BL_ENGINES_WEB_EDITOR_COMPILED_PLAY_H
#define BL_ENGINES_WEB_EDITOR_COMPILED_PLAY_H

#include "json/json.h"

#include <backlot/performance.h>

/** A cue or a span has its index in the reply's list. */
typedef struct bl_compiled_play {
    bl_performance performance;
    bl_cue *cues;
    bl_play_span **spans; /**< For each performer. */
} bl_compiled_play;

/**
 * Fills what the state at a time and an actor's pose depend on. `loudness` has a track for the path of each audio file
 * that the server could not measure. The result borrows the values' texts. A lack of memory shows in the arena.
 */
bl_compiled_play bl_compiled_play_read(bl_arena *arena, const bl_json_value *reply, const bl_json_value *loudness);

#endif

/** What goes on around the fighters: the play "gate", over and over, and the props of the file "models". */
#ifndef ARENA_SCENERY_H
#define ARENA_SCENERY_H

#include <backlot/library.h>
#include <backlot/performance.h>

/** Start from all zero. It must stay where it is. */
typedef struct scenery {
    const bl_play *play;
    bl_play_controller *controller; /**< NULL while the project has no such play. */
    uint64_t hash;                  /**< Of all that has happened in it. */
} scenery;

/** Call it after each poll, since an edit may have replaced the play. */
void scenery_step(scenery *self, const bl_library *library, double seconds);

/** Frees what it holds, and returns its hash with the props folded in. */
uint64_t scenery_end(scenery *self, const bl_library *library);

#endif

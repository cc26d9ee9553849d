/** What a recording does differently on its graph as the project has it now. */
#ifndef BL_ANIMATION_REPLAY_WHAT_IF_H
#define BL_ANIMATION_REPLAY_WHAT_IF_H

#include "animation/replay/coverage.h"

/** Set the first three, and any of the rest. The recording has a current graph. */
typedef struct bl_what_if {
    const bl_recording *recording;
    bl_arena *scratch; /**< Shows a lack of memory, and holds the sentence. */
    bl_cancel cancel;
    bl_coverage *coverage; /**< Of the current graph. Gets what the replay uses. */
    /** Gets `same`, `differingSteps`, `ranges` and any `difference`, in the object that it has open. */
    bl_buffer *out;

    /* Results. */
    const char *sentence; /**< Names the first step that differs, and how. NULL when none does. */
    bool is_cancelled;
} bl_what_if;

void bl_what_if_run(bl_what_if *question);

#endif

/** Which states and transitions of a graph its recordings use. */
#ifndef BL_ANIMATION_REPLAY_COVERAGE_H
#define BL_ANIMATION_REPLAY_COVERAGE_H

#include "animation/replay/player.h"

/** Start from all zero, with the first two set. A lack of memory shows in the arena. */
typedef struct bl_coverage {
    const bl_document *graph;
    bl_arena *arena;
    bl_table states; /**< By path. */
    int recording_count;
    int64_t step_count;
} bl_coverage;

/** Counts a recording, and returns the observer for its replay against the graph. */
bl_observer bl_coverage_add(bl_coverage *coverage, const bl_recording *recording);

/** Writes one JSON object. */
void bl_coverage_write(const bl_coverage *coverage, bl_buffer *out);

#endif

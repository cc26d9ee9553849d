/** Building a track, in the order of time. */
#ifndef BL_KINDS_PLAYS_TRACK_H
#define BL_KINDS_PLAYS_TRACK_H

#include "base/memory.h"

#include <backlot/performance.h>

/** Start from all zero, with the arena and the track's width set. A failed allocation only marks the arena. */
typedef struct bl_track_builder {
    bl_arena *arena;
    bl_play_track track;
    int capacity;
} bl_track_builder;

static inline const double *bl_track_key(const bl_play_track *track, int index) {
    return track->keys + (size_t)index * (size_t)(track->width + 1);
}

/** How many keys lie at or before `time`. */
int bl_track_count_until(const bl_play_track *track, double time);

/** Adds a key, unless it equals the last. `time` is not before that one's. */
void bl_track_add(bl_track_builder *builder, double time, const double *values);

/** Drops all that follows `time`, so that the track stays as it then is. Gives those values when `values` is set. */
void bl_track_hold(bl_track_builder *builder, double time, double *values);

/** Goes in a straight line from wherever it is at `start`, in place of what was to follow. An empty track jumps. */
void bl_track_steer(bl_track_builder *builder, double start, double duration, const double *values);

#endif

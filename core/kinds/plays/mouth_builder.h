/** Turns Rhubarb's cues, or frames of ARKit weights, into tracks for VRM expressions and for ARKit shapes. */
#ifndef BL_KINDS_PLAYS_MOUTH_BUILDER_H
#define BL_KINDS_PLAYS_MOUTH_BUILDER_H

#include "kinds/plays/speech.h"
#include "kinds/plays/track.h"

typedef struct bl_mouth_builder {
    bl_track_builder vrm, arkit;
    double latest, length; /**< When the last cue or frame starts, and when it ends. */
    const char **names;
    int columns[BL_MOST_TRACK_VALUES]; /**< For each shape, 1 more than its place in the track; 0 when it has none. */
} bl_mouth_builder;

/** Then add either cues, or shapes and frames. */
bl_mouth_builder bl_mouth_start(bl_arena *arena);

/** Returns NULL, or what the cue needs. */
const char *bl_mouth_add_cue(bl_mouth_builder *mouth, const char *value, double start, double end);

/** Gives the named shape a place in the track. Returns its index as bl_arkit_shape_find() does. */
int bl_mouth_add_shape(bl_mouth_builder *mouth, const char *name);

/** `by_shape` has a weight for each of ARKit's shapes. False when the frame is out of the order of time. */
bool bl_mouth_add_frame(bl_mouth_builder *mouth, double time, double duration, const double *by_shape);

/** Call it after the last frame: a line may last longer than its frames, and the mouth must not hang open. */
void bl_mouth_shut(bl_mouth_builder *mouth);

#endif

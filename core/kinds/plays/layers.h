/** The cross-fades of one layer of one actor. */
#ifndef BL_KINDS_PLAYS_LAYERS_H
#define BL_KINDS_PLAYS_LAYERS_H

#include "kinds/plays/track.h"

/** How long clips and expressions fade, in seconds. */
#define BL_PLAY_FADE 0.3

/** Times that differ by less than this are meant to be the same, as 0.1 + 0.2 and 0.3 are. */
#define BL_PLAY_INSTANT 1e-9

/** Start from all zero, with the first two set. */
typedef struct bl_layer_builder {
    bl_arena *arena;
    bl_play_span idle; /**< What shows between the others. Its clip is NULL for the rest pose. */
    struct bl_layer_change *changes;
    int change_count;
    double busy_until;
} bl_layer_builder;

/** Makes room for `count` calls of bl_layer_show(). Returns false when out of memory. */
bool bl_layer_start(bl_layer_builder *layer, int count);

/**
 * Shows `span` from its start until its end or the next call, whose start is no earlier. A span with no clip shows the
 * idle one. The fades must end in the order in which they start.
 */
void bl_layer_show(bl_layer_builder *layer, bl_play_span span, double fade);

bl_play_spans bl_layer_finish(bl_layer_builder *layer);

#endif

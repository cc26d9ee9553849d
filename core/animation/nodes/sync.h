/**
 * Keeps the clips of a blend in step. A blend and the blends and `simple` nodes nested in it have one clock, and each
 * of their animations is a *member* of it.
 *
 * Events that members share by name are *markers*. They cut a cycle into parts, and the *beat* is the place among
 * those: with n markers, marker k is at beat k / n. Each marked member's phase follows from the beat, so the markers
 * meet whatever the weights are. The blend's own phase is the weighted mean of theirs.
 */
#ifndef BL_ANIMATION_NODES_SYNC_H
#define BL_ANIMATION_NODES_SYNC_H

#include "animation/animator/node.h"

enum {
    BL_MOST_MARKED_EVENTS = 64, /**< A clip with more events than this has no markers. */
    BL_MOST_MIXED_CLIPS = 81    /**< That a blend and those nested in it play at once. */
};

typedef struct bl_sync_member {
    const bl_slot_clip *clip;
    bool is_synced;   /**< Otherwise it keeps its own time. */
    bool is_reversed; /**< It runs from its end. */
    int cycles;       /**< In the clip: 2 for four footfalls among clips that have two. */
    /** In cycles, where the clip is at each marker, and again at the first after its end. NULL when it has none. */
    const double *knots;
    const bl_timed_event *markers; /**< Its own events for the blend's, at their beats. */
    const bl_timed_event *events;  /**< What is left for it to fire. */
    int event_count;
} bl_sync_member;

/** How a blend's members keep in step in one set. */
typedef struct bl_sync {
    const bl_sync_member *members;
    int part_count;   /**< Of a cycle; 0 with no markers. */
    int marker_count; /**< Those that it fires, which leaves out the edges of windows. */
} bl_sync;

/* sync_plan.c */
/** Sets each clip's `travels`, once the clips are bound. */
void bl_graph_measure_travel(bl_graph *graph);

/** True when its root motion over `length` seconds is enough to set the pace of a blend. */
bool bl_clip_travels(const bl_baked_clip *clip, double length);
/** Gives `syncs` to each blend that needs them. The graph has no errors. Call it again if `travels` changes. */
void bl_graph_plan_syncs(bl_reader *reader, bl_graph *graph);

/* sync.c */
/** NULL when the node's clips simply share its phase. */
static inline const bl_sync *bl_sync_of(const bl_animator *animator, const bl_node *node) {
    return node->syncs && (!animator->has_first_rules || node->is_led || node->child_count)
               ? &node->syncs[animator->set - animator->graph->sets]
               : NULL;
}

static inline bl_mix bl_blend_mix(const bl_animator *animator, const bl_playing *blend) {
    const bl_node *node = blend->node;
    return bl_blend_space_mix(&node->space, bl_steer_value(animator, &node->inputs[0], blend),
                              node->space.axis_count == 2 ? bl_steer_value(animator, &node->inputs[1], blend) : 0);
}

/** Works out the weights in a blend and in those that it leads. */
void bl_blend_choose(const bl_animator *animator, bl_playing *blend);
/** Call it once the blend's clock is started. It finds the beat, and starts the clocks that follow. */
void bl_sync_start(const bl_animator *animator, bl_playing *blend);
/** Starts the clock of a blend that has a beat again, at `beat`. */
void bl_sync_start_on(const bl_animator *animator, bl_playing *blend, double beat);
/** `lengths` is how far it moves when none of its members has any weight. */
void bl_sync_advance(const bl_animator *animator, bl_playing *blend, double seconds, double lengths);
void bl_sync_fire_markers(bl_animator *animator, bl_playing *blend, double weight);
/** The markers of the blend's heaviest marked member, or NULL. `*share` gets the weight of all that are marked. */
const bl_timed_event *bl_sync_markers(const bl_animator *animator, const bl_playing *blend, double *share);
/** How the phase of one of a leaf's animations moved. */
bl_stretch bl_sync_stretch(const bl_sync *sync, const bl_playing *leaf, int animation);

/** Its `to` alone, in half the time. */
double bl_sync_phase(const bl_sync *sync, const bl_playing *leaf, int animation);

/* keep_phase.c */
/** Where a clock is among its events. */
typedef struct bl_cadence {
    const bl_timed_event *events;
    int count;
    double at;
    bool loops;
} bl_cadence;

bl_cadence bl_cadence_of(const bl_animator *animator, const bl_playing *clock);
/** Moves a clock that has just started to where `old` is among the events that they share, and on by `offset`. */
void bl_match_cadence(const bl_animator *animator, bl_playing *clock, bl_cadence old, double offset);

#endif

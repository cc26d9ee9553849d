/**
 * One character running a graph. The same graph, seed, inputs and steps give the same states and events on every
 * machine. An animator is used by one thread at a time, and shares nothing with others but its graph.
 */
#ifndef BACKLOT_ANIMATOR_H
#define BACKLOT_ANIMATOR_H

#include <backlot/graph.h>

BL_BEGIN_API

typedef struct bl_animator bl_animator;

/** Options for bl_animator_create(). Zero means the default. */
typedef struct bl_animator_options {
    uint64_t seed; /**< For weighted picks. */
    int set;       /**< The animation set to start with. One that the graph lacks means 0. */
    bl_allocator allocator;
    bool logic_only; /**< It keeps no memory for poses, and gives none. See pose.h. */
    BL_RESERVED(8);
} bl_animator_options;

/** Starts one character on `graph`, which must outlive it. `options` may be NULL. Returns NULL when out of memory. */
BL_API bl_animator *bl_animator_create(const bl_graph *graph, const bl_animator_options *options);

/** `animator` may be NULL. */
BL_API void bl_animator_destroy(bl_animator *animator);

BL_API const bl_graph *bl_animator_graph(const bl_animator *animator);

/**
 * Sets an input for the updates to come. An int drops the fraction, and a bool or a trigger is true unless 0.
 * Returns false, changing nothing, when there is no such input or the value is not finite.
 */
BL_API bool bl_animator_set(bl_animator *animator, const char *input, double value);

/** The same by an index from bl_graph_find_input(). */
BL_API bool bl_animator_set_at(bl_animator *animator, int input, double value);

/** Switches to an animation set, keeping every phase. The pose fades to it over the graph's `setBlendLength`. Returns
 * false when there is no such set. */
BL_API bool bl_animator_use_set(bl_animator *animator, int set);

/**
 * Advances by `seconds`, which may be negative and counts as 0 unless finite, then makes at most one switch in each
 * machine. Allocates nothing.
 */
BL_API void bl_animator_update(bl_animator *animator, double seconds);

/** An event with an `until` is a window. It is listed when it opens and again when it closes, and the two always pair.
 */
typedef enum bl_window_edge { BL_NO_WINDOW, BL_WINDOW_OPENS, BL_WINDOW_CLOSES } bl_window_edge;

typedef struct bl_event {
    const char *name;
    const char *path; /**< Of the node that fired it. */
    double weight;    /**< That node's share of the mix. */
    int count;        /**< 1, unless one step spanned dozens of loops: then the number of times that it fired. */
    bl_window_edge window;
} bl_event;

/** What the last update fired, in order. Valid until the next update, reload or restore. */
BL_API const bl_event *bl_animator_events(const bl_animator *animator, int *count);

/** The `data` of the event at `index` in that list, or NULL. It lasts as long as the graph. */
BL_API const bl_json_value *bl_animator_event_data(const bl_animator *animator, int index);

/** The same as JSON text. */
BL_API const char *bl_animator_event_text(const bl_animator *animator, int index);

/** True while a window of this name is open in any node. */
BL_API bool bl_animator_in_window(const bl_animator *animator, const char *name);

/** A curve's value after the last update, blended as the pose is. 0 when no clip that plays has it. */
BL_API double bl_animator_curve(const bl_animator *animator, const char *name);

typedef struct bl_open_window {
    const char *name;
    const char *path; /**< Of the node that opened it. */
} bl_open_window;

typedef struct bl_curve_value {
    const char *name;
    double value;
} bl_curve_value;

/** A press of a trigger that no switch has used yet. */
typedef struct bl_waiting_trigger {
    const char *name;
    const char *path; /**< The state whose exit time it waits for, or NULL when it waits by its `hold`: */
    double seconds;   /**< then, what is left of that. */
} bl_waiting_trigger;

typedef struct bl_active_clip {
    const char *slot;
    double weight; /**< Its share of the final mix. */
} bl_active_clip;

/** A node that plays: any but a machine or a `layers` node, whose weights follow from their children's. */
typedef struct bl_active_node {
    const char *path; /**< Node names joined by "/", from the root's own. */
    double weight;
    double phase;
    const bl_active_clip *clips;
    int clip_count;
    /**
     * The path of the layer that it plays in, or NULL in the base: the first child of a `layers` node counts as a part
     * of what holds that node. Weights in the base sum to 1, and those in a layer to the weight of its `layers` node.
     */
    const char *layer;
} bl_active_node;

/** What a debugger shows of one update. */
typedef struct bl_frame {
    int64_t step; /**< 0 after the first update. */
    double time;
    const bl_input *inputs;
    const double *values; /**< Of each input, as the update saw it. */
    int input_count;
    const bl_active_node *active; /**< In the graph's order. */
    int active_count;
    const bl_event *events;
    int event_count;
    const char *const *event_data; /**< For each event, its `data` as JSON text, or NULL. May itself be NULL. */
    const bl_open_window *windows;
    int window_count;
    const bl_curve_value *curves; /**< Every curve of the graph. */
    int curve_count;
    const bl_waiting_trigger *waiting;
    int waiting_count;
} bl_frame;

/** Describes the last update. Valid until the next update, reload or restore. Returns NULL when out of memory. */
BL_API const bl_frame *bl_animator_frame(bl_animator *animator);

/**
 * Moves the animator to an edited graph. It keeps its inputs, and the state and phase of each node whose id or path is
 * still there. The old graph may then be destroyed. Returns false, changing nothing, when out of memory.
 */
BL_API bool bl_animator_reload(bl_animator *animator, const bl_graph *graph);

/**
 * bl_animator_reload() in two steps, so that many animators change together or not at all: the first makes a copy on
 * `graph`, or NULL when out of memory; the second exchanges two animators' contents and can't fail. Destroy the copy
 * either way. After a swap it holds the old state, so destroy it before the old graph.
 */
BL_API bl_animator *bl_animator_copy_onto(const bl_animator *old, const bl_graph *graph);
BL_API void bl_animator_swap(bl_animator *a, bl_animator *b);

BL_END_API

#endif

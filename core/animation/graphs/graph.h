/** The inside of a graph. In each struct, what the file gives comes first and what compiling adds comes after. */
#ifndef BL_ANIMATION_GRAPHS_GRAPH_H
#define BL_ANIMATION_GRAPHS_GRAPH_H

#include "animation/graphs/blend_space.h"
#include "animation/graphs/expression.h"
#include "animation/graphs/posing.h"
#include "data/documents/document.h"

#include <backlot/animator.h>

/** The length of a clip that is missing or is a single pose, in seconds. */
#define BL_MISSING_CLIP_LENGTH 1.0

enum {
    BL_MOST_ENTRIES = 4, /**< States that one machine plays at once in a fade, the current one included. */
    BL_MOST_LIVE_EVENTS = 100000,
    BL_LONGEST_NODE_NAME = 255
};

typedef struct bl_constant {
    const bl_json_value *source;
    const char *name;
    double value;
} bl_constant;

typedef struct bl_timed_event {
    const bl_json_value *source;
    const char *name;
    double time;  /**< A phase. Compiling sorts events by it. */
    double until; /**< Negative unless it is a window. */
    const bl_json_value *data;

    const char *data_text;
    int order; /**< In its list as that was written. */
    /** Compiling makes two events of a window. The one that closes it has `time` and `until` exchanged. */
    bl_window_edge edge;
    int window; /**< The index of its name among the graph's windows. */
} bl_timed_event;

typedef struct bl_curve_key {
    double phase, value;
} bl_curve_key;

typedef struct bl_curve {
    int index; /**< Of its name among the graph's curves. */
    const bl_curve_key *keys;
    int key_count;
} bl_curve;

/** What a graph knows of an input, beside the public bl_input. */
typedef struct bl_feed {
    double hold;                     /**< Of a trigger. Negative when it has none. */
    const bl_expression *expression; /**< What sets a sub-graph's input; NULL for one that the game sets. */
    const char *successor;           /**< In a recording's graph: the input's name now, if it was renamed. */
} bl_feed;

/** What a set puts in one slot. */
typedef struct bl_slot_clip {
    const bl_json_value *source;
    const char *reference; /**< NULL for a stand-in. */
    double length;
    double speed;
    double from, to; /**< Negative when not given. */
    bool mirrors;
    const char *zero_name; /**< The field `reference`. */
    bl_timed_event *events;
    int event_count;
    const bl_json_value *curve_source;
    bool sync;

    bool is_sync_given;
    bool travels; /**< Its root motion is more than a sway. */
    const bl_curve *curves;
    int curve_count;
    const bl_baked_clip *baked;     /**< NULL when it has no pose. */
    const bl_baked_clip *additive;  /**< The same, with its root motion left in. */
    const bl_baked_clip *zero_clip; /**< What `zero_name` names, or NULL. */
    const bl_zero *zero;            /**< What `additive` is counted from. NULL when it is never played so. */
} bl_slot_clip;

typedef struct bl_set {
    const bl_json_value *source;
    const char *name;
    bl_slot_clip *clips;
    int clip_count;

    const bl_slot_clip **by_slot; /**< With set 0's clip, or an empty one, where this set has none. */
} bl_set;

typedef struct bl_slot {
    const char *name;
    const bl_json_value *source;
    bool used;
    int most_events; /**< Of its clip in any set. */
} bl_slot;

typedef struct bl_root_motion {
    const bl_json_value *source;
    const char *bone;
    bl_motion_rule rule;
} bl_root_motion;

typedef struct bl_animation {
    const bl_json_value *source;
    const char *slot_name;
    double weight;
    struct bl_node *node; /**< Of a blend's point, in place of a slot. */
    double x, y;
    bl_steer input;
    double least, most;
    bool additive;

    int slot;
} bl_animation;

typedef struct bl_transition {
    const bl_json_value *source;
    const char *to;
    double exit_time; /**< Negative for none. */
    double blend_length;
    bool keep_phase;
    double offset;
    bool is_inertial;
    bl_easing easing;

    const struct bl_node *target;
    const struct bl_node *
        *inner; /**< For a `to` with a "/": the nodes below `target` that it names, outermost first. */
    int inner_count;
    bl_expression condition;
} bl_transition;

/** A trigger that a transition with an exit time reads. A state remembers a press of it until that time. */
typedef struct bl_awaited {
    int transition, input;
} bl_awaited;

enum { BL_MOST_AWAITED = 64 };

/** A node's children, for finding one in constant time. */
typedef struct bl_child_index {
    bl_table by_name, by_id;
} bl_child_index;

typedef struct bl_node {
    const bl_json_value *source;
    const char *name;
    const char *id;
    int type_index; /**< Its row in the table of node types. -1 only in a graph with errors. */
    bool loop;
    bool advances_on_start;
    bool is_in_order;
    bool selectable;
    bool interrupt;
    bool additive;
    bl_steer time_multiplier;
    double blend_length;
    bl_steer inputs[2];
    const char *slot_name;
    const char *mask_name;
    const char *graph_path;
    const bl_json_value *given_inputs;
    bl_steer weight;
    bl_animation *animations; /**< Compiling gives a `timed` node its one. */
    struct bl_node *children;
    bl_transition *transitions;
    bl_timed_event *events;
    const char **entry_events;
    const char **exit_events;
    int animation_count, child_count, transition_count, event_count, entry_event_count, exit_event_count;

    const bl_json_value *body; /**< Of a `graph` node: the root of its file, whose type it has taken. Else NULL. */
    const struct bl_node_type *type;
    const bl_spread_blend *spread; /**< NULL for most. */
    const char *successor;         /**< In a recording's graph: its name now, if it was renamed with no id to say so. */
    const bl_child_index *child_index; /**< NULL when it has no children. */
    const char *path;
    const char *layer; /**< The path of the nearest layer, from this node up, that lies over another; or NULL. */
    bl_expression condition;
    const bl_bone_list *mask;
    bl_blend_space space;
    const bl_animation *points;  /**< A blend's `animations` as they were written. */
    const struct bl_sync *syncs; /**< For each set. NULL in a blend whose clips simply share its phase. */
    int first_member;            /**< Where its animations start among the members of those. */
    int most_markers;
    bool is_led;                  /**< A blend around it moves its clock. */
    bool is_entered_from_outside; /**< A transition of an outer machine names it. */
    bool is_unread;               /**< It stands for a sub-graph that could not be read. */
    bool has_own_events;          /**< It has `events`, or the graph has windows. */
    const bl_awaited *awaited;
    int awaited_count;
    const struct bl_node **interrupts; /**< The children that interrupt, in order. */
    int interrupt_count;
    /** Its range in the row of cells where weights are summed: each leaf has one cell, then one for each animation. */
    int first_cell, cell_count;
    int frozen_pose;  /**< If its type `has_frozen_pose`: which of an animator's frozen poses is this node's, */
    int frozen_cell;  /**< and where that pose's weights start. */
    int frozen_size;  /**< Its cells, and then one for each curve. */
    int live_nodes;   /**< The most nodes, from this one down, that are current at once, */
    int live_events;  /**< and the most events that they have. */
    int fading_nodes; /**< The most that can play at once, counting fades. It stops growing at a million. */
} bl_node;

/** One use of another file by a `graph` node. */
typedef struct bl_inclusion {
    const char *from;    /**< The path of the file that has the node; "" for the outermost. */
    const char *written; /**< The node's `graph`. */
    const char *path, *text;
    int outer;         /**< The inclusion that it is in, or -1. */
    const char *label; /**< Starts the names of the inputs that are worked out for it. */
    const bl_json_value *host, *given_inputs;
    const struct bl_graph *graph; /**< As it was read. Only its inputs and constants are still its own. */
} bl_inclusion;

struct bl_graph {
    const bl_json_value *source;
    const char *type;
    const char *schema_version;
    const char *rig_path;
    bl_input *inputs;
    int input_count;
    bl_constant *constants;
    int constant_count;
    bl_set *sets; /**< Compiling adds an empty one when there is none. */
    int set_count;
    bl_bone_list *masks;
    int mask_count;
    bl_bone_list *chains; /**< Declaring adds the legs and the look-at to those of `ik`. */
    int chain_count;
    bl_feet feet;
    bl_look_at look_at;
    double set_blend_length;
    bl_root_motion root_motion;
    bl_node root;

    bl_inclusion *inclusions; /**< Each before those inside it. */
    int inclusion_count;
    int adopted_input_count; /**< The last of `input_count`, which only sub-graphs declare. */
    bl_scope scope;
    int value_count;     /**< `inputs` goes on past `input_count` to here, with those that are set for sub-graphs. */
    bl_feed *feeds;      /**< For each of them. */
    bl_table fed_inputs; /**< Those past `input_count`, by name. */
    bl_signals windows, curves;
    bl_slot *slots;
    int slot_count;
    int damped_count;       /**< Of its inputs. */
    const bl_node **leaves; /**< In the order of their cells. */
    int leaf_count;
    int node_count;
    int frozen_pose_count;
    int frozen_cell_count;
    bool has_layers, has_additive;
    const bl_skeleton *skeleton; /**< NULL with no rig. */
};

static inline bool bl_input_is_damped(const bl_input *input) {
    return input->damping > 0 && input->type == BL_INPUT_FLOAT;
}

/** What an input is called in the graph that an animator on `graph` is reloaded onto. */
static inline const char *bl_input_name_now(const bl_graph *graph, int input) {
    return graph->feeds[input].successor ? graph->feeds[input].successor : graph->inputs[input].name;
}

/** What must hold for a transition: its own condition, its target's, and those of the nodes that it names inside. */
static inline int bl_transition_condition_count(const bl_transition *transition) {
    return 2 + transition->inner_count;
}

static inline const bl_expression *bl_transition_condition(const bl_transition *transition, int index) {
    return index == 0   ? &transition->condition
           : index == 1 ? &transition->target->condition
                        : &transition->inner[index - 2]->condition;
}

/** The innermost node that a transition names. */
static inline const bl_node *bl_transition_end(const bl_transition *transition) {
    return transition->inner_count ? transition->inner[transition->inner_count - 1] : transition->target;
}

/** What a sub-graph's input is set to when its expression gives `value`. */
static inline double bl_fed_value(const bl_input *input, double value) {
    return input->type == BL_INPUT_INT ? trunc(bl_finite(value)) : bl_finite(value);
}

/** The graph of a document that the caller knows to be a valid graph. */
static inline const bl_graph *bl_graph_in(const bl_document *document) {
    return document->reading.content;
}

/** The names that nodes refer to, while a graph is compiled. */
typedef struct bl_graph_names {
    bl_table slots; /**< To the slot's index, as an int. */
    bool slots_are_listed;
    bl_table masks;
} bl_graph_names;

/* declarations.c: inputs, constants, slots and sets. */
bl_graph_names bl_graph_declare(bl_reader *reader, bl_graph *graph);
/** A trigger's `hold`, or a negative number. */
double bl_input_hold(bl_reader *reader, const bl_input *input);
/** The index of a slot that a node uses, or -1 after reporting it at `place`. */
int bl_graph_use_slot(bl_reader *reader, bl_graph *graph, bl_graph_names *names, const char *name,
                      const bl_json_value *place);
void bl_graph_fill_sets(bl_reader *reader, bl_graph *graph, const bl_graph_names *names);

/* sub_scopes.c */
/** Gives the names in each sub-graph their meanings. The graph's own names and its signals are declared. */
void bl_graph_declare_inclusions(bl_reader *reader, bl_graph *graph);

/* signals.c */
/** Compiles the events and curves of every clip and node, and lists the names of windows and curves. */
void bl_graph_compile_signals(bl_reader *reader, bl_graph *graph);
/** The most that these add to the events of one update, repeats aside. */
int bl_event_room(const bl_timed_event *events, int count);
double bl_curve_at(const bl_curve *curve, double phase);
/** True when `node` or one inside it has an event of this name, of its own or in a clip of `set`. */
bool bl_node_has_timed_event(const bl_node *node, const bl_set *set, const char *name);

/* find.c */
/** True when `node` is `outer` or lies inside it. */
bool bl_node_holds(const bl_node *outer, const bl_node *node);
bool bl_node_holds_path(const bl_node *outer, const char *path);
/** The node at `path`, or NULL. `*parent`, if given, gets its parent, or for NULL the last node that was found. */
const bl_node *bl_graph_find_node(const bl_graph *graph, const char *path, const bl_node **parent);
/** The child of `parent` with this id, which may be NULL, or else with this name; or NULL. */
const bl_node *bl_node_find_child(const bl_node *parent, const char *id, const char *name);
/**
 * The child of `parent` that `old`, a child of `old_parent`, has become: the one with its id, or else with its name.
 * NULL when there is none, or when that one's id shows it to be a renamed sibling of `old`.
 */
const bl_node *bl_node_counterpart(const bl_node *old_parent, const bl_node *old, const bl_node *parent);
/** The animation that plays `slot`: the one at `index` if that still does, or else the first; or -1. */
int bl_node_find_animation(const bl_node *node, int index, const char *slot);
/** What the node at `path` in `old` is in `graph`, through renames of nodes that have ids; or NULL. */
const bl_node *bl_graph_follow_node(const bl_graph *old, const char *path, const bl_graph *graph);
/** The index in `graph` of what was `set` in `old`, or -1. */
int bl_graph_same_set(const bl_graph *graph, const bl_graph *old, const bl_set *set);

#endif

/**
 * The inside of an animator.
 *
 * What plays is a tree of bl_playing, taken from a pool that is sized when the animator is made. A node can be in the
 * tree more than once, as when a machine returns to a state that is still fading out. The *current* part of the tree
 * is what is reached through each machine's newest entry; only that part switches and fires events.
 */
#ifndef BL_ANIMATION_ANIMATOR_ANIMATOR_H
#define BL_ANIMATION_ANIMATOR_ANIMATOR_H

#include "animation/graphs/graph.h"
#include "base/maths.h"

#include <backlot/pose.h>

#include <math.h>
#include <string.h>

/** A phase counts as reached from this far before it, so that sums of steps such as 0.1 hit 1. */
#define BL_PHASE_SLACK 1e-6

/** How a phase moved in the last update. Both ends keep counting through loops. */
typedef struct bl_stretch {
    double from, to;
    bool is_first; /**< Nothing came before, so `from` itself counts as crossed. */
    bool loops;
} bl_stretch;

/** One node as it plays. */
typedef struct bl_playing {
    const bl_node *node;
    struct bl_playing *first; /**< A machine's newest entry, or the first layer. */
    struct bl_playing *next;  /**< The next older entry, the next layer, or the next in the pool. */
    double share;             /**< As an older entry: its part of what is fading out. As a layer: its weight. */
    double age;               /**< Seconds since it was entered. */

    /* A leaf. */
    bl_stretch phase;
    double played_before, played; /**< In lengths. They go on counting when a one-shot has ended. */
    double seconds_before, seconds;
    bool has_advanced;
    bool has_ended;
    bool began_backwards; /**< Its `timeMultiplier` was negative on entry. */
    bl_mix mix;

    /* A machine. */
    double faded, fade_length; /**< In seconds. */
    double frozen_share;
    bool holds_frozen;
    bl_easing easing;
    double done_pass; /**< The pass in which the current child became done, or -1. */

    /* A state. */
    bool is_by_press;  /**< A trigger in its own condition entered it. */
    bool passed_phase; /**< It was left with `keepPhase`. */
    double pass_end;   /**< When it was left by an exit time: the `played` up to which it still fires events. Else 0. */
    uint64_t presses;  /**< A bit for each of its node's `awaited` that was pressed. */

    uint64_t windows;        /**< A bit for each that it has open, */
    uint64_t closed_windows; /**< and for each that closed as this update advanced. That is no part of the state. */

    /* A blend with sync markers: where it is among them, in cycles. See nodes/sync.h. */
    bool has_beat;
    double beat_before, beat;
} bl_playing;

/** The summed weight of a leaf, or of one of its animations. */
typedef struct bl_cell {
    double weight;
    double phase;
    bool is_active;
} bl_cell;

static inline bool bl_same_reach(const bl_reach *a, const bl_reach *b) {
    return memcmp((const char *)a, (const char *)b, sizeof *a) == 0;
}

typedef struct bl_switch {
    const bl_node *target; /**< NULL to stay. */
    const bl_transition *transition;
} bl_switch;

/** How a debugger sees inside an update. Either function may be NULL. */
typedef struct bl_observer {
    /** A current machine has decided, and has not yet switched. */
    void (*decided)(void *context, bl_animator *animator, bl_playing *machine, bl_switch decision);
    void (*entered)(void *context, const bl_node *node);
    void *context;
    /** A press took a machine that was just entered past `state`, by one of its transitions. */
    void (*passed)(void *context, const bl_node *state, const bl_transition *transition);
} bl_observer;

typedef enum bl_press_use { BL_UNUSED, BL_USED, BL_USED_AT_START } bl_press_use;

/** The state of a trigger. */
typedef struct bl_press {
    double wait;      /**< The seconds for which it still holds. */
    bool is_new;      /**< It was pressed for this update. */
    bl_press_use use; /**< In this update. */
} bl_press;

/** Limits what events fire while a part of the tree is updated. */
typedef struct bl_hush {
    const bl_playing *leaving; /**< A state that fires only to the end of its pass, or NULL. */
    const bl_node *heir;       /**< A node that fires its events of the same names in their place, or NULL. */
    const bl_node *forebear;   /**< A node whose events in this update are not fired again, or NULL. */
} bl_hush;

/** A curve as it is mixed. */
typedef struct bl_curve_sum {
    double value;
    double used; /**< The weight of the clips that have it. */
} bl_curve_sum;

/** Caches the factor by which a damped input decays in a step of `seconds`, since most steps are equally long. */
typedef struct bl_damper {
    double seconds, kept;
} bl_damper;

/** A bare pose has its local and its model half, but feet, the look-at and IK are still to be applied to it. */
typedef enum bl_posed { BL_NOT_POSED, BL_POSED_BARE, BL_POSED_LOCAL, BL_POSED_MODEL, BL_POSED_BOTH } bl_posed;

/** When a pose is wanted for. To find a velocity, clips are also sampled where the last update found them. */
typedef enum bl_moment { BL_NOW, BL_A_STEP_EARLIER, BL_NEW_STATES_EARLIER } bl_moment;

/** A difference from an earlier pose, which is dying away. See inertia.c. */
typedef struct bl_inertia {
    const bl_set *set;      /**< The one that the last update played. */
    double elapsed, length; /**< In seconds. The length is 0 when there is no difference. */
    bl_moment earlier;      /**< Of the second pose that is held. */
    bool is_held;           /**< Only within an update. */
    bool lacks_nodes;       /**< The next update enters nodes that a reload or a restore could not give. */
    bool is_from_reload;    /**< And no time has passed since. */
} bl_inertia;

/** See bl_animator_set_detail(). It is no part of the state. */
typedef struct bl_detail {
    int skips; /**< The updates after each pose that keep it. */
    unsigned turn;
    const bl_bone_list *without; /**< A mask, or NULL. */
    bool has_kept;               /**< The pose is one that was asked for before the last update. */
} bl_detail;

struct bl_animator {
    const bl_graph *graph;
    const bl_set *set;
    const bl_set *own_set;       /**< The set that the game chose. It is `set` unless a debugger overrides that. */
    const bl_node *forced;       /**< A state that a debugger holds it in, or NULL. */
    const bl_observer *observer; /**< May be NULL. */
    bl_playing *root;
    uint64_t random;
    int64_t updates;
    double time;
    /** What has been set since a ring last looked, so that it need compare nothing else. See bl_input_bit(). */
    uint64_t changes;
    double *wanted; /**< Each input as the game set it, */
    double *values; /**< and as the last update saw it. */
    /** One for each input that is damped, in order. They save work, and are no part of the state. */
    bl_damper *dampers;

    bl_event *events;
    int event_count;
    int spare_events; /**< Room left in this update for an event to be listed more than once. */
    bl_event *owed;   /**< The exit events of nodes that a reload took away. The next update fires them. */
    int owed_count;

    bl_playing *unused;
    bl_playing *untouched; /**< The rest of the pool, which has never been used and is not cleared. */
    int unused_count;      /**< Of both. */
    bl_cell *frozen_cells;
    bool *frozen_is_held; /**< By `frozen_pose`. A node has room for one, however often it is in the tree. */

    double seconds; /**< Of the last update. */
    bl_inertia inertia;
    bl_reach *reaches; /**< One for each chain. */
    bl_motion motion;
    bool is_whole; /**< False at the start and after a reload: some current nodes are still to be entered. */
    bool is_logic_only;
    bl_posed posed;             /**< What of the pose is up to date. Whatever changes the pose forgets it. */
    struct bl_pose_space *pose; /**< NULL when it has no poses. */
    bl_detail detail;

    bl_press *presses; /**< By input. */
    double *curves;
    bool has_presses;                    /**< Some trigger is true in this update. */
    bool has_switched;                   /**< In this update. */
    const bl_switch *entering;           /**< The switch that is being made, or NULL. */
    const bl_timed_event **event_causes; /**< For each of `events`; NULL for one with no phase. */
    int event_room;
    int room_to_finish; /**< Of `events`: what is left in this update for states that were left by an exit time. */
    bl_hush hush;
    uint64_t kept_windows; /**< Those that the node being updated has found itself inside. */
    /** It switches and fires by the rules of snapshot version 1.0, to show what a recording of that version did. */
    bool has_first_rules;

    struct bl_frame_space *frame_space;
    bl_arena arena;
    char *room; /**< Where the arena starts. */
    size_t room_size;
};

/** Of `changes`. The inputs from BL_LAST_INPUT_BIT on share that one. */
enum { BL_LAST_INPUT_BIT = 62, BL_REACHES_BIT = 63 };

static inline uint64_t bl_input_bit(int input) {
    return (uint64_t)1 << (input < BL_LAST_INPUT_BIT ? input : BL_LAST_INPUT_BIT);
}

/* animator.c */
enum { BL_SPARE_EVENTS = 64 };
/** bl_animator_create() in the memory of `spare`, which it takes over. That has the same allocator, or is NULL. */
bl_animator *bl_animator_create_in(bl_animator *spare, const bl_graph *graph, const bl_animator_options *options);
/** Options that make another animator like this one. */
bl_animator_options bl_animator_options_of(const bl_animator *animator);
/** Clears the last update's events and root motion. Called instead of an update while a debugger has it paused. */
void bl_animator_stand_still(bl_animator *animator);
/** Restores an input, if the graph has it: `value` as the last update saw it, and `wanted` as the game set it. */
void bl_animator_resume_input(bl_animator *animator, const char *name, double value, double wanted, double wait);
/** Queues an exit event for the next update to fire. */
void bl_animator_owe(bl_animator *animator, const char *name, const char *path, bl_window_edge window);
/** Call it last when restoring into a new animator: it makes room for the queued events. False when out of memory. */
bool bl_animator_make_ready(bl_animator *animator);
/** Takes a cleared node from the pool, which must not be empty. */
bl_playing *bl_playing_take(bl_animator *animator, const bl_node *node);
/** Returns `playing`, what is below it and what follows it to the pool. */
void bl_playing_release(bl_animator *animator, bl_playing *playing);

/* reload.c */
/** bl_animator_copy_onto() by bl_animator_create_in(). */
bl_animator *bl_animator_copy_in(bl_animator *spare, const bl_animator *old, const bl_graph *graph);

/* steering.c. In each, phase(), time() and during() are of `playing`, or of its current state if it is a machine. */
/** `playing` may be NULL. For a condition, a window that closed in this update still counts. */
bl_facts bl_facts_of(const bl_animator *animator, const bl_playing *playing, bool is_for_condition);
double bl_evaluate(const bl_animator *animator, const bl_expression *expression, const bl_playing *playing,
                   bool is_condition);

static inline bool bl_holds(const bl_animator *animator, const bl_expression *condition, const bl_playing *playing) {
    if (condition->is_probing)
        return bl_evaluate(animator, condition, playing, true) != 0;
    return !condition->count || bl_expression_value(condition, animator->values, NULL) != 0;
}

/** The result is finite. */
static inline double bl_steer_value(const bl_animator *animator, const bl_steer *steer, const bl_playing *playing) {
    if (steer->expression)
        return bl_finite(bl_evaluate(animator, steer->expression, playing, false));
    return steer->input >= 0 ? animator->values[steer->input] : steer->value;
}

/* events.c */
void bl_fire_all(bl_animator *animator, const bl_node *node, const char *const *names, int count, double weight);
/** Fires each event once for each time that `stretch` crossed it. */
void bl_fire_crossed(bl_animator *animator, bl_playing *playing, const bl_timed_event *events, int count,
                     bl_stretch stretch, double weight);
/** Ends a node's update: fires its own events, and closes the windows that neither they nor its clips are inside. */
void bl_fire_own(bl_animator *animator, bl_playing *playing, double weight);
/** Closes the windows of `playing` and of all that is below it. */
void bl_close_windows(bl_animator *animator, bl_playing *playing, double weight);

/* curves.c */
/** Works out `animator->curves` from what plays. */
void bl_curves_update(bl_animator *animator);
/** Adds `entries`, and those older, to the curves of the machine's frozen pose by their shares. */
void bl_curves_freeze(bl_animator *animator, const bl_playing *machine, const bl_playing *entries, double kept);
void bl_curves_add_clip(const bl_slot_clip *clip, double phase, double weight, bool is_additive, bl_curve_sum *sums);
/** Each has a curve's `used` as its weight, and its value as its phase. */
static inline bl_cell *bl_frozen_curves(const bl_animator *animator, const bl_node *machine) {
    return animator->frozen_cells + machine->frozen_cell + machine->cell_count;
}

/* triggers.c */
/** True when `condition` reads a trigger that is true. */
bool bl_reads_press(const bl_animator *animator, const bl_expression *condition);
/** The same for one that no switch has used yet. */
bool bl_reads_unused_press(const bl_animator *animator, const bl_expression *condition);
/** Ends the wait of each trigger that `condition` reads. They stay true for the other machines in this update. */
void bl_use_presses(bl_animator *animator, const bl_expression *condition);
/** Notes the presses of this update that the state's exit times wait for. `is_entering` leaves out used ones. */
void bl_note_presses(const bl_animator *animator, bl_playing *state, bool is_entering);
/** The bits of `presses` that belong to one of a state's transitions. */
uint64_t bl_presses_for(const bl_node *state, const bl_transition *transition);
/** Makes the triggers of these bits true in `values`. Returns the bits that changed one, which undo it with `value` 0.
 */
uint64_t bl_recall_presses(const bl_node *state, uint64_t presses, double *values, double value);

/** The phase at the end of a stretch, from 0 to 1. */
static inline double bl_phase_of(bl_stretch stretch) {
    return stretch.loops ? bl_larger(stretch.to - floor(stretch.to + BL_PHASE_SLACK), 0) : stretch.to;
}

/**
 * The leaf or blend whose phase stands for `playing`. After a reload it may be a node whose children are yet to be
 * entered.
 */
static inline const bl_playing *bl_clock_of(const bl_playing *playing) {
    while (playing->first && !playing->node->points)
        playing = playing->first;
    return playing;
}

/* fade.c */
/** The weight of a machine's newest entry. It is 1 for a node with no fade, of any type. */
static inline double bl_fade_progress(const bl_playing *machine) {
    return machine->fade_length > 0 ? bl_eased(machine->easing, machine->faded / machine->fade_length) : 1;
}

void bl_fade_start(bl_animator *animator, bl_playing *machine, bl_playing *entry, double length);
/** The machine has a fade. */
void bl_fade_advance(bl_animator *animator, bl_playing *machine, double seconds);
/** Adds the weights of a machine's entries from `entry` on to the machine's `cells`, oldest first, each by its share.
 */
void bl_fade_describe(const bl_animator *animator, const bl_playing *machine, const bl_playing *entry, double weight,
                      bl_cell *cells);
void bl_fade_finish(bl_animator *animator, bl_playing *machine);
/** Makes sure that the pool has enough to enter `node`, if need be by freezing every fade. */
void bl_fade_make_room(bl_animator *animator, const bl_node *node);

/* pose.c and mixing.c */
/** Gives `pose` its memory, in place of any that it has. The graph has a skeleton. */
bool bl_pose_start(bl_animator *animator);
/** Adds `entries`, and those older, to the machine's frozen pose by their shares. */
void bl_pose_freeze(bl_animator *animator, const bl_playing *machine, const bl_playing *entries);
/** Copies a frozen pose from `old`, unless the rig has changed. */
void bl_pose_carry_frozen(bl_animator *animator, const bl_node *machine, const bl_animator *old,
                          const bl_node *old_machine);
/** Writes `joints`, `parents` and `morphs` into the JSON object that `out` has open. */
void bl_skeleton_write(bl_buffer *out, const bl_graph *graph);
/** Writes `pose` into the JSON object that `out` has open, unless the animator has none. */
void bl_pose_write(bl_buffer *out, bl_animator *animator);
/** Writes a list, to seven decimal places. */
void bl_write_floats(bl_buffer *out, const char *key, const float *values, int count);

static inline void bl_pose_forget(bl_animator *animator) {
    animator->posed = BL_NOT_POSED;
    animator->detail.has_kept = false;
}

/* detail.c */
/** The mask is found again by its name. */
void bl_detail_carry(bl_animator *animator, const bl_animator *old);

/* inertia.c */
/** Call it just before an inertial switch. The update releases it. */
void bl_inertia_hold(bl_animator *animator, double length);
/** The same for a change of set, and for entering the nodes that the animator lacks. */
void bl_inertia_catch_up(bl_animator *animator);
void bl_inertia_release(bl_animator *animator);
/** Call it once the nodes have advanced. There is a difference. */
void bl_inertia_advance(bl_animator *animator);
/** Makes a reloaded animator, which has its tree, go on from the pose of `old`. */
void bl_inertia_carry(bl_animator *animator, const bl_animator *old);
/** While a debugger has it paused no fade can run, so this makes an edit, a set or the ground show at once. */
void bl_pose_catch_up(bl_animator *animator);

/* targets.c */
void bl_targets_carry(bl_animator *animator, const bl_animator *old);
/** Call it first in an update of a graph with feet: it keeps the ground that they have reached. */
void bl_footings_keep(bl_animator *animator);

/* frame.c */
/** Writes all but its `count` into the JSON object that `out` has open. `data` is JSON text, or NULL. */
void bl_event_write(bl_buffer *out, const bl_event *event, const char *data);
/** Writes the frame's members into the JSON object that `out` has open. */
void bl_frame_write(bl_buffer *out, const bl_frame *frame);

#endif

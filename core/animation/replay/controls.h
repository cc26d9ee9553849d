/** The controls and breakpoints on one session that name a part of its graph. */
#ifndef BL_ANIMATION_REPLAY_CONTROLS_H
#define BL_ANIMATION_REPLAY_CONTROLS_H

#include "animation/animator/animator.h"
#include "animation/replay/session.h"

enum { BL_MOST_CONTROLS = 256 };

extern const char *const bl_control_actions[];

/** A control, and what its name means in one graph. */
typedef struct bl_held_control {
    bl_control control;
    bool is_bound; /**< False while the graph lacks what it names. It then has no effect. */
    int index;     /**< Of an input, a set or a chain. */
    const bl_node *node;
    bl_expression condition;
    bl_reach wanted; /**< Of a chain. */

    bool was_true;      /**< That condition, after the last update. */
    bool is_spent;      /**< A trigger that has fired. */
    bool is_hit;        /**< A breakpoint, in the last update. */
    double own_value;   /**< An input as its owner set it, during an update. */
    bool is_reaching;   /**< The chain has the control's target, */
    bl_reach reach;     /**< which is this, */
    bl_reach own_reach; /**< in place of its owner's. */
} bl_held_control;

/** A list is made anew for each change, so that a failure leaves the old one whole. Start from all zero. */
typedef struct bl_controls {
    int count;
    bl_held_control *items;
    bl_arena arena;
} bl_controls;

/**
 * Makes `made` from `old` for the graph of `animator`, with `change`, which may be NULL. Returns NULL; or, with `made`
 * empty, a sentence in `scratch`. Before using `made`, call bl_controls_let_go() with `old`.
 */
const char *bl_controls_make(bl_controls *made, const bl_controls *old, const bl_control *change,
                             const bl_animator *animator, bl_arena *scratch);

void bl_controls_free(bl_controls *controls);

/** Overrides the animator's set, state and IK targets. The overrides outlast the update, so that poses show them. */
void bl_controls_hold(bl_controls *controls, bl_animator *animator);
/** Takes those overrides off, and puts back what the game had set. */
void bl_controls_let_go(bl_controls *controls, bl_animator *animator);

/** Call these around an update. The second returns the first breakpoint that was hit, or NULL. */
void bl_controls_before(bl_controls *controls, bl_animator *animator, bl_observer *observer);
const bl_control *bl_controls_after(bl_controls *controls, bl_animator *animator);

/** Writes each as an item of the array that `out` has open. */
void bl_controls_write(const bl_controls *controls, bl_buffer *out);

/** The state at `path`; or NULL, with a sentence in `*fault`. `*machine`, if given, gets its parent. */
const bl_node *bl_find_state(const bl_graph *graph, const char *path, const bl_node **machine, const char **fault,
                             bl_arena *scratch);

#endif

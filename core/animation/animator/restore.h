/**
 * Rebuilds what was playing on a graph that may have been edited since. What no longer fits is left out.
 *
 * A reload and a snapshot both come here with a tree of `old` nodes. In a reload that is another animator's own tree.
 * In a snapshot each `node` is NULL, so its type is not known, and the numbers may be damaged, so they are clamped.
 */
#ifndef BL_ANIMATION_ANIMATOR_RESTORE_H
#define BL_ANIMATION_ANIMATOR_RESTORE_H

#include "animation/animator/node.h"
#include "base/maths.h"

/** The functions find what an old node refers to, which a reload has as pointers and a snapshot as names. */
typedef struct bl_restorer {
    bl_animator *animator; /**< A new one, which gets the tree. */
    /** The child of `parent` that `old`, a child of `old_parent`, has become; or NULL. */
    const bl_node *(*find_child)(const bl_playing *old_parent, const bl_playing *old, const bl_node *parent);
    /** The mix of `old` as animations of `leaf`. It is empty when one of them is gone. */
    bl_mix (*find_mix)(const bl_playing *old, const bl_node *leaf);
    /** Copies the frozen pose of `old` for `node`, whose cells are clear. Returns false when a part of it is gone. */
    bool (*copy_frozen)(const struct bl_restorer *restorer, const bl_playing *old, const bl_node *node);
    const void *context;
    /** Gives `playing` the open windows and the presses of `old`, by the two functions below. */
    void (*carry_pending)(struct bl_restorer *restorer, const bl_playing *old, bl_playing *playing);
    bool lacks_own_times; /**< The state is from before clips could keep their own time. */

    int reserved;  /**< Room in the pool for the current nodes still to come, which go before any fade. */
    int next_owed; /**< Where bl_restore_window() looks first. */
} bl_restorer;

/** Sets the animator's root from `old_root`. */
void bl_restore_tree(bl_restorer *restorer, const bl_playing *old_root);

/**
 * Restores `old` as `node`, which is NULL when it is gone. A current node is kept even if it lacks children, which the
 * next update enters. One that is fading out is kept whole or not at all. Returns NULL for what is left out.
 */
bl_playing *bl_node_restore(bl_restorer *restorer, const bl_playing *old, const bl_node *node, bool is_current);

/** Restores the children, with their shares, of a node whose children are all current. False when one is missing. */
bool bl_restore_children(bl_restorer *restorer, const bl_playing *old, bl_playing *playing, bool is_current);

/** Gives `playing` the frozen pose of `old`. Returns false when there was one and it is lost. */
bool bl_restore_frozen(bl_restorer *restorer, const bl_playing *old, bl_playing *playing);

/**
 * Keeps a window open, if the graph still has it. Before restoring, owe the close of every window that was open, at
 * `old_path`, each node after those inside it: this takes that back.
 */
void bl_restore_window(bl_restorer *restorer, bl_playing *playing, const char *name, const char *old_path);

/** Keeps a press for the transition at this index if that still reads the trigger, or else for each that does. */
void bl_restore_press(const bl_animator *animator, bl_playing *state, int transition, const char *input);

/** True when an edit is known to have changed the node's type. */
static inline bool bl_type_has_changed(const bl_playing *old, const bl_node *node) {
    return old->node && old->node->type != node->type;
}

/* These ranges are wider than any that an update gives, rounding included, but keep every sum finite. */

static inline double bl_clamp_weight(double weight) {
    return bl_clamp(weight, -1e-6, 1 + 1e-6);
}

static inline double bl_clamp_share(double share) {
    return bl_clamp(share, 0, 1 + 1e-6);
}

/** For a count of loops or seconds. */
static inline double bl_clamp_count(double count) {
    return bl_clamp(count, -1e30, 1e30);
}

#endif

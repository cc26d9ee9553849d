/**
 * What a type of node provides. The animator, the debugger and the reader of graphs know types only through this.
 * Each type is one file in nodes/ and one row in nodes/table.c.
 */
#ifndef BL_ANIMATION_ANIMATOR_NODE_H
#define BL_ANIMATION_ANIMATOR_NODE_H

#include "animation/animator/pose.h"

struct bl_compiler;
struct bl_restorer;

/** Root motion is mixed as the pose of the joint that carries it is. */
typedef struct bl_mixed_motion {
    bl_motion motion;
    double used; /**< The weight of the clips that animate the joint. */
} bl_mixed_motion;

/** A function may be NULL only where that is said. `enter`, `update`, `decide`, `pose` and `motion` never allocate. */
typedef struct bl_node_type {
    /** It has no children. It has a phase and is listed in frames. */
    bool is_leaf;
    /** Its children are states: one is current, and the rest fade out. Otherwise all its children are current. */
    bool has_states;
    /** Its children are layers, which may have masks. */
    bool has_layers;
    /** Its phase moves through its clips with time, so it has a length and exit times apply. */
    bool is_clocked;
    /** Each of its clips may fire events in one update. Otherwise only one does. */
    bool fires_all_clips;
    /** Each animator keeps a pose for it from one frame to the next: see bl_pose_freeze() and bl_frozen_pose(). */
    bool has_frozen_pose;

    /** Resolves the names in its fields, compiles its children and reports its errors. May be NULL. */
    void (*read)(struct bl_compiler *compiler, bl_node *node);
    /** Warns of what is allowed, but is probably not meant. The graph has no errors. May be NULL. */
    void (*lint)(bl_reader *reader, const bl_node *node);

    /**
     * Starts it at `phase`. A node with children gets this call again after a reload or a restore, and then enters only
     * the children that it lacks. Here and below, `weight` is its share of the whole mix.
     */
    void (*enter)(bl_animator *animator, bl_playing *playing, double weight, double phase);
    /** Advances it. It fires its clips' events only when it `is_current`, or is leaving by an exit time. */
    void (*update)(bl_animator *animator, bl_playing *playing, double seconds, double weight, bool is_current);
    /** Makes the switches in and below a current node, once everything has advanced. NULL for a leaf. */
    void (*decide)(bl_animator *animator, bl_playing *playing, double weight);

    /**
     * Adds its pose straight into the mixer's sums, so no node has a buffer of its own. To weight a child or a clip
     * joint by joint, pass on a portion with other `shares`. NULL when it never has a pose.
     */
    void (*pose)(const bl_mixing *mixing, const bl_playing *playing, bl_portion portion);
    /** Its root motion in the last update. */
    bl_mixed_motion (*motion)(const bl_animator *animator, const bl_playing *playing);
    /** Adds the curves of its clips. NULL unless it is a leaf with clips. */
    void (*curves)(const bl_animator *animator, const bl_playing *playing, double weight, bl_curve_sum *sums);
    /** Adds its weights to `cells`, which start at its `first_cell`. Frames and frozen poses are made from these. */
    void (*describe)(const bl_animator *animator, const bl_playing *playing, double weight, bl_cell *cells);

    /** Writes its lists into its open object in a snapshot, which has its numbers and flags already. May be NULL. */
    void (*save)(const bl_animator *animator, const bl_playing *playing, bl_buffer *out);
    /**
     * Fills a new `playing` from `old`, in both a reload and a restore: see restore.h. Returns false when it lacks a
     * child that it needs in order to play.
     */
    bool (*restore)(struct bl_restorer *restorer, const bl_playing *old, bl_playing *playing, bool is_current);
} bl_node_type;

/* Nodes reach their children through the functions below. */

/** Takes a node from the pool, fires its entry events and starts it. */
bl_playing *bl_node_enter(bl_animator *animator, const bl_node *node, double weight, double phase);

/** Fires the exit events of a current node and of those below it, innermost first. */
void bl_node_leave(bl_animator *animator, const bl_playing *playing, double weight);

/** Enters whatever is missing below a current node. */
static inline void bl_node_complete(bl_animator *animator, bl_playing *playing, double weight, double phase) {
    if (!playing->node->type->is_leaf)
        playing->node->type->enter(animator, playing, weight, phase);
}

static inline void bl_node_update(bl_animator *animator, bl_playing *playing, double seconds, double weight,
                                  bool is_current) {
    const bl_node *node = playing->node;
    playing->age += seconds;
    if (node->has_own_events)
        playing->closed_windows = 0;
    node->type->update(animator, playing, seconds, weight, is_current);
    if (is_current && node->has_own_events)
        bl_fire_own(animator, playing, weight);
}

static inline void bl_node_decide(bl_animator *animator, bl_playing *playing, double weight) {
    if (playing->node->type->decide)
        playing->node->type->decide(animator, playing, weight);
}

static inline void bl_node_pose(const bl_mixing *mixing, const bl_playing *playing, bl_portion portion) {
    if (!playing->node->type->pose || !(portion.weight > 0))
        return;
    if (playing->node->spread)
        bl_mix_spread(mixing, playing, portion);
    else
        playing->node->type->pose(mixing, playing, portion);
}

static inline bl_mixed_motion bl_node_motion(const bl_animator *animator, const bl_playing *playing) {
    return playing->node->type->motion(animator, playing);
}

/** `cells` are those of `outer`, which is the node of `playing` or holds it. */
static inline void bl_node_describe(const bl_animator *animator, const bl_playing *playing, double weight,
                                    const bl_node *outer, bl_cell *cells) {
    playing->node->type->describe(animator, playing, weight, cells + (playing->node->first_cell - outer->first_cell));
}

/** The current child of a node of type `parent` that follows `child`, or NULL. The first is the node's `first`. */
static inline const bl_playing *bl_next_current(const bl_node_type *parent, const bl_playing *child) {
    return parent->has_states ? NULL : child->next;
}

static inline void bl_motion_add(bl_mixed_motion *sum, bl_mixed_motion more, double weight) {
    for (int i = 0; i < 3; i++)
        sum->motion.translation[i] += more.motion.translation[i] * weight;
    sum->motion.turn += more.motion.turn * weight;
    sum->used += more.used * weight;
}

static inline void bl_cell_add(bl_cell *cell, double weight, double phase) {
    *cell = (bl_cell){cell->weight + weight, phase, true};
}

#endif

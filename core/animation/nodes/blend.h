/** What `blend1d` and `blend2d` have in common: clips that share one phase, weighted by a point in a blend space. */
#ifndef BL_ANIMATION_NODES_BLEND_H
#define BL_ANIMATION_NODES_BLEND_H

#include "animation/nodes/leaf.h"

/** What a blend becomes when a point has a `node`: see blend_tree.c. */
extern const bl_node_type bl_blend_tree_node;
/** What a `simple` node becomes when a blend around it moves its clock. */
extern const bl_node_type bl_led_simple_node;

/** Compiles the animations, and builds the space from their places. */
void bl_blend_read(bl_compiler *c, bl_node *node, int axis_count);

/* These fit bl_node_type as they are. */
void bl_blend_lint(bl_reader *reader, const bl_node *node);
void bl_blend_enter(bl_animator *animator, bl_playing *leaf, double weight, double phase);
void bl_blend_update(bl_animator *animator, bl_playing *leaf, double seconds, double weight, bool is_current);
bool bl_blend_restore(bl_restorer *restorer, const bl_playing *old, bl_playing *leaf, bool is_current);

#endif

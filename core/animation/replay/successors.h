/** Finds what an edit has renamed, where no id says so. */
#ifndef BL_ANIMATION_REPLAY_SUCCESSORS_H
#define BL_ANIMATION_REPLAY_SUCCESSORS_H

#include "animation/graphs/graph.h"

/**
 * Sets the `successor` of each node and input of `old` that has another name in `graph`, which must outlive it. A
 * reload from `old`, and bl_graph_follow_node(), then follow those. No animator may be using `old` yet.
 */
void bl_graph_find_successors(bl_graph *old, const bl_graph *graph, bl_arena *scratch);

#endif

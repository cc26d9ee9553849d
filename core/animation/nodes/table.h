/** The table of node types, and the fields that a node has in a graph's text. */
#ifndef BL_ANIMATION_NODES_TABLE_H
#define BL_ANIMATION_NODES_TABLE_H

#include "animation/animator/node.h"

#define BL_EDITOR_FIELD                                                                                                \
    { "editor", BL_ANY, BL_NOT_KEPT, .help = "For editors, such as a place on the canvas." }

/** The `type_index` of `simple`. */
enum { BL_SIMPLE_TYPE };

/** By a node's `type_index`. */
extern const bl_node_type *const bl_node_types[];

extern const bl_shape bl_node_shape, bl_timed_event_shape;

#endif

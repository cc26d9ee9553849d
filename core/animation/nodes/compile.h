/** Compiles a graph's nodes: resolves their names, compiles their conditions, and sizes what an animator needs. */
#ifndef BL_ANIMATION_NODES_COMPILE_H
#define BL_ANIMATION_NODES_COMPILE_H

#include "animation/animator/node.h"

/** Call it before anything else walks the nodes: it makes children of the points of each blend that nests a node. */
void bl_graph_unfold_blends(bl_reader *reader, bl_node *node);

void bl_graph_compile_nodes(bl_reader *reader, bl_graph *graph, bl_graph_names *names);

/** Works out what an animator must have room for. The graph has no errors. */
void bl_graph_measure(bl_reader *reader, bl_graph *graph);

/* For a type's `read`. Each function reports its own faults. */

typedef struct bl_compiler {
    bl_reader *reader;
    bl_graph *graph;
    bl_graph_names *names;
    bl_scope *scope; /**< The graph's. */
    bl_table ids;
} bl_compiler;

/** Compiles what a BL_FORMULA field has read into `steer->source`. With none it is the constant `fallback`. */
void bl_compile_steer(bl_compiler *c, bl_steer *steer, double fallback);

/** Finds an animation's slot, and its input if it has one. */
void bl_compile_animation(bl_compiler *c, bl_animation *animation);

/** The same for each of a node's animations, which must not all have the weight 0. */
void bl_compile_animations(bl_compiler *c, bl_node *node);

/** Compiles each child, and makes the node's `child_index`. */
void bl_compile_children(bl_compiler *c, bl_node *node);

#endif

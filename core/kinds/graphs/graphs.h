/** The parts of the kind `graphs`. What a graph means is in core/animation. */
#ifndef BL_KINDS_GRAPHS_GRAPHS_H
#define BL_KINDS_GRAPHS_GRAPHS_H

#include "animation/graphs/graph.h"

/* format.c */
extern const bl_shape bl_graph_shape;

/* kind.c */
/** Reads a graph as its kind does. `recorded`, which may be NULL, has its sub-graphs as a recording lists them. */
bl_reading bl_graph_read(bl_reader *reader, const bl_json_value *recorded);

/* include.c */
/** Replaces each `graph` node by its file's root. Returns false when that met a cycle or a limit. */
bool bl_graph_include(bl_reader *reader, bl_graph *graph, const bl_json_value *recorded);

/* adopt.c */
/** What one file has, as it takes in its sub-graphs. Start from all zero, with `graph` set. */
typedef struct bl_adoption {
    bl_graph *graph;
    bl_table symbols, slots, masks, first_set, files;
    int own_set_count;
} bl_adoption;

/** Adds what the graph lacks of `inner`, and renames those of its slots and masks that would clash. */
void bl_graph_adopt(bl_reader *reader, bl_adoption *into, bl_graph *inner, const bl_inclusion *use, bool is_root);

/* bind.c */
/** Finds the rig, the clips and the bones. Whatever is missing gets a warning, and the graph runs without it. */
void bl_graph_bind(bl_reader *reader, bl_graph *graph);

/* pose_fields.c */
extern const bl_shape bl_mask_shape, bl_chain_shape, bl_feet_shape, bl_look_at_shape;

/* bones.c. The graph has a skeleton. */
/** The joint that the text at `place` names, or -1. It warns when the rig lacks it. */
int bl_graph_find_bone(bl_reader *reader, const bl_graph *graph, const bl_json_value *place);
void bl_graph_bind_bones(bl_reader *reader, bl_graph *graph);

/* blending.c */
/** Call it once the graph is bound. It has no errors. */
void bl_graph_prepare_blending(bl_reader *reader, bl_graph *graph);

/* lint.c */
/** Warns of what is allowed, but is probably not meant. The graph has no errors. */
void bl_graph_lint(bl_reader *reader, const bl_graph *graph);

/* state_names.c */
void bl_graph_list_name_uses(const void *graph, const char *path, void (*visit)(void *context, const bl_name_use *use),
                             void *context);

/* spaces.c */
bl_outcome bl_graph_list_spaces(bl_call *call);

/* simulate.c */
/** Returns NULL, or a sentence when so many steps of so many nodes are over the simulation limit. */
const char *bl_simulation_over_limit(double steps, int nodes, const bl_limits *limits, bl_arena *scratch);
bl_outcome bl_graph_simulate(bl_call *call);

#endif

/** Animation graphs (.graph). To run one, see animator.h. */
#ifndef BACKLOT_GRAPH_H
#define BACKLOT_GRAPH_H

#include <backlot/document.h>

BL_BEGIN_API

/** A compiled graph. It never changes, so any number of animators on any threads may share it. */
typedef struct bl_graph bl_graph;

/** A trigger is a bool that clears after each update, unless the graph gives it a `hold`. */
typedef enum bl_input_type { BL_INPUT_FLOAT, BL_INPUT_INT, BL_INPUT_BOOL, BL_INPUT_TRIGGER } bl_input_type;

typedef struct bl_input {
    const bl_json_value *source; /**< Its item of `inputs` in the document. */
    const char *name;
    bl_input_type type;
    double initial;
    double damping; /**< Seconds in which a float covers 63% of the way to the value that was set; 0 for at once. */
} bl_input;

/** NULL unless `document` is a valid graph. The result lasts as long as the document. */
BL_API const bl_graph *bl_document_graph(const bl_document *document);

/** In the order of their indexes. They last as long as the graph. */
BL_API const bl_input *bl_graph_inputs(const bl_graph *graph, int *count);

/** The index of an input or of an animation set, or -1. An index holds for this graph only, not across a reload. */
BL_API int bl_graph_find_input(const bl_graph *graph, const char *name);
BL_API int bl_graph_find_set(const bl_graph *graph, const char *name);

BL_END_API

#endif

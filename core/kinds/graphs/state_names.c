/* Where a graph names its nodes and those of its sub-graphs, for a renaming to follow. */
#include "kinds/graphs/graphs.h"

#include <string.h>

typedef struct listing {
    const char *path;
    void (*visit)(void *context, const bl_name_use *use);
    void *context;
} listing;

/** Each part of a `to` such as "combat/swing" names one node. */
static void list_transition(const listing *l, const bl_transition *transition) {
    bl_name_use use = {bl_json_member(transition->source, "to")};
    for (int i = 0; transition->target && i <= transition->inner_count; i++) {
        const bl_node *node = i ? transition->inner[i - 1] : transition->target;
        const bl_json_value *graft = bl_json_graft_of(node->source);
        use.size = strlen(node->name);
        use.path = graft ? graft->key : l->path;
        use.name = bl_json_member(node->source, "name");
        if (use.name)
            l->visit(l->context, &use);
        use.start += use.size + 1;
    }
}

static void list_node(const listing *l, const bl_node *node) {
    /* A sub-graph's own transitions are rewritten in its own file. */
    if (bl_json_graft_of(node->source))
        return;
    for (int i = 0; i < node->transition_count; i++)
        list_transition(l, &node->transitions[i]);
    for (int i = 0; i < node->child_count; i++)
        list_node(l, &node->children[i]);
}

void bl_graph_list_name_uses(const void *graph, const char *path, void (*visit)(void *context, const bl_name_use *use),
                             void *context) {
    list_node(&(listing){path, visit, context}, &((const bl_graph *)graph)->root);
}

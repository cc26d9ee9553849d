/* Finding a graph's parts by what another graph, a snapshot or an editor calls them. */
#include "animation/graphs/graph.h"

#include <backlot/pose.h>

#include <string.h>

/** True when `path` is `start`, or goes on from it with a "/". */
static bool leads_to(const char *start, const char *path) {
    size_t size = strlen(start);
    return strncmp(start, path, size) == 0 && (path[size] == '/' || !path[size]);
}

bool bl_node_holds(const bl_node *outer, const bl_node *node) {
    return leads_to(outer->path, node->path);
}

bool bl_node_holds_path(const bl_node *outer, const char *path) {
    return leads_to(outer->path, path);
}

const bl_node *bl_graph_find_node(const bl_graph *graph, const char *path, const bl_node **parent) {
    const bl_node *above = NULL, *node = leads_to(graph->root.path, path) ? &graph->root : NULL;
    while (node && strcmp(node->path, path) != 0) {
        char name[BL_LONGEST_NODE_NAME + 1] = "";
        const char *rest = path + strlen(node->path) + 1;
        size_t size = strcspn(rest, "/");
        memcpy(name, rest, size < sizeof name ? size : 0);
        above = node;
        node = bl_node_find_child(above, NULL, name);
    }
    if (parent)
        *parent = above;
    return node;
}

static const bl_node *child_with_id(const bl_node *parent, const char *id) {
    return id && parent->child_index ? bl_table_get(&parent->child_index->by_id, id) : NULL;
}

const bl_node *bl_node_find_child(const bl_node *parent, const char *id, const char *name) {
    const bl_node *found = child_with_id(parent, id);
    return found || !parent->child_index ? found : bl_table_get(&parent->child_index->by_name, name);
}

const bl_node *bl_node_counterpart(const bl_node *old_parent, const bl_node *old, const bl_node *parent) {
    const bl_node *found = bl_node_find_child(parent, old->id, old->successor ? old->successor : old->name);
    const bl_node *namesake = found ? child_with_id(old_parent, found->id) : NULL;
    return namesake && namesake != old ? NULL : found;
}

int bl_node_find_animation(const bl_node *node, int index, const char *slot) {
    return index < node->animation_count && bl_text_equal(node->animations[index].slot_name, slot)
               ? index
               : bl_names_find(BL_NAMES(node->animations, node->animation_count, slot_name), slot);
}

const bl_node *bl_graph_follow_node(const bl_graph *old, const char *path, const bl_graph *graph) {
    const bl_node *parent, *node = bl_graph_find_node(old, path, &parent);
    if (!node || !parent)
        return node ? &graph->root : NULL;
    const bl_node *parent_now = bl_graph_follow_node(old, parent->path, graph);
    return parent_now ? bl_node_counterpart(parent, node, parent_now) : NULL;
}

int bl_graph_same_set(const bl_graph *graph, const bl_graph *old, const bl_set *set) {
    return set->name ? bl_graph_find_set(graph, set->name) : (int)(set - old->sets);
}

const bl_input *bl_graph_inputs(const bl_graph *graph, int *count) {
    *count = graph->input_count;
    return graph->inputs;
}

int bl_graph_find_input(const bl_graph *graph, const char *name) {
    const bl_symbol *symbol = name ? bl_table_get(&graph->scope.by_name, name) : NULL;
    return symbol ? symbol->input : -1;
}

int bl_graph_find_set(const bl_graph *graph, const char *name) {
    return name ? bl_names_find(BL_NAMES(graph->sets, graph->set_count, name), name) : -1;
}

int bl_graph_find_chain(const bl_graph *graph, const char *name) {
    return name ? bl_names_find(BL_NAMES(graph->chains, graph->chain_count, name), name) : -1;
}

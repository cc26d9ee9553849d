/* What the public API tells of a graph's rig. */
#include "animation/graphs/graph.h"

#include <backlot/pose.h>

int bl_graph_joint_count(const bl_graph *graph) {
    return graph->skeleton ? graph->skeleton->joint_count : 0;
}

const char *bl_graph_joint_name(const bl_graph *graph, int joint) {
    return joint >= 0 && joint < bl_graph_joint_count(graph) ? graph->skeleton->rig->joints[joint].name : NULL;
}

int bl_graph_joint_parent(const bl_graph *graph, int joint) {
    return joint >= 0 && joint < bl_graph_joint_count(graph) ? graph->skeleton->parents[joint] : -1;
}

int bl_graph_joint_node(const bl_graph *graph, int joint) {
    return joint >= 0 && joint < bl_graph_joint_count(graph) ? graph->skeleton->rig->joints[joint].node : -1;
}

int bl_graph_morph_count(const bl_graph *graph) {
    return graph->skeleton ? graph->skeleton->morph_count : 0;
}

static const bl_morph *morph_at(const bl_graph *graph, int morph) {
    static const bl_morph none = {NULL, -1, -1};
    return morph >= 0 && morph < bl_graph_morph_count(graph) ? &graph->skeleton->rig->morphs[morph] : &none;
}

const char *bl_graph_morph_name(const bl_graph *graph, int morph) {
    return morph_at(graph, morph)->name;
}

int bl_graph_morph_node(const bl_graph *graph, int morph) {
    return morph_at(graph, morph)->node;
}

int bl_graph_morph_target(const bl_graph *graph, int morph) {
    return morph_at(graph, morph)->target;
}

int bl_graph_skin_count(const bl_graph *graph) {
    return graph->skeleton ? graph->skeleton->rig->skin_count : 0;
}

static const bl_skin *skin_at(const bl_graph *graph, int skin) {
    static const bl_skin none = {0};
    return skin >= 0 && skin < bl_graph_skin_count(graph) ? &graph->skeleton->rig->skins[skin] : &none;
}

int bl_graph_skin_joint_count(const bl_graph *graph, int skin) {
    return skin_at(graph, skin)->joint_count;
}

const int *bl_graph_skin_joints(const bl_graph *graph, int skin) {
    return skin_at(graph, skin)->joints;
}

const bl_matrix *bl_graph_inverse_bind_matrices(const bl_graph *graph, int skin) {
    return skin_at(graph, skin)->inverse_binds;
}

int bl_graph_find_joint(const bl_graph *graph, const char *name) {
    return graph->skeleton ? bl_rig_find_joint(graph->skeleton->rig, name) : -1;
}

int bl_graph_find_morph(const bl_graph *graph, const char *name) {
    return graph->skeleton ? bl_rig_find_morph(graph->skeleton->rig, name) : -1;
}

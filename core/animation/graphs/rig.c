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

int bl_graph_morph_count(const bl_graph *graph) {
    return graph->skeleton ? graph->skeleton->morph_count : 0;
}

const char *bl_graph_morph_name(const bl_graph *graph, int morph) {
    return morph >= 0 && morph < bl_graph_morph_count(graph) ? graph->skeleton->rig->morphs[morph].name : NULL;
}

int bl_graph_find_joint(const bl_graph *graph, const char *name) {
    return graph->skeleton ? bl_rig_find_joint(graph->skeleton->rig, name) : -1;
}

int bl_graph_find_morph(const bl_graph *graph, const char *name) {
    return graph->skeleton ? bl_rig_find_morph(graph->skeleton->rig, name) : -1;
}

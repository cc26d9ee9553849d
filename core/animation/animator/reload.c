/* Carries an animator's state over to an edited graph. */
#include "animation/animator/restore.h"

static const bl_node *find_child(const bl_playing *old_parent, const bl_playing *old, const bl_node *parent) {
    return bl_node_counterpart(old_parent->node, old->node, parent);
}

static bl_mix find_mix(const bl_playing *old, const bl_node *leaf) {
    bl_mix mix = old->mix;
    for (int i = 0; i < mix.count; i++) {
        int was = mix.animations[i];
        mix.animations[i] = bl_node_find_animation(leaf, was, old->node->animations[was].slot_name);
        if (mix.animations[i] < 0)
            return (bl_mix){0};
    }
    return mix;
}

static bool is_any_active(const bl_cell *cells, int count) {
    for (int i = 0; i < count; i++)
        if (cells[i].is_active)
            return true;
    return false;
}

/** Copies a frozen pose from the cells of `old` to those of `node`. Returns false when a part of it is gone. */
static bool carry_cells(const bl_node *old, const bl_cell *from, const bl_node *node, bl_cell *to) {
    if (node->type != old->type)
        return false;
    if (node->type->is_leaf)
        to[0] = from[0];
    for (int was = 0; was < old->animation_count; was++) {
        if (!from[1 + was].is_active)
            continue;
        int same = bl_node_find_animation(node, was, old->animations[was].slot_name);
        if (same < 0)
            return false;
        to[1 + same] = (bl_cell){to[1 + same].weight + from[1 + was].weight, .is_active = true};
    }
    for (const bl_node *old_child = old->children; old_child < old->children + old->child_count; old_child++) {
        const bl_cell *cells = from + (old_child->first_cell - old->first_cell);
        if (!is_any_active(cells, old_child->cell_count))
            continue;
        const bl_node *child = bl_node_counterpart(old, old_child, node);
        if (!child || !carry_cells(old_child, cells, child, to + (child->first_cell - node->first_cell)))
            return false;
    }
    return true;
}

static bool copy_frozen(const bl_restorer *restorer, const bl_playing *old, const bl_node *node) {
    const bl_animator *from = restorer->context;
    bl_animator *to = restorer->animator;
    if (!carry_cells(old->node, from->frozen_cells + old->node->frozen_cell, node,
                     to->frozen_cells + node->frozen_cell))
        return false;
    for (int was = 0; was < from->graph->curves.count; was++) {
        int curve = bl_signal_index(&to->graph->curves, from->graph->curves.names[was]);
        if (curve >= 0)
            bl_frozen_curves(to, node)[curve] = bl_frozen_curves(from, old->node)[was];
    }
    bl_pose_carry_frozen(to, node, from, old->node);
    return true;
}

static void owe_closes(bl_animator *animator, const bl_graph *old_graph, const bl_playing *old) {
    for (; old; old = old->next) {
        owe_closes(animator, old_graph, old->first);
        for (int i = 0; old->windows && i < old_graph->windows.count; i++)
            if (old->windows >> i & 1)
                bl_animator_owe(animator, old_graph->windows.names[i], old->node->path, BL_WINDOW_CLOSES);
    }
}

static void carry_pending(bl_restorer *restorer, const bl_playing *old, bl_playing *playing) {
    const bl_graph *graph = ((const bl_animator *)restorer->context)->graph;
    for (int i = 0; old->windows && i < graph->windows.count; i++)
        if (old->windows >> i & 1)
            bl_restore_window(restorer, playing, graph->windows.names[i], old->node->path);
    for (int i = 0; i < old->node->awaited_count; i++)
        if (old->presses >> i & 1)
            bl_restore_press(restorer->animator, playing, old->node->awaited[i].transition,
                             bl_input_name_now(graph, old->node->awaited[i].input));
}

static void carry_inputs(bl_animator *animator, const bl_animator *old) {
    for (int was = 0; was < old->graph->value_count; was++)
        bl_animator_resume_input(animator, bl_input_name_now(old->graph, was), old->values[was], old->wanted[was],
                                 old->presses[was].wait);
    for (int i = 0; i < animator->graph->curves.count; i++)
        animator->curves[i] = bl_animator_curve(old, animator->graph->curves.names[i]);
    bl_targets_carry(animator, old);
}

bl_animator *bl_animator_copy_in(bl_animator *spare, const bl_animator *old, const bl_graph *graph) {
    int set = bl_graph_same_set(graph, old->graph, old->own_set);
    bl_animator *animator = bl_animator_create_in(
        spare, graph, &(bl_animator_options){old->random, set, old->arena.allocator, old->is_logic_only});
    if (!animator)
        return NULL;
    animator->updates = old->updates;
    animator->time = old->time;
    carry_inputs(animator, old);
    bl_detail_carry(animator, old);
    for (const bl_event *event = old->owed; event < old->owed + old->owed_count; event++)
        bl_animator_owe(animator, event->name, event->path, event->window);
    owe_closes(animator, old->graph, old->root);
    if (old->root)
        bl_restore_tree(&(bl_restorer){animator, find_child, find_mix, copy_frozen, old, carry_pending}, old->root);
    bl_inertia_carry(animator, old);
    if (!bl_animator_make_ready(animator)) {
        bl_animator_destroy(animator);
        return NULL;
    }
    return animator;
}

bl_animator *bl_animator_copy_onto(const bl_animator *old, const bl_graph *graph) {
    return bl_animator_copy_in(NULL, old, graph);
}

void bl_animator_swap(bl_animator *a, bl_animator *b) {
    bl_animator held = *a;
    *a = *b;
    *b = held;
}

bool bl_animator_reload(bl_animator *animator, const bl_graph *graph) {
    bl_animator *copy = bl_animator_copy_onto(animator, graph);
    if (!copy)
        return false;
    bl_animator_swap(animator, copy);
    bl_animator_destroy(copy);
    return true;
}

/* Carries an animator's state over to an edited graph. */
#include "animation/animator/animator.h"

typedef struct carrier {
    bl_animator *animator;
    const bl_animator *old;
    int reserved; /**< Room in the pool for the current nodes still to come, which go before any fade. */
} carrier;

/** A current node that is gone still fires its exit events, so that the game never sees an entry left open. */
static void owe_exits(bl_animator *animator, const bl_playing *old) {
    const bl_node *node = old->node;
    for (const bl_playing *child = old->first; child; child = node->type == BL_NODE_LAYERS ? child->next : NULL)
        owe_exits(animator, child);
    for (int i = 0; i < node->exit_event_count; i++)
        bl_animator_owe(animator, node->exit_events[i], node->path);
}

static void carry_leaf(bl_animator *animator, const bl_playing *old, bl_playing *leaf) {
    const bl_node *node = leaf->node;
    const bl_playing *clock = bl_clock_of(old);
    uint64_t random = animator->random;
    bl_leaf_start(animator, leaf, clock ? bl_phase_of(clock->phase) : 0);
    leaf->has_advanced = old->has_advanced;
    if (old->node->type != node->type)
        return;
    if (old->phase.loops == leaf->phase.loops) {
        leaf->phase = old->phase;
        leaf->played_before = old->played_before;
        leaf->played = old->played;
        leaf->seconds_before = old->seconds_before;
        leaf->seconds = old->seconds;
        leaf->has_ended = old->has_ended;
    }
    if (node->type != BL_NODE_SIMPLE)
        return;
    int was = old->mix.animations[0], same = bl_node_find_animation(node, was, old->node->animations[was].slot_name);
    if (same >= 0) {
        leaf->mix.animations[0] = same;
        animator->random = random;
    }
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
    if (bl_node_is_leaf(node))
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

/** Returns false when the machine had a frozen pose and loses it. */
static bool carry_frozen(carrier *c, const bl_playing *old, bl_playing *machine) {
    if (!old->holds_frozen)
        return true;
    if (!carry_cells(old->node, c->old->frozen_cells + old->node->frozen_cell, machine->node,
                     c->animator->frozen_cells + machine->node->frozen_cell))
        return false;
    machine->holds_frozen = c->animator->frozen_is_held[machine->node->machine] = true;
    machine->frozen_share = old->frozen_share;
    bl_pose_carry_frozen(c->animator, machine->node, c->old, old->node);
    return true;
}

static bl_playing *carry(carrier *c, const bl_playing *old, const bl_node *node, bool is_current);

/** Returns false when a layer had nothing to carry over. */
static bool carry_layers(carrier *c, const bl_playing *old, bl_playing *layers, bool is_current) {
    int carried = 0;
    for (const bl_playing *old_layer = old->first; old_layer; old_layer = old_layer->next) {
        const bl_node *node = bl_node_counterpart(old->node, old_layer->node, layers->node);
        bl_playing *layer = node ? carry(c, old_layer, node, is_current) : NULL;
        if (!layer) {
            if (is_current)
                owe_exits(c->animator, old_layer);
            continue;
        }
        bl_playing **link = &layers->first;
        while (*link && (*link)->node < node)
            link = &(*link)->next;
        layer->next = *link;
        *link = layer;
        carried++;
    }
    return carried == layers->node->child_count;
}

/** Carries the current state, and as much of the fade as is still in the graph. Returns false when that state is gone.
 */
static bool carry_machine(carrier *c, const bl_playing *old, bl_playing *machine, bool is_current) {
    const bl_node *node = old->first ? bl_node_counterpart(old->node, old->first->node, machine->node) : NULL;
    machine->first = node ? carry(c, old->first, node, is_current) : NULL;
    if (!machine->first) {
        if (old->first && is_current)
            owe_exits(c->animator, old->first);
        return false;
    }
    machine->done_pass = old->done_pass;
    bl_playing *last = machine->first;
    bool is_intact = carry_frozen(c, old, machine);
    double total = machine->frozen_share;
    for (const bl_playing *older = old->first->next; older; older = older->next) {
        node = bl_node_counterpart(old->node, older->node, machine->node);
        last->next = node ? carry(c, older, node, false) : NULL;
        is_intact &= last->next != NULL;
        if (last->next) {
            last = last->next;
            last->share = older->share;
            total += older->share;
        }
    }
    if (!(total > 0)) {
        bl_fade_finish(c->animator, machine);
        return true;
    }
    /* Dividing by a sum that is 1 but for rounding would change the bits of a fade that lost nothing. */
    double scale = is_intact ? 1 : total;
    machine->frozen_share /= scale;
    for (bl_playing *older = machine->first->next; older; older = older->next)
        older->share /= scale;
    machine->faded = old->faded;
    machine->fade_length = old->fade_length;
    return true;
}

/** A current node is always carried, and the next update enters what it lacks. One that is fading is carried whole or
 * not at all. */
static bl_playing *carry(carrier *c, const bl_playing *old, const bl_node *node, bool is_current) {
    if (!is_current && c->animator->unused_count <= c->reserved)
        return NULL;
    c->reserved -= is_current;
    bl_playing *playing = bl_playing_take(c->animator, node);
    bool is_whole = bl_node_is_leaf(node);
    if (is_whole)
        carry_leaf(c->animator, old, playing);
    if (old->node->type == node->type && node->type == BL_NODE_MACHINE)
        is_whole = carry_machine(c, old, playing, is_current);
    else if (old->node->type == node->type && node->type == BL_NODE_LAYERS)
        is_whole = carry_layers(c, old, playing, is_current);
    else if (is_current)
        for (const bl_playing *child = old->first; child;
             child = old->node->type == BL_NODE_LAYERS ? child->next : NULL)
            owe_exits(c->animator, child);
    if (is_whole || is_current)
        return playing;
    bl_playing_release(c->animator, playing);
    return NULL;
}

static int count_current(const bl_playing *playing) {
    int count = 1;
    for (const bl_playing *child = playing->first; child;
         child = playing->node->type == BL_NODE_LAYERS ? child->next : NULL)
        count += count_current(child);
    return count;
}

static void carry_tree(bl_animator *animator, const bl_animator *old) {
    int count = count_current(old->root), most = animator->graph->root.live_nodes;
    carrier c = {animator, old, count < most ? count : most};
    animator->root = carry(&c, old->root, &animator->graph->root, true);
}

static void carry_inputs(bl_animator *animator, const bl_animator *old) {
    for (int was = 0; was < old->graph->input_count; was++)
        bl_animator_resume_input(animator, old->graph->inputs[was].name, old->values[was], old->wanted[was]);
    for (int was = 0; was < old->graph->chain_count; was++)
        bl_animator_reach(animator, bl_graph_find_chain(animator->graph, old->graph->chains[was].name),
                          old->reaches[was].target, old->reaches[was].weight);
}

bl_animator *bl_animator_copy_onto(const bl_animator *old, const bl_graph *graph) {
    int set = bl_graph_same_set(graph, old->graph, old->own_set);
    bl_animator *animator =
        bl_animator_create(graph, &(bl_animator_options){old->random, set, old->arena.allocator, old->is_logic_only});
    if (!animator)
        return NULL;
    animator->updates = old->updates;
    animator->time = old->time;
    carry_inputs(animator, old);
    for (const bl_event *event = old->owed; event < old->owed + old->owed_count; event++)
        bl_animator_owe(animator, event->name, event->path);
    if (old->root)
        carry_tree(animator, old);
    if (!bl_animator_make_ready(animator)) {
        bl_animator_destroy(animator);
        return NULL;
    }
    return animator;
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

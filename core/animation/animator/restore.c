#include "animation/animator/restore.h"

static void owe_exits(bl_animator *animator, const bl_playing *old);

static void owe_exits_below(bl_animator *animator, const bl_playing *old) {
    for (const bl_playing *child = old->first; child; child = bl_next_current(old->node->type, child))
        owe_exits(animator, child);
}

/**
 * A current node that is gone still fires its exit events, so that the game never sees an entry left open. A snapshot
 * doesn't hold those events, so only a reload can do this.
 */
static void owe_exits(bl_animator *animator, const bl_playing *old) {
    owe_exits_below(animator, old);
    for (int i = 0; i < old->node->exit_event_count; i++)
        bl_animator_owe(animator, old->node->exit_events[i], old->node->path, BL_NO_WINDOW);
}

bool bl_restore_frozen(bl_restorer *restorer, const bl_playing *old, bl_playing *playing) {
    bl_animator *animator = restorer->animator;
    const bl_node *node = playing->node;
    if (!old->holds_frozen || animator->frozen_is_held[node->frozen_pose])
        return !old->holds_frozen;
    memset(animator->frozen_cells + node->frozen_cell, 0, (size_t)node->frozen_size * sizeof(bl_cell));
    if (!restorer->copy_frozen(restorer, old, node))
        return false;
    playing->holds_frozen = animator->frozen_is_held[node->frozen_pose] = true;
    playing->frozen_share = bl_clamp_share(old->frozen_share);
    return true;
}

void bl_restore_window(bl_restorer *restorer, bl_playing *playing, const char *name, const char *old_path) {
    bl_animator *animator = restorer->animator;
    int window = bl_signal_index(&animator->graph->windows, name);
    if (window < 0 || playing->windows >> window & 1)
        return;
    playing->windows |= (uint64_t)1 << window;
    /* Closes were owed in the order in which nodes are restored, so each search starts where the last one ended. */
    for (int tried = 0; tried < animator->owed_count; tried++) {
        bl_event *owed = &animator->owed[restorer->next_owed++ % animator->owed_count];
        restorer->next_owed %= animator->owed_count;
        if (owed->window && owed->count && bl_text_equal(owed->name, name) && bl_text_equal(owed->path, old_path)) {
            owed->count = 0;
            return;
        }
    }
}

void bl_restore_press(const bl_animator *animator, bl_playing *state, int transition, const char *input) {
    uint64_t exact = 0, alike = 0;
    for (int i = 0; i < state->node->awaited_count; i++) {
        const bl_awaited *awaited = &state->node->awaited[i];
        uint64_t bit = (uint64_t)bl_text_equal(animator->graph->inputs[awaited->input].name, input) << i;
        alike |= bit;
        exact |= awaited->transition == transition ? bit : 0;
    }
    state->presses |= exact ? exact : alike;
}

bl_playing *bl_node_restore(bl_restorer *restorer, const bl_playing *old, const bl_node *node, bool is_current) {
    bl_animator *animator = restorer->animator;
    if (!node && is_current && old->node)
        owe_exits(animator, old);
    if (!node || (!is_current && animator->unused_count <= restorer->reserved))
        return NULL;
    restorer->reserved -= is_current;
    bl_playing *playing = bl_playing_take(animator, node);
    /* With a new type, a leaf still takes over the phase, but no node takes over children. */
    bool has_changed = bl_type_has_changed(old, node);
    if (has_changed && is_current)
        owe_exits_below(animator, old);
    bool is_whole = (node->type->is_leaf || !has_changed) && node->type->restore(restorer, old, playing, is_current);
    animator->inertia.lacks_nodes |= is_current && !is_whole;
    if (!is_whole && !is_current) {
        bl_playing_release(animator, playing);
        return NULL;
    }
    playing->age = bl_clamp_count(old->age);
    playing->is_by_press = old->is_by_press;
    playing->passed_phase = old->passed_phase;
    playing->pass_end = is_current ? 0 : bl_clamp_count(old->pass_end);
    restorer->carry_pending(restorer, old, playing);
    return playing;
}

/** Joins two lists of siblings that are each in the graph's order. */
static bl_playing *merged(bl_playing *a, bl_playing *b) {
    bl_playing *first = NULL, **link = &first;
    for (; a && b; link = &(*link)->next) {
        bl_playing **earlier = b->node < a->node ? &b : &a;
        *link = *earlier;
        *earlier = (*earlier)->next;
    }
    *link = a ? a : b;
    return first;
}

/** Takes `count` from `*rest`, and puts them in the graph's order. */
static bl_playing *sorted(bl_playing **rest, int count) {
    if (count > 1) {
        bl_playing *first = sorted(rest, count / 2);
        return merged(first, sorted(rest, count - count / 2));
    }
    bl_playing *one = *rest;
    *rest = one->next;
    one->next = NULL;
    return one;
}

bool bl_restore_children(bl_restorer *restorer, const bl_playing *old, bl_playing *playing, bool is_current) {
    const bl_node *parent = playing->node;
    bool *is_taken = bl_arena_take(&restorer->animator->arena, (size_t)parent->child_count, sizeof *is_taken);
    bl_playing *all = NULL, **link = &all;
    int restored = 0;
    for (const bl_playing *old_child = old->first; is_taken && old_child; old_child = old_child->next) {
        const bl_node *node = restorer->find_child(old, old_child, parent);
        bool is_repeated = node && is_taken[node - parent->children];
        bl_playing *child = is_repeated ? NULL : bl_node_restore(restorer, old_child, node, is_current);
        if (child) {
            is_taken[node - parent->children] = true;
            child->share = bl_clamp_share(old_child->share);
            *link = child;
            link = &child->next;
            restored++;
        }
    }
    playing->first = restored ? sorted(&all, restored) : NULL;
    return restored == parent->child_count;
}

/** No fewer than the current nodes that restoring `old` as `node` takes, nor more than `node` can have. */
static int count_current(const bl_restorer *restorer, const bl_playing *old, const bl_node *node) {
    int count = 1;
    for (const bl_playing *child = old->first; child && count < node->live_nodes;
         child = bl_next_current(node->type, child)) {
        const bl_node *below = child->node ? child->node : restorer->find_child(old, child, node);
        count += below ? count_current(restorer, child, below) : 0;
    }
    return count < node->live_nodes ? count : node->live_nodes;
}

void bl_restore_tree(bl_restorer *restorer, const bl_playing *old_root) {
    const bl_node *root = &restorer->animator->graph->root;
    int count = count_current(restorer, old_root, old_root->node ? old_root->node : root);
    restorer->reserved = count < root->live_nodes ? count : root->live_nodes;
    restorer->animator->root = bl_node_restore(restorer, old_root, root, true);
    bl_animator *animator = restorer->animator;
    int kept = 0;
    for (int i = 0; i < animator->owed_count; i++)
        if (animator->owed[i].count)
            animator->owed[kept++] = animator->owed[i];
    animator->owed_count = kept;
}

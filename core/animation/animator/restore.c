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
        bl_animator_owe(animator, old->node->exit_events[i], old->node->path);
}

bool bl_restore_frozen(bl_restorer *restorer, const bl_playing *old, bl_playing *playing) {
    bl_animator *animator = restorer->animator;
    const bl_node *node = playing->node;
    if (!old->holds_frozen || animator->frozen_is_held[node->frozen_pose])
        return !old->holds_frozen;
    memset(animator->frozen_cells + node->frozen_cell, 0, (size_t)node->cell_count * sizeof(bl_cell));
    if (!restorer->copy_frozen(restorer, old, node))
        return false;
    playing->holds_frozen = animator->frozen_is_held[node->frozen_pose] = true;
    playing->frozen_share = bl_clamp_share(old->frozen_share);
    return true;
}

bl_playing *bl_node_restore(bl_restorer *restorer, const bl_playing *old, const bl_node *node, bool is_current) {
    bl_animator *animator = restorer->animator;
    if (!node && is_current && old->node)
        owe_exits(animator, old);
    if (!node || (!is_current && animator->unused_count <= restorer->reserved))
        return NULL;
    restorer->reserved -= is_current;
    bl_playing *playing = bl_playing_take(animator, node);
    playing->age = bl_clamp_count(old->age);
    /* With a new type, a leaf still takes over the phase, but no node takes over children. */
    bool has_changed = bl_type_has_changed(old, node);
    if (has_changed && is_current)
        owe_exits_below(animator, old);
    bool is_whole = (node->type->is_leaf || !has_changed) && node->type->restore(restorer, old, playing, is_current);
    if (is_whole || is_current)
        return playing;
    bl_playing_release(animator, playing);
    return NULL;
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
}

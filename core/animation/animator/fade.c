/*
 * A machine's fade. The newest entry fades in over the mix that was showing at the switch. That mix is the older
 * entries, which go on playing at fixed shares, and at most one frozen pose into which the oldest have collapsed.
 */
#include "animation/animator/node.h"

void bl_fade_finish(bl_animator *animator, bl_playing *machine) {
    bl_playing_release(animator, machine->first->next);
    machine->first->next = NULL;
    if (machine->holds_frozen)
        animator->frozen_is_held[machine->node->frozen_pose] = false;
    machine->holds_frozen = false;
    machine->easing = BL_EASE_LINEAR;
    machine->frozen_share = machine->faded = machine->fade_length = 0;
}

void bl_fade_advance(bl_animator *animator, bl_playing *machine, double seconds) {
    machine->faded += fabs(seconds);
    if (machine->faded / machine->fade_length >= 1 - BL_PHASE_SLACK)
        bl_fade_finish(animator, machine);
}

void bl_fade_describe(const bl_animator *animator, const bl_playing *machine, const bl_playing *entry, double weight,
                      bl_cell *cells) {
    if (!entry)
        return;
    bl_fade_describe(animator, machine, entry->next, weight, cells);
    bl_node_describe(animator, entry, weight * entry->share, machine->node, cells);
}

/** Collapses the entries after `last_kept` into the machine's frozen pose, which no other copy of it may be using. */
static void freeze_after(bl_animator *animator, bl_playing *machine, bl_playing *last_kept) {
    const bl_node *node = machine->node;
    double total = machine->frozen_share;
    for (const bl_playing *entry = last_kept->next; entry; entry = entry->next)
        total += entry->share;
    if (total > 0) {
        bl_pose_freeze(animator, machine, last_kept->next);
        bl_cell *cells = animator->frozen_cells + node->frozen_cell;
        for (int i = 0; i < node->cell_count; i++) {
            if (machine->holds_frozen)
                cells[i].weight *= machine->frozen_share / total;
            else
                cells[i] = (bl_cell){0};
        }
        for (bl_playing *entry = last_kept->next; entry; entry = entry->next)
            entry->share /= total;
        bl_fade_describe(animator, machine, last_kept->next, 1, cells);
        bl_curves_freeze(animator, machine, last_kept->next, machine->frozen_share / total);
        machine->frozen_share = total;
        machine->holds_frozen = animator->frozen_is_held[node->frozen_pose] = true;
    }
    bl_playing_release(animator, last_kept->next);
    last_kept->next = NULL;
}

/** Freezes every fade, from the top down, so that older copies of a machine release its frozen pose first. */
static void freeze_all(bl_animator *animator, bl_playing *playing) {
    if (playing->node->type->has_states && playing->first && playing->first->next)
        freeze_after(animator, playing, playing->first);
    for (bl_playing *child = playing->first; child; child = child->next)
        freeze_all(animator, child);
}

void bl_fade_make_room(bl_animator *animator, const bl_node *node) {
    if (animator->unused_count < node->live_nodes && animator->root)
        freeze_all(animator, animator->root);
}

void bl_fade_start(bl_animator *animator, bl_playing *machine, bl_playing *entry, double length) {
    double progress = bl_fade_progress(machine);
    machine->first->share = progress;
    for (bl_playing *older = machine->first->next; older; older = older->next)
        older->share *= 1 - progress;
    machine->frozen_share *= 1 - progress;
    entry->next = machine->first;
    machine->first = entry;
    machine->faded = 0;
    machine->fade_length = length;
    if (length == 0) {
        bl_fade_finish(animator, machine);
        return;
    }
    bl_playing *last_kept = entry;
    for (int kept = 1; kept < BL_MOST_ENTRIES && last_kept->next; kept++)
        last_kept = last_kept->next;
    if (!last_kept->next)
        return;
    if (animator->frozen_is_held[machine->node->frozen_pose] && !machine->holds_frozen)
        freeze_all(animator, animator->root);
    else
        freeze_after(animator, machine, last_kept);
}

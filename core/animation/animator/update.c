/* One update: take the inputs, advance all that plays, then let each current machine switch, outermost first. */
#include "animation/animator/animator.h"

#include "base/maths.h"

#include <math.h>

static double kept_in(bl_damper *damper, double seconds, double damping) {
    if (damper->seconds != seconds)
        *damper = (bl_damper){seconds, bl_decay(seconds / damping)};
    return damper->kept;
}

static void take_inputs(bl_animator *animator, double seconds) {
    bl_damper *damper = animator->dampers;
    for (int i = 0; i < animator->graph->input_count; i++) {
        const bl_input *input = &animator->graph->inputs[i];
        double wanted = animator->wanted[i];
        bool is_damped = bl_input_is_damped(input);
        if (is_damped && animator->values[i] != wanted) {
            double left = (animator->values[i] - wanted) * kept_in(damper, fabs(seconds), input->damping);
            /* It arrives in the end, so that "speed = 0" comes true and no subnormal number slows the game. */
            animator->values[i] = fabs(left) > 1e-9 && isfinite(left) ? wanted + left : wanted;
        } else {
            animator->values[i] = wanted;
        }
        damper += is_damped;
        if (input->type == BL_INPUT_TRIGGER)
            animator->wanted[i] = 0;
    }
}

static bl_playing *enter(bl_animator *animator, const bl_node *node, double weight, double phase);

/** Enters whatever is missing below a current node: everything when it is new, and after a reload what was added. */
static void complete(bl_animator *animator, bl_playing *playing, double weight, double phase) {
    const bl_node *node = playing->node;
    if (node->type == BL_NODE_MACHINE && playing->first) {
        complete(animator, playing->first, weight * bl_fade_progress(playing), phase);
    } else if (node->type == BL_NODE_MACHINE) {
        playing->first = enter(animator, bl_machine_first_state(animator, node), weight, phase);
    } else {
        bl_playing **link = &playing->first;
        for (const bl_node *layer = node->children; layer < node->children + node->child_count; layer++) {
            if (*link && (*link)->node == layer) {
                complete(animator, *link, weight, phase);
            } else {
                bl_playing *added = enter(animator, layer, weight, phase);
                added->next = *link;
                *link = added;
            }
            link = &(*link)->next;
        }
    }
}

static bl_playing *enter(bl_animator *animator, const bl_node *node, double weight, double phase) {
    bl_fade_make_room(animator, node);
    bl_playing *playing = bl_playing_take(animator, node);
    if (animator->observer && animator->observer->entered)
        animator->observer->entered(animator->observer->context, node);
    bl_fire_all(animator, node, node->entry_events, node->entry_event_count, weight);
    if (bl_node_is_leaf(node))
        bl_leaf_start(animator, playing, phase);
    else
        complete(animator, playing, weight, phase);
    return playing;
}

static void leave(bl_animator *animator, const bl_playing *playing, double weight) {
    const bl_node *node = playing->node;
    if (node->type == BL_NODE_MACHINE)
        leave(animator, playing->first, weight * bl_fade_progress(playing));
    else
        for (const bl_playing *layer = playing->first; layer; layer = layer->next)
            leave(animator, layer, weight);
    bl_fire_all(animator, node, node->exit_events, node->exit_event_count, weight);
}

static void advance(bl_animator *animator, bl_playing *playing, double seconds, double weight, bool is_current) {
    const bl_node *node = playing->node;
    if (node->type == BL_NODE_MACHINE) {
        bl_fade_advance(animator, playing, seconds);
        advance(animator, playing->first, seconds, weight * bl_fade_progress(playing), is_current);
        for (bl_playing *older = playing->first->next; older; older = older->next)
            advance(animator, older, seconds, 0, false);
    } else if (node->type == BL_NODE_LAYERS) {
        for (bl_playing *layer = playing->first; layer; layer = layer->next)
            advance(animator, layer, seconds, weight, is_current);
    } else {
        bl_leaf_advance(animator, playing, seconds);
        if (is_current)
            bl_leaf_fire_clip_events(animator, playing, weight);
    }
    if (is_current && node->event_count)
        bl_fire_crossed(animator, node, node->events, node->event_count, bl_clock_of(playing)->phase, weight);
}

static void make_switch(bl_animator *animator, bl_playing *machine, bl_switch decision, double weight) {
    const bl_transition *transition = decision.transition;
    double length = transition ? transition->blend_length : machine->node->blend_length;
    double phase = transition && transition->keep_phase ? bl_phase_of(bl_clock_of(machine)->phase) : 0;
    leave(animator, machine->first, weight * bl_fade_progress(machine));
    bl_fade_start(animator, machine, enter(animator, decision.target, length > 0 ? 0 : weight, phase), length);
    machine->done_pass = -1;
}

static void switch_machines(bl_animator *animator, bl_playing *playing, double weight) {
    if (playing->node->type != BL_NODE_MACHINE) {
        for (bl_playing *layer = playing->first; layer; layer = layer->next)
            switch_machines(animator, layer, weight);
        return;
    }
    bl_switch decision = bl_machine_decide(animator, playing);
    if (animator->observer && animator->observer->decided)
        animator->observer->decided(animator->observer->context, animator, playing, decision);
    if (decision.target)
        make_switch(animator, playing, decision, weight);
    else
        switch_machines(animator, playing->first, weight * bl_fade_progress(playing));
}

void bl_animator_update(bl_animator *animator, double seconds) {
    seconds = isfinite(seconds) ? bl_clamp(seconds, -1e12, 1e12) : 0;
    animator->event_count = 0;
    animator->spare_events = BL_SPARE_EVENTS;
    take_inputs(animator, seconds);
    if (!animator->is_whole) {
        for (int i = 0; i < animator->owed_count; i++)
            animator->events[animator->event_count++] = animator->owed[i];
        animator->owed_count = 0;
        if (animator->root)
            complete(animator, animator->root, 1, 0);
        else
            animator->root = enter(animator, &animator->graph->root, 1, 0);
        animator->is_whole = true;
    }
    advance(animator, animator->root, seconds, 1, true);
    bl_motion_gather(animator);
    switch_machines(animator, animator->root, 1);
    animator->posed = BL_NOT_POSED;
    animator->time += seconds;
    animator->updates++;
}

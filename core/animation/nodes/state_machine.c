/* When a machine switches, and to what. The manual's page on graphs states these rules in the same order. */
#include "animation/animator/animator.h"

#include <math.h>

static bool holds(const bl_animator *animator, const bl_expression *condition) {
    return bl_condition_holds(condition, animator->values);
}

static const bl_node *first_selectable(const bl_animator *animator, const bl_node *machine, const bl_node *except) {
    for (const bl_node *state = machine->children; state < machine->children + machine->child_count; state++)
        if (state->selectable && state != except && holds(animator, &state->condition))
            return state;
    return NULL;
}

const bl_node *bl_machine_forced_state(const bl_animator *animator, const bl_node *machine) {
    for (int i = 0; animator->forced && i < machine->child_count; i++)
        if (bl_node_holds(&machine->children[i], animator->forced))
            return &machine->children[i];
    return NULL;
}

const bl_node *bl_machine_first_state(const bl_animator *animator, const bl_node *machine) {
    const bl_node *state = bl_machine_forced_state(animator, machine);
    state = state ? state : first_selectable(animator, machine, NULL);
    return state ? state : machine->children;
}

static bl_switch decide(const bl_animator *animator, bl_playing *machine, bool child_has_ended);

/**
 * A nested machine that is about to move on has not ended, so a run of one-shots inside it plays through. Each level
 * asks the next only once, or the work would double with each level.
 */
static bool has_ended(const bl_animator *animator, bl_playing *playing) {
    if (bl_node_is_leaf(playing->node))
        return playing->has_ended;
    return has_ended(animator, playing->first) &&
           (playing->node->type != BL_NODE_MACHINE || !decide(animator, playing, true).target);
}

static bool is_looping(const bl_playing *clock) {
    return clock->phase.loops && !clock->has_ended;
}

static bool is_done(const bl_animator *animator, const bl_playing *state, bool ended) {
    const bl_node *node = state->node;
    if (!holds(animator, &node->condition))
        return true;
    return !node->selectable && (is_looping(bl_clock_of(state)) ? node->transition_count == 0 : ended);
}

bool bl_exit_time_is_reached(const bl_playing *clock, double exit_time) {
    double before = clock->played_before + BL_PHASE_SLACK - exit_time, now = clock->played + BL_PHASE_SLACK - exit_time;
    if (exit_time == 0 || !bl_node_is_clocked(clock->node))
        return true;
    if (clock->has_ended)
        return now >= 0 || exit_time <= 1;
    if (clock->phase.loops && exit_time <= 1)
        return floor(now) > floor(before);
    return before < 0 && now >= 0;
}

static bool is_still_to_come(const bl_playing *clock, double exit_time) {
    if (exit_time <= 0 || !bl_node_is_clocked(clock->node))
        return false;
    return (clock->phase.loops && exit_time <= 1) || clock->played + BL_PHASE_SLACK < exit_time;
}

static bool is_due(const bl_animator *animator, const bl_transition *transition, const bl_playing *clock, bool done) {
    if (transition->exit_time >= 0 ? !bl_exit_time_is_reached(clock, transition->exit_time)
                                   : !transition->condition.count && !done)
        return false;
    return holds(animator, &transition->condition) && holds(animator, &transition->target->condition);
}

static bl_switch decide(const bl_animator *animator, bl_playing *machine, bool child_has_ended) {
    const bl_node *node = machine->node, *current = machine->first->node;
    const bl_playing *clock = bl_clock_of(machine->first);
    const bl_node *forced = animator->forced ? bl_machine_forced_state(animator, node) : NULL;
    if (forced)
        return (bl_switch){forced == current ? NULL : forced, NULL};
    for (int i = 0; i < node->interrupt_count; i++) {
        if (!holds(animator, &node->interrupts[i]->condition))
            continue;
        if (node->interrupts[i] == current)
            break;
        return (bl_switch){node->interrupts[i], NULL};
    }

    bool done = is_done(animator, machine->first, child_has_ended), must_wait = false;
    for (const bl_transition *way = current->transitions; way < current->transitions + current->transition_count;
         way++) {
        if (is_due(animator, way, clock, done))
            return (bl_switch){way->target, way};
        must_wait |= is_still_to_come(clock, way->exit_time);
    }

    double pass = floor(clock->played + BL_PHASE_SLACK);
    if (!done || machine->done_pass < 0)
        machine->done_pass = done ? fabs(pass) : -1;
    if (!done || (must_wait && fabs(pass) == machine->done_pass))
        return (bl_switch){0};
    return (bl_switch){first_selectable(animator, node, current), NULL};
}

bl_switch bl_machine_decide(const bl_animator *animator, bl_playing *machine) {
    bl_playing *state = machine->first;
    return decide(animator, machine, !state->node->selectable && has_ended(animator, state));
}

bool bl_machine_state_is_done(const bl_animator *animator, bl_playing *machine) {
    bl_playing *state = machine->first;
    return is_done(animator, state, !state->node->selectable && has_ended(animator, state));
}

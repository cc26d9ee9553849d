/* `stateMachine`: plays one child at a time, and fades from one to the next. The fade itself is in animator/fade.c. */
#include "animation/nodes/state_machine.h"

#include "animation/nodes/leaf.h"
#include "animation/nodes/sync.h"
#include "json/writer.h"

/* When it switches, and to what. docs/graphs.md states these rules in the same order. */

static const bl_node *first_selectable(const bl_animator *animator, const bl_playing *machine, const bl_node *except) {
    const bl_node *node = machine->node;
    for (const bl_node *state = node->children; state < node->children + node->child_count; state++)
        if (state->selectable && state != except && bl_holds(animator, &state->condition, machine))
            return state;
    return NULL;
}

const bl_node *bl_machine_forced_state(const bl_animator *animator, const bl_node *machine) {
    for (int i = 0; animator->forced && i < machine->child_count; i++)
        if (bl_node_holds(&machine->children[i], animator->forced))
            return &machine->children[i];
    return NULL;
}

static bl_switch choose_switch(const bl_animator *animator, bl_playing *machine, bool child_has_ended);

/**
 * A nested machine that is about to move on has not ended, so a run of one-shots inside it plays through. Each level
 * asks the next only once, or the work would double with each level.
 */
static bool has_ended(const bl_animator *animator, bl_playing *playing) {
    if (playing->node->type->is_leaf || playing->node->points)
        return playing->has_ended;
    return has_ended(animator, playing->first) &&
           (!playing->node->type->has_states || !choose_switch(animator, playing, true).target);
}

/** It is only asked where it counts, since it makes each machine below decide once more. */
static bool state_has_ended(const bl_animator *animator, bl_playing *state) {
    return (!state->node->selectable || state->is_by_press) && has_ended(animator, state);
}

static bool is_looping(const bl_playing *clock) {
    return clock->phase.loops && !clock->has_ended;
}

static bool is_done(const bl_animator *animator, const bl_playing *machine, bool ended) {
    const bl_playing *state = machine->first;
    const bl_node *node = state->node;
    if (state->is_by_press && bl_clock_of(state)->node->type->is_clocked && !bl_clock_of(state)->phase.loops)
        return ended;
    if (!bl_holds(animator, &node->condition, machine))
        return true;
    return !node->selectable && (is_looping(bl_clock_of(state)) ? node->transition_count == 0 : ended);
}

bool bl_exit_time_is_reached(const bl_playing *clock, double exit_time) {
    double before = clock->played_before + BL_PHASE_SLACK - exit_time, now = clock->played + BL_PHASE_SLACK - exit_time;
    if (exit_time == 0 || !clock->node->type->is_clocked)
        return true;
    if (clock->has_ended)
        return now >= 0 || exit_time <= 1;
    if (clock->phase.loops && exit_time <= 1)
        return floor(now) > floor(before);
    return before < 0 && now >= 0;
}

static bool is_still_to_come(const bl_playing *clock, double exit_time) {
    if (exit_time <= 0 || !clock->node->type->is_clocked)
        return false;
    return (clock->phase.loops && exit_time <= 1) || clock->played + BL_PHASE_SLACK < exit_time;
}

static bool conditions_hold(const bl_animator *animator, const bl_playing *machine, const bl_transition *transition) {
    for (int i = 0; i < bl_transition_condition_count(transition); i++)
        if (!bl_holds(animator, bl_transition_condition(transition, i), machine))
            return false;
    return true;
}

/** Makes true the triggers whose presses the state has kept for a transition. Undo it with forget_presses(). */
static uint64_t recall_presses(const bl_animator *animator, const bl_playing *state, const bl_transition *transition) {
    return state->presses && transition
               ? bl_recall_presses(state->node, state->presses & bl_presses_for(state->node, transition),
                                   animator->values, 1)
               : 0;
}

static void forget_presses(const bl_animator *animator, const bl_node *state, uint64_t recalled) {
    if (recalled)
        bl_recall_presses(state, recalled, animator->values, 0);
}

static bool is_due(const bl_animator *animator, const bl_playing *machine, const bl_transition *transition,
                   const bl_playing *clock, bool done) {
    if (transition->exit_time >= 0 ? !bl_exit_time_is_reached(clock, transition->exit_time)
                                   : !transition->condition.count && !done)
        return false;
    uint64_t recalled = recall_presses(animator, machine->first, transition);
    bool holds = conditions_hold(animator, machine, transition);
    forget_presses(animator, machine->first->node, recalled);
    return holds;
}

/** What the machine does in this update. It changes nothing but `done_pass`. */
static bl_switch choose_switch(const bl_animator *animator, bl_playing *machine, bool child_has_ended) {
    const bl_node *node = machine->node, *current = machine->first->node;
    const bl_playing *clock = bl_clock_of(machine->first);
    const bl_node *forced = animator->forced ? bl_machine_forced_state(animator, node) : NULL;
    if (forced)
        return (bl_switch){forced == current ? NULL : forced, NULL};
    for (int i = 0; i < node->interrupt_count; i++) {
        if (!bl_holds(animator, &node->interrupts[i]->condition, machine))
            continue;
        if (node->interrupts[i] == current)
            break;
        return (bl_switch){node->interrupts[i], NULL};
    }

    bool done = is_done(animator, machine, child_has_ended), must_wait = false;
    for (const bl_transition *way = current->transitions; way < current->transitions + current->transition_count;
         way++) {
        if (is_due(animator, machine, way, clock, done))
            return (bl_switch){way->target, way};
        must_wait |= is_still_to_come(clock, way->exit_time);
    }

    double pass = floor(clock->played + BL_PHASE_SLACK);
    if (!done || machine->done_pass < 0)
        machine->done_pass = done ? fabs(pass) : -1;
    if (!done || (must_wait && fabs(pass) == machine->done_pass))
        return (bl_switch){0};
    return (bl_switch){first_selectable(animator, machine, current), NULL};
}

bool bl_machine_state_is_done(const bl_animator *animator, bl_playing *machine) {
    bl_playing *state = machine->first;
    return is_done(animator, machine, state_has_ended(animator, state));
}

/* Entering */

/** The state of `machine` that the transition being taken names, or NULL. */
static const bl_node *named_state(const bl_animator *animator, const bl_node *machine) {
    const bl_transition *transition = animator->entering ? animator->entering->transition : NULL;
    for (int i = 0; transition && i < transition->inner_count; i++)
        if ((i ? transition->inner[i - 1] : transition->target) == machine)
            return transition->inner[i];
    return NULL;
}

/** A press that has been used may take a new machine past a loop, but not past a one-shot: that would skip a swing. */
static bool sees_press(const bl_animator *animator, const bl_node *start, const bl_expression *condition) {
    return start->loop ? bl_reads_press(animator, condition) : bl_reads_unused_press(animator, condition);
}

/** Where a press takes a machine that a switch is entering, instead of to `start`: it would be gone a step later. */
static bl_switch follow_press(const bl_animator *animator, const bl_playing *machine, const bl_node *start) {
    const bl_node *node = machine->node;
    for (int i = 0; i < node->interrupt_count; i++) {
        const bl_node *state = node->interrupts[i];
        if (state == start && bl_holds(animator, &state->condition, machine))
            break;
        if (sees_press(animator, start, &state->condition) && bl_holds(animator, &state->condition, machine))
            return (bl_switch){state, NULL};
    }
    for (const bl_transition *way = start->transitions; way < start->transitions + start->transition_count; way++) {
        bool is_seen = false;
        for (int i = 0; i < bl_transition_condition_count(way); i++)
            is_seen |= sees_press(animator, start, bl_transition_condition(way, i));
        if (is_seen && (way->exit_time == 0 || (way->exit_time < 0 && way->condition.count)) &&
            conditions_hold(animator, machine, way))
            return (bl_switch){way->target, way};
    }
    return (bl_switch){0};
}

/** Enters a state that has been decided on, and settles the presses that led there. */
static bl_playing *enter_state(bl_animator *animator, bl_switch decision, double weight, double phase) {
    const bl_expression *condition = &decision.target->condition;
    bool has_presses = !animator->has_first_rules, is_by_press = has_presses && bl_reads_press(animator, condition);
    for (int i = 0; decision.transition && i < bl_transition_condition_count(decision.transition); i++)
        bl_use_presses(animator, bl_transition_condition(decision.transition, i));
    bl_use_presses(animator, condition);
    bl_playing *state = bl_node_enter(animator, decision.target, weight, phase);
    state->is_by_press = is_by_press;
    if (has_presses && animator->entering)
        bl_note_presses(animator, state, true);
    return state;
}

static void start(bl_animator *animator, bl_playing *machine, double weight, double phase) {
    const bl_node *state = bl_machine_forced_state(animator, machine->node);
    state = state ? state : named_state(animator, machine->node);
    bool is_free = !state;
    state = state ? state : first_selectable(animator, machine, NULL);
    state = state ? state : machine->node->children;
    const bl_switch *outer = animator->entering;
    bl_switch decision = {0};
    if (is_free && outer && animator->has_presses && !animator->has_first_rules) {
        if (bl_holds(animator, &state->condition, machine))
            bl_use_presses(animator, &state->condition);
        decision = follow_press(animator, machine, state);
    }
    if (decision.transition) {
        if (animator->observer && animator->observer->passed)
            animator->observer->passed(animator->observer->context, state, decision.transition);
        animator->entering = &decision;
        phase = decision.transition->offset;
    }
    decision.target = decision.target ? decision.target : state;
    machine->first = enter_state(animator, decision, weight, phase);
    animator->entering = outer;
}

static void enter(bl_animator *animator, bl_playing *machine, double weight, double phase) {
    if (machine->first)
        bl_node_complete(animator, machine->first, weight * bl_fade_progress(machine), phase);
    else
        start(animator, machine, weight, phase);
}

/* Playing */

/** Advances a state that is fading out. One that left by an exit time fires events to the end of that pass. */
static void update_older(bl_animator *animator, const bl_playing *machine, bl_playing *older, double seconds,
                         double weight, bool is_current) {
    bool fires = is_current && older->pass_end > 0 && animator->room_to_finish >= older->node->live_events;
    bl_hush outer = animator->hush;
    if (fires) {
        animator->room_to_finish -= older->node->live_events;
        animator->hush.leaving = older;
        animator->hush.heir = older->passed_phase ? machine->first->node : outer.heir;
    }
    bl_node_update(animator, older, seconds, fires ? weight * older->share : 0, fires);
    animator->hush = outer;
    if (older->pass_end > 0 && (!fires || bl_clock_of(older)->played + BL_PHASE_SLACK >= older->pass_end)) {
        older->pass_end = 0;
        bl_close_windows(animator, older, weight * older->share);
    }
}

static void update(bl_animator *animator, bl_playing *machine, double seconds, double weight, bool is_current) {
    if (machine->fade_length != 0) {
        /* The older states go first, so that they still fire in the update that ends the fade. */
        bl_playing later = {.faded = fmin(machine->faded + fabs(seconds), machine->fade_length),
                            .fade_length = machine->fade_length,
                            .easing = machine->easing};
        double fading = weight * (1 - bl_fade_progress(&later));
        for (bl_playing *older = machine->first->next; older; older = older->next)
            update_older(animator, machine, older, seconds, fading, is_current);
        bl_fade_advance(animator, machine, seconds);
        weight *= bl_fade_progress(machine);
    }
    bl_node_update(animator, machine->first, seconds, weight, is_current);
}

/** The `played` at which the pass ends that a transition leaves, or 0 when the state has no more to fire. */
static double end_of_pass(const bl_playing *clock, const bl_transition *transition) {
    if (!transition || !(transition->exit_time > 0) || !clock->node->type->is_clocked || clock->has_ended)
        return 0;
    double exit_time = transition->exit_time;
    double end = !clock->phase.loops ? 1
                 : exit_time > 1     ? ceil(exit_time)
                                     : floor(clock->played + BL_PHASE_SLACK - exit_time) + 1;
    return clock->played + BL_PHASE_SLACK < end ? fmax(end, 0) : 0;
}

static double starting_phase(const bl_playing *clock, const bl_transition *transition) {
    if (!transition)
        return 0;
    double phase = transition->offset + (transition->keep_phase ? bl_phase_of(clock->phase) : 0);
    return phase > 1 ? phase - 1 : phase;
}

/** Matches the phase of a new state to the old one's, and fires what lies on it that the old one has not just fired. */
static void take_over_phase(bl_animator *animator, bl_playing *state, const bl_playing *old, double offset,
                            double weight) {
    bl_match_cadence(animator, (bl_playing *)bl_clock_of(state), bl_cadence_of(animator, bl_clock_of(old)), offset);
    animator->hush.forebear = old->node;
    bl_node_update(animator, state, 0, weight, true);
    animator->hush.forebear = NULL;
}

static void make_switch(bl_animator *animator, bl_playing *machine, bl_switch decision, double weight) {
    const bl_transition *transition = decision.transition;
    double length = transition ? transition->blend_length : machine->node->blend_length;
    if (transition && transition->is_inertial) {
        bl_inertia_hold(animator, length);
        length = 0;
    }
    double old_weight = weight * bl_fade_progress(machine), new_weight = length > 0 ? 0 : weight;
    bl_playing *old = machine->first;
    bool keeps_phase = transition && transition->keep_phase && !animator->has_first_rules;
    old->pass_end = length > 0 && !animator->has_first_rules ? end_of_pass(bl_clock_of(old), transition) : 0;
    old->passed_phase = keeps_phase && old->pass_end > 0;
    if (old->pass_end == 0)
        bl_close_windows(animator, old, old_weight);
    bl_node_leave(animator, old, old_weight);

    /* A press that was kept for this transition is true for the new state too, as one that comes now would be. */
    uint64_t recalled = recall_presses(animator, old, transition);
    animator->entering = &decision;
    bl_playing *state = enter_state(animator, decision, new_weight, starting_phase(bl_clock_of(old), transition));
    animator->entering = NULL;
    forget_presses(animator, old->node, recalled);
    old->presses = 0;
    if (keeps_phase)
        take_over_phase(animator, state, old, transition->offset, new_weight);
    bl_fade_start(animator, machine, state, length);
    machine->easing = transition && length > 0 ? transition->easing : BL_EASE_LINEAR;
    machine->done_pass = -1;
    animator->has_switched = true;
}

/** Keeps the presses of this update for the exit times to come, and drops those whose time has been. */
static void keep_presses(const bl_animator *animator, bl_playing *state) {
    const bl_node *node = state->node;
    if (animator->has_presses && !animator->has_first_rules)
        bl_note_presses(animator, state, false);
    for (int i = 0; state->presses && i < node->awaited_count; i++) {
        const bl_playing *clock = bl_clock_of(state);
        double exit_time = node->transitions[node->awaited[i].transition].exit_time;
        bool is_spent = clock->phase.loops && !is_still_to_come(clock, exit_time);
        if (is_spent || bl_exit_time_is_reached(clock, exit_time))
            state->presses &= ~((uint64_t)1 << i);
    }
}

static void decide(bl_animator *animator, bl_playing *machine, double weight) {
    bl_playing *state = machine->first;
    bl_switch decision = choose_switch(animator, machine, state_has_ended(animator, state));
    if (animator->observer && animator->observer->decided)
        animator->observer->decided(animator->observer->context, animator, machine, decision);
    if (decision.target) {
        make_switch(animator, machine, decision, weight);
        return;
    }
    if (state->node->awaited_count)
        keep_presses(animator, state);
    bl_node_decide(animator, state, weight * bl_fade_progress(machine));
}

static void pose(const bl_mixing *m, const bl_playing *machine, bl_portion portion) {
    if (machine->fade_length != 0)
        bl_mix_fade(m, machine, portion);
    else if (machine->first)
        bl_node_pose(m, machine->first, portion);
}

static bl_mixed_motion motion(const bl_animator *animator, const bl_playing *machine) {
    bl_mixed_motion sum = {0};
    double progress = bl_fade_progress(machine);
    for (const bl_playing *entry = machine->first; entry; entry = entry->next)
        bl_motion_add(&sum, bl_node_motion(animator, entry),
                      entry == machine->first ? progress : entry->share * (1 - progress));
    return sum;
}

static void describe(const bl_animator *animator, const bl_playing *machine, double weight, bl_cell *cells) {
    const bl_node *node = machine->node;
    if (!machine->first)
        return;
    double progress = bl_fade_progress(machine), fading = weight * (1 - progress);
    const bl_cell *frozen = animator->frozen_cells + node->frozen_cell;
    for (int i = 0; machine->holds_frozen && i < node->cell_count; i++)
        if (frozen[i].is_active)
            bl_cell_add(&cells[i], frozen[i].weight * machine->frozen_share * fading, frozen[i].phase);
    bl_fade_describe(animator, machine, machine->first->next, fading, cells);
    bl_node_describe(animator, machine->first, weight * progress, node, cells);
}

/* Saving and restoring */

/** `cells` are those of `node`. */
static void save_frozen(bl_buffer *out, const bl_node *node, const bl_cell *cells) {
    for (const bl_node *child = node->children; child < node->children + node->child_count; child++)
        save_frozen(out, child, cells + (child->first_cell - node->first_cell));
    if (!node->type->is_leaf || !cells->is_active)
        return;
    bl_write_object(out, NULL);
    bl_write_text(out, "path", node->path);
    bl_write_exact(out, "weight", cells->weight);
    bl_write_exact(out, "phase", cells->phase);
    bl_write_array(out, "clips");
    for (int i = 0; i < node->animation_count; i++)
        if (cells[1 + i].is_active)
            bl_leaf_save_clip(out, node, i, cells[1 + i].weight);
    bl_write_array_end(out);
    bl_write_object_end(out);
}

static void save(const bl_animator *animator, const bl_playing *machine, bl_buffer *out) {
    if (!machine->holds_frozen)
        return;
    bl_write_array(out, "frozen");
    save_frozen(out, machine->node, animator->frozen_cells + machine->node->frozen_cell);
    bl_write_array_end(out);
}

static bl_playing *restore_entry(bl_restorer *restorer, const bl_playing *old, const bl_playing *entry,
                                 const bl_playing *machine, bool is_current) {
    return bl_node_restore(restorer, entry, restorer->find_child(old, entry, machine->node), is_current);
}

/** Restores the current state, and as much of the fade as is still in the graph. */
static bool restore(bl_restorer *restorer, const bl_playing *old, bl_playing *machine, bool is_current) {
    machine->first = old->first ? restore_entry(restorer, old, old->first, machine, is_current) : NULL;
    if (!machine->first)
        return false;
    machine->done_pass = old->done_pass;
    bool is_intact = bl_restore_frozen(restorer, old, machine);
    double total = machine->frozen_share;
    bl_playing *last = machine->first;
    int kept = 1;
    for (const bl_playing *older = old->first->next; older; older = older->next) {
        last->next = kept < BL_MOST_ENTRIES ? restore_entry(restorer, old, older, machine, false) : NULL;
        is_intact &= last->next != NULL;
        if (last->next) {
            last = last->next;
            total += last->share = bl_clamp_share(older->share);
            kept++;
        }
    }
    if (!(total > 0) || old->fade_length == 0) {
        bl_fade_finish(restorer->animator, machine);
        return true;
    }
    /* Dividing by a sum that is 1 but for rounding would change the bits of a fade that lost nothing. */
    double scale = is_intact && fabs(total - 1) < 1e-6 ? 1 : total;
    machine->frozen_share /= scale;
    for (bl_playing *older = machine->first->next; older; older = older->next)
        older->share /= scale;
    machine->fade_length = old->fade_length;
    machine->easing = old->easing;
    machine->faded = fmin(old->faded, old->fade_length);
    return true;
}

const bl_node_type bl_state_machine_node = {
    .has_states = true,
    .has_frozen_pose = true,
    .read = bl_machine_read,
    .lint = bl_machine_lint,
    .enter = enter,
    .update = update,
    .decide = decide,
    .pose = pose,
    .motion = motion,
    .describe = describe,
    .save = save,
    .restore = restore,
};

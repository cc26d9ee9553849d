/* `stateMachine`: plays one child at a time, and fades from one to the next. The fade itself is in animator/fade.c. */
#include "animation/nodes/state_machine.h"

#include "animation/nodes/leaf.h"
#include "json/writer.h"

/* Reading */

static void compile_transition(bl_compiler *c, const bl_node *machine, bl_transition *transition) {
    transition->condition = bl_condition_compile(c->reader, c->scope, bl_json_member(transition->source, "condition"));
    if (transition->blend_length < 0)
        transition->blend_length = machine->blend_length;
    transition->target = transition->to ? bl_table_get(&machine->child_index->by_name, transition->to) : NULL;
    if (transition->to && !transition->target)
        bl_fault(c->reader, "unknown-state", bl_field_place(transition->source, "to"),
                 "This machine has no state called \"%.80s\".%s", transition->to,
                 bl_suggest(c->reader->json, BL_NAMES(machine->children, machine->child_count, name), transition->to));
}

static void read_node(bl_compiler *c, bl_node *node) {
    bl_compile_children(c, node);
    node->interrupts = node->child_index ? bl_reader_take(c->reader, node->child_count, sizeof(const bl_node *)) : NULL;
    for (int k = 0; node->interrupts && k < node->child_count; k++) {
        bl_node *state = &node->children[k];
        if (state->interrupt)
            node->interrupts[node->interrupt_count++] = state;
        for (int i = 0; i < state->transition_count; i++)
            compile_transition(c, node, &state->transitions[i]);
    }
}

static bool is_never(const bl_expression *condition) {
    return condition->is_constant && !bl_condition_holds(condition, NULL);
}

static bool is_always(const bl_expression *condition) {
    return condition->count == 0 || (condition->is_constant && bl_condition_holds(condition, NULL));
}

static bool can_fire(const bl_transition *transition) {
    return !is_never(&transition->condition) && !is_never(&transition->target->condition);
}

static void lint_condition(bl_json *json, const bl_expression *condition, const bl_json_value *owner) {
    if (condition->is_constant)
        bl_report(json, BL_WARNING, "constant-condition", bl_field_place(owner, "condition"),
                  "This condition uses no input, so it is always %s. %s", is_never(condition) ? "false" : "true",
                  is_never(condition) ? "Make it depend on an input." : "Leave it out, or make it depend on an input.");
}

static void lint_reach(bl_reader *reader, const bl_node *machine) {
    int count = machine->child_count, queued = 0;
    bool *reached = bl_reader_take(reader, count, sizeof *reached);
    int *queue = bl_reader_take(reader, count, sizeof *queue);
    if (!reached || !queue)
        return;
    bool starts_in_first = true;
    for (int i = 0; i < count; i++)
        starts_in_first &= !machine->children[i].selectable || !is_always(&machine->children[i].condition);
    for (int i = 0; i < count; i++) {
        const bl_node *state = &machine->children[i];
        reached[i] =
            (i == 0 && starts_in_first) || ((state->selectable || state->interrupt) && !is_never(&state->condition));
        if (reached[i])
            queue[queued++] = i;
    }
    for (int next = 0; next < queued; next++) {
        const bl_node *state = &machine->children[queue[next]];
        for (int i = 0; i < state->transition_count; i++) {
            int target = (int)(state->transitions[i].target - machine->children);
            if (!reached[target] && can_fire(&state->transitions[i])) {
                reached[target] = true;
                queue[queued++] = target;
            }
        }
    }
    for (int i = 0; i < count; i++)
        if (!reached[i])
            bl_report(reader->json, BL_WARNING, "unreachable-state",
                      bl_field_place(machine->children[i].source, "name"),
                      "Nothing reaches the state \"%.80s\". Make it selectable, or add a transition to it.",
                      machine->children[i].name);
}

static bool can_be_done(const bl_node *state) {
    bool loops = state->loop && state->type->is_clocked;
    return !is_always(&state->condition) || (!state->selectable && (!loops || state->transition_count == 0));
}

static bool can_leave(const bl_node *machine, const bl_node *state, int selectable_count) {
    if (machine->interrupt_count > state->interrupt || (selectable_count > state->selectable && can_be_done(state)))
        return true;
    for (const bl_transition *way = state->transitions; way < state->transitions + state->transition_count; way++)
        if (way->target != state && can_fire(way) &&
            (way->condition.count || way->exit_time >= 0 || can_be_done(state)))
            return true;
    return false;
}

static void lint(bl_reader *reader, const bl_node *machine) {
    const bl_node *end = machine->children + machine->child_count;
    int selectable_count = 0;
    for (const bl_node *state = machine->children; state < end; state++)
        selectable_count += state->selectable;
    for (const bl_node *state = machine->children; state < end; state++) {
        lint_condition(reader->json, &state->condition, state->source);
        for (int i = 0; i < state->transition_count; i++)
            lint_condition(reader->json, &state->transitions[i].condition, state->transitions[i].source);
        if (machine->child_count > 1 && !can_leave(machine, state, selectable_count))
            bl_report(reader->json, BL_WARNING, "dead-end-state", bl_field_place(state->source, "name"),
                      "Nothing leaves the state \"%.80s\". Add a transition from it, unless it is meant to be final.",
                      state->name);
    }
    lint_reach(reader, machine);
}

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

static const bl_node *first_state(const bl_animator *animator, const bl_playing *machine) {
    const bl_node *state = bl_machine_forced_state(animator, machine->node);
    state = state ? state : first_selectable(animator, machine, NULL);
    return state ? state : machine->node->children;
}

static bl_switch choose_switch(const bl_animator *animator, bl_playing *machine, bool child_has_ended);

/**
 * A nested machine that is about to move on has not ended, so a run of one-shots inside it plays through. Each level
 * asks the next only once, or the work would double with each level.
 */
static bool has_ended(const bl_animator *animator, bl_playing *playing) {
    if (playing->node->type->is_leaf)
        return playing->has_ended;
    return has_ended(animator, playing->first) &&
           (!playing->node->type->has_states || !choose_switch(animator, playing, true).target);
}

static bool is_looping(const bl_playing *clock) {
    return clock->phase.loops && !clock->has_ended;
}

static bool is_done(const bl_animator *animator, const bl_playing *machine, bool ended) {
    const bl_playing *state = machine->first;
    const bl_node *node = state->node;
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

static bool is_due(const bl_animator *animator, const bl_playing *machine, const bl_transition *transition,
                   const bl_playing *clock, bool done) {
    if (transition->exit_time >= 0 ? !bl_exit_time_is_reached(clock, transition->exit_time)
                                   : !transition->condition.count && !done)
        return false;
    return bl_holds(animator, &transition->condition, machine) &&
           bl_holds(animator, &transition->target->condition, machine);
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
    return is_done(animator, machine, !state->node->selectable && has_ended(animator, state));
}

/* Playing */

static void enter(bl_animator *animator, bl_playing *machine, double weight, double phase) {
    if (machine->first)
        bl_node_complete(animator, machine->first, weight * bl_fade_progress(machine), phase);
    else
        machine->first = bl_node_enter(animator, first_state(animator, machine), weight, phase);
}

static void update(bl_animator *animator, bl_playing *machine, double seconds, double weight, bool is_current) {
    if (machine->fade_length == 0) {
        bl_node_update(animator, machine->first, seconds, weight, is_current);
        return;
    }
    bl_fade_advance(animator, machine, seconds);
    bl_node_update(animator, machine->first, seconds, weight * bl_fade_progress(machine), is_current);
    for (bl_playing *older = machine->first->next; older; older = older->next)
        bl_node_update(animator, older, seconds, 0, false);
}

static void make_switch(bl_animator *animator, bl_playing *machine, bl_switch decision, double weight) {
    const bl_transition *transition = decision.transition;
    double length = transition ? transition->blend_length : machine->node->blend_length;
    double phase = transition && transition->keep_phase ? bl_phase_of(bl_clock_of(machine)->phase) : 0;
    bl_node_leave(animator, machine->first, weight * bl_fade_progress(machine));
    bl_fade_start(animator, machine, bl_node_enter(animator, decision.target, length > 0 ? 0 : weight, phase), length);
    machine->done_pass = -1;
}

static void decide(bl_animator *animator, bl_playing *machine, double weight) {
    bl_playing *state = machine->first;
    bl_switch decision = choose_switch(animator, machine, !state->node->selectable && has_ended(animator, state));
    if (animator->observer && animator->observer->decided)
        animator->observer->decided(animator->observer->context, animator, machine, decision);
    if (decision.target)
        make_switch(animator, machine, decision, weight);
    else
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
    machine->faded = fmin(old->faded, old->fade_length);
    return true;
}

const bl_node_type bl_state_machine_node = {
    .has_states = true,
    .has_frozen_pose = true,
    .read = read_node,
    .lint = lint,
    .enter = enter,
    .update = update,
    .decide = decide,
    .pose = pose,
    .motion = motion,
    .describe = describe,
    .save = save,
    .restore = restore,
};

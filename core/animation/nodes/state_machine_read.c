/* Compiles a `stateMachine`, and warns of its states that can't be reached or left. */
#include "animation/nodes/state_machine.h"

#include "animation/nodes/compile.h"

#include <string.h>

/** Follows `to`, which is a state's name and then those of nodes inside it. */
static void find_target(bl_compiler *c, const bl_node *machine, bl_transition *transition) {
    bl_arena *arena = c->reader->json->arena;
    const bl_node *parent = machine;
    for (const char *rest = transition->to; rest && !arena->failed;) {
        const char *slash = strchr(rest, '/');
        const char *name = slash ? bl_arena_print(arena, "%.*s", (int)(slash - rest), rest) : rest;
        bl_node *found = parent->child_index ? bl_table_get(&parent->child_index->by_name, name) : NULL;
        if (!found) {
            if (!parent->is_unread)
                bl_fault(c->reader, "unknown-state", bl_field_place(transition->source, "to"),
                         "%s has no state called \"%.80s\".%s",
                         parent == machine ? "This machine" : bl_arena_print(arena, "\"%.80s\"", parent->name), name,
                         bl_suggest(c->reader->json, BL_NAMES(parent->children, parent->child_count, name), name));
            return;
        }
        if (parent == machine) {
            transition->target = found;
        } else {
            transition->inner =
                bl_arena_grow(arena, (void *)transition->inner, transition->inner_count, sizeof(const bl_node *));
            if (transition->inner)
                transition->inner[transition->inner_count++] = found;
            found->is_entered_from_outside = true;
        }
        parent = found;
        rest = slash ? slash + 1 : NULL;
    }
}

static void await_triggers(bl_compiler *c, bl_node *state, int transition, const bl_expression *condition) {
    for (int i = 0; condition->reads_trigger && i < condition->count; i++) {
        int input = condition->code[i].input;
        /* A trigger with a `hold` waits for as long as that says. */
        bool is_new = condition->code[i].opcode == BL_OP_INPUT && c->graph->inputs[input].type == BL_INPUT_TRIGGER &&
                      c->graph->feeds[input].hold < 0 && state->awaited_count < BL_MOST_AWAITED;
        for (int k = 0; is_new && k < state->awaited_count; k++)
            is_new = state->awaited[k].transition != transition || state->awaited[k].input != input;
        bl_awaited *all =
            is_new ? bl_arena_grow(c->reader->json->arena, (void *)state->awaited, state->awaited_count, sizeof *all)
                   : NULL;
        if (all) {
            all[state->awaited_count++] = (bl_awaited){transition, input};
            state->awaited = all;
        }
    }
}

static void compile_transition(bl_compiler *c, const bl_node *machine, bl_node *state, int index) {
    bl_transition *transition = &state->transitions[index];
    transition->condition = bl_condition_compile(c->reader, c->scope, bl_json_member(transition->source, "condition"));
    if (transition->blend_length < 0)
        transition->blend_length = machine->blend_length;
    find_target(c, machine, transition);
    for (int i = 0; transition->exit_time > 0 && transition->target && !c->reader->json->arena->failed &&
                    i < bl_transition_condition_count(transition);
         i++)
        await_triggers(c, state, index, bl_transition_condition(transition, i));
}

void bl_machine_read(bl_compiler *c, bl_node *node) {
    bl_compile_children(c, node);
    node->interrupts = node->child_index ? bl_reader_take(c->reader, node->child_count, sizeof(const bl_node *)) : NULL;
    for (int k = 0; node->interrupts && k < node->child_count; k++) {
        bl_node *state = &node->children[k];
        if (state->interrupt)
            node->interrupts[node->interrupt_count++] = state;
        for (int i = 0; i < state->transition_count; i++)
            compile_transition(c, node, state, i);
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
            (i == 0 && starts_in_first) ||
            ((state->selectable || state->interrupt || state->is_entered_from_outside) && !is_never(&state->condition));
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

void bl_machine_lint(bl_reader *reader, const bl_node *machine) {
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

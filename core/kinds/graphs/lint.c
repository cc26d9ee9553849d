/* Warnings about what a graph allows but probably doesn't mean. */
#include "animation/graphs/graph.h"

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
    bool loops = state->loop && bl_node_is_clocked(state);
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

static void lint_machine(bl_reader *reader, const bl_node *machine) {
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

static void lint_space(bl_json *json, const bl_node *node) {
    bool kept[BL_MOST_BLEND_POINTS] = {false};
    for (int i = 0; i < node->space.point_count; i++)
        kept[node->space.points[i].animation] = true;
    for (int i = 0; i < node->animation_count; i++)
        if (!kept[i])
            bl_report(json, BL_WARNING, "repeated-point", node->animations[i].source,
                      "An earlier animation has the same place, so this one never plays. Move it.");
}

static void lint_node(bl_reader *reader, const bl_node *node) {
    if (node->type == BL_NODE_MACHINE)
        lint_machine(reader, node);
    if (node->space.point_count)
        lint_space(reader->json, node);
    if (node->type == BL_NODE_EMPTY && node->event_count)
        bl_report(reader->json, BL_WARNING, "unused-key", bl_field_place(node->source, "events"),
                  "An empty node has no phase, so these never fire. Use \"entryEvents\".");
    for (int i = 0; i < node->child_count; i++)
        lint_node(reader, &node->children[i]);
}

void bl_graph_lint(bl_reader *reader, const bl_graph *graph) {
    bl_json *json = reader->json;
    lint_node(reader, &graph->root);
    for (int i = 0; i < graph->input_count; i++)
        if (!graph->scope.symbols[i].used)
            bl_report(json, BL_WARNING, "unused-input", bl_field_place(graph->inputs[i].source, "name"),
                      "Nothing uses the input \"%.80s\". Use it or remove it.", graph->inputs[i].name);
    for (int i = 0; i < graph->slot_count; i++) {
        const bl_slot *slot = &graph->slots[i];
        if (!slot->used)
            bl_report(json, BL_WARNING, "unused-slot", slot->source,
                      "No node plays the slot \"%.80s\". Use it or remove it.", slot->name);
        else if (!graph->sets[0].by_slot[i]->source)
            bl_report(
                json, BL_WARNING, "empty-slot", slot->source,
                "The first set has no clip for the slot \"%.80s\", so it lasts 1 s and changes nothing. Give it one.",
                slot->name);
    }
}

#include "animation/replay/coverage.h"

#include "animation/animator/node.h"
#include "json/writer.h"

typedef struct usage {
    int64_t steps, entries;
    int64_t *transitions;
} usage;

/** The graph may have been read anew for each recording, so nothing here points into it. */
static usage *usage_of(bl_coverage *coverage, const bl_node *node) {
    usage *used = bl_table_get(&coverage->states, node->path);
    if (used)
        return used;
    used = bl_arena_take(coverage->arena, 1, sizeof *used);
    if (used)
        used->transitions = bl_arena_take(coverage->arena, (size_t)node->transition_count, sizeof(int64_t));
    const char *path = bl_arena_print(coverage->arena, "%s", node->path);
    coverage->states.arena = coverage->arena;
    return !coverage->arena->failed && bl_table_put(&coverage->states, path, used) ? used : NULL;
}

static void note_decision(void *context, bl_animator *animator, bl_playing *machine, bl_switch decision) {
    const bl_node *state = machine->first->node;
    usage *used = usage_of(context, state);
    (void)animator;
    if (used)
        used->steps++;
    if (used && decision.transition)
        used->transitions[decision.transition - state->transitions]++;
}

static void note_passing(void *context, const bl_node *state, const bl_transition *transition) {
    usage *used = usage_of(context, state);
    if (used)
        used->transitions[transition - state->transitions]++;
}

static void note_entry(void *context, const bl_node *node) {
    usage *used = usage_of(context, node);
    if (used)
        used->entries++;
}

bl_observer bl_coverage_add(bl_coverage *coverage, const bl_recording *recording) {
    coverage->recording_count++;
    coverage->step_count += recording->range.last - recording->range.first + 1;
    return (bl_observer){note_decision, note_entry, coverage, note_passing};
}

static void write_state(bl_buffer *out, const bl_node *state, const usage *used) {
    bl_write_object(out, NULL);
    bl_write_text(out, "path", state->path);
    bl_write_flag(out, "used", used != NULL);
    bl_write_integer(out, "entries", used ? used->entries : 0);
    bl_write_integer(out, "steps", used ? used->steps : 0);
    bl_write_object_end(out);
}

static void write_transitions(bl_buffer *out, const bl_node *state, const usage *used) {
    for (int i = 0; i < state->transition_count; i++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "from", state->path);
        bl_write_text(out, "to", bl_transition_end(&state->transitions[i])->path);
        bl_write_integer(out, "transition", i);
        bl_write_flag(out, "used", used && used->transitions[i]);
        bl_write_integer(out, "count", used ? used->transitions[i] : 0);
        bl_write_object_end(out);
    }
}

static void write_each(const bl_coverage *coverage, const bl_node *node, bl_buffer *out,
                       void (*write)(bl_buffer *out, const bl_node *state, const usage *used)) {
    for (const bl_node *child = node->children; child < node->children + node->child_count; child++) {
        if (node->type->has_states)
            write(out, child, bl_table_get(&coverage->states, child->path));
        write_each(coverage, child, out, write);
    }
}

void bl_coverage_write(const bl_coverage *coverage, bl_buffer *out) {
    const bl_node *root = &bl_graph_in(coverage->graph)->root;
    bl_write_object(out, NULL);
    bl_write_text(out, "graph", bl_document_path(coverage->graph));
    bl_write_integer(out, "recordings", coverage->recording_count);
    bl_write_integer(out, "steps", coverage->step_count);
    bl_write_array(out, "states");
    write_each(coverage, root, out, write_state);
    bl_write_array_end(out);
    bl_write_array(out, "transitions");
    write_each(coverage, root, out, write_transitions);
    bl_write_array_end(out);
    bl_write_object_end(out);
    out->failed |= coverage->arena->failed;
}

/*
 * A node was renamed when a new sibling plays the same. An input was renamed when a new one is read wherever it was.
 * Whatever could be read in two ways is left unmatched.
 */
#include "animation/replay/successors.h"

enum { MOST_COMPARISONS = 1000000, AMBIGUOUS = -1 };

typedef struct matcher {
    bl_graph *old;
    const bl_graph *graph;
    int *became, *was; /**< By old input and by new: the other's index plus 1, 0 for none yet, or AMBIGUOUS. */
    bl_table taken;    /**< The paths of the new nodes that have been matched. */
    int comparisons;
} matcher;

static bool is_lacking(const bl_graph *graph, const bl_graph *owner, int input) {
    return input >= 0 && input < owner->input_count && bl_graph_find_input(graph, owner->inputs[input].name) < 0;
}

static void pair_inputs(matcher *m, int old, int input) {
    if (!is_lacking(m->graph, m->old, old) || !is_lacking(m->old, m->graph, input) ||
        (m->old->inputs[old].type >= BL_INPUT_BOOL) != (m->graph->inputs[input].type >= BL_INPUT_BOOL))
        return;
    m->became[old] = !m->became[old] || m->became[old] == input + 1 ? input + 1 : AMBIGUOUS;
    m->was[input] = !m->was[input] || m->was[input] == old + 1 ? old + 1 : AMBIGUOUS;
}

/** The next input that it reads, from `*at` on, which `graph` lacks; or -1. */
static int next_lacking(const bl_graph *graph, const bl_graph *owner, const bl_expression *expression, int *at) {
    while (*at < expression->count) {
        const bl_instruction *instruction = &expression->code[(*at)++];
        if (instruction->opcode == BL_OP_INPUT && is_lacking(graph, owner, instruction->input))
            return instruction->input;
    }
    return -1;
}

static void pair_expressions(matcher *m, const bl_expression *old, const bl_expression *now) {
    for (int old_at = 0, at = 0, input; (input = next_lacking(m->graph, m->old, old, &old_at)) >= 0;)
        pair_inputs(m, input, next_lacking(m->old, m->graph, now, &at));
}

static void pair_steers(matcher *m, const bl_steer *old, const bl_steer *now) {
    bl_instruction lone[] = {{BL_OP_INPUT, .input = old->input}, {BL_OP_INPUT, .input = now->input}};
    if (old->source && now->source)
        pair_expressions(m, old->expression ? old->expression : &(bl_expression){.code = &lone[0], .count = 1},
                         now->expression ? now->expression : &(bl_expression){.code = &lone[1], .count = 1});
}

static void pair_uses(matcher *m, const bl_node *old, const bl_node *node) {
    pair_expressions(m, &old->condition, &node->condition);
    pair_steers(m, &old->time_multiplier, &node->time_multiplier);
    pair_steers(m, &old->weight, &node->weight);
    pair_steers(m, &old->inputs[0], &node->inputs[0]);
    pair_steers(m, &old->inputs[1], &node->inputs[1]);
    for (int i = 0; i < old->animation_count && i < node->animation_count; i++)
        pair_steers(m, &old->animations[i].input, &node->animations[i].input);
    for (int i = 0; i < old->transition_count && i < node->transition_count; i++)
        pair_expressions(m, &old->transitions[i].condition, &node->transitions[i].condition);
}

static bool plays_the_same(matcher *m, const bl_node *old, const bl_node *node) {
    bool is_same = m->comparisons++ < MOST_COMPARISONS && old->type_index == node->type_index &&
                   old->animation_count == node->animation_count && old->child_count == node->child_count;
    for (int i = 0; is_same && i < old->animation_count; i++)
        is_same = bl_text_equal(old->animations[i].slot_name, node->animations[i].slot_name);
    for (int i = 0; is_same && i < old->child_count; i++)
        is_same = plays_the_same(m, &old->children[i], &node->children[i]);
    return is_same;
}

/** The new child of `parent` that plays what `old` did: the one in its place, or else the only one. */
static const bl_node *find_renamed(matcher *m, const bl_node *old_parent, const bl_node *old, const bl_node *parent) {
    const bl_node *found = NULL;
    int count = 0;
    for (int i = 0; i < parent->child_count && m->comparisons++ < MOST_COMPARISONS; i++) {
        const bl_node *node = &parent->children[i];
        if ((old->id && node->id) || bl_node_find_child(old_parent, node->id, node->name) ||
            bl_table_get(&m->taken, node->path) || !plays_the_same(m, old, node))
            continue;
        if (i == old - old_parent->children)
            return node;
        found = node;
        count++;
    }
    return count == 1 ? found : NULL;
}

static void pair_nodes(matcher *m, bl_node *old, const bl_node *node) {
    pair_uses(m, old, node);
    for (bl_node *child = old->children; child < old->children + old->child_count; child++) {
        const bl_node *now = bl_node_counterpart(old, child, node);
        if (!now && (now = find_renamed(m, old, child, node)) != NULL) {
            child->successor = now->name;
            bl_table_put(&m->taken, now->path, now);
        }
        if (now)
            pair_nodes(m, child, now);
    }
}

void bl_graph_find_successors(bl_graph *old, const bl_graph *graph, bl_arena *scratch) {
    matcher m = {old,
                 graph,
                 bl_arena_take(scratch, (size_t)old->input_count, sizeof(int)),
                 bl_arena_take(scratch, (size_t)graph->input_count, sizeof(int)),
                 {.arena = scratch}};
    if (scratch->failed)
        return;
    pair_nodes(&m, &old->root, &graph->root);
    pair_steers(&m, &old->feet.weight, &graph->feet.weight);
    pair_steers(&m, &old->look_at.weight, &graph->look_at.weight);
    for (int was = old->input_count, i = graph->input_count; was < old->value_count && i < graph->value_count;
         was++, i++)
        pair_expressions(&m, old->feeds[was].expression, graph->feeds[i].expression);
    for (int i = 0; i < old->input_count; i++)
        if (m.became[i] > 0 && m.was[m.became[i] - 1] == i + 1)
            old->feeds[i].successor = graph->inputs[m.became[i] - 1].name;
}

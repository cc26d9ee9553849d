/* Warnings about what a graph allows but probably doesn't mean. */
#include "kinds/graphs/graphs.h"

#include "animation/animator/node.h"

static void lint_node(bl_reader *reader, const bl_node *node) {
    /* A sub-graph gets its own warnings. */
    if (node->body)
        return;
    if (node->type->lint)
        node->type->lint(reader, node);
    for (int i = 0; i < node->child_count; i++)
        lint_node(reader, &node->children[i]);
}

void bl_graph_lint(bl_reader *reader, const bl_graph *graph) {
    bl_json *json = reader->json;
    lint_node(reader, &graph->root);
    /* A sub-graph that could not be read may use any input or slot. */
    if (graph->windows.is_partial)
        return;
    for (int i = 0; i < graph->input_count - graph->adopted_input_count; i++)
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

#include "kinds/graphs/kind.h"
#include "kinds/graphs/graphs.h"

#include "animation/nodes/compile.h"
#include "data/documents/document.h"

#include <string.h>

bl_reading bl_graph_read(bl_reader *reader, const bl_json_value *recorded) {
    bl_json *json = reader->json;
    bl_graph *graph = bl_reader_take(reader, 1, sizeof *graph);
    if (!graph || bl_refuse_newer(reader) || !bl_read_object(reader, json->root, &bl_graph_shape, graph))
        return (bl_reading){0};
    if (strcmp(graph->type, "BacklotGraph") != 0)
        bl_report(json, BL_WARNING, "unknown-value", bl_field_place(json->root, "type"),
                  "\"type\" should be \"BacklotGraph\", not \"%.80s\".", graph->type);
    bl_graph_unfold_blends(reader, &graph->root);
    if (!bl_graph_include(reader, graph, recorded))
        return (bl_reading){0};
    bl_graph_names names = bl_graph_declare(reader, graph);
    bl_graph_compile_signals(reader, graph);
    bl_graph_declare_inclusions(reader, graph);
    if (graph->root.source && !json->arena->failed)
        bl_graph_compile_nodes(reader, graph, &names);
    bl_graph_fill_sets(reader, graph, &names);
    if (!json->arena->failed)
        bl_graph_bind(reader, graph);
    if (json->error_count == 0 && !json->arena->failed) {
        bl_graph_measure(reader, graph);
        bl_graph_prepare_blending(reader, graph);
        bl_graph_lint(reader, graph);
    }
    return (bl_reading){graph, NULL, bl_counted(json->arena, graph->node_count, "node")};
}

static bl_reading read_graph(bl_reader *reader) {
    return bl_graph_read(reader, NULL);
}

const bl_graph *bl_document_graph(const bl_document *document) {
    return bl_document_content(document, &bl_graphs_kind);
}

static const bl_operation operations[] = {{"POST", "simulate", bl_graph_simulate},
                                          {"GET", "spaces", bl_graph_list_spaces}};

const bl_kind bl_graphs_kind = {
    .name = "graphs",
    .merge_rules = bl_graphs_merge_rules,
    .noun = "graph",
    .extension = ".graph",
    .folder = "graphs",
    .shape = &bl_graph_shape,
    .read = read_graph,
    .list_name_uses = BL_FOR_TOOLS(bl_graph_list_name_uses),
    .operations = operations,
    .operation_count = BL_COUNT(operations),
    .is_followed = true,
};

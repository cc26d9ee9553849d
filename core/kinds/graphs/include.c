/*
 * `graph` nodes. Before a graph is compiled, each is replaced by the root of its file, read anew for each use. So an
 * animator, a snapshot and a debugger see one tree.
 */
#include "kinds/graphs/graphs.h"

#include "animation/nodes/compile.h"
#include "animation/nodes/table.h"
#include "base/limits.h"
#include "data/documents/references.h"

#include <string.h>

enum { MOST_FILE_DEPTH = 32, MOST_NODE_DEPTH = 128 };

typedef struct includer {
    bl_reader *reader;
    bl_graph *top;
    const bl_json_value *recorded;
    size_t nodes, bytes;
    bool is_stopped; /**< A limit or a cycle was met, which is reported once. */
} includer;

/** A file whose nodes are being walked. */
typedef struct file_walk {
    const struct file_walk *outer;
    const char *path;
    int inclusion, depth;
    bl_adoption adoption;
} file_walk;

static void walk(includer *in, file_walk *file, bl_node *node, const char *label, int depth);

static const char *spell_cycle(bl_arena *arena, const file_walk *file, const char *path) {
    return bl_text_equal(file->path, path) || !file->outer
               ? file->path
               : bl_arena_print(arena, "%s, %s", spell_cycle(arena, file->outer, path), file->path);
}

static bool may_include(includer *in, const file_walk *file, const bl_json_value *host, const char *path, size_t size) {
    bl_reader *reader = in->reader;
    const file_walk *same = file;
    bool is_deepest = file->depth == MOST_FILE_DEPTH;
    while (same && !bl_text_equal(same->path, path))
        same = same->outer;
    in->bytes += size;
    in->is_stopped = true;
    if (same)
        bl_fault(reader, "graph-cycle", host,
                 "These graphs run each other without end: %s, %s. Remove one of the uses.",
                 spell_cycle(reader->json->arena, file, path), path);
    else if (is_deepest)
        bl_fault(reader, "limit", host, "Sub-graphs nest at most %d deep.", MOST_FILE_DEPTH);
    else if (in->bytes > reader->limits.document)
        bl_fault(reader, "limit", host,
                 "Counting each use, this graph's sub-graphs are larger than the document limit of %s (max-document).",
                 bl_size_describe(reader->limits.document).text);
    else
        in->is_stopped = false;
    return !in->is_stopped;
}

/** Sets the path of `use`, and reads its file into `json`. Returns false when there is none to read. */
static bool find_file(includer *in, const file_walk *file, bl_inclusion *use, bl_json *json) {
    bl_reader *reader = in->reader;
    BL_JSON_EACH (item, in->recorded) {
        const char *text = bl_json_text(item, "text");
        use->path = bl_json_text(item, "path");
        if (!text || !use->path || !bl_text_equal(bl_json_text(item, "from"), use->from) ||
            !bl_text_equal(bl_json_text(item, "graph"), use->written))
            continue;
        if (may_include(in, file, use->host, use->path, strlen(text)))
            bl_json_read_within(json, text, strlen(text), &reader->limits);
        return !in->is_stopped;
    }
    const bl_listing *listing = bl_refer_to_path(reader, use->host, "graph");
    if (!listing || !may_include(in, file, use->host, listing->path, listing->size))
        return false;
    use->path = bl_arena_print(json->arena, "%s", listing->path);
    if (bl_kind_of_path(use->path) != bl_kind_named("graphs")) {
        bl_fault(reader, "unusable-file", use->host, "\"%s\" is not a .graph file.", use->path);
        return false;
    }
    if (!bl_files_read_json(reader->files, listing, json) && !json->error_count) {
        bl_report(reader->json, BL_WARNING, "unusable-file", use->host, "\"%s\" can't be read.", use->path);
        return false;
    }
    return true;
}

/** Reads the fields of a sub-graph. Its warnings are its own, and are not repeated for each graph that runs it. */
static bl_graph *read_file(includer *in, const file_walk *file, bl_inclusion *use) {
    bl_json json = {.arena = in->reader->json->arena, .syntax = bl_kind_syntax(bl_kind_named("graphs"))};
    bl_reader own = {&json, in->reader->limits};
    bl_graph *graph = bl_reader_take(&own, 1, sizeof *graph);
    if (!graph || !find_file(in, file, use, &json))
        return NULL;
    if (!json.error_count && !bl_refuse_newer(&own) && bl_read_object(&own, json.root, &bl_graph_shape, graph))
        bl_graph_unfold_blends(&own, &graph->root);
    bl_diagnostics_finish(&json);
    const bl_diagnostic *error = bl_diagnostics_first(&json, BL_ERROR);
    if (error)
        bl_fault(in->reader, "bad-graph", use->host, "\"%s\" has an error at line %d: %s", use->path, error->line,
                 error->message);
    use->text = json.text;
    return json.error_count || json.arena->failed ? NULL : graph;
}

static void *joined(bl_reader *reader, const void *first, int first_count, const void *second, int *count,
                    size_t size) {
    char *all = bl_reader_take(reader, first_count + *count, size);
    if (all && first_count)
        memcpy(all, first, (size_t)first_count * size);
    if (all && *count)
        memcpy(all + (size_t)first_count * size, second, (size_t)*count * size);
    *count = all ? first_count + *count : 0;
    return all;
}

/** The node keeps its name and its place in its parent. It takes the root's type, and has the events of both. */
static void become_root(bl_reader *reader, bl_node *node, const bl_node *root) {
    bl_node host = *node;
    *node = *root;
    for (const bl_field *field = bl_node_shape.fields + 1; field < bl_node_shape.fields + bl_node_shape.field_count;
         field++)
        if (!field->only)
            bl_copy_field(field, node, &host);
    node->source = host.source;
    node->body = root->body ? root->body : root->source;
    node->name = host.name || !host.source->key || strcmp(host.source->key, "root") != 0 ? host.name : root->name;
    node->events =
        joined(reader, root->events, root->event_count, host.events, &node->event_count, sizeof(bl_timed_event));
    node->exit_events = joined(reader, (const void *)root->exit_events, root->exit_event_count,
                               (const void *)host.exit_events, &node->exit_event_count, sizeof(char *));
    node->entry_event_count = root->entry_event_count;
    node->entry_events = joined(reader, (const void *)host.entry_events, host.entry_event_count,
                                (const void *)root->entry_events, &node->entry_event_count, sizeof(char *));
}

static void include(includer *in, file_walk *file, bl_node *node, const char *label, int depth) {
    bl_reader *reader = in->reader;
    bl_graph *top = in->top;
    bl_inclusion use = {file->outer ? file->path : "",
                        node->graph_path,
                        .outer = file->inclusion,
                        .label = label,
                        .host = bl_json_member(node->source, "graph"),
                        .given_inputs = node->given_inputs};
    bl_graph *inner = read_file(in, file, &use);
    bl_inclusion *all =
        inner ? bl_arena_grow(reader->json->arena, top->inclusions, top->inclusion_count, sizeof *all) : NULL;
    if (!all || !inner) {
        node->is_unread = top->windows.is_partial = top->curves.is_partial = true;
        return;
    }
    use.graph = inner;
    top->inclusions = all;
    all[top->inclusion_count] = use;
    bl_json_graft(inner->source, use.host, use.path, top->inclusion_count);
    file_walk own = {file, use.path, top->inclusion_count++, file->depth + 1, {inner}};
    walk(in, &own, &inner->root, label, depth);
    if (in->is_stopped || reader->json->arena->failed)
        return;
    bl_graph_adopt(reader, &file->adoption, inner, &use, node == &file->adoption.graph->root);
    become_root(reader, node, &inner->root);
}

static void walk(includer *in, file_walk *file, bl_node *node, const char *label, int depth) {
    bl_reader *reader = in->reader;
    if (in->is_stopped || reader->json->arena->failed)
        return;
    in->nodes += !node->graph_path;
    if (file->outer && (in->nodes > reader->limits.nodes || depth > MOST_NODE_DEPTH)) {
        in->is_stopped = true;
        if (depth > MOST_NODE_DEPTH)
            bl_fault(reader, "limit", node->source, "With its sub-graphs, this graph nests nodes more than %d deep.",
                     MOST_NODE_DEPTH);
        else
            bl_fault(reader, "limit", node->source,
                     "With its sub-graphs, this graph has more nodes than the node limit of %d (max-nodes).",
                     (int)reader->limits.nodes);
    } else if (node->graph_path) {
        include(in, file, node, label, depth);
    } else {
        for (bl_node *child = node->children; child < node->children + node->child_count; child++) {
            const char *name = child->id ? child->id : child->name ? child->name : "";
            bool may_hold = child->graph_path || child->child_count;
            walk(in, file, child,
                 may_hold ? bl_arena_print(reader->json->arena, "%.1000s%s%.255s", label, *label ? "/" : "", name)
                          : label,
                 depth + 1);
        }
    }
}

bool bl_graph_include(bl_reader *reader, bl_graph *graph, const bl_json_value *recorded) {
    includer in = {reader, graph, recorded};
    walk(&in, &(file_walk){NULL, reader->path, -1, 0, {graph}}, &graph->root, "", 0);
    return !in.is_stopped && !reader->json->arena->failed;
}

/* The graphs of a recording that is being read: those that it carries, and the project's own. */
#include "kinds/recordings/recordings.h"

#include "animation/nodes/sync.h"
#include "animation/replay/successors.h"
#include "base/limits.h"
#include "kinds/graphs/graphs.h"
#include "kinds/graphs/kind.h"

#include <string.h>

/* A short text can compile to much more, and a recording may carry many. */
enum { MOST_GROWTH = 16 };

/** Overwrites the clips' lengths, so no animator may be using the graph yet. Returns false when they don't fit it. */
static bool use_lengths(const bl_graph *graph, const bl_json_value *lengths) {
    const bl_json_value *length = bl_json_is(lengths, BL_JSON_ARRAY) ? lengths->first : NULL;
    for (bl_set *set = graph->sets; lengths && set < graph->sets + graph->set_count; set++) {
        for (int i = 0; i < set->clip_count; i++, length = length->next) {
            if (!bl_json_is(length, BL_JSON_NUMBER) || !(length->number > 0))
                return false;
            set->clips[i].length = length->number;
        }
    }
    return !length;
}

/**
 * The same for which clips travel, which decides those that keep their own time in a blend. A recording of version 1.0
 * doesn't say, so they are as in `current`, which may be NULL.
 */
static void use_travels(bl_reader *reader, bl_graph *graph, const bl_json_value *travels, const bl_graph *current) {
    const bl_json_value *flag = travels ? travels->first : NULL;
    if (travels ? !flag : !current || !graph->root_motion.source)
        return;
    for (bl_set *set = graph->sets; set < graph->sets + graph->set_count; set++)
        for (int i = 0; flag && i < set->clip_count; i++, flag = flag->next)
            set->clips[i].travels = flag->type == BL_JSON_TRUE;
    bl_table travelling = {.arena = reader->json->arena};
    for (int k = 0; !travels && k < current->set_count; k++)
        for (const bl_slot_clip *clip = current->sets[k].clips;
             clip < current->sets[k].clips + current->sets[k].clip_count; clip++)
            if (clip->travels)
                bl_table_put(&travelling, clip->reference, clip);
    for (bl_set *set = graph->sets; !travels && set < graph->sets + graph->set_count; set++)
        for (bl_slot_clip *clip = set->clips; clip < set->clips + set->clip_count; clip++)
            clip->travels = clip->reference && bl_table_get(&travelling, clip->reference);
    bl_graph_plan_syncs(reader, graph);
}

/** Returns the graph, or NULL after reporting why. It has a rig and clips if `own` has files. */
static bl_graph *compile(bl_reader *reader, bl_reader own, bl_recorded_graph *recorded, const bl_graph *current) {
    bl_json *json = own.json = bl_reader_take(reader, 1, sizeof *json);
    if (!json)
        return NULL;
    *json = (bl_json){.arena = reader->json->arena, .syntax = bl_kind_syntax(&bl_graphs_kind)};
    bl_graph *graph = bl_json_read_within(json, recorded->text, strlen(recorded->text), &reader->limits)
                          ? (bl_graph *)bl_graph_read(&own, recorded->sub_graphs).content
                          : NULL;
    if (graph && !json->error_count && !json->arena->failed)
        use_travels(&own, graph, recorded->travels, current);
    const bl_diagnostic *error = bl_diagnostics_first(json, BL_ERROR);
    if (error)
        bl_fault(reader, "bad-graph", bl_field_place(recorded->source, "text"), "This graph has an error%s%s: %s",
                 *error->pointer ? " at " : "", error->pointer, error->message);
    if (error || !graph || json->arena->failed)
        return NULL;
    if (!use_lengths(graph, recorded->lengths))
        bl_fault(reader, "wrong-type", recorded->lengths,
                 "\"lengths\" must have a number above 0 for each clip of each of the graph's sets.");
    for (int i = 0; i < json->diagnostic_count; i++)
        recorded->lacks_files |= strcmp(json->diagnostics[i].code, "missing-file") == 0;
    return graph;
}

static bl_reading read_item(bl_reader *reader) {
    bl_recorded_graph *recorded = bl_reader_take(reader, 1, sizeof *recorded);
    if (recorded && bl_read_object(reader, reader->json->root, &bl_recorded_graph_shape, recorded))
        recorded->posed = compile(reader, *reader, recorded, NULL);
    return (bl_reading){recorded};
}

/** An item of `graphs`, read as a document of its own in the place of the graph's file. */
static const bl_kind item_kind = {
    .name = "graphs", .noun = "graph", .shape = &bl_recorded_graph_shape, .read = read_item};

/** Reads a graph among the project's files. A variant is an item of `graphs`, which replaces the file. */
static const void *read_graph(bl_opening *opening) {
    bl_arena scratch = {.allocator = opening->arena->allocator};
    bl_files *files = opening->files;
    bool is_item = *opening->variant;
    const char *text = is_item ? opening->variant : NULL;
    if (!is_item && opening->file->size <= files->limits.document)
        text = bl_files_read_all(files, opening->file, &scratch);
    bl_document_options options = {opening->file->path, is_item ? &item_kind : &bl_graphs_kind, files->limits,
                                   scratch.allocator};
    bl_document *document =
        text ? bl_document_read_among(text, is_item ? strlen(text) : opening->file->size, &options, files->source)
             : NULL;
    opening->arena->failed |= scratch.failed || (text && !document);
    if (document) {
        bl_files_inherit(files, document->files.needs);
        files->is_incomplete |= document->files.is_incomplete;
        opening->arena->size += document->arena.size;
    }
    const bl_diagnostic *error = document ? bl_diagnostics_first(&document->json, BL_ERROR) : NULL;
    if (error) {
        bl_opening_fail(opening, "It has an error at line %d: %s", error->line, error->message);
        bl_document_destroy(document);
        document = NULL;
    }
    bl_arena_free(&scratch);
    return document;
}

static void destroy_graph(const void *content) {
    bl_document_destroy((bl_document *)content);
}

static const bl_format graph_format = {"graph among files", read_graph, destroy_graph};

static void add_poses(bl_reader *reader, const bl_listing *file, bl_recorded_graph *recorded) {
    const char *item = bl_arena_copy(reader->json->arena, reader->json->text + recorded->source->start,
                                     recorded->source->end - recorded->source->start);
    const char *fault;
    const bl_document *document = item ? bl_files_open(reader->files, file, &graph_format, item, &fault) : NULL;
    const bl_recorded_graph *posed = bl_document_content(document, &item_kind);
    if (posed) {
        recorded->posed = posed->posed;
        recorded->lacks_files = posed->lacks_files;
    }
}

static const bl_listing *open_current(bl_reader *reader, bl_recording *recording) {
    bl_arena *arena = reader->json->arena;
    const bl_json_value *value = bl_json_member(recording->source, "graph");
    const bl_listing *file = bl_refer_to_path(reader, value, "graph");
    const char *fault = "It is not a .graph file.";
    if (file && bl_kind_of_path(file->path) == &bl_graphs_kind)
        recording->current = bl_files_open(reader->files, file, &graph_format, NULL, &fault);
    if (bl_text_is_blank(recording->graph_path)) {
        recording->no_current = "This recording names no \"graph\", so there is none to replay it against.";
        bl_report(reader->json, BL_WARNING, "no-graph", value, "%s", recording->no_current);
    } else if (!file) {
        recording->no_current =
            bl_arena_print(arena, "Its graph, \"%.200s\", is not in the project.", recording->graph_path);
    } else if (!recording->current) {
        recording->no_current = bl_arena_print(arena, "Its graph, \"%s\", can't be used. %s", file->path, fault);
        bl_report(reader->json, BL_WARNING, "unusable-file", value, "%s", recording->no_current);
    } else {
        recording->most_nodes = bl_document_graph(recording->current)->node_count;
    }
    return file;
}

void bl_recording_open_graphs(bl_reader *reader, bl_recording *recording) {
    bl_json *json = reader->json;
    const bl_listing *file = open_current(reader, recording);
    for (int i = 0; i < recording->graph_count && !json->error_count && !json->arena->failed; i++) {
        bl_recorded_graph *recorded = &recording->graphs[i];
        bl_graph *logic =
            compile(reader, (bl_reader){NULL, reader->limits}, recorded, bl_document_graph(recording->current));
        if (!logic || json->error_count || json->arena->failed)
            return;
        recorded->posed = recorded->logic = logic;
        if (recording->current)
            bl_graph_find_successors(logic, bl_document_graph(recording->current), json->arena);
        if (json->arena->size / MOST_GROWTH > reader->limits.document + (1 << 20))
            bl_fault(reader, "limit", recorded->source,
                     "These graphs need more memory than %d times the document limit of %s (max-document).",
                     MOST_GROWTH, bl_size_describe(reader->limits.document).text);
        else if (file && recorded->logic->rig_path)
            add_poses(reader, file, recorded);
        if (recorded->logic->node_count > recording->most_nodes)
            recording->most_nodes = recorded->logic->node_count;
    }
}

/* The graphs of a recording that is being read: those that it carries, and the project's own. */
#include "kinds/recordings/recordings.h"

#include "base/limits.h"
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

static void compile(bl_reader *reader, bl_recorded_graph *recorded) {
    bl_json json = {.arena = reader->json->arena, .syntax = bl_kind_syntax(&bl_graphs_kind)};
    bl_reader own = {&json, reader->limits};
    if (bl_json_read_within(&json, recorded->text, strlen(recorded->text), &reader->limits))
        recorded->posed = recorded->logic = bl_graphs_kind.read(&own).content;
    const bl_diagnostic *error = bl_diagnostics_first(&json, BL_ERROR);
    if (error)
        bl_fault(reader, "bad-graph", bl_field_place(recorded->source, "text"), "This graph has an error%s%s: %s",
                 *error->pointer ? " at " : "", error->pointer, error->message);
    else if (recorded->logic && !json.arena->failed && !use_lengths(recorded->logic, recorded->lengths))
        bl_fault(reader, "wrong-type", recorded->lengths,
                 "\"lengths\" must have a number above 0 for each clip of each of the graph's sets.");
}

/** Reads a graph among the project's files. A variant is an item of `graphs`, whose text replaces the file's. */
static const void *read_graph(bl_opening *opening) {
    bl_arena scratch = {.allocator = opening->arena->allocator};
    bl_json item = {.arena = &scratch, .syntax = &bl_commented_json};
    bl_files *files = opening->files;
    const char *text = NULL;
    if (*opening->variant && bl_json_read_within(&item, opening->variant, strlen(opening->variant), &files->limits))
        text = bl_json_text(item.root, "text");
    else if (!*opening->variant && opening->file->size <= files->limits.document)
        text = bl_files_read_all(files, opening->file, &scratch);
    bl_document_options options = {opening->file->path, &bl_graphs_kind, files->limits, scratch.allocator};
    bl_document *document =
        text ? bl_document_read_among(text, item.root ? strlen(text) : opening->file->size, &options, files->source)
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
    } else if (document) {
        use_lengths(bl_document_graph(document), bl_json_given(item.root, "lengths"));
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
    for (int i = 0; document && i < document->json.diagnostic_count; i++)
        recorded->lacks_files |= strcmp(document->json.diagnostics[i].code, "missing-file") == 0;
    recorded->posed = document ? bl_document_graph(document) : recorded->logic;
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
        compile(reader, recorded);
        if (json->error_count || json->arena->failed)
            return;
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

/* The target of each kind: a document, its side file, a request and a query, put to all that the kind answers. */
#include "targets.h"

#include <string.h>

enum { REQUEST = 2, QUERY = 3 };

/** The query is a JSON object, so that it is mutated as the other parts are. */
static const char *find_parameter(void *context, const char *name) {
    const bl_json *query = context;
    const bl_json_value *value = bl_json_member(query->root, name);
    if (!value || bl_json_is(value, BL_JSON_STRING))
        return value ? value->text : NULL;
    return bl_arena_copy(query->arena, query->text + value->start, value->end - value->start);
}

static bool ask(const fuzz_run *run, const bl_document *document, const bl_operation *operation,
                const bl_source *source) {
    bl_json request = {.arena = run->arena}, query;
    bool has_body = strcmp(operation->method, "GET") != 0 && strcmp(operation->method, "DELETE") != 0;
    if (!fuzz_read_json(run, QUERY, &query))
        query.root = NULL;
    if (has_body && operation->media_type) {
        request.size = run->parts[REQUEST].size;
        request.text = bl_arena_copy(run->arena, run->parts[REQUEST].bytes, request.size);
    } else if (has_body && !fuzz_read_json(run, REQUEST, &request)) {
        return false;
    }
    const char *part = find_parameter(&query, "*");
    bl_reader reader = {&request, fuzz_limits, .strict = true};
    bl_buffer reply = {0};
    bl_call call = {document,
                    &reader,
                    find_parameter,
                    .context = &query,
                    .reply = &reply,
                    .part = part ? part : "",
                    .source = operation->reads_files ? source : NULL};
    bool is_done = operation->run(&call) == BL_DONE;
    REQUIRE(is_done || call.failure || request.error_count);
    if (is_done && (has_body || !operation->media_type))
        fuzz_require_json(run, &reply);
    bl_buffer_free(&reply);
    return is_done;
}

bool fuzz_document(const fuzz_run *run) {
    const bl_kind *kind = bl_kind_named(run->target->name);
    bl_source source = fuzz_project(run);
    bl_document *document = bl_document_read_among(
        run->parts[0].bytes, run->parts[0].size, &(bl_document_options){run->target->path, kind, fuzz_limits}, &source);
    REQUIRE(document != NULL);
    bl_kind_of_content(document->path, document->json.root);
    bool is_valid = bl_document_is_valid(document);
    for (int i = 0; is_valid && i < kind->operation_count; i++)
        ask(run, document, &kind->operations[i], &source);
    for (int i = 0; is_valid && i < kind->edit_count; i++)
        ask(run, document, &kind->edits[i], &source);
    bl_document_destroy(document);
    return is_valid;
}

/** A sheet, then an arsenal or model settings to bring it into. */
bool fuzz_csv(const fuzz_run *run) {
    fuzz_run asking = {run->target, run->arena, {[REQUEST] = run->parts[0], [QUERY] = {"", 0}}};
    bl_document *document =
        bl_document_read(run->parts[1].bytes, run->parts[1].size, &(bl_document_options){"a.json", NULL, fuzz_limits});
    const bl_kind *kind = bl_document_is_valid(document) ? document->kind : NULL;
    bool is_taken = false;
    for (int i = 0; kind && i < kind->edit_count; i++)
        is_taken |= kind->edits[i].media_type && ask(&asking, document, &kind->edits[i], NULL);
    bl_document_destroy(document);
    return is_taken;
}

#include "engines/web/flat/project.h"

#include "base/limits.h"
#include "base/quickhull.h"
#include "data/documents/document.h"
#include "data/library/library.h"
#include "json/diagnostics.h"
#include "json/writer.h"

#include <inttypes.h>
#include <string.h>

/* Files that are gathered for one change. */

typedef struct file_list {
    bl_arena arena;
    bl_file *files;
    int count;
} file_list;

static void destroy_files(void *object) {
    bl_arena_free(&((file_list *)object)->arena);
    bl_free(NULL, object);
}

static const bl_flat_type files_type = {"list of files", destroy_files};

BL_FLAT bl_handle bl_flat_files_create(bl_flat *flat) {
    return bl_flat_add(flat, &files_type, bl_allocate(NULL, 1, sizeof(file_list)));
}

/** NULL for `bytes` removes the file. */
BL_FLAT int bl_flat_files_add(bl_flat *flat, bl_handle handle, const char *path, const void *bytes, size_t size) {
    file_list *list = bl_flat_get(flat, &files_type, handle);
    if (!list)
        return bl_flat_failure(flat);
    bl_file file = {bl_arena_copy(&list->arena, path, strlen(path)),
                    bytes ? bl_arena_copy(&list->arena, bytes, size) : NULL, size};
    bl_file *files = bl_arena_grow(&list->arena, list->files, list->count, sizeof file);
    if (list->arena.failed)
        return bl_flat_lack_memory(flat);
    files[list->count++] = file;
    list->files = files;
    return 0;
}

bl_library *bl_flat_change_library(bl_flat *flat, const bl_library *old, bl_handle files) {
    const file_list *list = bl_flat_get(flat, &files_type, files);
    if (!list)
        return NULL;
    bl_library *empty = old ? NULL : bl_library_create(&(bl_library_options){.hull_volume = bl_quickhull_volume});
    bl_library *library = old || empty ? bl_library_change(old ? old : empty, list->files, list->count) : NULL;
    bl_library_destroy(empty);
    if (!library)
        bl_flat_lack_memory(flat);
    return library;
}

/* Files. `project` is anything that has a library, such as a link. */

/** Replies with a list of paths: those of the valid documents of the kind called `kind`, or with NULL of every file. */
BL_FLAT int bl_flat_paths(bl_flat *flat, bl_handle project, const char *kind) {
    const bl_library *library = bl_flat_library(flat, project);
    if (!library)
        return bl_flat_failure(flat);
    const bl_kind *wanted = bl_kind_named(kind);
    bl_buffer *out = bl_flat_start_reply(flat);
    bl_write_array(out, NULL);
    const char *path;
    for (int i = 0; (path = bl_library_path_at(library, i)) != NULL; i++)
        if (!kind || bl_library_has(library, wanted, path))
            bl_write_text(out, NULL, path);
    bl_write_array_end(out);
    return bl_flat_end_reply(flat);
}

/** Replies with a text that differs when the file's content does, or with nothing when there is no such file. */
BL_FLAT int bl_flat_file_version(bl_flat *flat, bl_handle project, const char *path) {
    const bl_library *library = bl_flat_library(flat, project);
    if (!library)
        return bl_flat_failure(flat);
    uint64_t version = bl_library_file_version(library, path);
    bl_buffer *out = bl_flat_start_reply(flat);
    if (version)
        bl_buffer_print(out, "%" PRIx64, version);
    return bl_flat_end_reply(flat);
}

/* Documents */

/** Replies with the document's JSON, in today's form; or with `wants_path`, with its path. */
BL_FLAT int bl_flat_document(bl_flat *flat, bl_handle project, const char *kind, const char *name, bool wants_path) {
    const bl_library *library = bl_flat_library(flat, project);
    const bl_document *document = library ? bl_flat_find(flat, library, kind, name) : NULL;
    if (!document)
        return bl_flat_failure(flat);
    if (wants_path)
        bl_buffer_add(bl_flat_start_reply(flat), document->path);
    else
        bl_document_write_strict(document, bl_flat_start_reply(flat));
    return bl_flat_end_reply(flat);
}

static const char *find_parameter(void *query, const char *name) {
    return bl_json_text(((const bl_json *)query)->root, name);
}

static int fail_call(bl_flat *flat, bl_outcome outcome, const bl_call *call) {
    const bl_diagnostic *fault = bl_diagnostics_first(call->request->json, BL_ERROR);
    bl_status status = outcome == BL_NOT_FOUND    ? BL_STATUS_NOT_FOUND
                       : outcome == BL_OVER_LIMIT ? BL_STATUS_LIMIT
                                                  : BL_STATUS_INVALID;
    if (call->failure)
        return bl_flat_fail(flat, status, "%s", call->failure);
    return fault ? bl_flat_fail(flat, status, "%s: %s", fault->pointer, fault->message) : bl_flat_lack_memory(flat);
}

int bl_flat_run(bl_flat *flat, const bl_library *library, const bl_document *document, const char *route,
                const char *query, const char *body) {
    const bl_kind *kind = document->kind;
    bl_arena arena = {0};
    bl_json parameters = {&arena}, request = {&arena};
    bl_reader reader = {&request, bl_limits_resolve(NULL), .strict = true};
    bl_source source = library ? bl_library_source(library) : (bl_source){0};
    bl_call call = {document, &reader, find_parameter, NULL, &parameters, bl_flat_start_reply(flat)};
    call.source = library ? &source : NULL;
    const bl_operation *operation = NULL;
    for (int i = 0; i < kind->operation_count && !call.part; i++)
        call.part = bl_operation_match(&arena, operation = &kind->operations[i], route);
    bl_outcome outcome = BL_REFUSED;
    if (!call.part)
        call.failure = bl_arena_print(&arena, "A %s has no route \"%.200s\".", kind->noun, route);
    else if (!operation->run)
        call.failure = bl_arena_print(&arena, "Only the server has the route \"%.200s\".", route);
    else if (query && !bl_json_read(&parameters, query, strlen(query), 0))
        call.failure = "The query is not JSON.";
    else if (!body || bl_json_read_within(&request, body, strlen(body), &reader.limits))
        outcome = operation->run(&call);
    int result = arena.failed         ? bl_flat_lack_memory(flat)
                 : outcome == BL_DONE ? bl_flat_end_reply(flat)
                                      : fail_call(flat, outcome, &call);
    bl_arena_free(&arena);
    return result;
}

/** A library leaves a recording unread, so it is read for each question. */
static int ask_unread(bl_flat *flat, const bl_library *library, const bl_document_options *options, const char *route,
                      const char *query, const char *body) {
    bl_buffer bytes = {0};
    bl_error error;
    bl_source source = bl_library_source(library);
    bl_document *document = NULL;
    int result;
    if (bl_library_read_file(library, options->path, &bytes, &error) != BL_STATUS_OK)
        result = bl_flat_fail_with(flat, &error);
    else if ((document = bl_document_read_among(bl_buffer_text(&bytes), bytes.size, options, &source)) == NULL)
        result = bl_flat_lack_memory(flat);
    else if (!bl_document_is_valid(document))
        result = bl_flat_fail(flat, BL_STATUS_INVALID, "%.300s is no valid %s.", options->path, options->kind->noun);
    else
        result = bl_flat_run(flat, library, document, route, query, body);
    bl_document_destroy(document);
    bl_buffer_free(&bytes);
    return result;
}

/** bl_flat_run() on a document of the project. A recording is named by its path. */
BL_FLAT int bl_flat_ask(bl_flat *flat, bl_handle project, const char *kind, const char *name, const char *route,
                        const char *query, const char *body) {
    const bl_library *library = bl_flat_library(flat, project);
    const bl_kind *wanted = bl_kind_named(kind);
    if (library && wanted && wanted->is_for_tools)
        return ask_unread(flat, library, &(bl_document_options){name, wanted}, route, query, body);
    const bl_document *document = library ? bl_flat_find(flat, library, kind, name) : NULL;
    return document ? bl_flat_run(flat, library, document, route, query, body) : bl_flat_failure(flat);
}

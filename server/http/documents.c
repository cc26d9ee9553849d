/* The files of one kind, by name. Nothing here knows which kind. */
#include "base/path.h"
#include "document/document.h"
#include "http/handlers.h"
#include "json/patch.h"
#include "json/writer.h"

#include <string.h>
#include <strings.h>

/* A patch that loses a race with another kind of write is applied again to what won. */
enum { MOST_PATCH_ATTEMPTS = 16, MOST_NAMESAKES = 100 };

typedef struct namesakes {
    bl_arena *arena;
    const char *wanted_path;
    const char *paths[MOST_NAMESAKES];
    int count;
} namesakes;

static bool add_namesake(void *context, const bl_stored_file *file) {
    namesakes *found = context;
    if (!found->wanted_path || strcmp(file->path, found->wanted_path) == 0)
        found->paths[found->count++] = bl_arena_print(found->arena, "%s", file->path);
    return found->count < MOST_NAMESAKES;
}

static bool refuse_with_paths(bl_request *request, const namesakes *found) {
    bl_buffer *out = bl_problem_extend(request);
    bl_write_texts(out, "paths", found->paths, found->count);
    bl_write_object_end(out);
    return false;
}

static bool check_name(bl_request *request, const char *name) {
    return (*name && !strchr(name, '/')) ||
           bl_reply_problem(
               request, 400, "bad-path",
               "The name \"%.200s\" can't be a file's. Choose one with no \"/\", and put folders in ?path=.", name);
}

/** Finds the file that the request names; its revision is 0 when there is none. Returns false, having replied, when
 * several are. */
static bool look_up(bl_request *request, bl_moment at, bl_stored_file *file) {
    namesakes found = {&request->arena, bl_request_query(request, "path")};
    *file = (bl_stored_file){0};
    if (found.wanted_path && !bl_request_check_path(request, found.wanted_path))
        return false;
    bl_db_list_named(bl_request_db(request), at, request->kind->name, request->name, add_namesake, &found);
    if (found.count > 1) {
        bl_reply_problem(request, 409, "ambiguous-name",
                         "Several files go by the name \"%.200s\". Pick one of \"paths\" with ?path=.", request->name);
        return refuse_with_paths(request, &found);
    }
    if (found.count)
        bl_db_find_file(bl_request_db(request), at, found.paths[0], &request->arena, file);
    return true;
}

static bool find(bl_request *request, bl_moment at, bl_stored_file *file) {
    if (!look_up(request, at, file))
        return false;
    if (!file->path)
        bl_reply_problem(request, 404, "unknown-file", "There is no %s called \"%.200s\".", request->kind->noun,
                         request->name);
    return file->path != NULL;
}

static bl_moment head_of(const bl_request *request) {
    return (bl_moment){request->project.id, .is_head = true};
}

static bl_document *read_as_kind(bl_request *request, const bl_buffer *bytes, const char *path) {
    return bl_document_read(bytes->bytes, bytes->size,
                            &(bl_document_options){path, request->kind, request->server->limits});
}

/** Reads a stored document, and ends the request's read. Returns NULL, having replied, when it is not valid as it
 * stands. */
static bl_document *load(bl_request *request, const bl_stored_file *file) {
    bl_buffer bytes = {0};
    bool was_read = bl_db_read_content(bl_request_db(request), &file->content, &bytes);
    bl_document *document = bl_request_end_read(request) && was_read ? read_as_kind(request, &bytes, file->path) : NULL;
    bl_buffer_free(&bytes);
    if (document && !bl_document_is_valid(document)) {
        bl_reply_diagnostics(request, 409, "invalid-document", &document->json);
        bl_document_destroy(document);
        return NULL;
    }
    return document;
}

void bl_get_document(bl_request *request) {
    bl_moment at;
    bl_stored_file file;
    if (!bl_request_moment(request, &at) || !find(request, at, &file))
        return;
    bl_document *document = file.is_converted ? load(request, &file) : NULL;
    if (document)
        bl_reply_file(request, &file, &(bl_buffer){(char *)document->current_text, document->current_size});
    else if (!file.is_converted)
        bl_reply_file(request, &file, NULL);
    bl_document_destroy(document);
}

/** Without this check, a document could be put by one name and then answer only to another. */
static bool would_answer_to(bl_request *request, const char *name, const char *path) {
    if (strcmp(bl_path_stem(&request->arena, path), name) == 0)
        return true;
    bl_document *document = bl_body_load(request) ? read_as_kind(request, &request->body.bytes, path) : NULL;
    if (!document)
        return false;
    bool answers = !bl_document_is_valid(document) || strcmp(bl_document_name(document), name) == 0;
    bl_document_destroy(document);
    return answers || bl_reply_problem(request, 400, "bad-path",
                                       "The %s at \"%s\" would not be called \"%.200s\". Make the two agree.",
                                       request->kind->noun, path, name);
}

/** Gives a new document its path: the one in `?path=`, or one in its kind's usual folder. */
static bool place(bl_request *request, const char *name, bl_change *change) {
    const bl_kind *kind = request->kind;
    change->path = bl_request_query(request, "path");
    if (!change->path && !check_name(request, name))
        return false;
    if (!change->path)
        change->path = bl_arena_print(&request->arena, "%s/%s%s", kind->folder, name, kind->extension);
    if (!bl_request_check_path(request, change->path))
        return false;
    if (!bl_text_ends_with_ignoring_case(change->path, kind->extension) || bl_path_is_side_file(change->path))
        return bl_reply_problem(request, 400, "bad-path",
                                "\"%s\" can't hold a %s: that ends with %s, and not with .backlot.json.", change->path,
                                kind->noun, kind->extension);
    if (!would_answer_to(request, name, change->path))
        return false;
    bl_db_find_file(bl_request_db(request), head_of(request), change->path, &request->arena, &change->before);
    return true;
}

void bl_put_document(bl_request *request) {
    bl_change change = {.content = bl_body_content(request), .kind = request->kind};
    if (!look_up(request, head_of(request), &change.before))
        return;
    change.path = change.before.path;
    if ((change.path || place(request, request->name, &change)) && bl_request_check_conditions(request, &change, true))
        bl_request_write(request, &change, NULL);
}

/** The name that the body gives itself. Returns NULL, having replied, when it gives none. */
static const char *own_name(bl_request *request) {
    bl_document *document = bl_body_load(request) ? read_as_kind(request, &request->body.bytes, NULL) : NULL;
    const char *name = NULL;
    if (document && !bl_document_is_valid(document))
        bl_reply_diagnostics(request, 422, "invalid-document", &document->json);
    else if (document && !*bl_document_name(document))
        bl_reply_problem(request, 400, "bad-parameter", "Give the new %s a name, with ?name=.", request->kind->noun);
    else if (document)
        name = bl_arena_print(&request->arena, "%s", bl_document_name(document));
    bl_document_destroy(document);
    return name;
}

void bl_post_document(bl_request *request) {
    const char *name = bl_request_query(request, "name"), *path = bl_request_query(request, "path");
    if (!name)
        name = path ? bl_path_stem(&request->arena, path) : own_name(request);
    bl_change change = {.content = bl_body_content(request), .kind = request->kind, .if_revision = BL_NO_FILE};
    if (!name || !place(request, name, &change))
        return;
    namesakes taken = {&request->arena, path};
    bl_db_list_named(bl_request_db(request), head_of(request), request->kind->name, name, add_namesake, &taken);
    if (!taken.count && !change.before.revision && bl_request_write(request, &change, NULL) != BL_COMMIT_STALE)
        return;
    if (!taken.count)
        taken.paths[taken.count++] = change.path;
    bl_reply_problem(request, 409, "exists",
                     "\"%s\" has that name already. Change it with PUT or PATCH, or choose another name.",
                     taken.paths[0]);
    refuse_with_paths(request, &taken);
}

void bl_delete_document(bl_request *request) {
    bl_change change = {.deletes = true};
    if (!find(request, head_of(request), &change.before))
        return;
    change.path = change.before.path;
    if (bl_request_check_conditions(request, &change, true))
        bl_request_write(request, &change, NULL);
}

static bool has_type(const char *header, const char *type) {
    return strncasecmp(header, type, strlen(type)) == 0 && strchr("; ", header[strlen(type)]);
}

/** Plain JSON, and what curl sends by default, is taken for whichever form it has the shape of. */
static bool read_patch(bl_request *request, bl_json *patch, bl_patch_form *form) {
    const char *type = bl_request_header(request, "Content-Type");
    bool is_plain = !type || has_type(type, "application/json") || has_type(type, "application/x-www-form-urlencoded");
    *form = !is_plain && has_type(type, "application/json-patch+json") ? BL_JSON_PATCH : BL_MERGE_PATCH;
    if (!is_plain && *form == BL_MERGE_PATCH && !has_type(type, "application/merge-patch+json")) {
        bl_reply_problem(request, 415, "unknown-patch-type",
                         "Send application/json-patch+json or application/merge-patch+json.");
        bl_reply_header(request, "Accept-Patch", "application/json-patch+json, application/merge-patch+json");
        return false;
    }
    if (!bl_body_read_json(request, patch))
        return false;
    if (is_plain && bl_json_is(patch->root, cJSON_Array))
        *form = BL_JSON_PATCH;
    return true;
}

static bool apply(bl_request *request, const bl_document *document, bl_json *patch, bl_patch_form form,
                  bl_buffer *out) {
    static const struct {
        int status;
        const char *code;
    } refusals[] = {
        [BL_PATCH_MALFORMED] = {400, "bad-patch"},
        [BL_PATCH_NO_TARGET] = {409, "patch-target"},
        [BL_PATCH_TEST_FAILED] = {409, "patch-test"},
        [BL_PATCH_TOO_LARGE] = {413, "limit"},
    };
    const bl_limits *limits = &request->server->limits;
    bl_arena scratch = {0};
    bl_json upgraded = {.arena = &scratch};
    bl_patch_result result = BL_PATCH_NO_MEMORY;
    if (!document->is_legacy ||
        bl_json_read(&upgraded, document->current_text, document->current_size, limits->nesting))
        result = bl_patch_apply(document->is_legacy ? &upgraded : &document->json, patch, form, limits, out);
    bl_arena_free(&scratch);
    if (result == BL_PATCH_NO_MEMORY)
        return bl_reply_no_memory(request);
    return result == BL_PATCH_APPLIED ||
           bl_reply_diagnostics(request, refusals[result].status, refusals[result].code, patch);
}

/** Returns true when the file changed under it, and the patch should be applied again. */
static bool try_patch(bl_request *request, bl_json *patch, bl_patch_form form) {
    bl_change change = {.kind = request->kind};
    if (!find(request, head_of(request), &change.before))
        return false;
    change.path = change.before.path;
    bl_document *document = bl_request_check_conditions(request, &change, false) ? load(request, &change.before) : NULL;
    bl_buffer patched = {0};
    bool is_stale = false;
    if (document && apply(request, document, patch, form, &patched)) {
        bl_json note = {.arena = &request->arena};
        if (bl_document_is_converted(document))
            bl_note_conversion(&note, document);
        change.content = bl_content_of(patched.bytes, patched.size);
        change.if_revision = change.before.revision;
        is_stale = bl_request_write(request, &change, &note) == BL_COMMIT_STALE;
    }
    bl_buffer_free(&patched);
    bl_document_destroy(document);
    return is_stale;
}

void bl_patch_document(bl_request *request) {
    bl_json patch;
    bl_patch_form form;
    bl_stored_file file;
    if (!read_patch(request, &patch, &form) || !find(request, head_of(request), &file) || !bl_request_end_read(request))
        return;
    size_t hash = (size_t)request->project.id;
    for (const char *at = file.path; *at; at++)
        hash = hash * 31 + (unsigned char)*at;
    pthread_mutex_t *turn = &request->server->patch_locks[hash % BL_PATCH_LOCKS];
    pthread_mutex_lock(turn);
    for (int tries = 1; try_patch(request, &patch, form) && tries < MOST_PATCH_ATTEMPTS; tries++)
        continue;
    pthread_mutex_unlock(turn);
}

void bl_validate_document(bl_request *request) {
    bl_document *document =
        bl_body_load(request) ? read_as_kind(request, &request->body.bytes, bl_request_query(request, "path")) : NULL;
    if (!document)
        return;
    bl_buffer *out = bl_reply_json(request, 200);
    bl_write_object(out, NULL);
    bl_write_flag(out, "valid", bl_document_is_valid(document));
    bl_write_text(out, "summary", bl_document_summary(document));
    bl_write_array(out, "diagnostics");
    bl_diagnostics_write(out, &document->json, NULL);
    bl_write_array_end(out);
    bl_write_object_end(out);
    bl_document_destroy(document);
}

static const bl_operation *find_operation(bl_request *request) {
    const bl_kind *kind = request->kind;
    for (const bl_operation *operation = kind->operations; operation < kind->operations + kind->operation_count;
         operation++) {
        if (strcmp(operation->route, request->rest) != 0)
            continue;
        if (strcmp(operation->method, request->route->method) == 0)
            return operation;
        bl_reply_problem(request, 405, "wrong-method", "This route takes %s.", operation->method);
        bl_reply_header(request, "Allow", operation->method);
        return NULL;
    }
    bl_reply_problem(request, 404, "unknown-route", "A %s has no route \"%.200s\". See /api/v1/openapi.yaml.",
                     kind->noun, request->rest);
    return NULL;
}

static const char *call_parameter(void *request, const char *name) {
    return bl_request_query(request, name);
}

static bool call_is_cancelled(void *context) {
    const bl_request *request = context;
    return atomic_load(&request->server->is_stopping);
}

void bl_run_operation(bl_request *request) {
    const bl_operation *operation = find_operation(request);
    bl_json body = {.arena = &request->arena};
    bl_moment at;
    bl_stored_file file;
    if (!operation || (request->route->body != BL_BODY_NONE && !bl_body_read_json(request, &body)) ||
        !bl_request_moment(request, &at) || !find(request, at, &file))
        return;
    bl_document *document = load(request, &file);
    if (!document)
        return;
    bl_reader reader = {&body, request->server->limits, .strict = true};
    bl_call call = {document, &reader, call_parameter, call_is_cancelled, request, bl_reply_json(request, 200)};
    bl_outcome outcome = operation->run(&call);
    if (outcome == BL_REFUSED)
        bl_reply_diagnostics(request, 422, "bad-request", &body);
    else if (outcome == BL_NOT_FOUND)
        bl_reply_problem(request, 404, "unknown-name", "%s", call.failure);
    else if (outcome == BL_OVER_LIMIT)
        bl_reply_problem(request, 422, "limit", "%s", call.failure);
    else if (outcome == BL_CANCELLED)
        bl_reply_problem(request, 503, "stopping", "The server is stopping.");
    bl_document_destroy(document);
}

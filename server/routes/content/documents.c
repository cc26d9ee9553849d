/* The files of one kind, by name. Nothing here knows which kind. */
#include "routes/content/documents.h"
#include "base/path.h"
#include "data/documents/document.h"
#include "project/view.h"
#include "routes/content/content.h"
#include "routes/content/writes.h"
#include "json/writer.h"

#include <string.h>

enum { MOST_SAME_NAME = 100 };

typedef struct same_name {
    bl_arena *arena;
    const char *wanted_path;
    const char *paths[MOST_SAME_NAME];
    int count;
} same_name;

static bool add_same_name(void *context, const bl_stored_file *file) {
    same_name *found = context;
    if (!found->wanted_path || strcmp(file->path, found->wanted_path) == 0)
        found->paths[found->count++] = bl_arena_print(found->arena, "%s", file->path);
    return found->count < MOST_SAME_NAME;
}

static bool refuse_with_paths(bl_request *request, const same_name *found) {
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
static bool look_up(bl_request *request, bl_project_state at, bl_stored_file *file) {
    same_name found = {&request->arena, bl_request_query(request, "path")};
    *file = (bl_stored_file){0};
    if (found.wanted_path && !bl_request_check_path(request, found.wanted_path))
        return false;
    bl_db_list_named(bl_request_db(request), at, request->kind->name, request->name, add_same_name, &found);
    if (found.count > 1) {
        bl_reply_problem(request, 409, "ambiguous-name",
                         "Several files go by the name \"%.200s\". Pick one of \"paths\" with ?path=.", request->name);
        return refuse_with_paths(request, &found);
    }
    if (found.count)
        bl_db_find_file(bl_request_db(request), at, found.paths[0], &request->arena, file);
    return true;
}

bool bl_request_find_document(bl_request *request, bl_project_state at, bl_stored_file *file) {
    if (!look_up(request, at, file))
        return false;
    if (!file->path)
        bl_reply_problem(request, 404, "unknown-file", "There is no %s called \"%.200s\".", request->kind->noun,
                         request->name);
    return file->path != NULL;
}

static bl_project_state head_of(const bl_request *request) {
    return (bl_project_state){request->project.id, .is_head = true};
}

static bl_document *read_as_kind(bl_request *request, const bl_buffer *bytes, const char *path,
                                 const bl_project_state *among) {
    bl_view view;
    if (among)
        bl_view_start(&view, &request->server->projects, bl_request_db(request), *among, &request->arena);
    return bl_document_read_among(bytes->bytes, bytes->size,
                                  &(bl_document_options){path, request->kind, request->server->limits},
                                  among ? &view.source : NULL);
}

bl_document *bl_request_load(bl_request *request, const bl_stored_file *file, const bl_project_state *among) {
    bl_buffer bytes = {0};
    bl_document *document = bl_db_read_content(bl_request_db(request), &file->content, &bytes)
                                ? read_as_kind(request, &bytes, file->path, among)
                                : NULL;
    bl_buffer_free(&bytes);
    if (!bl_request_end_read(request)) {
        bl_document_destroy(document);
        return NULL;
    }
    if (document && !bl_document_is_valid(document) && !(request->takes_invalid && document->is_json)) {
        bl_reply_diagnostics(request, 409, "invalid-document", &document->json);
        bl_document_destroy(document);
        return NULL;
    }
    return document;
}

/** A program that asks for JSON gets strict JSON, unless it is an editor and wants the comments too. */
static void reply_converted(bl_request *request, const bl_stored_file *file, const bl_document *document) {
    if (!document->json.is_relaxed || bl_text_equal(bl_request_query(request, "asWritten"), "true")) {
        bl_reply_file(request, file, &(bl_buffer){(char *)document->current_text, document->current_size});
        return;
    }
    bl_buffer strict = {0};
    bl_document_write_strict(document, &strict);
    if (strict.failed)
        bl_reply_no_memory(request);
    else
        bl_reply_file(request, file, &strict);
    bl_buffer_free(&strict);
}

void bl_get_document(bl_request *request) {
    bl_project_state at;
    bl_stored_file file;
    if (!bl_request_state(request, &at) || !bl_request_find_document(request, at, &file))
        return;
    /* Converting a large document would hold up every connection of an HTTP thread. */
    request->needs_worker = file.is_converted && !request->is_on_worker;
    if (request->needs_worker)
        return;
    bl_document *document = file.is_converted ? bl_request_load(request, &file, NULL) : NULL;
    if (document)
        reply_converted(request, &file, document);
    else if (!file.is_converted)
        bl_reply_file(request, &file, NULL);
    bl_document_destroy(document);
}

/** Without this check, a document could be PUT under one name and then be found only under another. */
static bool would_answer_to(bl_request *request, const char *name, const char *path) {
    if (strcmp(bl_path_stem(&request->arena, path), name) == 0)
        return true;
    bl_document *document = bl_body_load(request) ? read_as_kind(request, &request->body.bytes, path, NULL) : NULL;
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
    change->path = kind->only_path ? kind->only_path : bl_request_query(request, "path");
    if (!change->path && !check_name(request, name))
        return false;
    if (!change->path)
        change->path = bl_arena_print(&request->arena, "%s/%s%s", kind->folder, name, kind->extension);
    if (!bl_request_check_path(request, change->path))
        return false;
    const bl_kind *by_path = bl_kind_of_path(change->path);
    if (by_path && by_path->only_path && by_path != kind)
        return bl_reply_problem(request, 400, "bad-path", "\"%s\" is the project's %s. Choose another path.",
                                change->path, by_path->noun);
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
    bl_document *document = bl_body_load(request) ? read_as_kind(request, &request->body.bytes, NULL, NULL) : NULL;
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
    same_name taken = {&request->arena, path};
    bl_db_list_named(bl_request_db(request), head_of(request), request->kind->name, name, add_same_name, &taken);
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
    if (!bl_request_find_document(request, head_of(request), &change.before))
        return;
    change.path = change.before.path;
    if (bl_request_check_conditions(request, &change, true))
        bl_request_write(request, &change, NULL);
}

void bl_validate_document(bl_request *request) {
    bl_project_state at;
    if (!bl_body_load(request) || !bl_request_state(request, &at))
        return;
    /* With no path it is taken to be in its kind's usual folder, from where it finds the files that it refers to. */
    const char *path = bl_request_query(request, "path");
    if (path && !bl_request_check_path(request, path))
        return;
    bl_document *document =
        read_as_kind(request, &request->body.bytes,
                     path ? path : bl_arena_print(&request->arena, "%s/", request->kind->folder), &at);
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

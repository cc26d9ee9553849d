/* Changing part of a document: by a patch that the caller sends, or by one that an edit of its kind works out. */
#include "data/documents/document.h"
#include "project/versions.h"
#include "routes/content/content.h"
#include "routes/content/documents.h"
#include "routes/content/writes.h"
#include "json/patch.h"

#include <string.h>
#include <strings.h>

/* A patch that loses a race with another kind of write is applied again to what won. */
enum { MOST_PATCH_ATTEMPTS = 16 };

typedef struct patching {
    bl_json body;
    bl_patch_form form;
    const bl_operation *edit; /**< When set, the body is for this, and no patch. */
} patching;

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
    if (is_plain && bl_json_is(patch->root, BL_JSON_ARRAY))
        *form = BL_JSON_PATCH;
    return true;
}

bool bl_request_apply_patch(bl_request *request, const bl_json *text, bl_json *patch, bl_patch_form form,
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
    bl_patch_result result = bl_patch_apply(text, patch, form, &request->server->limits, out);
    if (result == BL_PATCH_NO_MEMORY)
        return bl_reply_no_memory(request);
    return result == BL_PATCH_APPLIED ||
           bl_reply_diagnostics(request, refusals[result].status, refusals[result].code, patch);
}

static bool apply(bl_request *request, const bl_document *document, bl_json *patch, bl_patch_form form,
                  bl_buffer *out) {
    if (!document->is_legacy)
        return bl_request_apply_patch(request, &document->json, patch, form, out);
    bl_json upgraded = {.arena = &request->arena, .syntax = document->json.syntax};
    return bl_json_read(&upgraded, document->current_text, document->current_size, request->server->limits.nesting)
               ? bl_request_apply_patch(request, &upgraded, patch, form, out)
               : bl_reply_no_memory(request);
}

static bool work_out(bl_request *request, const bl_document *document, patching *p, bl_buffer *out) {
    if (!p->edit)
        return apply(request, document, &p->body, p->form, out);
    bl_buffer text = {0};
    bl_json body = p->body, patch = {.arena = &request->arena};
    bool is_done = bl_request_call(request, p->edit, document, &body, NULL, &text) &&
                   (bl_json_read(&patch, bl_buffer_text(&text), text.size, request->server->limits.nesting + 2) ||
                    bl_reply_no_memory(request)) &&
                   apply(request, document, &patch, BL_JSON_PATCH, out);
    bl_buffer_free(&text);
    return is_done;
}

/** The revision that the patch was written for: under `?merge=true` it may be an earlier one. */
static bool find_patched(bl_request *request, bl_change *change, bl_stored_file *file) {
    *file = change->before;
    if (!bl_request_check_conditions(request, change, false))
        return false;
    return change->if_revision <= 0 ||
           bl_revision_find(bl_request_db(request), request->project.id, change->path, change->if_revision,
                            &request->arena, file) ||
           bl_reply_problem(request, 412, "stale", "\"%s\" has no revision %lld to merge from. Read it again.",
                            change->path, (long long)change->if_revision);
}

/** Finds the file by its name in a kind's routes, and else by its path. It then sets the kind that the file has. */
static bool find_target(bl_request *request, bl_stored_file *file) {
    bl_project_state head = {request->project.id, .is_head = true};
    if (request->name)
        return bl_request_find_document(request, head, file);
    if (!bl_db_find_file(bl_request_db(request), head, request->rest, &request->arena, file))
        return bl_reply_problem(request, 404, "unknown-file", "There is no file \"%s\".", request->rest);
    request->kind = bl_kind_named(file->kind);
    return true;
}

/** A file of no kind is read as JSON and no more, whatever its name or its content suggests. */
static bool patch_plain_file(bl_request *request, const bl_stored_file *file, patching *p, bl_buffer *out) {
    if (file->content.size > request->server->limits.document)
        return bl_reply_problem(request, 413, "limit",
                                "\"%s\" is over the document limit (max-document). Replace it with PUT.", file->path);
    bl_buffer bytes = {0};
    bl_json json = {.arena = &request->arena, .syntax = bl_kind_syntax(NULL)};
    bool is_done = bl_db_read_content(bl_request_db(request), &file->content, &bytes) && bl_request_end_read(request) &&
                   (bl_json_read_within(&json, bytes.bytes, bytes.size, &request->server->limits) ||
                    bl_reply_diagnostics(request, 409, "invalid-document", &json)) &&
                   bl_request_apply_patch(request, &json, &p->body, p->form, out);
    bl_buffer_free(&bytes);
    return is_done;
}

/** Returns true when the file changed under it, and the patch should be applied again. */
static bool try_patch(bl_request *request, patching *p) {
    bl_project_state head = {request->project.id, .is_head = true};
    bl_change change = {0};
    if (!find_target(request, &change.before))
        return false;
    change.kind = request->name ? request->kind : NULL;
    change.path = change.before.path;
    bl_stored_file file;
    if (!find_patched(request, &change, &file))
        return false;
    bl_document *document = request->kind ? bl_request_load(request, &file, p->edit ? &head : NULL) : NULL;
    bl_buffer patched = {0};
    bool is_stale = false;
    if (request->kind ? document && work_out(request, document, p, &patched)
                      : patch_plain_file(request, &file, p, &patched)) {
        bl_json note = {.arena = &request->arena};
        if (document && bl_document_is_converted(document))
            bl_note_conversion(&note, document);
        change.content = bl_content_of(patched.bytes, patched.size);
        change.if_revision = file.revision;
        is_stale = bl_request_write(request, &change, &note) == BL_COMMIT_STALE;
    }
    bl_buffer_free(&patched);
    bl_document_destroy(document);
    return is_stale;
}

static void patch_under_mutex(bl_request *request, patching *p) {
    bl_stored_file file;
    if (!find_target(request, &file) || !bl_request_end_read(request))
        return;
    pthread_mutex_t *mutex =
        &request->server->committer.file_mutexes[bl_file_mutex_index(request->project.id, file.path)];
    bl_meter_lock(mutex);
    request->holds_file_mutex = true;
    for (int tries = 1; try_patch(request, p) && tries < MOST_PATCH_ATTEMPTS; tries++)
        continue;
    request->holds_file_mutex = false;
    pthread_mutex_unlock(mutex);
}

void bl_patch_document(bl_request *request) {
    patching p = {0};
    if ((request->name || bl_request_check_path(request, request->rest)) && read_patch(request, &p.body, &p.form))
        patch_under_mutex(request, &p);
}

void bl_run_edit(bl_request *request) {
    patching p = {
        .body.arena = &request->arena,
        .edit = bl_request_operation(request, request->route->method, request->kind->edits, request->kind->edit_count)};
    if (!p.edit || !bl_body_load(request))
        return;
    if (p.edit->media_type)
        p.body = (bl_json){&request->arena, request->body.bytes.bytes, request->body.size};
    if (p.edit->media_type || request->body.size == 0 || bl_body_read_json(request, &p.body))
        patch_under_mutex(request, &p);
}

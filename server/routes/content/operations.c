/* A kind's operations: the routes under one of its documents. */
#include "data/documents/document.h"
#include "intake/decode.h"
#include "project/view.h"
#include "routes/content/content.h"
#include "routes/content/documents.h"
#include "routes/content/writes.h"
#include "json/writer.h"

#include <string.h>

static void add_methods(bl_request *request, const bl_operation *operations, int count, bl_buffer *methods) {
    for (int i = 0; i < count; i++)
        if (bl_operation_match(&request->arena, &operations[i], request->rest))
            bl_buffer_print(methods, "%s%s", methods->size ? ", " : "", operations[i].method);
}

const bl_operation *bl_request_operation(bl_request *request, const char *method, const bl_operation *operations,
                                         int count) {
    const bl_kind *kind = request->kind;
    for (int i = 0; i < count; i++)
        if (strcmp(operations[i].method, method) == 0 &&
            bl_operation_match(&request->arena, &operations[i], request->rest))
            return &operations[i];
    bl_buffer methods = {0};
    add_methods(request, kind->operations, kind->operation_count, &methods);
    add_methods(request, kind->edits, kind->edit_count, &methods);
    if (methods.size) {
        bl_reply_problem(request, 405, "wrong-method", "This route takes %s.", methods.bytes);
        bl_reply_header(request, "Allow", bl_arena_print(&request->arena, "%s", methods.bytes));
    } else {
        bl_reply_problem(request, 404, "unknown-route", "A %s has no route \"%.200s\". See /api/v1/openapi.yaml.",
                         kind->noun, request->rest);
    }
    bl_buffer_free(&methods);
    return NULL;
}

static const char *call_parameter(void *request, const char *name) {
    return bl_request_query(request, name);
}

static bool call_is_cancelled(void *context) {
    const bl_request *request = context;
    return atomic_load(&request->server->is_stopping);
}

bool bl_request_call(bl_request *request, const bl_operation *operation, const bl_document *document, bl_json *body,
                     bl_view *view, bl_buffer *reply) {
    bl_reader reader = {body, request->server->limits, .strict = true};
    bl_call call = {document,
                    &reader,
                    call_parameter,
                    call_is_cancelled,
                    request,
                    reply,
                    .part = bl_operation_match(&request->arena, operation, request->rest)};
    if (operation->reads_files && view) {
        /* The read that the document came from is over, and the head may have moved since. */
        view->db = bl_request_db(request);
        view->at.is_head = false;
        call.source = &view->source;
    }
    bool is_text = !operation->media_type || bl_decode_sheet(body, bl_request_query(request, "encoding"));
    bl_outcome outcome = is_text ? operation->run(&call) : BL_REFUSED;
    if (call.source && !bl_request_end_read(request))
        return false;
    if (outcome == BL_REFUSED && call.failure)
        bl_reply_problem(request, 422, "bad-request", "%s", call.failure);
    else if (outcome == BL_REFUSED)
        bl_reply_diagnostics(request, 422, "bad-request", body);
    else if (outcome == BL_NOT_FOUND)
        bl_reply_problem(request, 404, "unknown-name", "%s", call.failure);
    else if (outcome == BL_OVER_LIMIT)
        bl_reply_problem(request, 422, "limit", "%s", call.failure);
    else if (outcome == BL_CANCELLED)
        bl_reply_problem(request, 503, "stopping", "The server is stopping.");
    return outcome == BL_DONE;
}

void bl_run_operation(bl_request *request) {
    const bl_operation *operation = bl_request_operation(request, request->route->method, request->kind->operations,
                                                         request->kind->operation_count);
    bl_json body = {.arena = &request->arena};
    bl_project_state at;
    bl_stored_file file;
    if (!operation || (request->route->body != BL_BODY_NONE && !bl_body_read_json(request, &body)) ||
        !bl_request_state(request, &at) || !bl_request_find_document(request, at, &file))
        return;
    request->takes_invalid = operation->takes_invalid;
    bl_document *document = bl_request_load(request, &file, &at);
    bl_view view;
    bl_view_start(&view, &request->server->projects, NULL, at, &request->arena);
    if (document && bl_request_call(request, operation, document, &body, &view, bl_reply_json(request, 200)) &&
        operation->media_type) {
        /* With the ETag, the edited text can come back as a change to this revision. */
        request->reply.type = operation->media_type;
        bl_reply_header(request, "ETag", bl_etag(request, &file));
        bl_reply_header(request, "Content-Security-Policy", "sandbox");
    }
    bl_document_destroy(document);
}

void bl_list_templates(bl_request *request) {
    bl_buffer *out = bl_reply_json(request, 200);
    bl_write_object(out, NULL);
    bl_write_array(out, "items");
    if (request->kind->write_templates)
        request->kind->write_templates(out, bl_request_query(request, "name"), bl_request_query(request, "model"));
    bl_write_array_end(out);
    bl_write_text(out, "next", NULL);
    bl_write_object_end(out);
}

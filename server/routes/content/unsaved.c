/* Checks and questions for files that an editor holds and has not saved. Nothing is stored. */
#include "project/breakage.h"
#include "routes/content/content.h"
#include "routes/content/documents.h"
#include "json/patch.h"
#include "json/writer.h"

#include <openssl/evp.h>
#include <string.h>

typedef struct file_form {
    const bl_json_value *source;
    const char *path, *text;
    const bl_json_value *patch;
} file_form;

typedef struct call_form {
    const bl_json_value *source;
    const char *method, *route, *base64;
    const bl_json_value *body;
} call_form;

typedef struct unsaved_form {
    const bl_json_value *source;
    const char *path;
    file_form *files;
    int file_count;
    call_form call;
} unsaved_form;

static const bl_field file_fields[] = {
    {"path", BL_TEXT, BL_AT(file_form, path), .rules = BL_REQUIRED},
    {"text", BL_TEXT, BL_AT(file_form, text), .fallback_text = ""},
    {"patch", BL_ANY, BL_AT(file_form, patch)},
};
static const bl_shape file_shape = {"file", BL_FIELDS(file_form, file_fields)};

static const bl_field call_fields[] = {
    {"method", BL_TEXT, BL_AT(call_form, method), .fallback_text = "GET"},
    {"route", BL_TEXT, BL_AT(call_form, route), .rules = BL_REQUIRED},
    {"body", BL_ANY, BL_AT(call_form, body)},
    {"base64", BL_TEXT, BL_AT(call_form, base64), .fallback_text = ""},
};
static const bl_shape call_shape = {"call", BL_FIELDS(call_form, call_fields)};

static const bl_field unsaved_fields[] = {
    {"path", BL_TEXT, BL_AT(unsaved_form, path), .rules = BL_REQUIRED},
    {"files", BL_LIST, BL_LIST_AT(unsaved_form, files, file_count), .shape = &file_shape},
    {"call", BL_OBJECT, BL_AT(unsaved_form, call), .shape = &call_shape},
};
static const bl_shape unsaved_shape = {"request", BL_FIELDS(unsaved_form, unsaved_fields)};

/** A value of the request, read as a text of its own. */
static bl_json part_of(bl_request *request, const bl_json *body, const bl_json_value *value) {
    bl_json part = {.arena = &request->arena};
    if (value)
        bl_json_read(&part, body->text + value->start, value->end - value->start, request->server->limits.nesting);
    return part;
}

/** Only a text that is not plain JSON needs its kind found, for that kind's syntax. */
static const bl_syntax *find_syntax(bl_request *request, bl_view *view, const file_form *file) {
    bl_document_options options = {file->path, .limits = request->server->limits};
    bl_document *document = bl_document_read_among(file->text, strlen(file->text), &options, &view->source);
    const bl_syntax *syntax = bl_kind_syntax(!document ? NULL : document->kind ? document->kind : document->resembles);
    bl_document_destroy(document);
    return syntax;
}

static bool apply_patch(bl_request *request, bl_view *view, const bl_json *body, file_form *file) {
    bl_json text = {.arena = &request->arena}, patch = part_of(request, body, file->patch);
    const bl_limits *limits = &request->server->limits;
    if (!bl_json_read_within(&text, file->text, strlen(file->text), limits) || text.has_repeats) {
        text = (bl_json){&request->arena, .syntax = find_syntax(request, view, file)};
        if (!bl_json_read_within(&text, file->text, strlen(file->text), limits))
            return bl_reply_diagnostics(request, 409, "invalid-document", &text);
    }
    bl_buffer patched = {0};
    bool is_applied = bl_request_apply_patch(request, &text, &patch, BL_JSON_PATCH, &patched);
    file->text = bl_arena_print(&request->arena, "%s", bl_buffer_text(&patched));
    bl_buffer_free(&patched);
    return is_applied;
}

static bool lay_over(bl_request *request, const bl_json *body, unsaved_form *form, bl_view *view) {
    for (file_form *file = form->files; file && file < form->files + form->file_count; file++) {
        if (!bl_request_check_path(request, file->path) || (file->patch && !apply_patch(request, view, body, file)))
            return false;
        if (bl_table_get(&view->changed, file->path))
            return bl_reply_problem(request, 400, "bad-path", "The path \"%s\" is listed twice.", file->path);
        bl_content content = bl_content_of(file->text, strlen(file->text));
        bl_view_change(view, file->path, &content,
                       form->file_count > 1 ? bl_view_name_of(view, file->path, &content) : NULL);
    }
    return true;
}

static void write_findings(bl_buffer *out, const unsaved_form *form, bl_examined file) {
    const bl_document *document = file.document;
    bl_write_flag(out, "valid", document->json.error_count + document->side.error_count == 0);
    bl_write_text(out, "summary", bl_document_summary(document));
    bl_write_array(out, "diagnostics");
    bl_diagnostics_write(out, &document->json, document->path);
    bl_diagnostics_write(out, &document->side, document->side_path);
    bl_write_array_end(out);
    bl_write_object(out, "texts");
    for (int i = 0; i < form->file_count; i++)
        if (form->files[i].patch)
            bl_write_text(out, form->files[i].path, form->files[i].text);
    bl_write_object_end(out);
}

static bool decode(bl_request *request, const char *base64, bl_json *body) {
    size_t length = strlen(base64), padding = strlen(base64 + strcspn(base64, "="));
    unsigned char *bytes = bl_arena_take(&request->arena, length + 1, 1);
    if (!bytes)
        return bl_reply_no_memory(request);
    int size = EVP_DecodeBlock(bytes, (const unsigned char *)base64, (int)length);
    if (padding > 2 || size < (int)padding)
        return bl_reply_problem(request, 422, "bad-request", "\"base64\" is not in Base64.");
    *body = (bl_json){&request->arena, (const char *)bytes, (size_t)size - padding};
    return true;
}

static bool call(bl_request *request, const bl_json *body, const call_form *form, const bl_document *document,
                 bl_view *view, bl_json *own_body, bl_buffer *result) {
    const bl_kind *kind = request->kind = document->kind;
    bool only_asks = strcmp(form->method, "GET") == 0 || strcmp(form->method, "POST") == 0;
    request->rest = form->route;
    const bl_operation *operation =
        only_asks ? bl_request_operation(request, form->method, kind->operations, kind->operation_count)
                  : bl_request_operation(request, form->method, kind->edits, kind->edit_count);
    *own_body = part_of(request, body, form->body);
    if (!operation || (operation->media_type && !decode(request, form->base64, own_body)) ||
        !bl_request_call(request, operation, document, own_body, view, result))
        return false;
    if (operation->media_type && only_asks) {
        bl_buffer text = *result;
        *result = (bl_buffer){.failed = text.failed};
        bl_write_quoted(result, bl_buffer_text(&text), text.size);
        bl_buffer_free(&text);
    }
    return true;
}

static bool can_answer(const bl_document *document, const call_form *form) {
    const bl_kind *kind = document->kind;
    int index = bl_names_find(BL_NAMES(kind->operations, kind->operation_count, route), form->route);
    bool takes_invalid = index >= 0 && kind->operations[index].takes_invalid && strcmp(form->method, "GET") == 0;
    return bl_document_is_valid(document) || (takes_invalid && document->is_json);
}

static void answer(bl_request *request, const bl_json *body, const unsaved_form *form, bl_view *view,
                   bl_examined file) {
    bl_buffer result = {0};
    bl_json own_body = {0};
    bool is_asked = form->call.source && file.document->kind && can_answer(file.document, &form->call);
    if (!is_asked || call(request, body, &form->call, file.document, view, &own_body, &result)) {
        bl_buffer *out = bl_reply_json(request, 200);
        bl_write_object(out, NULL);
        write_findings(out, form, file);
        out->failed |= result.failed;
        if (result.size)
            bl_write_raw(out, "result", result.bytes, result.size);
        if (own_body.diagnostic_count) {
            bl_diagnostics_finish(&own_body);
            bl_write_array(out, "notes");
            bl_diagnostics_write(out, &own_body, NULL);
            bl_write_array_end(out);
        }
        bl_write_object_end(out);
    }
    bl_buffer_free(&result);
}

void bl_post_unsaved(bl_request *request) {
    bl_reader reader;
    unsaved_form form;
    bl_project_state at;
    bl_view view;
    if (!bl_body_read(request, &reader, &unsaved_shape, &form) || !bl_request_check_path(request, form.path) ||
        !bl_request_state(request, &at))
        return;
    bl_view_start(&view, &request->server->projects, bl_request_db(request), at, &request->arena);
    if (!lay_over(request, reader.json, &form, &view))
        return;
    bl_examined file = bl_view_examine(&view, form.path);
    if (file.document && file.document->kind && file.document->kind->governs_others)
        bl_view_report_breakage(&request->server->projects, &view, file.document, &file.document->json);
    if (!file.document)
        bl_reply_problem(request, 404, "unknown-file", "There is no document \"%s\".", form.path);
    else if (bl_request_end_read(request))
        answer(request, reader.json, &form, &view, file);
    bl_document_destroy(file.document);
}

#include "routes/request/request.h"
#include "json/writer.h"

void bl_reply_header(bl_request *request, const char *name, const char *value) {
    bl_reply *reply = &request->reply;
    request->arena.failed |= reply->header_count == BL_MOST_REPLY_HEADERS;
    if (reply->header_count < BL_MOST_REPLY_HEADERS) {
        reply->headers[reply->header_count][0] = name;
        reply->headers[reply->header_count++][1] = value;
    }
}

bl_buffer *bl_reply_json(bl_request *request, int status) {
    bl_buffer text = request->reply.text;
    bl_buffer_clear(&text);
    text.limit = 0;
    request->reply = (bl_reply){.status = status, .type = "application/json", .text = text};
    return &request->reply.text;
}

static const char *title_of(int status) {
    static const struct {
        int status;
        const char *title;
    } titles[] = {
        {400, "Bad Request"},
        {401, "Unauthorized"},
        {403, "Forbidden"},
        {404, "Not Found"},
        {405, "Method Not Allowed"},
        {409, "Conflict"},
        {412, "Precondition Failed"},
        {413, "Content Too Large"},
        {415, "Unsupported Media Type"},
        {416, "Range Not Satisfiable"},
        {422, "Unprocessable Content"},
        {426, "Upgrade Required"},
        {428, "Precondition Required"},
        {429, "Too Many Requests"},
        {503, "Service Unavailable"},
        {507, "Insufficient Storage"},
    };
    for (int i = 0; i < BL_COUNT(titles); i++)
        if (titles[i].status == status)
            return titles[i].title;
    return "Internal Server Error";
}

bool bl_reply_problem(bl_request *request, int status, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *detail = bl_arena_print_list(&request->arena, format, arguments);
    va_end(arguments);
    bl_buffer *out = bl_reply_json(request, status);
    request->reply.type = "application/problem+json";
    bl_write_object(out, NULL);
    bl_write_text(out, "type", "about:blank");
    bl_write_text(out, "title", title_of(status));
    bl_write_integer(out, "status", status);
    bl_write_text(out, "code", code);
    bl_write_text(out, "detail", detail);
    bl_write_object_end(out);
    if (status == 401)
        bl_reply_header(request, "WWW-Authenticate", "Bearer realm=\"Backlot\"");
    return false;
}

bl_buffer *bl_problem_extend(bl_request *request) {
    bl_buffer *out = &request->reply.text;
    if (!out->failed)
        bl_buffer_cut(out, out->size - 1);
    return out;
}

bool bl_reply_diagnostics(bl_request *request, int status, const char *code, bl_json *json) {
    bl_diagnostics_finish(json);
    const bl_diagnostic *first = bl_diagnostics_first(json, BL_ERROR);
    if (!first)
        return bl_reply_no_memory(request);
    bl_reply_problem(request, status, code, "Line %d, column %d: %s", first->line, first->column, first->message);
    bl_buffer *out = bl_problem_extend(request);
    bl_write_array(out, "diagnostics");
    bl_diagnostics_write(out, json, NULL);
    bl_write_array_end(out);
    bl_write_object_end(out);
    return false;
}

bool bl_reply_fault(bl_request *request, const bl_store_fault *fault) {
    if (fault->disk_is_full)
        return bl_reply_problem(request, 507, "disk-full", "The server's disk is full, so nothing was changed.");
    return bl_reply_problem(request, 500, "store-failed", "The store failed, and nothing was changed: %s.",
                            fault->message);
}

bool bl_reply_no_memory(bl_request *request) {
    return bl_reply_problem(request, 503, "out-of-memory", "The server is out of memory. Try again later.");
}

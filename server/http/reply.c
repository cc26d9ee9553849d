#include "base/number.h"
#include "http/request.h"
#include "json/writer.h"

#include <string.h>

enum { USUAL_PAGE = 200, LARGEST_PAGE = 1000 };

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

static bool refuse_cursor(bl_request *request) {
    return bl_reply_problem(request, 400, "bad-parameter",
                            "\"cursor\" must be the \"next\" of an earlier page of this list.");
}

/** A cursor is its key in hexadecimal, which needs no escaping in a URL. */
static const char *decode_cursor(bl_arena *arena, const char *cursor) {
    char *key = bl_arena_take(arena, strlen(cursor) / 2 + 1, 1);
    for (char *out = key; key && *cursor; cursor += 2) {
        int high = bl_hex_value(cursor[0]), low = bl_hex_value(cursor[1]);
        if (high < 0 || low < 0)
            return NULL;
        *out++ = (char)(high << 4 | low);
    }
    return key;
}

bool bl_page_start(bl_request *request, bl_page *page, bool is_whole) {
    const char *cursor = bl_request_query(request, "cursor"), *limit = bl_request_query(request, "limit");
    *page = (bl_page){request, NULL, decode_cursor(&request->arena, cursor ? cursor : ""),
                      is_whole ? INT64_MAX : USUAL_PAGE};
    if (!page->from)
        return refuse_cursor(request);
    if (limit && (!bl_integer_parse(limit, &page->room) || page->room < 1))
        return bl_reply_problem(request, 400, "bad-parameter", "\"limit\" must be a whole number, 1 or more.");
    if (!is_whole && page->room > LARGEST_PAGE)
        page->room = LARGEST_PAGE;
    page->out = bl_reply_json(request, 200);
    bl_write_object(page->out, NULL);
    bl_write_array(page->out, "items");
    return true;
}

bool bl_page_from_number(bl_page *page, int64_t fallback, int64_t *number) {
    *number = fallback;
    return !*page->from || bl_integer_parse(page->from, number) || refuse_cursor(page->request);
}

bool bl_page_admit(bl_page *page, const char *key) {
    if (page->room-- > 0)
        return true;
    char *cursor = bl_arena_take(&page->request->arena, strlen(key) * 2 + 1, 1);
    if (cursor)
        bl_hex_encode(key, strlen(key), cursor);
    page->next = cursor;
    return false;
}

bool bl_page_admit_number(bl_page *page, int64_t key) {
    return bl_page_admit(page, bl_arena_print(&page->request->arena, "%lld", (long long)key));
}

void bl_page_end(bl_page *page) {
    bl_write_array_end(page->out);
    bl_write_text(page->out, "next", page->next);
}

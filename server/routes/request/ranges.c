/* Range requests (RFC 9110, section 14). One range is served. For several, or a malformed one, the whole is sent. */
#include "routes/request/request.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/** Returns false when `*text` starts with no digit. A number that is too large becomes the largest. */
static bool take_number(const char **text, unsigned long long *number) {
    size_t digits = strspn(*text, "0123456789");
    if (digits)
        *number = strtoull(*text, NULL, 10);
    *text += digits;
    return digits > 0;
}

/** Gives the range as [first, end), which is empty when it lies past `size`. Returns false for one to ignore. */
static bool read_range(const char *text, size_t size, size_t *first, size_t *end) {
    static const char unit[] = "bytes=";
    unsigned long long from = 0, to = 0;
    if (strncasecmp(text, unit, sizeof unit - 1) != 0)
        return false;
    text += sizeof unit - 1;
    bool has_from = take_number(&text, &from);
    if (*text++ != '-')
        return false;
    bool has_to = take_number(&text, &to);
    if (text[strspn(text, " \t")] || (has_from ? has_to && to < from : !has_to || !size))
        return false;
    *first = has_from ? (from < size ? from : size) : (to < size ? size - to : 0);
    *end = has_from && has_to && to < size ? to + 1 : size;
    return true;
}

void bl_reply_range(bl_request *request, const char *etag) {
    bl_reply *reply = &request->reply;
    const char *range = bl_request_header(request, "Range"), *condition = bl_request_header(request, "If-Range");
    size_t size = reply->content.blob ? reply->content.size : reply->text.size, first, end;
    if (reply->status != 200 || reply->text.failed)
        return;
    bl_reply_header(request, "Accept-Ranges", "bytes");
    if (!range || strcmp(request->method, "GET") != 0 || (condition && strcmp(condition, etag) != 0) ||
        !read_range(range, size, &first, &end))
        return;
    if (first == end) {
        bl_reply_problem(request, 416, "bad-range", "The file has %zu bytes, and the range has none of them.", size);
        bl_reply_header(request, "Content-Range", bl_arena_print(&request->arena, "bytes */%zu", size));
        return;
    }
    reply->status = 206;
    reply->is_repeatable = false;
    bl_reply_header(request, "Content-Range",
                    bl_arena_print(&request->arena, "bytes %zu-%zu/%zu", first, end - 1, size));
    if (reply->content.blob) {
        reply->offset = first;
        reply->content.size = end - first;
    } else {
        bl_buffer_cut(&reply->text, end);
        bl_buffer_consume(&reply->text, first);
    }
}

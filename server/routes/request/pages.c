/* Lists that come a page at a time. */
#include "base/number.h"
#include "routes/request/request.h"
#include "json/writer.h"

#include <string.h>

enum { USUAL_PAGE = 200, LARGEST_PAGE = 1000 };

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

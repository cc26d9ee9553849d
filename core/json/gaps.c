#include "json/gaps.h"

#include <string.h>

size_t bl_comment_size(const char *text, size_t size) {
    if (size < 2 || text[0] != '/' || (text[1] != '/' && text[1] != '*'))
        return 0;
    for (size_t at = 2; at < size; at++) {
        if (text[1] == '/' && (text[at] == '\n' || text[at] == '\r'))
            return at;
        if (text[1] == '*' && at > 2 && text[at - 1] == '*' && text[at] == '/')
            return at + 1;
    }
    return size;
}

bool bl_span_has_line_end(bl_span span) {
    return span.size && (memchr(span.start, '\n', span.size) || memchr(span.start, '\r', span.size));
}

static bl_span take(const char **at, const char *end) {
    bl_span taken = {*at, (size_t)(end - *at)};
    *at = end;
    return taken;
}

const char *bl_pass_comments(const char *at, const char *end) {
    for (size_t size; at < end && (size = bl_is_space(*at) ? 1 : bl_comment_size(at, (size_t)(end - at))) != 0;)
        at += size;
    return at;
}

/** The end of the last comment on this line, unless a value follows on it too. */
static const char *end_of_note(const char *start, const char *end) {
    const char *last = start;
    for (const char *at = start; at < end; at++) {
        if (*at == '\n' || *at == '\r')
            return last;
        size_t size = bl_comment_size(at, (size_t)(end - at));
        if (size) {
            last = at + size;
            at = last - 1;
        }
    }
    return start;
}

static bl_gap split(const bl_json *json, size_t from, size_t to, bool follows_value) {
    const char *at = json->text + from, *end = json->text + to, *comma = bl_pass_comments(at, end);
    bl_gap gap;
    gap.trail = take(&at, comma < end ? comma : at);
    gap.comma = take(&at, comma < end ? comma + 1 : at);
    gap.note = take(&at, follows_value ? end_of_note(at, end) : at);
    const char *remark = at;
    while (remark < end && bl_is_space(*remark))
        remark++;
    gap.space = take(&at, remark);
    gap.remarks = take(&at, end);
    return gap;
}

bl_gap bl_gap_opening(const bl_json *json, const bl_json_value *container) {
    return split(json, container->start + 1, container->first ? container->first->key_start : container->end - 1, true);
}

bl_gap bl_gap_closing(const bl_json *json, const bl_json_value *container) {
    return container->first ? bl_gap_after(json, container->first->previous) : bl_gap_opening(json, container);
}

bl_gap bl_gap_before(const bl_json *json, const bl_json_value *item) {
    if (!item->parent)
        return split(json, bl_json_mark_size(json->text, json->size), item->start, false);
    return item->index ? bl_gap_after(json, item->previous) : bl_gap_opening(json, item->parent);
}

bl_gap bl_gap_after(const bl_json *json, const bl_json_value *item) {
    size_t end = item->next ? item->next->key_start : item->parent ? item->parent->end - 1 : json->size;
    return split(json, item->end, end, true);
}

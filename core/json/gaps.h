/** What lies between the values of a text that was read without error: space, commas and comments. */
#ifndef BL_JSON_GAPS_H
#define BL_JSON_GAPS_H

#include "json/json.h"

typedef struct bl_span {
    const char *start;
    size_t size;
} bl_span;

/** The parts of one gap, in the order of the text. Any may be empty. */
typedef struct bl_gap {
    bl_span trail; /**< Between the value before and its comma. */
    bl_span comma;
    bl_span note;    /**< The comments that end that line, with the space before them. They are about what is before. */
    bl_span space;   /**< Up to the next comment or value. */
    bl_span remarks; /**< The other comments, with the space after them. They are about what follows. */
} bl_gap;

/** The gap before an item's key, or before the root. */
bl_gap bl_gap_before(const bl_json *json, const bl_json_value *item);

/** The gap after an item, or after the root. */
bl_gap bl_gap_after(const bl_json *json, const bl_json_value *item);

/** The gaps after a container's opening bracket and before its closing one. They are the same when it is empty. */
bl_gap bl_gap_opening(const bl_json *json, const bl_json_value *container);
bl_gap bl_gap_closing(const bl_json *json, const bl_json_value *container);

/** The length of the comment that `text` starts with, without the line end after it, or 0. */
size_t bl_comment_size(const char *text, size_t size);

/** Where the space and comments that start at `at` end. */
const char *bl_pass_comments(const char *at, const char *end);

bool bl_span_has_line_end(bl_span span);

#endif

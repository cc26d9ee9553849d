/** The three-way merge of a document's comments. */
#ifndef BL_JSON_COMMENTS_H
#define BL_JSON_COMMENTS_H

#include "json/json.h"

/**
 * Appends the text of `merged`, which has one side's comments, with what `other` did to the comments of `base`.
 * Where both sides rewrote one, both stay. `base` may have no root.
 */
void bl_comments_merge(const bl_json *merged, const bl_json *base, const bl_json *other, bl_buffer *out);

#endif

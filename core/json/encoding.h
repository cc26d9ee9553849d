/** Text as Windows programs save it. */
#ifndef BL_JSON_ENCODING_H
#define BL_JSON_ENCODING_H

#include "base/buffer.h"

/**
 * When `text` is UTF-16 or Windows-1252, appends it to `out` as UTF-8 and returns the encoding's name.
 * Returns NULL for UTF-8, and for a damaged or mixed text, whose faults the reader then points at.
 */
const char *bl_encoding_convert(const char *text, size_t size, bl_buffer *out);

/**
 * Puts a copy of the text in `arena`, converted if need be, in place of `*text` and `*size`. Returns as above.
 * Out of memory, the text is NULL and the size 0.
 */
const char *bl_encoding_keep(bl_arena *arena, const char **text, size_t *size);

#endif

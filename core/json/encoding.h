/** Text as Windows programs save it. */
#ifndef BL_JSON_ENCODING_H
#define BL_JSON_ENCODING_H

#include "base/buffer.h"

/**
 * When `text` is UTF-16 or Windows-1252, appends it to `out` as UTF-8 and returns the encoding's name.
 * Returns NULL for UTF-8, and for a damaged or mixed text, whose faults the reader then points at.
 */
const char *bl_encoding_convert(const char *text, size_t size, bl_buffer *out);

#endif

/** Percent-encoding. */
#ifndef BL_BASE_URL_H
#define BL_BASE_URL_H

#include "base/buffer.h"

/** Appends `text` so that it is safe in a path or a query. A "/" stays. */
void bl_percent_encode(bl_buffer *out, const char *text);

/** A NUL or a broken escape becomes a control character, which no name or path may have. Gives "" when out of memory.
 */
const char *bl_percent_decode(bl_arena *arena, const char *text, size_t size);

#endif

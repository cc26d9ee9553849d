/**
 * Documents that are not UTF-8. A project or a bundle may hold one, and a game has only the runtime to open it with.
 * What a person brings goes through intake/decode.h instead.
 */
#ifndef BL_JSON_ENCODING_H
#define BL_JSON_ENCODING_H

#include "base/buffer.h"

#define BL_ASSUMED_ENCODING "Windows-1252"

/** "utf-16le" or "utf-16be" for a text that starts with that mark or with an ASCII character in it, else NULL. */
const char *bl_utf16_name(const char *text, size_t size);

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

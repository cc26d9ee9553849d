/** The one place where the bytes that a person brings become text. Nothing is guessed. */
#ifndef BL_INTAKE_DECODE_H
#define BL_INTAKE_DECODE_H

#include "json/json.h"

/**
 * Replaces `*bytes` and `*size` with the same text in UTF-8. `encoding` may be NULL for UTF-8, and for UTF-16, which
 * shows itself. Returns NULL, or a sentence that says why not.
 */
const char *bl_decode(bl_arena *arena, const char **bytes, size_t *size, const char *encoding);

/** The same for the sheet that `report` has as its text. A fault is reported there. */
bool bl_decode_sheet(bl_json *report, const char *encoding);

#endif

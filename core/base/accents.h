/**
 * The two ways to encode an accented letter: as one character, as keyboards type it, or as a letter and a mark, as
 * macOS names files. This covers Latin, Greek, Cyrillic, kana and Hangul, so that the runtime needs no Unicode library.
 */
#ifndef BL_BASE_ACCENTS_H
#define BL_BASE_ACCENTS_H

#include "base/memory.h"

/** Each gives "" when out of memory. A byte that is not UTF-8 stays as it is. */
const char *bl_text_composed(bl_arena *arena, const char *text);
const char *bl_text_decomposed(bl_arena *arena, const char *text);

bool bl_text_is_ascii(const char *text);

#endif

/** Between UTF-8 and the UTF-16 that Windows takes. */
#ifndef BL_HOSTS_WINDOWS_TEXT_H
#define BL_HOSTS_WINDOWS_TEXT_H

#include "base/memory.h"

#include <windows.h>

/** NULL for what is not UTF-8, or when out of memory, with the cause in errno. */
wchar_t *bl_widen(bl_arena *arena, const char *text);

/** `count` is -1 for the whole text. Half of a surrogate pair becomes U+FFFD. Gives "" when out of memory. */
const char *bl_narrow(bl_arena *arena, const wchar_t *text, int count);

#endif

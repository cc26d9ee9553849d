/** Unicode's tables: those of Windows there, and elsewhere utf8proc's, through intake/unicode.c. */
#ifndef BL_HOSTS_UNICODE_H
#define BL_HOSTS_UNICODE_H

#include "base/memory.h"

/** Gives NFC, with any folded letters in lower case. A path that is not UTF-8 comes back as it is. */
const char *bl_unicode_compose(bl_arena *arena, const char *path, bool folds_case);

#endif

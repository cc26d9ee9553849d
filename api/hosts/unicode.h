/** Unicode's tables: those of Windows there, and elsewhere utf8proc's and iconv's, through intake/unicode.c. */
#ifndef BL_HOSTS_UNICODE_H
#define BL_HOSTS_UNICODE_H

#include "base/memory.h"

/** Gives NFC, with any folded letters in lower case. A path that is not UTF-8 comes back as it is. */
const char *bl_unicode_compose(bl_arena *arena, const char *path, bool folds_case);

/** The columns that a terminal gives a character: 0, 1 or 2. */
int bl_unicode_width(uint32_t character);

/** An encoding, by the names that people, iconv and Windows have for it. */
typedef struct bl_code_page {
    const char *name, *iconv_name;
    unsigned number;
} bl_code_page;

/** Replaces `*bytes` and `*size` with UTF-8 in `arena`. Returns false when they are not text in that encoding. */
bool bl_unicode_decode(bl_arena *arena, const char **bytes, size_t *size, const bl_code_page *page);

#endif

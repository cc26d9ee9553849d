/* It is here and not in hosts/posix, so that a game need not link utf8proc. */
#include "hosts/unicode.h"

#include <utf8proc.h>

/** As utf8proc_map(), but in the arena. The first call only counts the characters. */
const char *bl_unicode_compose(bl_arena *arena, const char *path, bool folds_case) {
    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)path;
    utf8proc_option_t options =
        UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE | (folds_case ? UTF8PROC_CASEFOLD : 0);
    utf8proc_int32_t first, *characters = NULL;
    utf8proc_ssize_t count = utf8proc_decompose(bytes, 0, &first, 1, options);
    if (count >= 0)
        characters = bl_arena_take(arena, (size_t)count + 1, sizeof *characters);
    return characters && utf8proc_decompose(bytes, 0, characters, count, options) == count &&
                   utf8proc_reencode(characters, count, options) >= 0
               ? (const char *)characters
               : path;
}

/* It is here and not in hosts/posix, so that a game need not link utf8proc. */
#include "hosts/unicode.h"

#include <iconv.h>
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

int bl_unicode_width(uint32_t character) {
    return utf8proc_charwidth((utf8proc_int32_t)character);
}

bool bl_unicode_decode(bl_arena *arena, const char **bytes, size_t *size, const bl_code_page *page) {
    enum { MOST_GROWTH = 3 };
    size_t left = *size, room = *size * MOST_GROWTH;
    char *in = (char *)*bytes, *text = bl_arena_take(arena, room + 1, 1), *out = text;
    iconv_t converter = iconv_open("UTF-8", page->iconv_name);
    if (converter == (iconv_t)-1) // NOLINT(performance-no-int-to-ptr): iconv's own sign of failure
        return false;
    /* The second call gives out a last letter that was held back in case an accent follows. */
    bool is_done = text && iconv(converter, &in, &left, &out, &room) != (size_t)-1 &&
                   iconv(converter, NULL, NULL, &out, &room) != (size_t)-1;
    iconv_close(converter);
    if (is_done) {
        *bytes = text;
        *size = (size_t)(out - text);
    }
    return is_done;
}

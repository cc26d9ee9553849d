#include "hosts/windows/text.h"

#include "hosts/unicode.h"

#include <errno.h>
#include <limits.h>

wchar_t *bl_widen(bl_arena *arena, const char *text) {
    int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    wchar_t *wide = count > 0 ? bl_arena_take(arena, (size_t)count, sizeof *wide) : NULL;
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    else
        errno = count > 0 ? ENOMEM : EILSEQ;
    return wide;
}

const char *bl_narrow(bl_arena *arena, const wchar_t *text, int count) {
    int size = count ? WideCharToMultiByte(CP_UTF8, 0, text, count, NULL, 0, NULL, NULL) : 0;
    char *narrow = size > 0 ? bl_arena_take(arena, (size_t)size + 1, 1) : NULL;
    if (!narrow)
        return "";
    WideCharToMultiByte(CP_UTF8, 0, text, count, narrow, size, NULL, NULL);
    narrow[size] = '\0';
    return narrow;
}

/** Folds one letter to one, as the disk does. So "ss" and a sharp s stay two names here, though not on the server. */
const char *bl_unicode_compose(bl_arena *arena, const char *path, bool folds_case) {
    enum { NFC_GROWTH = 3 };
    const wchar_t *wide = bl_widen(arena, path);
    int room = wide ? NFC_GROWTH * (int)wcslen(wide) + 16 : 0;
    wchar_t *composed = wide ? bl_arena_take(arena, (size_t)room, sizeof *composed) : NULL;
    int count = composed ? NormalizeString(NormalizationC, wide, -1, composed, room) : 0;
    if (count <= 0)
        return path;
    if (folds_case) {
        LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_UPPERCASE, composed, count, composed, count, NULL, NULL, 0);
        LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_LOWERCASE, composed, count, composed, count, NULL, NULL, 0);
    }
    return bl_narrow(arena, composed, -1);
}

int bl_unicode_width(uint32_t character) {
    WORD types = 0;
    if (character > 0xffff)
        return 2;
    GetStringTypeW(CT_CTYPE3, &(wchar_t){(wchar_t)character}, 1, &types);
    return types & C3_NONSPACING && !(types & C3_ALPHA)                        ? 0
           : types & C3_HALFWIDTH                                              ? 1
           : types & (C3_FULLWIDTH | C3_IDEOGRAPH | C3_HIRAGANA | C3_KATAKANA) ? 2
                                                                               : 1;
}

/** MultiByteToWideChar() knows every code page but those of UTF-16 itself. */
bool bl_unicode_decode(bl_arena *arena, const char **bytes, size_t *size, const bl_code_page *page) {
    enum { UTF16_LE = 1200, UTF16_BE = 1201 };
    wchar_t *wide = *size < INT_MAX / 3 ? bl_arena_take(arena, *size + 1, sizeof *wide) : NULL;
    if (!wide || !*size)
        return wide != NULL;
    int count = 0;
    if (page->number == UTF16_LE || page->number == UTF16_BE) {
        const unsigned char *at = (const unsigned char *)*bytes;
        for (bool is_big = page->number == UTF16_BE; *size % 2 == 0 && (size_t)count < *size / 2; at += 2)
            wide[count++] = (wchar_t)(at[!is_big] << 8 | at[is_big]);
    } else {
        count = MultiByteToWideChar(page->number, MB_ERR_INVALID_CHARS, *bytes, (int)*size, wide, (int)*size);
    }
    int narrow_size = count ? WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, count, NULL, 0, NULL, NULL) : 0;
    if (narrow_size) {
        *bytes = bl_narrow(arena, wide, count);
        *size = arena->failed ? 0 : (size_t)narrow_size;
    }
    return narrow_size && !arena->failed;
}

#include "hosts/windows/text.h"

#include "hosts/unicode.h"

#include <errno.h>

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

#include "base/url.h"

#include "base/text.h"

#include <string.h>

void bl_percent_encode(bl_buffer *out, const char *text) {
    for (; *text; text++) {
        int letter = *text | 0x20;
        if ((letter >= 'a' && letter <= 'z') || bl_is_digit(*text) || strchr("-._~/", *text))
            bl_buffer_add_byte(out, *text);
        else
            bl_buffer_print(out, "%%%02X", (unsigned char)*text);
    }
}

const char *bl_percent_decode(bl_arena *arena, const char *text, size_t size) {
    char *decoded = bl_arena_copy(arena, text, size), *out = decoded;
    if (!decoded)
        return "";
    for (const char *at = decoded; *at; at++) {
        int value = (unsigned char)*at;
        if (*at == '%') {
            int high = bl_hex_value(at[1]), low = high < 0 ? -1 : bl_hex_value(at[2]);
            value = low < 0 ? 0 : high << 4 | low;
            at += low < 0 ? 0 : 2;
        }
        *out++ = (char)(value ? value : 0x7f);
    }
    *out = '\0';
    return decoded;
}

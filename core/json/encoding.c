#include "json/encoding.h"

#include "base/text.h"

static uint32_t unit_at(const unsigned char *bytes, size_t at, bool big_endian) {
    return (uint32_t)(bytes[at + !big_endian] << 8 | bytes[at + big_endian]);
}

static bool convert_utf16(const unsigned char *bytes, size_t size, bool big_endian, bl_buffer *out) {
    for (size_t at = unit_at(bytes, 0, big_endian) == 0xfeff ? 2 : 0; at + 1 < size; at += 2) {
        uint32_t character = unit_at(bytes, at, big_endian);
        if (character >= 0xd800 && character < 0xe000) {
            uint32_t low = at + 3 < size ? unit_at(bytes, at + 2, big_endian) : 0;
            if (character >= 0xdc00 || low < 0xdc00 || low >= 0xe000)
                return false;
            character = 0x10000 + ((character - 0xd800) << 10) + (low - 0xdc00);
            at += 2;
        }
        bl_utf8_append(out, character);
    }
    return size % 2 == 0;
}

/** Windows-1252 forms a UTF-8 sequence now and then by chance; a UTF-8 text with a damaged byte is full of them. */
static bool is_mostly_utf8(const char *bytes, size_t size) {
    size_t good = 0, bad = 0;
    for (size_t at = 0; at < size;) {
        uint32_t character;
        int length = bl_utf8_read(bytes + at, size - at, &character);
        good += length > 1;
        bad += length == 0;
        at += length ? (size_t)length : 1;
    }
    return good * 4 >= bad;
}

static void convert_windows_1252(const unsigned char *bytes, size_t size, bl_buffer *out) {
    static const uint16_t from_0x80[32] = {0x20ac, 0x81,   0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021,
                                           0x2c6,  0x2030, 0x160,  0x2039, 0x152,  0x8d,   0x17d,  0x8f,
                                           0x90,   0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014,
                                           0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0x9d,   0x17e,  0x178};
    for (size_t at = 0; at < size; at++)
        bl_utf8_append(out, bytes[at] >= 0x80 && bytes[at] < 0xa0 ? from_0x80[bytes[at] - 0x80] : bytes[at]);
}

const char *bl_utf16_name(const char *text, size_t size) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (size < 2)
        return NULL;
    if ((bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1]))
        return "utf-16be";
    return (bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1]) ? "utf-16le" : NULL;
}

const char *bl_encoding_convert(const char *text, size_t size, bl_buffer *out) {
    const unsigned char *bytes = (const unsigned char *)text;
    const char *utf16 = bl_utf16_name(text, size);
    if (utf16)
        return convert_utf16(bytes, size, bl_text_equal(utf16, "utf-16be"), out) ? "UTF-16" : NULL;
    if (bl_utf8_is_valid(text, size) || is_mostly_utf8(text, size))
        return NULL;
    convert_windows_1252(bytes, size, out);
    return BL_ASSUMED_ENCODING;
}

const char *bl_encoding_keep(bl_arena *arena, const char **text, size_t *size) {
    bl_buffer converted = {.allocator = arena->allocator};
    const char *encoding = bl_encoding_convert(*text, *size, &converted);
    arena->failed |= converted.failed;
    *size = encoding ? converted.size : *size;
    *text = converted.failed ? NULL : bl_arena_copy(arena, encoding ? converted.bytes : *text, *size);
    *size = *text ? *size : 0;
    bl_buffer_free(&converted);
    return encoding;
}

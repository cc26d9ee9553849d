/** UTF-8, letter case and spelling. Nothing here depends on the C locale, which belongs to the game. */
#ifndef BL_BASE_TEXT_H
#define BL_BASE_TEXT_H

#include "base/buffer.h"

/** Reads one character. Returns its length in bytes, or 0 when the bytes are not UTF-8. */
int bl_utf8_read(const char *text, size_t size, uint32_t *character);

/** Writes one character into room for four bytes, and returns its length. */
int bl_utf8_write(uint32_t character, char *text);

void bl_utf8_append(bl_buffer *out, uint32_t character);
bool bl_utf8_is_valid(const char *text, size_t size);
size_t bl_utf8_count(const char *text, size_t size);

/** Removes the bytes that are no character, such as a format's "%.80s" leaves when it cuts through one. */
void bl_utf8_drop_invalid(char *text);

/** Appends `text` in lower case. Latin, Greek, Cyrillic and Armenian letters are folded. */
void bl_text_fold(bl_buffer *out, const char *text);

/** The same, into an arena. Gives "" when out of memory. */
const char *bl_text_folded(bl_arena *arena, const char *text);

bool bl_text_equal_ignoring_case(const char *a, const char *b);

/** The same, but the white space around each doesn't count either. */
bool bl_text_is_same_word(const char *a, const char *b);

/** strcmp() == 0, where NULL equals only NULL. */
bool bl_text_equal(const char *a, const char *b);

bool bl_text_starts_with(const char *text, const char *start);
bool bl_text_ends_with_ignoring_case(const char *text, const char *end);

/** `text` without the white space and the non-breaking spaces around it. Gives "" when out of memory. */
const char *bl_text_trimmed(bl_arena *arena, const char *text);

/** True for NULL, "" and white space. */
bool bl_text_is_blank(const char *text);

static inline bool bl_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool bl_is_space(char c) {
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

/** A hexadecimal digit's value, or -1. */
int bl_hex_value(char digit);

/** Names that lie `stride` bytes apart: an array of strings, or one member in an array of structs. */
typedef struct bl_names {
    const void *first;
    int count;
    size_t stride;
} bl_names;

#define BL_NAMES(items, item_count, member)                                                                            \
    ((bl_names){(item_count) ? &(items)[0].member : NULL, (item_count), sizeof((items)[0])})

/** The names in a list that ends with NULL. */
bl_names bl_names_of(const char *const *list);

const char *bl_names_at(bl_names names, int index);

/** The index of `name`, or -1. */
int bl_names_find(bl_names names, const char *name);

/** The name that `text` is most likely a misspelling of, or NULL. */
const char *bl_names_nearest(bl_names names, const char *text);

#endif

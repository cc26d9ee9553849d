/* What a spreadsheet makes of a cell. */
#include "base/number.h"
#include "data/sheets/csv.h"

#include <string.h>

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/** True for a word that can be part of a number, a date or a time. */
static bool is_value_word(const char *word, size_t size) {
    static const char *const words[] = {"e",   "t",   "a",   "p",   "am",  "pm",  "jan", "feb", "mar",
                                        "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"};
    char start[4] = "";
    memcpy(start, word, size < 3 ? size : 3);
    for (int i = 0; i < BL_COUNT(words); i++)
        if (bl_csv_names_match(start, words[i]))
            return true;
    return false;
}

static bool looks_like_value(const char *text) {
    bool has_digit = false;
    for (const char *at = text; *at;) {
        size_t size = 0;
        while (is_letter(at[size]))
            size++;
        if (size && !is_value_word(at, size))
            return bl_csv_names_match(text, "true") || bl_csv_names_match(text, "false");
        has_digit |= bl_is_digit(*at);
        at += size ? size : 1;
    }
    return has_digit;
}

static bool needs_guard(const char *text) {
    /* Where those are typed, a spreadsheet also starts a formula at the full-width signs. */
    static const char *const starts[] = {
        "=", "+", "-", "@", "'", "#", "\t", "\r", "\n", "\xef\xbc\x9d", "\xef\xbc\x8b", "\xef\xbc\x8d", "\xef\xbc\xa0"};
    text += strspn(text, " ");
    for (int i = 0; i < BL_COUNT(starts); i++)
        if (bl_text_starts_with(text, starts[i]))
            return true;
    return looks_like_value(text);
}

void bl_csv_write_text(bl_buffer *out, const char *text) {
    size_t size = strlen(text);
    bool is_quoted = strpbrk(text, ",;|\t\r\n\"") || (size && (*text == ' ' || text[size - 1] == ' '));
    bl_buffer_add(out, is_quoted ? "\"" : "");
    bl_buffer_add(out, needs_guard(text) ? "'" : "");
    for (; *text; text++)
        bl_buffer_append(out, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    bl_buffer_add(out, is_quoted ? "\"" : "");
}

const char *bl_csv_unguarded(const char *cell) {
    return *cell == '\'' && needs_guard(cell + 1) ? cell + 1 : cell;
}

static size_t group_mark_size(const char *at, char mark) {
    static const char *const marks[] = {" ", "'", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89", "\xe2\x80\x99"};
    for (int i = 0; i < BL_COUNT(marks); i++)
        if (bl_text_starts_with(at, marks[i]))
            return strlen(marks[i]);
    return *at == (mark == '.' ? ',' : '.');
}

static size_t digits_at(const char *at) {
    return strspn(at, "0123456789");
}

bool bl_csv_number(const char *cell, char mark, double *value) {
    char plain[72], *out = plain;
    if (strlen(cell) > sizeof plain - 4)
        return false;
    size_t minus = *cell == '-' ? 1 : bl_text_starts_with(cell, "\xe2\x88\x92") ? 3 : 0;
    if (minus)
        *out++ = '-';
    const char *at = cell + (minus ? minus : *cell == '+');
    bool may_group = digits_at(at) >= 1 && digits_at(at) <= 3 && *at != '0';
    if (!digits_at(at) && (*at != mark || !digits_at(at + 1)))
        return false;
    while (*at == '0' && bl_is_digit(at[1]))
        at++;
    if (*at == mark)
        *out++ = '0';
    for (size_t size = 0; bl_is_digit(*(at += size));) {
        while (bl_is_digit(*at))
            *out++ = *at++;
        size = may_group ? group_mark_size(at, mark) : 0;
        if (size && digits_at(at + size) != 3)
            return false;
    }
    if (*at == mark && bl_is_digit(*++at))
        *out++ = '.';
    /* Decimals and an exponent are left, and JSON's grammar judges those. */
    if (strchr(at, '.'))
        return false;
    memcpy(out, at, strlen(at) + 1);
    return bl_number_parse(plain, value);
}

#include "base/text.h"

#include <string.h>

int bl_utf8_read(const char *text, size_t size, uint32_t *character) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (size == 0)
        return 0;
    if (bytes[0] < 0x80) {
        *character = bytes[0];
        return 1;
    }
    int length = bytes[0] < 0xc0 ? 0 : bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : bytes[0] < 0xf8 ? 4 : 0;
    if (length == 0 || (size_t)length > size)
        return 0;
    uint32_t value = bytes[0] & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    if (value < least[length] || value > 0x10ffff || (value >= 0xd800 && value < 0xe000))
        return 0;
    *character = value;
    return length;
}

int bl_utf8_write(uint32_t character, char *text) {
    static const unsigned char lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    int length = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (int i = length - 1; i > 0; i--, character >>= 6)
        text[i] = (char)(0x80 | (character & 0x3f));
    text[0] = (char)(lead[length] | character);
    return length;
}

void bl_utf8_append(bl_buffer *out, uint32_t character) {
    char bytes[4];
    bl_buffer_append(out, bytes, (size_t)bl_utf8_write(character, bytes));
}

bool bl_utf8_is_valid(const char *text, size_t size) {
    for (size_t at = 0; at < size;) {
        uint64_t eight;
        if (size - at >= sizeof eight) {
            memcpy(&eight, text + at, sizeof eight);
            if (!(eight & 0x8080808080808080U)) {
                at += sizeof eight;
                continue;
            }
        }
        uint32_t character;
        int length = bl_utf8_read(text + at, size - at, &character);
        if (!length)
            return false;
        at += (size_t)length;
    }
    return true;
}

size_t bl_utf8_count(const char *text, size_t size) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += ((unsigned char)text[i] & 0xc0) != 0x80;
    return count;
}

void bl_utf8_drop_invalid(char *text) {
    char *out = text;
    while (*text) {
        uint32_t character;
        int length = bl_utf8_read(text, 4, &character);
        text += length == 0;
        for (; length > 0; length--)
            *out++ = *text++;
    }
    *out = '\0';
}

static uint32_t lower(uint32_t character) {
    /* Where `step` is 2, capitals and small letters alternate. */
    static const struct {
        uint32_t first, last, step;
        int shift;
    } capitals[] = {
        {0x41, 0x5a, 1, 32},    {0xc0, 0xd6, 1, 32},    {0xd8, 0xde, 1, 32},     {0x100, 0x12e, 2, 1},
        {0x132, 0x136, 2, 1},   {0x139, 0x147, 2, 1},   {0x14a, 0x176, 2, 1},    {0x178, 0x178, 1, -121},
        {0x179, 0x17d, 2, 1},   {0x1a0, 0x1a4, 2, 1},   {0x1af, 0x1af, 1, 1},    {0x1cd, 0x1db, 2, 1},
        {0x1de, 0x1ee, 2, 1},   {0x1f8, 0x21e, 2, 1},   {0x386, 0x386, 1, 38},   {0x388, 0x38a, 1, 37},
        {0x38c, 0x38c, 1, 64},  {0x38e, 0x38f, 1, 63},  {0x391, 0x3a1, 1, 32},   {0x3a3, 0x3ab, 1, 32},
        {0x3c2, 0x3c2, 1, 1},   {0x400, 0x40f, 1, 80},  {0x410, 0x42f, 1, 32},   {0x460, 0x480, 2, 1},
        {0x48a, 0x4be, 2, 1},   {0x4c1, 0x4cd, 2, 1},   {0x4d0, 0x52e, 2, 1},    {0x531, 0x556, 1, 48},
        {0x1e00, 0x1e94, 2, 1}, {0x1ea0, 0x1efe, 2, 1}, {0xff21, 0xff3a, 1, 32},
    };
    for (int i = 0; i < BL_COUNT(capitals) && character >= capitals[i].first; i++)
        if (character <= capitals[i].last && (character - capitals[i].first) % capitals[i].step == 0)
            return (uint32_t)((int)character + capitals[i].shift);
    return character;
}

/** Takes the next character of a string in lower case. A byte that is not UTF-8 stands for itself. */
static uint32_t take_lower(const char **text) {
    uint32_t character = (unsigned char)**text;
    int length = bl_utf8_read(*text, 4, &character); /* It stops at the NUL, which continues no character. */
    *text += length ? length : 1;
    return lower(character);
}

void bl_text_fold(bl_buffer *out, const char *text) {
    while (*text)
        bl_utf8_append(out, take_lower(&text));
}

const char *bl_text_folded(bl_arena *arena, const char *text) {
    char *folded = bl_arena_take(arena, strlen(text) * 2 + 1, 1);
    if (!folded)
        return "";
    for (char *end = folded; *text;)
        end += bl_utf8_write(take_lower(&text), end);
    return folded;
}

bool bl_text_equal_ignoring_case(const char *a, const char *b) {
    while (*a && *b)
        if (take_lower(&a) != take_lower(&b))
            return false;
    return *a == *b;
}

bool bl_text_is_same_word(const char *a, const char *b) {
    while (bl_is_space(*a))
        a++;
    while (bl_is_space(*b))
        b++;
    for (const char *next_a = a, *next_b = b; *a && *b && take_lower(&next_a) == take_lower(&next_b); b = next_b)
        a = next_a;
    return bl_text_is_blank(a) && bl_text_is_blank(b);
}

bool bl_text_equal(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool bl_text_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool bl_text_ends_with_ignoring_case(const char *text, const char *end) {
    size_t length = strlen(text), end_length = strlen(end);
    return length >= end_length && bl_text_equal_ignoring_case(text + length - end_length, end);
}

const char *bl_text_trimmed(bl_arena *arena, const char *text) {
    const char *start = text, *end = text + strlen(text);
    while (start < end && (bl_is_space(*start) || bl_text_starts_with(start, "\xc2\xa0")))
        start += bl_is_space(*start) ? 1 : 2;
    while (end > start && (bl_is_space(end[-1]) || (end - start > 1 && memcmp(end - 2, "\xc2\xa0", 2) == 0)))
        end -= bl_is_space(end[-1]) ? 1 : 2;
    const char *kept = *end ? bl_arena_copy(arena, start, (size_t)(end - start)) : start;
    return kept ? kept : "";
}

bool bl_text_is_blank(const char *text) {
    while (text && bl_is_space(*text))
        text++;
    return !text || !*text;
}

int bl_hex_value(char digit) {
    if (bl_is_digit(digit))
        return digit - '0';
    int letter = digit | 0x20;
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

bl_names bl_names_of(const char *const *list) {
    int count = 0;
    while (list[count])
        count++;
    return (bl_names){list, count, sizeof *list};
}

const char *bl_names_at(bl_names names, int index) {
    return *(const char *const *)((const char *)names.first + (size_t)index * names.stride);
}

int bl_names_find(bl_names names, const char *name) {
    for (int i = 0; i < names.count; i++)
        if (bl_text_equal(bl_names_at(names, i), name))
            return i;
    return -1;
}

enum { LONGEST_WORD = 48 };

typedef struct word {
    uint32_t letters[LONGEST_WORD];
    int length;
} word;

static bool spell(const char *text, word *out) {
    for (out->length = 0; *text && out->length < LONGEST_WORD;)
        out->letters[out->length++] = take_lower(&text);
    return !*text;
}

static int least(int a, int b) {
    return a < b ? a : b;
}

/** The fewest letters to add, drop, change or swap with a neighbour. */
static int distance(const word *a, const word *b) {
    int rows[3][LONGEST_WORD + 1] = {{0}};
    for (int j = 0; j <= b->length; j++)
        rows[0][j] = j;
    for (int i = 1; i <= a->length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (int j = 1; j <= b->length; j++) {
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + (a->letters[i - 1] != b->letters[j - 1]));
            if (i > 1 && j > 1 && a->letters[i - 1] == b->letters[j - 2] && a->letters[i - 2] == b->letters[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a->length % 3][b->length];
}

const char *bl_names_nearest(bl_names names, const char *text) {
    word given, candidate;
    if (!spell(text, &given))
        return NULL;
    const char *nearest = NULL;
    int best = (given.length + 1) / 3 + 1;
    for (int i = 0; i < names.count; i++) {
        const char *name = bl_names_at(names, i);
        if (!name || !spell(name, &candidate) || candidate.length - given.length >= best ||
            given.length - candidate.length >= best)
            continue;
        int steps = distance(&given, &candidate);
        if (steps < best) {
            best = steps;
            nearest = name;
        }
    }
    return nearest;
}

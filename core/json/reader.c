/*
 * The strict reader. It goes on past the slips that people make by hand (comments, trailing commas, the wrong quotes),
 * so that one pass names them all. After any other fault the rest of the text can't be trusted, and it stops.
 */
#include "base/limits.h"
#include "base/number.h"
#include "base/table.h"
#include "json/diagnostics.h"

#include <math.h>
#include <string.h>

enum { FEW_MEMBERS = 16 };

static const char DECIMAL_COMMA[] = "JSON has no decimal comma. Write a point, as in 0.5.";

typedef struct reader {
    bl_json *json;
    const char *text;
    size_t size;
    size_t at;
    size_t nesting;
    size_t most_values, values;
    const bl_json_value *inside; /**< The value being read, for a fault's pointer. */
} reader;

static void slip(reader *r, const char *code, size_t offset, const char *message) {
    bl_report_at(r->json, BL_ERROR, code, r->inside, offset, "%s", message);
}

static char peek(const reader *r, size_t ahead) {
    return (char)(r->at + ahead < r->size ? r->text[r->at + ahead] : '\0');
}

static bool expected(reader *r, const char *what) {
    uint32_t character = 0;
    int length = bl_utf8_read(r->text + r->at, r->size - r->at, &character);
    if (r->at >= r->size)
        bl_report_at(r->json, BL_ERROR, "syntax", r->inside, r->at, "The text ends early: expected %s.", what);
    else if (character >= 0x20 && character != 0x7f)
        bl_report_at(r->json, BL_ERROR, "syntax", r->inside, r->at, "Expected %s, not \"%.*s\".", what, length,
                     r->text + r->at);
    else
        bl_report_at(r->json, BL_ERROR, "syntax", r->inside, r->at, "Expected %s, not the byte 0x%02x.", what,
                     (unsigned char)r->text[r->at]);
    return false;
}

static bool skip_comment(reader *r) {
    bool block = peek(r, 0) == '/' && peek(r, 1) == '*';
    if (!block && peek(r, 0) != '#' && !(peek(r, 0) == '/' && peek(r, 1) == '/'))
        return false;
    slip(r, "comment", r->at, "JSON has no comments. Remove this comment.");
    r->at += block ? 2 : 1;
    while (r->at < r->size && (block ? peek(r, 0) != '*' || peek(r, 1) != '/' : !strchr("\r\n", peek(r, 0))))
        r->at++;
    if (block && r->at < r->size)
        r->at += 2;
    return true;
}

static bool skip_odd_space(reader *r) {
    uint32_t c = 0;
    int length = bl_utf8_read(r->text + r->at, r->size - r->at, &c);
    if (c != 0xa0 && c != 0x202f && c != 0x3000 && c != 0xfeff && (c < 0x2000 || c > 0x200b))
        return false;
    bl_report_at(r->json, BL_ERROR, "odd-space", r->inside, r->at,
                 "JSON has no non-breaking or invisible spaces. Replace this U+%04X with a plain space.", (unsigned)c);
    r->at += (size_t)length;
    return true;
}

/** The line of backticks that comes along when JSON is copied from a chat or a Markdown page. */
static bool skip_fence(reader *r) {
    if (peek(r, 0) != '`' || peek(r, 1) != '`' || peek(r, 2) != '`')
        return false;
    slip(r, "code-fence", r->at, "This is a Markdown code fence, not JSON. Remove the line.");
    while (!strchr("\r\n", peek(r, 0)))
        r->at++;
    return true;
}

static void skip_space(reader *r) {
    for (;;) {
        while (r->at < r->size && bl_is_space(r->text[r->at]))
            r->at++;
        unsigned char next = (unsigned char)peek(r, 0);
        if (!(next >= 0x80 ? skip_odd_space(r) : next == '`' ? skip_fence(r) : skip_comment(r)))
            return;
    }
}

typedef enum quote { NO_QUOTE, STRAIGHT, SINGLE, CURLY_DOUBLE, CURLY_SINGLE } quote;

static quote quote_at(const reader *r, size_t at) {
    if (at >= r->size)
        return NO_QUOTE;
    if (r->text[at] == '"' || r->text[at] == '\'')
        return r->text[at] == '"' ? STRAIGHT : SINGLE;
    uint32_t c = 0;
    bl_utf8_read(r->text + at, r->size - at, &c);
    return c >= 0x201c && c <= 0x201e ? CURLY_DOUBLE : c == 0x2018 || c == 0x2019 ? CURLY_SINGLE : NO_QUOTE;
}

static size_t quote_size(quote kind) {
    return kind >= CURLY_DOUBLE ? 3 : 1;
}

static bool read_hex(const reader *r, size_t at, size_t end, uint32_t *unit) {
    if (at + 6 > end || r->text[at] != '\\' || r->text[at + 1] != 'u')
        return false;
    *unit = 0;
    for (size_t i = at + 2; i < at + 6; i++) {
        int digit = bl_hex_value(r->text[i]);
        if (digit < 0)
            return false;
        *unit = *unit << 4 | (uint32_t)digit;
    }
    return true;
}

/** Reads the escape at `*at`, which is not the string's last byte. */
static uint32_t read_escape(reader *r, size_t *at, size_t end) {
    static const char names[] = "\"\\/bfnrt", values[] = "\"\\/\b\f\n\r\t";
    const char *named = *at + 1 < end && r->text[*at + 1] ? strchr(names, r->text[*at + 1]) : NULL;
    uint32_t unit, low;
    if (named) {
        *at += 2;
        return (uint32_t)values[named - names];
    }
    if (!read_hex(r, *at, end, &unit)) {
        slip(r, "escape", (*at)++, "This is not a JSON escape. Write a backslash as \\\\, or use / in a path.");
        return '\\';
    }
    if (unit == 0)
        slip(r, "escape", *at, "Text can't hold \\u0000. Remove it.");
    *at += 6;
    if (unit >= 0xd800 && unit < 0xdc00 && read_hex(r, *at, end, &low) && low >= 0xdc00 && low < 0xe000) {
        *at += 6;
        return 0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00);
    }
    return unit == 0 || (unit >= 0xd800 && unit < 0xe000) ? 0xfffd : unit;
}

static char *decode_string(reader *r, size_t at, size_t end) {
    char *value = bl_arena_take(r->json->arena, end - at + 1, 1);
    for (char *out = value; value && at < end;) {
        uint32_t character = '?';
        int length = bl_utf8_read(r->text + at, end - at, &character);
        if (character == '\\') {
            character = read_escape(r, &at, end);
        } else if (!length || character < 0x20) {
            slip(r, length ? "control-character" : "encoding", at++,
                 length ? "Text can't hold a raw tab or control character. Write it as an escape, such as \\t."
                        : "This byte is not UTF-8, unlike the rest. Type the character again and save as UTF-8.");
            character = '?';
        } else {
            at += (size_t)length;
        }
        out += bl_utf8_write(character, out);
    }
    return value;
}

static char *read_string(reader *r) {
    size_t opening = r->at;
    quote kind = quote_at(r, opening);
    size_t start = opening + quote_size(kind), end = start;
    if (kind == STRAIGHT) {
        while (end < r->size && r->text[end] != '"' && r->text[end] != '\\' && (signed char)r->text[end] >= 0x20)
            end++;
        if (end < r->size && r->text[end] == '"') {
            r->at = end + 1;
            return bl_arena_copy(r->json->arena, r->text + start, end - start);
        }
    } else {
        slip(r, kind == SINGLE ? "single-quotes" : "curly-quotes", opening,
             kind == SINGLE ? "JSON has no single quotes. Use straight double quotes (\")."
                            : "JSON has no curly quotes. Use straight double quotes (\").");
    }
    for (; end < r->size && r->text[end] != '\n' && r->text[end] != '\r'; end++) {
        quote closing = quote_at(r, end);
        if (closing == kind || (kind == CURLY_DOUBLE && closing == STRAIGHT)) {
            r->at = end + quote_size(closing);
            return decode_string(r, start, end);
        }
        end += r->text[end] == '\\' && end + 1 < r->size && r->text[end + 1] != '\n';
    }
    slip(r, "syntax", opening, "This text is not closed on its line. End it with a straight double quote (\").");
    return NULL;
}

static size_t word_size(const reader *r) {
    size_t size = 0;
    for (char c; (c = peek(r, size)) != '\0'; size++)
        if (!bl_is_digit(c) && !((c | 0x20) >= 'a' && (c | 0x20) <= 'z') && !strchr("_+-.$", c))
            break;
    return size;
}

static bool word_is(const reader *r, size_t size, const char *word) {
    return size == strlen(word) && memcmp(r->text + r->at, word, size) == 0;
}

static void report_word(reader *r, size_t size) {
    char word[41] = {0};
    memcpy(word, r->text + r->at, size < sizeof word ? size : sizeof word - 1);
    const char *unsigned_word = word + (word[0] == '-' || word[0] == '+');
    if (bl_text_equal_ignoring_case(unsigned_word, "nan") || bl_text_equal_ignoring_case(unsigned_word, "inf") ||
        bl_text_equal_ignoring_case(unsigned_word, "infinity"))
        bl_report_at(r->json, BL_ERROR, "not-a-number", r->inside, r->at, "JSON has no %s. Write a finite number.",
                     word);
    else if (word[0] == '0' && r->at >= 2 && r->text[r->at - 1] == ',' && bl_is_digit(r->text[r->at - 2]))
        /* In a list, 0,5 is two numbers, so only a fraction such as 0,05 gives a decimal comma away. */
        slip(r, "decimal-comma", r->at - 1, DECIMAL_COMMA);
    else if (bl_is_digit(unsigned_word[0]) || unsigned_word[0] == '.')
        bl_report_at(r->json, BL_ERROR, "number", r->inside, r->at,
                     "%s is not a JSON number. Write it like 0.5, -2 or 1e3: no plus, no leading zero, no unit, and "
                     "a digit on each side of the point.",
                     word);
    else
        bl_report_at(r->json, BL_ERROR, "syntax", r->inside, r->at,
                     "%s is not a JSON value. Put text in double quotes; true, false and null are in lower case.",
                     word);
}

/** Reads a number, true, false or null. Any other word is reported, and stays BL_JSON_INVALID. */
static bool read_word(reader *r, bl_json_value *node, bool is_member) {
    size_t size = bl_number_scan(r->text + r->at, r->size - r->at, &node->number);
    char after = peek(r, size);
    if (size && is_member && after == ',' && bl_is_digit(peek(r, size + 1))) {
        slip(r, "decimal-comma", r->at + size, DECIMAL_COMMA);
        do {
            r->at += size + 1;
            size = word_size(r);
        } while (peek(r, size) == ',' && bl_is_digit(peek(r, size + 1)));
    } else if (size && (after == ',' || bl_is_space(after) || word_size(r) == size)) {
        if (isfinite(node->number))
            node->type = BL_JSON_NUMBER;
        else
            slip(r, "number", r->at, "This number is too large. Keep it below 1e308.");
    } else if ((size = word_size(r)) == 0) {
        return expected(r, "a value");
    } else if (word_is(r, size, "true") || word_is(r, size, "false")) {
        node->type = peek(r, 0) == 't' ? BL_JSON_TRUE : BL_JSON_FALSE;
    } else if (word_is(r, size, "null")) {
        node->type = BL_JSON_NULL;
    } else {
        report_word(r, size);
    }
    r->at += size;
    return true;
}

static bool read_key(reader *r, bl_json_value *member) {
    size_t size = peek(r, 0) == '"' ? 0 : word_size(r);
    if (size) {
        slip(r, "unquoted-key", r->at, "A JSON key is in double quotes. Add them.");
        member->key = bl_arena_copy(r->json->arena, r->text + r->at, size);
        r->at += size;
    } else if (quote_at(r, r->at) != NO_QUOTE) {
        member->key = read_string(r);
    } else {
        return expected(r, "a key in double quotes, or \"}\"");
    }
    if (!member->key)
        return false;
    skip_space(r);
    if (peek(r, 0) != ':')
        return expected(r, "\":\" after the key");
    r->at++;
    skip_space(r);
    return true;
}

/** An object with many members keeps the table, so that no look-up walks them. */
static void mark_repeated_keys(reader *r, bl_json_value *object) {
    bool few = bl_json_count(object) <= FEW_MEMBERS;
    bl_table seen = {.arena = r->json->arena};
    for (bl_json_value *member = object->first; member; member = member->next) {
        if (few ? bl_json_member(object, member->key) == member : !bl_table_claim(&seen, member->key, member))
            continue;
        member->repeated = 1;
        bl_report_at(r->json, BL_WARNING, "repeated-key", member, member->key_start,
                     "The key \"%.80s\" is given twice, and the first one counts. Remove one.", member->key);
    }
    bl_table *kept = few || r->json->arena->failed ? NULL : bl_arena_take(r->json->arena, 1, sizeof *kept);
    if (kept)
        *kept = seen;
    object->members = kept;
}

static void attach(bl_json_value *container, bl_json_value *node) {
    bl_json_value *first = container->first;
    node->parent = container;
    node->index = (unsigned)bl_json_count(container) & 0x7fffffffU;
    node->previous = first ? first->previous : node;
    if (first) {
        first->previous->next = node;
        first->previous = node;
    } else {
        container->first = node;
    }
}

/** Steps from the end of an item to the next one, or to `closing`. */
static bool read_separator(reader *r, char closing) {
    size_t item_end = r->at;
    skip_space(r);
    if (peek(r, 0) == ',') {
        size_t comma = r->at++;
        skip_space(r);
        if (peek(r, 0) == closing)
            slip(r, "trailing-comma", comma, "JSON has no trailing comma. Remove it.");
    } else if (r->at > item_end && (peek(r, 0) == '"' || (closing == ']' && peek(r, 0) == '{'))) {
        slip(r, "missing-comma", item_end, "A comma is missing here.");
    } else if (peek(r, 0) != closing) {
        return expected(r, closing == '}' ? "\",\" or \"}\"" : "\",\" or \"]\"");
    }
    return true;
}

static bool read_value(reader *r, bl_json_value *node, size_t depth);

static bool read_container(reader *r, bl_json_value *container, size_t depth) {
    if (depth >= r->nesting) {
        bl_report_at(r->json, BL_ERROR, "limit", container, r->at,
                     "This is nested deeper than the nesting limit of %d levels (max-nesting).", (int)r->nesting);
        return false;
    }
    bool is_object = r->text[r->at++] == '{';
    char closing = is_object ? '}' : ']';
    container->type = is_object ? BL_JSON_OBJECT : BL_JSON_ARRAY;
    skip_space(r);
    while (peek(r, 0) != closing) {
        if (++r->values >= r->most_values) {
            bl_report_at(r->json, BL_ERROR, "limit", container, r->at,
                         "This text has more than the limit of %d values (max-values).", (int)r->most_values);
            return false;
        }
        bl_json_value *item = bl_arena_take(r->json->arena, 1, sizeof *item);
        if (!item)
            return false;
        item->key_start = (uint32_t)r->at;
        if (is_object && !read_key(r, item))
            return false;
        attach(container, item);
        if (!read_value(r, item, depth + 1))
            return false;
        r->inside = container;
        if (!read_separator(r, closing))
            return false;
    }
    r->at++;
    if (is_object)
        mark_repeated_keys(r, container);
    return true;
}

static bool read_value(reader *r, bl_json_value *node, size_t depth) {
    r->inside = node;
    node->start = node->end = (uint32_t)r->at;
    char first = peek(r, 0);
    bool read;
    if (first == '{' || first == '[') {
        read = read_container(r, node, depth);
    } else if (!bl_is_digit(first) && quote_at(r, r->at) != NO_QUOTE) {
        node->text = read_string(r);
        read = node->text != NULL;
        node->type = read ? BL_JSON_STRING : BL_JSON_INVALID;
    } else {
        read = read_word(r, node, node->key != NULL);
    }
    node->end = (uint32_t)r->at;
    return read;
}

bool bl_json_read_within(bl_json *json, const char *text, size_t size, const bl_limits *limits) {
    json->text = text ? text : "";
    json->size = size;
    reader r = {json,
                json->text,
                size,
                bl_json_mark_size(json->text, size),
                limits->nesting,
                limits->values ? limits->values : SIZE_MAX};
    if (!r.nesting)
        r.nesting = bl_limits_resolve(NULL).nesting;
    if (size > INT32_MAX) {
        slip(&r, "limit", 0, "The text is larger than 2 GiB.");
        return false;
    }
    skip_space(&r);
    if (r.at == size) {
        slip(&r, "syntax", r.at, "The text is empty: expected a JSON value.");
        return false;
    }
    bl_json_value *root = bl_arena_take(json->arena, 1, sizeof *root);
    if (!root)
        return false;
    json->root = root;
    root->key_start = (uint32_t)r.at;
    json->complete = read_value(&r, root, 0);
    if (json->complete) {
        r.inside = NULL;
        skip_space(&r);
        if (r.at < size)
            expected(&r, "the end of the text");
    }
    return json->complete && json->error_count == 0 && !json->arena->failed;
}

bool bl_json_read(bl_json *json, const char *text, size_t size, size_t nesting) {
    return bl_json_read_within(json, text, size, &(bl_limits){.nesting = nesting});
}

/*
 * The reader. It goes on past the slips that people make by hand (comments, trailing commas, the wrong quotes), so that
 * one pass names all that its syntax doesn't allow. After any other fault the rest can't be trusted, and it stops.
 */
#include "base/limits.h"
#include "base/number.h"
#include "base/table.h"
#include "json/diagnostics.h"
#include "json/gaps.h"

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
    bl_syntax syntax;
    const bl_json_value *inside; /**< The value being read, for a fault's pointer. */
} reader;

static void slip(reader *r, const char *code, size_t offset, const char *message) {
    bl_report_at(r->json, BL_ERROR, code, r->inside, offset, "%s", message);
}

/** A slip, unless the syntax allows it. */
static void relax(reader *r, bool is_allowed, const char *code, size_t offset, const char *message) {
    if (is_allowed)
        r->json->is_relaxed = true;
    else
        slip(r, code, offset, message);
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

static bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static bool skip_comment(reader *r) {
    if (peek(r, 0) == '#') {
        slip(r, "comment", r->at,
             r->syntax.has_comments ? "A comment starts with //, not #."
                                    : "JSON has no comments. Remove this comment.");
        while (r->at < r->size && !is_line_end(peek(r, 0)))
            r->at++;
        return true;
    }
    size_t size = peek(r, 0) == '/' ? bl_comment_size(r->text + r->at, r->size - r->at) : 0;
    if (!size)
        return false;
    if (peek(r, 1) == '*' && (size < 4 || peek(r, size - 2) != '*' || peek(r, size - 1) != '/'))
        slip(r, "comment", r->at, "This comment is never closed. End it with */.");
    else
        relax(r, r->syntax.has_comments, "comment", r->at, "JSON has no comments. Remove this comment.");
    r->at += size;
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
    if (r->syntax.has_single_quotes && *at + 1 < end && r->text[*at + 1] == '\'') {
        r->json->is_relaxed = true;
        *at += 2;
        return '\'';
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
        } else if (length && character && character < 0x20 && r->syntax.has_raw_controls) {
            r->json->is_relaxed = true;
            at++;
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
        relax(r, kind == SINGLE && r->syntax.has_single_quotes, kind == SINGLE ? "single-quotes" : "curly-quotes",
              opening,
              kind == SINGLE ? "JSON has no single quotes. Use straight double quotes (\")."
                             : "JSON has no curly quotes. Use straight double quotes (\").");
    }
    for (; end < r->size && (r->syntax.line_end_separates || !is_line_end(r->text[end])); end++) {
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

/** The length of a key or a text without quotes, which ends at one of `ends`, less the space after it. */
static size_t bare_size(const reader *r, const char *ends) {
    size_t size = 0;
    for (char c; (c = peek(r, size)) != '\0' && !is_line_end(c) && !strchr(ends, c);) {
        if (c == '/' && (peek(r, size + 1) == '/' || peek(r, size + 1) == '*'))
            break;
        size++;
    }
    while (size && bl_is_space(peek(r, size - 1)))
        size--;
    return size;
}

/** Java's grammar of decimal numbers, by way of JSON's. */
static bool read_loose_number(const reader *r, size_t size, double *number) {
    char plain[64], *out = plain;
    const char *at = r->text + r->at, *end = at + size;
    if (size > sizeof plain - 3)
        return false;
    if (*at == '-')
        *out++ = '-';
    at += *at == '-' || *at == '+';
    while (at + 1 < end && *at == '0' && bl_is_digit(at[1]))
        at++;
    if (at + 1 < end && *at == '.' && bl_is_digit(at[1]))
        *out++ = '0';
    /* Only the first point may gain a zero: `plain` has room for no more, and a number has no second one. */
    for (const char *point = memchr(at, '.', (size_t)(end - at)); at < end; at++) {
        *out++ = *at;
        if (at == point && (at + 1 == end || !bl_is_digit(at[1])))
            *out++ = '0';
    }
    *out = '\0';
    return bl_number_parse(plain, number);
}

/** Reads a value that JSON doesn't have, in a syntax that needs no quotes. */
static bool read_bare(reader *r, bl_json_value *node, size_t size) {
    r->json->is_relaxed = true;
    node->type = BL_JSON_NUMBER;
    if (!r->syntax.has_loose_numbers || !read_loose_number(r, size, &node->number)) {
        node->number = 0;
        node->text = decode_string(r, r->at, r->at + size);
        node->type = node->text ? BL_JSON_STRING : BL_JSON_INVALID;
    }
    r->at += size;
    return node->type != BL_JSON_INVALID;
}

/** Whether a key without quotes starts `ahead`, as the 3 of {1:2,3:4} does. */
static bool has_bare_key(reader r, size_t ahead) {
    if (!r.syntax.key_ends)
        return false;
    r.at += ahead;
    r.at += bare_size(&r, r.syntax.key_ends);
    r.at = (size_t)(bl_pass_comments(r.text + r.at, r.text + r.size) - r.text);
    return peek(&r, 0) == ':';
}

/** Reads a number, true, false or null. Any other word is text without quotes, or is reported and stays invalid. */
static bool read_word(reader *r, bl_json_value *node, bool is_member) {
    size_t size = bl_number_scan(r->text + r->at, r->size - r->at, &node->number);
    char after = peek(r, size);
    size_t bare = r->syntax.text_ends && !strchr(":{[/", peek(r, 0)) ? bare_size(r, r->syntax.text_ends) : 0;
    /* Before a key in quotes, it is a comma that is missing. */
    bool is_bare = bare > size && !word_is(r, bare, "true") && !word_is(r, bare, "false") &&
                   !word_is(r, bare, "null") && !(size && bl_is_space(after) && memchr(r->text + r->at, '"', bare));
    if (is_bare)
        return read_bare(r, node, bare);
    if (size && is_member && after == ',' && bl_is_digit(peek(r, size + 1)) && !has_bare_key(*r, size + 1)) {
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
    size_t size = peek(r, 0) == '"' || quote_at(r, r->at) != NO_QUOTE  ? 0
                  : r->syntax.key_ends && !strchr(",/{[]", peek(r, 0)) ? bare_size(r, r->syntax.key_ends)
                                                                       : word_size(r);
    if (size) {
        relax(r, r->syntax.key_ends != NULL, "unquoted-key", r->at, "A JSON key is in double quotes. Add them.");
        member->key = decode_string(r, r->at, r->at + size);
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

static void report_repeat(reader *r, const bl_json_value *member, const bl_json_value *counting) {
    r->json->has_repeats = true;
    if (r->syntax.repeats == BL_REPEAT_STOPS_GAME)
        /* Moving a member onto itself leaves it alone under its key. */
        bl_report_refusal(r->json, "repeated-key", member, bl_mend_by_renaming(r->json->arena, member, member->key),
                          "The key \"%.80s\" is given twice. Remove one.", member->key);
    else
        bl_report_at(r->json, BL_WARNING, "repeated-key", member, member->key_start,
                     "The key \"%.80s\" is given twice, and the %s counts. Remove one.", member->key,
                     counting->index > member->index                 ? "last one"
                     : r->syntax.repeats == BL_LAST_COUNTS_BELOW_TOP ? "first one without a fault"
                                                                     : "first one");
}

/** The member with the same key that has come before `member` and counts so far, or NULL. */
static bl_json_value *find_earlier(const bl_json_value *object, const bl_json_value *member) {
    for (bl_json_value *other = object->first; other != member; other = other->next)
        if (other->key[0] == member->key[0] && strcmp(other->key, member->key) == 0 && !other->repeated)
            return other;
    return NULL;
}

/** An object with many members keeps the table, so that no look-up walks them. */
static void mark_repeated_keys(reader *r, bl_json_value *object) {
    bool few = bl_json_count(object) <= FEW_MEMBERS;
    bool last_counts =
        r->syntax.repeats == BL_LAST_COUNTS || (r->syntax.repeats == BL_LAST_COUNTS_BELOW_TOP && object->parent);
    bl_table seen = {.arena = r->json->arena};
    for (bl_json_value *member = object->first; member; member = member->next) {
        bl_json_value *earlier = few ? find_earlier(object, member) : bl_table_claim(&seen, member->key, member);
        if (!earlier)
            continue;
        if (last_counts && !few)
            bl_table_put(&seen, member->key, member);
        (last_counts ? earlier : member)->repeated = 1;
        report_repeat(r, last_counts ? earlier : member, last_counts ? member : earlier);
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
    if (peek(r, 0) == ',' || (peek(r, 0) == ';' && closing == '}' && r->syntax.semicolon_separates)) {
        r->json->is_relaxed |= peek(r, 0) == ';';
        size_t comma = r->at++;
        skip_space(r);
        if (peek(r, 0) == closing)
            relax(r, r->syntax.has_trailing_commas, "trailing-comma", comma, "JSON has no trailing comma. Remove it.");
    } else if (r->syntax.line_end_separates && peek(r, 0) != closing && r->at < r->size &&
               bl_span_has_line_end((bl_span){r->text + item_end, r->at - item_end})) {
        r->json->is_relaxed = true;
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
    } else if (first == '"' || (!bl_is_digit(first) && quote_at(r, r->at) != NO_QUOTE &&
                                (!r->syntax.text_ends || r->syntax.has_single_quotes))) {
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
                limits->values ? limits->values : SIZE_MAX,
                .syntax = json->syntax ? *json->syntax : (bl_syntax){0}};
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

/* Copying ASCII FBX. An array is `Name: *3 { a: 1,2,3 }`. */
#include "base/number.h"
#include "convert/program/copy.h"

#include <math.h>
#include <string.h>

static bool is_one_of(char letter, const char *letters) {
    return letter == '\0' || strchr(letters, letter);
}

/** The word, text or brace after `at`. It is empty at the end of the file. */
static bl_fbx_span next_token(const bl_fbx_copy *c, size_t at) {
    for (bool is_comment = false; at < c->size; at++) {
        is_comment = c->bytes[at] == ';' || (is_comment && !is_one_of(c->bytes[at], "\r\n"));
        if (!is_comment && !is_one_of(c->bytes[at], " \t\r\n,:"))
            break;
    }
    if (at == c->size || is_one_of(c->bytes[at], "{}"))
        return (bl_fbx_span){at, at + (at < c->size)};
    size_t end = at + 1;
    bool is_text = c->bytes[at] == '"';
    while (end < c->size && !is_one_of(c->bytes[end], is_text ? "\"" : " \t\r\n,:;{}\""))
        end++;
    return (bl_fbx_span){at, end + (is_text && end < c->size)};
}

/** A record's head starts with a word that a colon follows, and ends at a brace or the next such word. */
static void read_text_head(bl_fbx_copy *c, bl_fbx_span token) {
    char first = c->bytes[token.start];
    bool is_name = first != '"' && token.end < c->size && c->bytes[token.end] == ':';
    if (is_name || first == '{' || first == '}')
        bl_copy_finish_head(c);
    size_t quote = first == '"' && token.end - token.start > 1;
    if (first == '{' || first == '}')
        c->head.depth += first == '{' ? 1 : -1;
    else if (is_name || c->head.count)
        bl_copy_add_word(c, c->bytes + token.start + quote, token.end - token.start - 2 * quote);
}

static bool read_number(const bl_fbx_copy *c, bl_fbx_span token, double *number) {
    size_t size = token.end - token.start;
    return size > 0 && bl_number_scan(c->bytes + token.start, size, number) == size;
}

/** Reads from after the array's name, and returns the end of its brace. */
static size_t read_text_array(bl_fbx_copy *c, bl_curve_list list, size_t at) {
    bl_fbx_span token = next_token(c, at);
    for (double number; token.start < c->size && !bl_copy_spells(c, token, "}"); token = next_token(c, token.end))
        /* From version 7.2 on, a word of data is written as a whole number. */
        if (read_number(c, token, &number))
            bl_curve_add(&c->curve, list,
                         list == BL_CURVE_DATA && (c->version < 7200 || number != floor(number)) ? bl_float_bits(number)
                                                                                                 : number);
    return token.end;
}

static void write_text_array(const bl_fbx_copy *c, bl_curve_list list) {
    size_t count = bl_curve_count(&c->curve, list);
    bl_buffer_print(c->out, ": *%zu {\na: ", count);
    for (const double *next = bl_curve_numbers(&c->curve, list); count > 0; count--, next++)
        bl_buffer_print(c->out, list == BL_CURVE_TIMES ? "%.0f%s" : "%.9g%s",
                        list == BL_CURVE_TIMES ? *next : bl_float_near(*next), count > 1 ? "," : "\n}");
}

/** Copies the file from `at` through the curve that starts there, and returns its end. */
static size_t copy_text_curve(bl_fbx_copy *c, size_t at) {
    bl_fbx_span arrays[BL_CURVE_LIST_COUNT] = {{0}}, token = next_token(c, at);
    bl_copy_start_curve(c);
    for (int depth = 0; token.start < c->size; token = next_token(c, token.end)) {
        bl_curve_list list = bl_copy_list_named(c, token);
        depth += bl_copy_spells(c, token, "{");
        if (bl_copy_spells(c, token, "}") && --depth <= 0)
            break;
        read_text_head(c, token);
        if (list < BL_CURVE_LIST_COUNT) {
            arrays[list] = (bl_fbx_span){token.end, read_text_array(c, list, token.end)};
            token.end = arrays[list].end;
        }
    }
    bool is_filled = bl_copy_fill_curve(c), is_swapped = arrays[BL_CURVE_VALUES].start < arrays[BL_CURVE_TIMES].start;
    for (int i = 0; is_filled && i < 2; i++) {
        bl_curve_list list = i == is_swapped ? BL_CURVE_TIMES : BL_CURVE_VALUES;
        bl_copy_keep(c, (bl_fbx_span){at, arrays[list].start});
        write_text_array(c, list);
        at = arrays[list].end;
    }
    if (token.start < c->size)
        read_text_head(c, token);
    bl_copy_keep(c, (bl_fbx_span){at, token.end});
    return token.end;
}

static void copy_text(bl_fbx_copy *c) {
    size_t copied = 0;
    for (bl_fbx_span token = next_token(c, 0); token.start < c->size; token = next_token(c, token.end)) {
        read_text_head(c, token);
        if (c->head.count == 2)
            c->head.place = c->out->size + token.start - copied + (c->bytes[token.start] == '"');
        if (bl_copy_spells(c, token, "FBXVersion"))
            read_number(c, next_token(c, token.end), &c->version);
        if (!bl_copy_spells(c, token, "AnimationCurve"))
            continue;
        bl_copy_keep(c, (bl_fbx_span){copied, token.end});
        token.end = copied = copy_text_curve(c, token.end);
    }
    bl_copy_keep(c, (bl_fbx_span){copied, c->size});
}

/** Copies the file, with the constants after the braces that open its sections. */
static void add_text_constants(bl_fbx_copy *c) {
    size_t copied = 0;
    int depth = 0;
    for (bl_fbx_span before = {0}, token = next_token(c, 0); token.start < c->size;
         before = token, token = next_token(c, token.end)) {
        depth -= bl_copy_spells(c, token, "}");
        if (!bl_copy_spells(c, token, "{") || depth++ != 0)
            continue;
        bl_copy_keep(c, (bl_fbx_span){copied, token.end});
        copied = token.end;
        for (int i = 0; i < c->objects->constant_count; i++) {
            const bl_fbx_constant *constant = &c->objects->constants[i];
            if (bl_copy_spells(c, before, "Objects"))
                bl_buffer_print(c->out,
                                "\nAnimationCurve: %lld, \"\", \"\" {\nKeyTime: *1 {\na: %lld\n}\n"
                                "KeyValueFloat: *1 {\na: %.9g\n}\n}\n",
                                (long long)constant->id, (long long)constant->time, bl_float_near(constant->value));
            if (bl_copy_spells(c, before, "Connections"))
                bl_buffer_print(c->out, "\nC: \"OP\",%lld,%lld, \"%s\"\n", (long long)constant->id,
                                (long long)constant->channel, bl_fbx_settings[constant->axis]);
        }
    }
    bl_copy_keep(c, (bl_fbx_span){copied, c->size});
}

void bl_fbx_copy_ascii(bl_fbx_copy *c) {
    (c->adds_constants ? add_text_constants : copy_text)(c);
}

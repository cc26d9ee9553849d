/* Copying an FBX file, binary or ASCII, with new times and values in its curves, and with its repairs. */
#include "base/bytes.h"
#include "base/number.h"
#include "convert/program/objects.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum { DEEPEST = 64, BINARY_HEAD = 27, ARRAY_HEAD = 13, MOST_INFLATION = 1100 };

static const char *const LIST_NAMES[BL_CURVE_LIST_COUNT] = {"KeyTime", "KeyValueFloat", "KeyAttrFlags",
                                                            "KeyAttrDataFloat", "KeyAttrRefCount"};

typedef struct copy {
    const char *bytes;
    size_t size;
    bl_buffer *out;
    double version;
    bl_fbx_curve curve;
    bool has_filled;
    bl_fbx_objects *objects;
    bool adds_constants; /**< The second pass, which copies the first one's output and does nothing else. */
    bl_fbx_record head;  /**< Of the record that is being read. */
} copy;

typedef struct span {
    size_t start, end;
} span;

static bool spells(const copy *c, span word, const char *name) {
    return word.end - word.start == strlen(name) && memcmp(c->bytes + word.start, name, strlen(name)) == 0;
}

/** BL_CURVE_LIST_COUNT for any other name. */
static bl_curve_list list_named(const copy *c, span name) {
    int list = 0;
    while (list < BL_CURVE_LIST_COUNT && !spells(c, name, LIST_NAMES[list]))
        list++;
    return (bl_curve_list)list;
}

static void keep(const copy *c, span part) {
    bl_buffer_append(c->out, c->bytes + part.start, part.end - part.start);
}

static void add_word(copy *c, const char *word, size_t size) {
    size_t most = sizeof *c->head.words - 1;
    if (c->head.count < BL_COUNT(c->head.words))
        snprintf(c->head.words[c->head.count++], most + 1, "%.*s", (int)(size < most ? size : most), word);
}

static void finish_head(copy *c) {
    if (c->head.count && !c->adds_constants)
        bl_fbx_add_record(c->objects, &c->head);
    c->head.count = 0;
    c->head.place = 0;
}

static void start_curve(copy *c) {
    for (int list = 0; list < BL_CURVE_LIST_COUNT; list++) {
        bl_buffer_clear(&c->curve.lists[list]);
        c->curve.lists[list].limit = c->out->limit;
    }
}

static bool fill_curve(copy *c) {
    for (int list = 0; list < BL_CURVE_LIST_COUNT; list++)
        c->out->failed |= c->curve.lists[list].failed;
    if (!c->out->failed)
        bl_fbx_add_curve(c->objects, &c->curve);
    bool is_filled = !c->out->failed && bl_fbx_curve_fill(&c->curve);
    c->out->failed |= c->curve.lists[BL_CURVE_TIMES].failed || c->curve.lists[BL_CURVE_VALUES].failed;
    c->has_filled |= is_filled;
    return is_filled;
}

static float float_near(double number) {
    return (float)fmax(fmin(number, FLT_MAX), -FLT_MAX);
}

static uint32_t bits_of(double number) {
    uint32_t bits;
    memcpy(&bits, &(float){float_near(number)}, sizeof bits);
    return bits;
}

/* Binary. Numbers are little-endian, and each record starts with where in the file it ends. */

typedef struct record {
    span whole, name, properties; /**< Its children follow the properties. One with no name ends a list. */
} record;

static void add_number(const copy *c, size_t width, uint64_t number) {
    bl_put_little_endian(bl_buffer_extend(c->out, width), width, number);
}

static size_t offset_width(const copy *c) {
    return c->version >= 7500 ? 8 : 4;
}

static bool read_record(const copy *c, span room, record *r) {
    size_t width = offset_width(c), name = room.start + 3 * width + 1;
    if (name > room.end)
        return false;
    uint64_t end = bl_little_endian(c->bytes + room.start, width),
             size = bl_little_endian(c->bytes + room.start + 2 * width, width);
    size_t properties = name + (unsigned char)c->bytes[name - 1];
    *r = end ? (record){{room.start, end}, {name, properties}, {properties, properties + size}}
             : (record){{room.start, name}, {name, name}, {name, name}};
    return !end || (end <= room.end && properties <= end && size <= end - properties);
}

static double item_of(bl_curve_list list, char type, uint64_t bits) {
    union {
        uint64_t bits;
        double number;
    } wide = {bits};
    union {
        uint32_t bits;
        float number;
    } narrow = {(uint32_t)bits};
    return type == 'l'                            ? (double)(int64_t)bits
           : type == 'd'                          ? wide.number
           : type == 'f' && list != BL_CURVE_DATA ? narrow.number
                                                  : (double)bits;
}

/** Reads the name, and the properties up to the first array. */
static void read_binary_head(copy *c, const record *r, int depth) {
    c->head.depth = depth;
    add_word(c, c->bytes + r->name.start, r->name.end - r->name.start);
    for (size_t at = r->properties.start; at < r->properties.end && c->head.count < BL_COUNT(c->head.words);) {
        char type = c->bytes[at++], word[32];
        size_t width = type == 'C' || type == 'B'                  ? 1
                       : type == 'Y'                               ? 2
                       : type == 'I' || type == 'F' || type == 'S' ? 4
                       : type == 'L' || type == 'D'                ? 8
                                                                   : SIZE_MAX;
        if (width > r->properties.end - at)
            break;
        uint64_t bits = bl_little_endian(c->bytes + at, width);
        at += width;
        if (type == 'S' && bits > r->properties.end - at)
            break;
        if (type == 'S') {
            if (c->head.count == 1 && bits > 0)
                c->head.place = c->out->size + at - r->whole.start;
            add_word(c, c->bytes + at, bits);
            at += bits;
        } else if (type == 'F' || type == 'D') {
            double number = item_of(BL_CURVE_VALUES, type == 'F' ? 'f' : 'd', bits);
            add_word(c, word, (size_t)snprintf(word, sizeof word, "%.9g", number));
        } else {
            add_word(c, word, (size_t)snprintf(word, sizeof word, "%lld", (long long)bits));
        }
    }
    finish_head(c);
}

static void read_array(copy *c, bl_curve_list list, span property) {
    if (property.end - property.start < ARRAY_HEAD)
        return;
    const char *head = c->bytes + property.start, *items = head + ARRAY_HEAD;
    size_t width = *head == 'l' || *head == 'd' ? 8 : 4, stored = property.end - property.start - ARRAY_HEAD;
    uLongf size = bl_little_endian(head + 1, 4) * width;
    bl_buffer inflated = {.limit = c->out->limit};
    if (bl_little_endian(head + 5, 4) == 0) {
        size = size <= stored ? size : 0;
    } else {
        char *room = size / MOST_INFLATION <= stored ? bl_buffer_extend(&inflated, size) : NULL;
        size = room && uncompress((Bytef *)room, &size, (const Bytef *)items, stored) == Z_OK ? size : 0;
        c->out->failed |= inflated.failed;
        items = room;
    }
    for (size_t at = 0; at + width <= size; at += width)
        bl_curve_add(&c->curve, list, item_of(list, *head, bl_little_endian(items + at, width)));
    bl_buffer_free(&inflated);
}

/** Returns where it starts, for end_record(). `size` is that of its properties. */
static size_t start_record(const copy *c, const char *name, size_t property_count, size_t size) {
    size_t start = c->out->size;
    add_number(c, offset_width(c), 0);
    add_number(c, offset_width(c), property_count);
    add_number(c, offset_width(c), size);
    add_number(c, 1, strlen(name));
    bl_buffer_add(c->out, name);
    return start;
}

static void end_record(const copy *c, size_t start) {
    bl_put_little_endian(c->out->failed ? NULL : c->out->bytes + start, offset_width(c), c->out->size);
}

static void write_array(const copy *c, bl_curve_list list) {
    size_t count = bl_curve_count(&c->curve, list), item = list == BL_CURVE_TIMES ? 8 : 4;
    size_t start = start_record(c, LIST_NAMES[list], 1, ARRAY_HEAD + count * item);
    bl_buffer_add_byte(c->out, list == BL_CURVE_TIMES ? 'l' : 'f');
    add_number(c, 4, count);
    add_number(c, 4, 0);
    add_number(c, 4, count * item);
    for (const double *next = bl_curve_numbers(&c->curve, list); count > 0; count--, next++)
        add_number(c, item, list == BL_CURVE_TIMES ? (uint64_t)(int64_t)*next : bits_of(*next));
    end_record(c, start);
}

enum { ID_SIZE = 9, TEXT_HEAD = 5 };

static void write_id(const copy *c, int64_t id) {
    bl_buffer_add_byte(c->out, 'L');
    add_number(c, 8, (uint64_t)id);
}

static void write_text(const copy *c, const char *text) {
    bl_buffer_add_byte(c->out, 'S');
    add_number(c, 4, strlen(text));
    bl_buffer_add(c->out, text);
}

static void write_constant(copy *c, const bl_fbx_constant *constant) {
    size_t start = start_record(c, "AnimationCurve", 3, ID_SIZE + 2 * TEXT_HEAD);
    write_id(c, constant->id);
    write_text(c, "");
    write_text(c, "");
    start_curve(c);
    bl_curve_add(&c->curve, BL_CURVE_TIMES, (double)constant->time);
    bl_curve_add(&c->curve, BL_CURVE_VALUES, constant->value);
    c->out->failed |= c->curve.lists[BL_CURVE_TIMES].failed || c->curve.lists[BL_CURVE_VALUES].failed;
    write_array(c, BL_CURVE_TIMES);
    write_array(c, BL_CURVE_VALUES);
    /* A record of zeros ends the list. */
    start_record(c, "", 0, 0);
    end_record(c, start);
}

static void write_connection(const copy *c, const bl_fbx_constant *constant) {
    const char *axis = bl_fbx_settings[constant->axis];
    size_t start = start_record(c, "C", 4, 2 * ID_SIZE + 2 * TEXT_HEAD + strlen("OP") + strlen(axis));
    write_text(c, "OP");
    write_id(c, constant->id);
    write_id(c, constant->channel);
    write_text(c, axis);
    end_record(c, start);
}

/** At the start of the file's section `name`. */
static void add_binary_constants(copy *c, span name) {
    for (int i = 0; i < c->objects->constant_count; i++) {
        if (spells(c, name, "Objects"))
            write_constant(c, &c->objects->constants[i]);
        if (spells(c, name, "Connections"))
            write_connection(c, &c->objects->constants[i]);
    }
}

static bool fill_binary_curve(copy *c, span children) {
    start_curve(c);
    for (record r; read_record(c, children, &r); children.start = r.whole.end)
        if (list_named(c, r.name) < BL_CURVE_LIST_COUNT)
            read_array(c, list_named(c, r.name), r.properties);
    return fill_curve(c);
}

/** Copies a list of records, and what follows the one that ends it. `is_filled` says that they are of `c->curve`. */
static bool copy_records(copy *c, span room, int depth, bool is_filled) {
    for (record r; room.start < room.end; room.start = r.whole.end) {
        if (depth > DEEPEST || !read_record(c, room, &r))
            return false;
        if (bl_little_endian(c->bytes + room.start, offset_width(c)) == 0)
            break;
        read_binary_head(c, &r, depth);
        size_t start = c->out->size;
        span children = {r.properties.end, r.whole.end};
        if (is_filled && list_named(c, r.name) <= BL_CURVE_VALUES) {
            write_array(c, list_named(c, r.name));
            continue;
        }
        keep(c, (span){r.whole.start, r.properties.end});
        if (c->adds_constants && depth == 0)
            add_binary_constants(c, r.name);
        bool is_curve = !c->adds_constants && depth == 1 && spells(c, r.name, "AnimationCurve");
        if (!copy_records(c, children, depth + 1, is_curve && fill_binary_curve(c, children)))
            return false;
        end_record(c, start);
    }
    keep(c, room);
    return true;
}

/* ASCII. An array is `Name: *3 { a: 1,2,3 }`. */

static bool is_one_of(char letter, const char *letters) {
    return letter == '\0' || strchr(letters, letter);
}

/** The word, text or brace after `at`. It is empty at the end of the file. */
static span next_token(const copy *c, size_t at) {
    for (bool is_comment = false; at < c->size; at++) {
        is_comment = c->bytes[at] == ';' || (is_comment && !is_one_of(c->bytes[at], "\r\n"));
        if (!is_comment && !is_one_of(c->bytes[at], " \t\r\n,:"))
            break;
    }
    if (at == c->size || is_one_of(c->bytes[at], "{}"))
        return (span){at, at + (at < c->size)};
    size_t end = at + 1;
    bool is_text = c->bytes[at] == '"';
    while (end < c->size && !is_one_of(c->bytes[end], is_text ? "\"" : " \t\r\n,:;{}\""))
        end++;
    return (span){at, end + (is_text && end < c->size)};
}

/** A record's head starts with a word that a colon follows, and ends at a brace or the next such word. */
static void read_text_head(copy *c, span token) {
    char first = c->bytes[token.start];
    bool is_name = first != '"' && token.end < c->size && c->bytes[token.end] == ':';
    if (is_name || first == '{' || first == '}')
        finish_head(c);
    size_t quote = first == '"' && token.end - token.start > 1;
    if (first == '{' || first == '}')
        c->head.depth += first == '{' ? 1 : -1;
    else if (is_name || c->head.count)
        add_word(c, c->bytes + token.start + quote, token.end - token.start - 2 * quote);
}

static bool read_number(const copy *c, span token, double *number) {
    size_t size = token.end - token.start;
    return size > 0 && bl_number_scan(c->bytes + token.start, size, number) == size;
}

/** Reads from after the array's name, and returns the end of its brace. */
static size_t read_text_array(copy *c, bl_curve_list list, size_t at) {
    span token = next_token(c, at);
    for (double number; token.start < c->size && !spells(c, token, "}"); token = next_token(c, token.end))
        /* From version 7.2 on, a word of data is written as a whole number. */
        if (read_number(c, token, &number))
            bl_curve_add(&c->curve, list,
                         list == BL_CURVE_DATA && (c->version < 7200 || number != floor(number)) ? bits_of(number)
                                                                                                 : number);
    return token.end;
}

static void write_text_array(const copy *c, bl_curve_list list) {
    size_t count = bl_curve_count(&c->curve, list);
    bl_buffer_print(c->out, ": *%zu {\na: ", count);
    for (const double *next = bl_curve_numbers(&c->curve, list); count > 0; count--, next++)
        bl_buffer_print(c->out, list == BL_CURVE_TIMES ? "%.0f%s" : "%.9g%s",
                        list == BL_CURVE_TIMES ? *next : float_near(*next), count > 1 ? "," : "\n}");
}

/** Copies the file from `at` through the curve that starts there, and returns its end. */
static size_t copy_text_curve(copy *c, size_t at) {
    span arrays[BL_CURVE_LIST_COUNT] = {{0}}, token = next_token(c, at);
    start_curve(c);
    for (int depth = 0; token.start < c->size; token = next_token(c, token.end)) {
        bl_curve_list list = list_named(c, token);
        depth += spells(c, token, "{");
        if (spells(c, token, "}") && --depth <= 0)
            break;
        read_text_head(c, token);
        if (list < BL_CURVE_LIST_COUNT) {
            arrays[list] = (span){token.end, read_text_array(c, list, token.end)};
            token.end = arrays[list].end;
        }
    }
    bool is_filled = fill_curve(c), is_swapped = arrays[BL_CURVE_VALUES].start < arrays[BL_CURVE_TIMES].start;
    for (int i = 0; is_filled && i < 2; i++) {
        bl_curve_list list = i == is_swapped ? BL_CURVE_TIMES : BL_CURVE_VALUES;
        keep(c, (span){at, arrays[list].start});
        write_text_array(c, list);
        at = arrays[list].end;
    }
    if (token.start < c->size)
        read_text_head(c, token);
    keep(c, (span){at, token.end});
    return token.end;
}

static void copy_text(copy *c) {
    size_t copied = 0;
    for (span token = next_token(c, 0); token.start < c->size; token = next_token(c, token.end)) {
        read_text_head(c, token);
        if (c->head.count == 2)
            c->head.place = c->out->size + token.start - copied + (c->bytes[token.start] == '"');
        if (spells(c, token, "FBXVersion"))
            read_number(c, next_token(c, token.end), &c->version);
        if (!spells(c, token, "AnimationCurve"))
            continue;
        keep(c, (span){copied, token.end});
        token.end = copied = copy_text_curve(c, token.end);
    }
    keep(c, (span){copied, c->size});
}

/** Copies the file, with the constants after the braces that open its sections. */
static void add_text_constants(copy *c) {
    size_t copied = 0;
    int depth = 0;
    for (span before = {0}, token = next_token(c, 0); token.start < c->size;
         before = token, token = next_token(c, token.end)) {
        depth -= spells(c, token, "}");
        if (!spells(c, token, "{") || depth++ != 0)
            continue;
        keep(c, (span){copied, token.end});
        copied = token.end;
        for (int i = 0; i < c->objects->constant_count; i++) {
            const bl_fbx_constant *constant = &c->objects->constants[i];
            if (spells(c, before, "Objects"))
                bl_buffer_print(c->out,
                                "\nAnimationCurve: %lld, \"\", \"\" {\nKeyTime: *1 {\na: %lld\n}\n"
                                "KeyValueFloat: *1 {\na: %.9g\n}\n}\n",
                                (long long)constant->id, (long long)constant->time, float_near(constant->value));
            if (spells(c, before, "Connections"))
                bl_buffer_print(c->out, "\nC: \"OP\",%lld,%lld, \"%s\"\n", (long long)constant->id,
                                (long long)constant->channel, bl_fbx_settings[constant->axis]);
        }
    }
    keep(c, (span){copied, c->size});
}

static bool copy_file(copy *c) {
    static const char MAGIC[] = "Kaydara FBX Binary";
    bool is_whole = true;
    if (c->size >= BINARY_HEAD && memcmp(c->bytes, MAGIC, strlen(MAGIC)) == 0) {
        c->version = (double)bl_little_endian(c->bytes + BINARY_HEAD - 4, 4);
        keep(c, (span){0, BINARY_HEAD});
        is_whole = copy_records(c, (span){BINARY_HEAD, c->size}, 0, false);
    } else if (c->adds_constants) {
        add_text_constants(c);
    } else {
        copy_text(c);
    }
    for (int list = 0; list < BL_CURVE_LIST_COUNT; list++)
        bl_buffer_free(&c->curve.lists[list]);
    return is_whole;
}

bool bl_fbx_rewrite(const char *bytes, size_t size, bl_buffer *out, bl_fbx_objects *objects) {
    copy c = {bytes, size, out, 7400, .objects = objects};
    if (!copy_file(&c) || out->failed)
        return false;
    bl_fbx_find_repairs(objects);
    /* With another first letter, it is a property that means nothing. */
    for (int i = 0; i < objects->hidden_count; i++)
        out->bytes[objects->hidden[i]] = '_';
    if (!objects->constant_count)
        return c.has_filled || objects->hidden_count;
    /* Only the connections, at the end of the file, tell which curves it lacks. */
    bl_buffer first = *out;
    *out = (bl_buffer){.limit = first.limit};
    c = (copy){first.bytes, first.size, out, .objects = objects, .adds_constants = true};
    bool is_whole = copy_file(&c);
    bl_buffer_free(&first);
    return is_whole;
}

/* Copying binary FBX. Numbers are little-endian, and each record starts with where in the file it ends. */
#include "base/bytes.h"
#include "convert/program/copy.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum { DEEPEST = 64, BINARY_HEAD = 27, ARRAY_HEAD = 13, MOST_INFLATION = 1100 };

typedef struct record {
    bl_fbx_span whole, name, properties; /**< Its children follow the properties. One with no name ends a list. */
} record;

static void add_number(const bl_fbx_copy *c, size_t width, uint64_t number) {
    bl_put_little_endian(bl_buffer_extend(c->out, width), width, number);
}

static size_t offset_width(const bl_fbx_copy *c) {
    return c->version >= 7500 ? 8 : 4;
}

static bool read_record(const bl_fbx_copy *c, bl_fbx_span room, record *r) {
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
static void read_binary_head(bl_fbx_copy *c, const record *r, int depth) {
    c->head.depth = depth;
    bl_copy_add_word(c, c->bytes + r->name.start, r->name.end - r->name.start);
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
            bl_copy_add_word(c, c->bytes + at, bits);
            at += bits;
        } else if (type == 'F' || type == 'D') {
            double number = item_of(BL_CURVE_VALUES, type == 'F' ? 'f' : 'd', bits);
            bl_copy_add_word(c, word, (size_t)snprintf(word, sizeof word, "%.9g", number));
        } else {
            bl_copy_add_word(c, word, (size_t)snprintf(word, sizeof word, "%lld", (long long)bits));
        }
    }
    bl_copy_finish_head(c);
}

static void read_array(bl_fbx_copy *c, bl_curve_list list, bl_fbx_span property) {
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
static size_t start_record(const bl_fbx_copy *c, const char *name, size_t property_count, size_t size) {
    size_t start = c->out->size;
    add_number(c, offset_width(c), 0);
    add_number(c, offset_width(c), property_count);
    add_number(c, offset_width(c), size);
    add_number(c, 1, strlen(name));
    bl_buffer_add(c->out, name);
    return start;
}

static void end_record(const bl_fbx_copy *c, size_t start) {
    bl_put_little_endian(c->out->failed ? NULL : c->out->bytes + start, offset_width(c), c->out->size);
}

static void write_array(const bl_fbx_copy *c, bl_curve_list list) {
    size_t count = bl_curve_count(&c->curve, list), item = list == BL_CURVE_TIMES ? 8 : 4;
    size_t start = start_record(c, bl_curve_list_names[list], 1, ARRAY_HEAD + count * item);
    bl_buffer_add_byte(c->out, list == BL_CURVE_TIMES ? 'l' : 'f');
    add_number(c, 4, count);
    add_number(c, 4, 0);
    add_number(c, 4, count * item);
    for (const double *next = bl_curve_numbers(&c->curve, list); count > 0; count--, next++)
        add_number(c, item, list == BL_CURVE_TIMES ? (uint64_t)(int64_t)*next : bl_float_bits(*next));
    end_record(c, start);
}

enum { ID_SIZE = 9, TEXT_HEAD = 5 };

static void write_id(const bl_fbx_copy *c, int64_t id) {
    bl_buffer_add_byte(c->out, 'L');
    add_number(c, 8, (uint64_t)id);
}

static void write_text(const bl_fbx_copy *c, const char *text) {
    bl_buffer_add_byte(c->out, 'S');
    add_number(c, 4, strlen(text));
    bl_buffer_add(c->out, text);
}

static void write_constant(bl_fbx_copy *c, const bl_fbx_constant *constant) {
    size_t start = start_record(c, "AnimationCurve", 3, ID_SIZE + 2 * TEXT_HEAD);
    write_id(c, constant->id);
    write_text(c, "");
    write_text(c, "");
    bl_copy_start_curve(c);
    bl_curve_add(&c->curve, BL_CURVE_TIMES, (double)constant->time);
    bl_curve_add(&c->curve, BL_CURVE_VALUES, constant->value);
    c->out->failed |= c->curve.lists[BL_CURVE_TIMES].failed || c->curve.lists[BL_CURVE_VALUES].failed;
    write_array(c, BL_CURVE_TIMES);
    write_array(c, BL_CURVE_VALUES);
    /* A record of zeros ends the list. */
    start_record(c, "", 0, 0);
    end_record(c, start);
}

static void write_connection(const bl_fbx_copy *c, const bl_fbx_constant *constant) {
    const char *axis = bl_fbx_settings[constant->axis];
    size_t start = start_record(c, "C", 4, 2 * ID_SIZE + 2 * TEXT_HEAD + strlen("OP") + strlen(axis));
    write_text(c, "OP");
    write_id(c, constant->id);
    write_id(c, constant->channel);
    write_text(c, axis);
    end_record(c, start);
}

/** At the start of the file's section `name`. */
static void add_binary_constants(bl_fbx_copy *c, bl_fbx_span name) {
    for (int i = 0; i < c->objects->constant_count; i++) {
        if (bl_copy_spells(c, name, "Objects"))
            write_constant(c, &c->objects->constants[i]);
        if (bl_copy_spells(c, name, "Connections"))
            write_connection(c, &c->objects->constants[i]);
    }
}

static bool fill_binary_curve(bl_fbx_copy *c, bl_fbx_span children) {
    bl_copy_start_curve(c);
    for (record r; read_record(c, children, &r); children.start = r.whole.end)
        if (bl_copy_list_named(c, r.name) < BL_CURVE_LIST_COUNT)
            read_array(c, bl_copy_list_named(c, r.name), r.properties);
    return bl_copy_fill_curve(c);
}

/** Copies a list of records, and what follows the one that ends it. `is_filled` says that they are of `c->curve`. */
static bool copy_records(bl_fbx_copy *c, bl_fbx_span room, int depth, bool is_filled) {
    for (record r; room.start < room.end; room.start = r.whole.end) {
        if (depth > DEEPEST || !read_record(c, room, &r))
            return false;
        if (bl_little_endian(c->bytes + room.start, offset_width(c)) == 0)
            break;
        read_binary_head(c, &r, depth);
        size_t start = c->out->size;
        bl_fbx_span children = {r.properties.end, r.whole.end};
        if (is_filled && bl_copy_list_named(c, r.name) <= BL_CURVE_VALUES) {
            write_array(c, bl_copy_list_named(c, r.name));
            continue;
        }
        bl_copy_keep(c, (bl_fbx_span){r.whole.start, r.properties.end});
        if (c->adds_constants && depth == 0)
            add_binary_constants(c, r.name);
        bool is_curve = !c->adds_constants && depth == 1 && bl_copy_spells(c, r.name, "AnimationCurve");
        if (!copy_records(c, children, depth + 1, is_curve && fill_binary_curve(c, children)))
            return false;
        end_record(c, start);
    }
    bl_copy_keep(c, room);
    return true;
}

bool bl_fbx_is_binary(const bl_fbx_copy *c) {
    static const char MAGIC[] = "Kaydara FBX Binary";
    return c->size >= BINARY_HEAD && memcmp(c->bytes, MAGIC, strlen(MAGIC)) == 0;
}

bool bl_fbx_copy_binary(bl_fbx_copy *c) {
    c->version = (double)bl_little_endian(c->bytes + BINARY_HEAD - 4, 4);
    bl_copy_keep(c, (bl_fbx_span){0, BINARY_HEAD});
    return copy_records(c, (bl_fbx_span){BINARY_HEAD, c->size}, 0, false);
}

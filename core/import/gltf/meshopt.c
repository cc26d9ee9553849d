#include "import/gltf/meshopt.h"

#include "base/bytes.h"

#include <math.h>
#include <string.h>

enum { BLOCK_BYTES = 8192, BLOCK_ELEMENTS = 256, WIDEST = 256, GROUP = 16, QUEUE = 16 };

/** Reading past the end gives zeros, and is found out afterwards, as `at` is then beyond `size`. */
typedef struct stream {
    const uint8_t *bytes;
    size_t at, size;
} stream;

static uint32_t next_byte(stream *in) {
    return in->at++ < in->size ? in->bytes[in->at - 1] : 0;
}

/** Splits off the next `size` bytes. */
static stream next_part(stream *in, size_t size) {
    stream part = *in;
    in->at += size;
    return part;
}

static uint32_t next_varint(stream *in) {
    uint32_t value = 0, byte = 0x80;
    for (int shift = 0; byte & 0x80 && shift < 32; shift += 7) {
        byte = next_byte(in);
        value |= (byte & 0x7f) << shift;
    }
    return value;
}

static uint32_t unzigzag(uint32_t value) {
    return value >> 1 ^ (0 - (value & 1));
}

/* Attributes */

/** Sixteen deltas of `bits` each. The highest value stands for a whole byte, and those follow the group. */
static void read_group(stream *in, unsigned bits, uint8_t *out) {
    stream packed = next_part(in, GROUP * bits / 8);
    uint32_t highest = (1U << bits) - 1, byte = 0;
    for (unsigned i = 0; i < GROUP; i++) {
        unsigned used = i * bits % 8;
        byte = bits && used == 0 ? next_byte(&packed) : byte;
        uint32_t value = byte >> (bits == 1 ? used : 8 - bits - used) & highest;
        out[i] = (uint8_t)(value == highest && bits % 8 ? next_byte(in) : value);
    }
}

/** The deltas of one byte of each of a block's elements. `control` is -1 in version 0. */
static void read_plane(stream *in, int control, size_t count, uint8_t *out) {
    static const uint8_t widths[3][4] = {{0, 2, 4, 8}, {0, 1, 2, 4}, {1, 2, 4, 8}};
    if (control >= 2) {
        for (size_t i = 0; i < count; i++)
            out[i] = control == 2 ? 0 : (uint8_t)next_byte(in);
        return;
    }
    size_t groups = (count + GROUP - 1) / GROUP;
    stream header = next_part(in, (groups + 3) / 4);
    uint32_t choices = 0;
    for (size_t group = 0; group < groups; group++, choices >>= 2) {
        choices = group % 4 ? choices : next_byte(&header);
        read_group(in, widths[control + 1][choices & 3], out + group * GROUP);
    }
}

/** Four bytes follow from those of the element before: as four bytes, as two halves, or by exclusive or. */
static uint32_t apply_delta(uint32_t before, uint32_t delta, unsigned channel) {
    unsigned turn = channel >> 4, bits = channel & 1 ? 16 : 8;
    if (channel & 2)
        return before ^ (delta >> turn | delta << (32 - turn) % 32);
    uint32_t after = 0, mask = (1U << bits) - 1;
    for (unsigned shift = 0; shift < 32; shift += bits)
        after |= (((before >> shift) + unzigzag(delta >> shift & mask)) & mask) << shift;
    return after;
}

/** Decodes four bytes of each of a block's elements. */
static void read_word(stream *in, int controls, unsigned channel, uint32_t value, bl_meshopt_layout block,
                      uint8_t *out) {
    uint8_t planes[4][BLOCK_ELEMENTS];
    for (int i = 0; i < 4; i++)
        read_plane(in, controls < 0 ? -1 : controls >> 2 * i & 3, block.count, planes[i]);
    for (size_t i = 0; i < block.count; i++) {
        value = apply_delta(
            value, (uint32_t)bl_little_endian((uint8_t[]){planes[0][i], planes[1][i], planes[2][i], planes[3][i]}, 4),
            channel);
        bl_put_little_endian(out + i * block.stride, 4, value);
    }
}

static bool decode_attributes(bl_meshopt_layout layout, stream in, uint8_t *out) {
    uint32_t header = next_byte(&in);
    bool is_first_version = header == 0xa0;
    size_t stride = layout.stride, words = stride / 4;
    size_t tail = is_first_version ? stride : stride + words, least_tail = is_first_version ? 32 : 24;
    size_t padded = tail > least_tail ? tail : least_tail;
    if (header >> 1 != 0xa0 >> 1 || stride == 0 || stride % 4 || stride > WIDEST || in.size <= padded)
        return false;
    const uint8_t *before = in.bytes + in.size - tail, *channels = before + stride;
    in.size -= padded;
    size_t most = BLOCK_BYTES / stride / GROUP * GROUP;
    most = most < BLOCK_ELEMENTS ? most : BLOCK_ELEMENTS;
    for (size_t left = layout.count; left && in.at <= in.size; left -= layout.count) {
        layout.count = left < most ? left : most;
        stream controls = next_part(&in, is_first_version ? 0 : words);
        for (size_t word = 0; word < words; word++) {
            unsigned channel = is_first_version ? 0 : channels[word];
            if ((channel & 3) == 3)
                return false;
            read_word(&in, is_first_version ? -1 : (int)next_byte(&controls), channel,
                      (uint32_t)bl_little_endian(before + 4 * word, 4), layout, out + 4 * word);
        }
        out += layout.count * stride;
        before = out - stride;
    }
    return in.at == in.size;
}

/* Indices */

/** The last sixteen values. */
typedef struct queue {
    uint32_t items[QUEUE];
    uint32_t count;
} queue;

static uint32_t push(queue *q, uint32_t value) {
    return q->items[q->count++ % QUEUE] = value;
}

static uint32_t recent(const queue *q, uint32_t age) {
    return q->items[(q->count - 1 - age) % QUEUE];
}

typedef struct triangles {
    stream data;
    const uint8_t *table;
    queue vertices, edge_starts, edge_ends;
    uint32_t next, last;
} triangles;

static uint32_t next_index(triangles *t) {
    return t->last += unzigzag(next_varint(&t->data));
}

static void push_edge(triangles *t, uint32_t start, uint32_t end) {
    push(&t->edge_starts, start);
    push(&t->edge_ends, end);
}

static void read_triangle_on_edge(triangles *t, uint32_t code, uint32_t corners[3]) {
    uint32_t third = code & 15;
    corners[0] = recent(&t->edge_starts, code >> 4);
    corners[1] = recent(&t->edge_ends, code >> 4);
    if (third > 0 && third < 13)
        corners[2] = recent(&t->vertices, third);
    else
        corners[2] = push(&t->vertices, third == 0    ? t->next++
                                        : third == 13 ? --t->last
                                        : third == 14 ? ++t->last
                                                      : next_index(t));
}

static void read_free_triangle(triangles *t, uint32_t code, uint32_t corners[3]) {
    bool is_listed = code < 0xfe;
    uint32_t others = is_listed ? t->table[code & 15] : next_byte(&t->data);
    uint32_t ways[3] = {code == 0xff ? 15 : 0, others >> 4, others & 15};
    if (!is_listed && others == 0)
        t->next = 0;
    for (int i = 0; i < 3; i++)
        corners[i] = ways[i] == 0 ? t->next++ : ways[i] == 15 ? next_index(t) : recent(&t->vertices, ways[i] - 1);
    for (int i = 0; i < 3; i++)
        if (ways[i] == 0 || ways[i] == 15)
            push(&t->vertices, corners[i]);
    push_edge(t, corners[1], corners[0]);
}

static bool decode_triangles(bl_meshopt_layout layout, stream in, uint8_t *out) {
    size_t count = layout.count / 3;
    if (next_byte(&in) != 0xe1 || layout.count % 3 || in.size < 1 + count + QUEUE)
        return false;
    triangles t = {{in.bytes, 1 + count, in.size - QUEUE}, in.bytes + in.size - QUEUE};
    for (size_t i = 0; i < count; i++) {
        uint32_t code = next_byte(&in), corners[3];
        (code < 0xf0 ? read_triangle_on_edge : read_free_triangle)(&t, code, corners);
        push_edge(&t, corners[2], corners[1]);
        push_edge(&t, corners[0], corners[2]);
        for (int k = 0; k < 3; k++, out += layout.stride)
            bl_put_little_endian(out, layout.stride, corners[k]);
    }
    return t.data.at == t.data.size;
}

static bool decode_indices(bl_meshopt_layout layout, stream in, uint8_t *out) {
    enum { TAIL = 4 };
    if (next_byte(&in) != 0xd1)
        return false;
    uint32_t last[2] = {0};
    for (size_t i = 0; i < layout.count && in.at <= in.size; i++) {
        uint32_t value = next_varint(&in);
        bl_put_little_endian(out + i * layout.stride, layout.stride, last[value & 1] += unzigzag(value >> 1));
    }
    return in.at + TAIL == in.size;
}

/* Filters */

static double signed_of(uint32_t bits, size_t size) {
    uint32_t sign = 1U << (8 * size - 1);
    return (double)(bits & (sign - 1)) - (double)(bits & sign);
}

static double load_signed(const uint8_t *bytes, size_t size) {
    return signed_of((uint32_t)bl_little_endian(bytes, size), size);
}

static void store_unit(uint8_t *bytes, size_t size, double value) {
    bl_put_little_endian(bytes, size, (uint32_t)lround(fmin(fmax(value, -1), 1) * (size == 1 ? 127 : 32767)));
}

static void unfilter_octahedral(uint8_t *element, size_t size) {
    double x = load_signed(element, size), y = load_signed(element + size, size);
    double z = load_signed(element + 2 * size, size) - fabs(x) - fabs(y), fold = fmin(z, 0);
    double vector[3] = {x >= 0 ? x + fold : x - fold, y >= 0 ? y + fold : y - fold, z};
    double length = sqrt(vector[0] * vector[0] + vector[1] * vector[1] + z * z);
    for (size_t i = 0; i < 3; i++)
        store_unit(element + i * size, size, length > 0 ? vector[i] / length : 0);
}

/** The last number has the scale of the three before it, and which component was left out. */
static void unfilter_quaternion(uint8_t *element) {
    uint32_t last = (uint32_t)bl_little_endian(element + 6, 2);
    double parts[4] = {1}, scale = sqrt(0.5) / signed_of(last | 3, 2);
    for (size_t i = 1; i < 4; i++) {
        parts[i] = load_signed(element + 2 * (i - 1), 2) * scale;
        parts[0] -= parts[i] * parts[i];
    }
    parts[0] = sqrt(fmax(parts[0], 0));
    for (size_t i = 0; i < 4; i++)
        store_unit(element + (last + i) % 4 * 2, 2, parts[i]);
}

static void unfilter_exponential(uint8_t *number) {
    float value = ldexpf((float)load_signed(number, 3), (int)load_signed(number + 3, 1));
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bl_put_little_endian(number, 4, bits);
}

bool bl_meshopt_decode(bl_meshopt_layout layout, const uint8_t *bytes, size_t size, uint8_t *out) {
    stream in = {bytes, 0, size};
    size_t stride = layout.stride;
    if (layout.mode != BL_MESHOPT_ATTRIBUTES)
        return layout.filter == BL_MESHOPT_NONE && (stride == 2 || stride == 4) &&
               (layout.mode == BL_MESHOPT_TRIANGLES ? decode_triangles : decode_indices)(layout, in, out);
    if ((layout.filter == BL_MESHOPT_OCTAHEDRAL && stride > 8) ||
        (layout.filter == BL_MESHOPT_QUATERNION && stride != 8) || !decode_attributes(layout, in, out))
        return false;
    size_t step = layout.filter == BL_MESHOPT_EXPONENTIAL ? 4 : stride;
    for (size_t at = 0; layout.filter != BL_MESHOPT_NONE && at < layout.count * stride; at += step) {
        if (layout.filter == BL_MESHOPT_OCTAHEDRAL)
            unfilter_octahedral(out + at, stride / 4);
        else if (layout.filter == BL_MESHOPT_QUATERNION)
            unfilter_quaternion(out + at);
        else
            unfilter_exponential(out + at);
    }
    return true;
}

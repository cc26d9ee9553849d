/** Fetches an accessor's bytes and turns them into numbers. */
#include "import/gltf/reading.h"

#include "base/bytes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

int bl_gltf_component_size(int component) {
    return component == BYTE || component == UNSIGNED_BYTE     ? 1
           : component == SHORT || component == UNSIGNED_SHORT ? 2
           : component == UNSIGNED_INT || component == FLOAT   ? 4
                                                               : 0;
}

static int column_size(const bl_gltf_accessor *accessor) {
    int size = accessor->rows * bl_gltf_component_size(accessor->span.component);
    return accessor->columns > 1 ? (size + 3) / 4 * 4 : size;
}

int bl_gltf_element_size(const bl_gltf_accessor *accessor) {
    return accessor->columns * column_size(accessor);
}

float bl_gltf_dequantise(const bl_gltf_accessor *accessor, double stored) {
    static const double most[] = {127, 255, 32767, 65535};
    int component = accessor->span.component;
    return accessor->is_normalized && component <= UNSIGNED_SHORT ? (float)fmax(stored / most[component - BYTE], -1)
                                                                  : bl_finite_float(stored);
}

static double number_at(const uint8_t *bytes, int component) {
    uint32_t bits = (uint32_t)bl_little_endian(bytes, (size_t)bl_gltf_component_size(component));
    float number;
    memcpy(&number, &bits, sizeof number);
    return component == FLOAT                     ? (double)number
           : component == BYTE && bits >= 0x80    ? (double)bits - 0x100
           : component == SHORT && bits >= 0x8000 ? (double)bits - 0x10000
                                                  : (double)bits;
}

static int base64_value(uint8_t digit) {
    return digit >= 'A' && digit <= 'Z'   ? digit - 'A'
           : digit >= 'a' && digit <= 'z' ? digit - 'a' + 26
           : digit >= '0' && digit <= '9' ? digit - '0' + 52
           : digit == '+' || digit == '-' ? 62
           : digit == '/' || digit == '_' ? 63
                                          : -1;
}

static bool decode_base64_in_place(bl_gltf_reading *reading, uint8_t *text, size_t size) {
    uint32_t bits = 0;
    for (size_t at = 0, written = 0; at < size; at++) {
        int value = base64_value(text[at]);
        if (value < 0)
            return bl_gltf_fail(reading, "It is damaged: a data URI is not valid base64. Export it again.");
        bits = (bits << 6 | (uint32_t)value) & 0xffffff;
        if (at % 4)
            text[written++] = (uint8_t)(bits >> (6 - at % 4 * 2));
    }
    return true;
}

static const bl_listing *file_of(bl_gltf_reading *reading, const bl_gltf_buffer *buffer) {
    if (buffer->fault) {
        bl_gltf_fail(reading, "%s", buffer->fault);
        return NULL;
    }
    if (!buffer->path)
        return reading->file;
    const bl_listing *file = bl_files_beside(reading->opening->files, reading->file->path, buffer->path);
    if (file && file->size >= buffer->size)
        return file;
    const char *shown = bl_gltf_name(&reading->scratch, buffer->path);
    if (file)
        bl_gltf_fail(reading, "Its buffer \"%s\" is cut short: it has %lu of its %lu bytes. Copy or export it again.",
                     file->path, (unsigned long)file->size, (unsigned long)buffer->size);
    else
        bl_gltf_fail(reading, "Its buffer \"%s\" is missing. Add that file beside it.", shown ? shown : "");
    return NULL;
}

static const uint8_t *page_at(bl_gltf_reading *reading, const bl_listing *file, size_t start) {
    int found = 0;
    while (found < BL_GLTF_PAGE_COUNT - 1 &&
           (reading->pages[found].file != file || reading->pages[found].start != start))
        found++;
    bl_gltf_page page = reading->pages[found];
    if (page.file != file || page.start != start) {
        size_t size = file->size - start < BL_GLTF_PAGE_SIZE ? file->size - start : BL_GLTF_PAGE_SIZE;
        page = (bl_gltf_page){file, start,
                              page.bytes ? page.bytes : bl_arena_take(&reading->scratch, BL_GLTF_PAGE_SIZE, 1)};
        reading->pages[found].file = NULL;
        if (!page.bytes || !bl_files_read(reading->opening->files, file, start, size, page.bytes))
            return NULL;
    }
    memmove(reading->pages + 1, reading->pages, (size_t)found * sizeof page);
    reading->pages[0] = page;
    return page.bytes;
}

static bool read_part(bl_gltf_reading *reading, const bl_listing *file, size_t offset, size_t size, uint8_t *out) {
    if (size >= BL_GLTF_PAGE_SIZE || offset > file->size || size > file->size - offset)
        return bl_files_read(reading->opening->files, file, offset, size, out);
    for (size_t part; size; offset += part, size -= part, out += part) {
        size_t skipped = offset % BL_GLTF_PAGE_SIZE;
        const uint8_t *page = page_at(reading, file, offset - skipped);
        if (!page)
            return false;
        part = size < BL_GLTF_PAGE_SIZE - skipped ? size : BL_GLTF_PAGE_SIZE - skipped;
        memcpy(out, page + skipped, part);
    }
    return true;
}

static const uint8_t *read_range(bl_gltf_reading *reading, bl_arena *arena, const bl_gltf_buffer *buffer, size_t offset,
                                 size_t size) {
    const bl_listing *file = file_of(reading, buffer);
    if (!file)
        return NULL;
    size_t skipped = buffer->is_base64 ? offset % 3 : 0;
    if (buffer->is_base64) {
        offset = offset / 3 * 4;
        size = ((size + skipped) * 4 + 2) / 3;
    }
    uint8_t *bytes = bl_arena_take(arena, size, 1);
    if (!bytes)
        return NULL;
    if (buffer->text) {
        memcpy(bytes, buffer->text + offset, size);
    } else if (!read_part(reading, file, buffer->offset + offset, size, bytes)) {
        bl_gltf_fail(reading, "It could not be read.");
        return NULL;
    }
    return !buffer->is_base64 || decode_base64_in_place(reading, bytes, size) ? bytes + skipped : NULL;
}

static const uint8_t *unpack(bl_gltf_reading *reading, bl_arena *arena, const bl_gltf_packing *packing) {
    bl_arena room = {reading->scratch.allocator};
    const uint8_t *packed = read_range(reading, &room, packing->buffer, packing->offset, packing->size);
    uint8_t *bytes = packed ? bl_arena_take(arena, packing->layout.count, packing->layout.stride) : NULL;
    if (bytes && !bl_meshopt_decode(packing->layout, packed, packing->size, bytes))
        bl_gltf_fail(reading, "It is damaged: /bufferViews/%d can't be unpacked. Export it again.", packing->view);
    reading->scratch.failed |= room.failed;
    bl_arena_free(&room);
    return bl_gltf_is_ok(reading) ? bytes : NULL;
}

/** The variant has the numbers of a packing whose bytes lie in the file as they are. */
static const void *read_unpacked_view(bl_opening *opening) {
    size_t numbers[7] = {0};
    const char *text = opening->variant;
    for (int i = 0; i < BL_COUNT(numbers) && text; i++, text = strchr(text + 1, ' '))
        numbers[i] = (size_t)strtoull(text, NULL, 10);
    if (opening->arena->failed)
        return NULL;
    bl_meshopt_layout layout = {(bl_meshopt_mode)numbers[2], (bl_meshopt_filter)numbers[3], numbers[4], numbers[5]};
    bl_gltf_reading reading;
    bl_gltf_begin(&reading, opening, opening->file, opening->arena);
    const uint8_t *bytes =
        unpack(&reading, opening->arena,
               &(bl_gltf_packing){&(bl_gltf_buffer){0}, numbers[0], numbers[1], layout, (int)numbers[6]});
    return bl_gltf_end(&reading) ? bytes : NULL;
}

/** One view has the keys of all the clips, and unpacks only from its start. So the clips share it as a resource. */
static const uint8_t *open_unpacked_view(bl_gltf_reading *reading, const bl_gltf_packing *packing) {
    static const bl_format format = {"unpacked view", read_unpacked_view};
    const bl_listing *file = file_of(reading, packing->buffer);
    const char *fault = NULL;
    const char *variant = bl_arena_print(
        &reading->scratch, "%llu %lu %d %d %lu %lu %d", (unsigned long long)packing->buffer->offset + packing->offset,
        (unsigned long)packing->size, (int)packing->layout.mode, (int)packing->layout.filter,
        (unsigned long)packing->layout.count, (unsigned long)packing->layout.stride, packing->view);
    const uint8_t *bytes =
        bl_gltf_is_ok(reading) ? bl_files_open(reading->opening->files, file, &format, variant, &fault) : NULL;
    if (fault)
        bl_gltf_fail(reading, "%s", fault);
    return bytes;
}

static const uint8_t *unpacked_view(bl_gltf_reading *reading, const bl_gltf_packing *packing) {
    if (!reading->unpacked)
        reading->unpacked = bl_arena_take(&reading->scratch, (size_t)reading->index->view_count, sizeof(uint8_t *));
    const uint8_t **bytes = reading->unpacked ? &reading->unpacked[packing->view] : NULL;
    bool is_for_clip = !reading->root;
    if (bytes && !*bytes && bl_gltf_spend(reading, packing->layout.count, packing->layout.stride) &&
        bl_gltf_spend(reading, packing->size, 1))
        *bytes = is_for_clip && !packing->buffer->is_base64 ? open_unpacked_view(reading, packing)
                                                            : unpack(reading, &reading->scratch, packing);
    return bytes ? *bytes : NULL;
}

static const uint8_t *fetch(bl_gltf_reading *reading, bl_arena *arena, const bl_gltf_span *span, int count,
                            int element_size) {
    if (!bl_gltf_spend(reading, (size_t)count, (size_t)(span->stride - element_size)))
        return NULL;
    if (!span->buffer->packing)
        return read_range(reading, arena, span->buffer, span->offset,
                          (size_t)(count - 1) * (size_t)span->stride + (size_t)element_size);
    const uint8_t *view = unpacked_view(reading, span->buffer->packing);
    return view ? view + span->offset : NULL;
}

typedef struct decoding {
    bl_gltf_reading *reading;
    int number;
    const bl_gltf_accessor *accessor;
    bool wants_integers;
    void *out;
} decoding;

static bool refuse(const decoding *job, const char *what) {
    return bl_gltf_fail(job->reading, "It is damaged: /accessors/%d %s. Export it again.", job->number, what);
}

static bool decode_element(const decoding *job, const uint8_t *bytes, size_t element) {
    const bl_gltf_accessor *accessor = job->accessor;
    int component = accessor->span.component, size = bl_gltf_component_size(component);
    size_t at = element * accessor->rows * accessor->columns;
    for (int column = 0; column < accessor->columns; column++, bytes += column_size(accessor)) {
        for (int row = 0; row < accessor->rows; row++, at++) {
            double number = number_at(bytes + row * size, component);
            if (!isfinite(number))
                return refuse(job, "holds a number that is not finite");
            if (!job->wants_integers)
                ((float *)job->out)[at] = bl_gltf_dequantise(accessor, number);
            else if (number >= 0 && number <= UINT32_MAX)
                ((uint32_t *)job->out)[at] = (uint32_t)number;
            else
                return refuse(job, "holds a number that is no index");
        }
    }
    return true;
}

static bool decode_all(const decoding *job, bl_arena *room) {
    const bl_gltf_accessor *accessor = job->accessor;
    const bl_gltf_sparse *sparse = accessor->sparse;
    int size = bl_gltf_element_size(accessor);
    if (accessor->span.buffer) {
        const uint8_t *bytes = fetch(job->reading, room, &accessor->span, accessor->count, size);
        for (size_t i = 0; i < (size_t)accessor->count; i++)
            if (!bytes || !decode_element(job, bytes + i * (size_t)accessor->span.stride, i))
                return false;
    }
    if (!sparse)
        return true;
    int component = sparse->indices.component;
    const uint8_t *indices =
        fetch(job->reading, room, &sparse->indices, sparse->count, bl_gltf_component_size(component));
    const uint8_t *values = indices ? fetch(job->reading, room, &sparse->values, sparse->count, size) : NULL;
    for (size_t i = 0; values && i < (size_t)sparse->count; i++) {
        double element = number_at(indices + i * (size_t)sparse->indices.stride, component);
        if (!(element >= 0 && element < accessor->count))
            return refuse(job, "has a sparse index beyond its count");
        if (!decode_element(job, values + i * (size_t)sparse->values.stride, (size_t)element))
            return false;
    }
    return values != NULL;
}

static void *read_numbers(bl_gltf_reading *reading, bl_arena *arena, int number, int width, bool wants_integers) {
    if (number < 0 || !bl_gltf_is_ok(reading))
        return NULL;
    decoding job = {reading, number, &reading->index->accessors[number], wants_integers};
    size_t count = (size_t)job.accessor->count, size = (size_t)width * sizeof(float);
    if (job.accessor->rows * job.accessor->columns != width)
        refuse(&job, "is of the wrong type for its use");
    else if (bl_gltf_spend(reading, count, size))
        job.out = bl_arena_take(arena, count, size);
    bl_arena room = {reading->scratch.allocator};
    bool is_read = job.out && decode_all(&job, &room);
    reading->scratch.failed |= room.failed || arena->failed;
    bl_arena_free(&room);
    return is_read ? job.out : NULL;
}

float *bl_gltf_read_floats(bl_gltf_reading *reading, bl_arena *arena, int accessor, int width) {
    return read_numbers(reading, arena, accessor, width, false);
}

uint32_t *bl_gltf_read_integers(bl_gltf_reading *reading, bl_arena *arena, int accessor, int width) {
    return read_numbers(reading, arena, accessor, width, true);
}

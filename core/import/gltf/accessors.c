/** Checks buffers, views and accessors against each other, and notes where each accessor's bytes are. */
#include "import/gltf/reading.h"

#include "base/url.h"

#include <limits.h>
#include <string.h>

typedef struct view {
    const bl_gltf_buffer *buffer;
    size_t offset, size, stride;
} view;

typedef struct views {
    view *items;
    int count;
} views;

static const bl_gltf_buffer PACKED = {
    "Its data is compressed with meshopt, so only its skeleton can be read. Unpack it with \"gltf-transform copy FILE "
    "model.glb\", or export it without compression."};

static void locate_data(bl_gltf_reading *reading, const bl_json_value *uri, bl_gltf_buffer *buffer) {
    const char *text = uri->text, *comma = strchr(text, ',');
    if (!comma || comma - text < 7 || memcmp(comma - 7, ";base64", 7) != 0) {
        bl_gltf_damaged(reading, uri, "is a data URI that is not in base64");
        return;
    }
    size_t length = strcspn(comma + 1, "=");
    if (length / 4 * 3 + length % 4 * 3 / 4 < buffer->size)
        bl_gltf_damaged(reading, uri, "holds fewer bytes than its byteLength says");
    buffer->is_base64 = true;
    if (uri->end - uri->start == strlen(text) + 2)
        buffer->offset = reading->json_offset + uri->start + 1 + (size_t)(comma + 1 - text);
    else
        buffer->text = bl_arena_copy(reading->arena, comma + 1, length);
}

static bl_gltf_buffer locate_buffer(bl_gltf_reading *reading, const bl_json_value *json, bool is_first) {
    bl_gltf_buffer buffer = {.size = bl_gltf_size(reading, json, "byteLength")};
    const bl_json_value *uri = bl_gltf_member(reading, json, "uri", BL_JSON_STRING);
    const char *text = uri ? uri->text : NULL;
    if (!uri && is_first && reading->binary.offset) {
        buffer.offset = reading->binary.offset;
        if (buffer.size > reading->binary.size)
            bl_gltf_damaged(reading, json, "is longer than the binary chunk");
    } else if (!uri) {
        buffer.fault = "It is damaged: one of its buffers has no data. Export it again.";
    } else if (bl_text_starts_with(text, "data:")) {
        locate_data(reading, uri, &buffer);
    } else if (text[0] == '/' || text[strcspn(text, ":/")] == ':') {
        const char *shown = bl_gltf_name(&reading->scratch, text);
        buffer.fault = bl_arena_print(reading->arena,
                                      "Its buffer \"%s\" is outside the project. Put the file beside the model and "
                                      "give its name as the URI, or export a .glb.",
                                      shown ? shown : "");
    } else {
        buffer.path = bl_percent_decode(reading->arena, text, strlen(text));
    }
    return buffer;
}

static bool is_packed(const bl_json_value *json) {
    const bl_json_value *extensions = bl_json_member(json, "extensions");
    return bl_json_member(extensions, "EXT_meshopt_compression") ||
           bl_json_member(extensions, "KHR_meshopt_compression");
}

static views read_views(bl_gltf_reading *reading) {
    bl_gltf_list buffer_list = bl_gltf_list_of(reading, reading->root, "buffers");
    bl_gltf_list list = bl_gltf_list_of(reading, reading->root, "bufferViews");
    bl_gltf_buffer *buffers = bl_arena_take(reading->arena, (size_t)buffer_list.count, sizeof *buffers);
    views all = {bl_arena_take(&reading->scratch, (size_t)list.count, sizeof(view)), list.count};
    for (int i = 0; i < buffer_list.count && bl_gltf_is_ok(reading); i++)
        buffers[i] = locate_buffer(reading, buffer_list.items[i], i == 0);
    for (int i = 0; i < list.count && bl_gltf_is_ok(reading); i++) {
        const bl_json_value *json = list.items[i];
        int index = bl_gltf_require(reading, json, "buffer", buffer_list.count);
        if (index < 0)
            break;
        view *item = &all.items[i];
        *item = (view){&buffers[index], bl_gltf_size(reading, json, "byteOffset"),
                       bl_gltf_size(reading, json, "byteLength"), bl_gltf_size(reading, json, "byteStride")};
        if ((uint64_t)item->offset + item->size > item->buffer->size)
            bl_gltf_damaged(reading, json, "runs past the end of its buffer");
        if (item->stride > 252)
            bl_gltf_damaged(reading, json, "has a byteStride above 252");
        if (item->buffer->fault && is_packed(json))
            item->buffer = &PACKED;
    }
    return all;
}

static bl_gltf_span read_span(bl_gltf_reading *reading, views all, const bl_json_value *json, int component,
                              int element_size, int count) {
    int index = bl_gltf_require(reading, json, "bufferView", all.count);
    if (index < 0)
        return (bl_gltf_span){0};
    const view *within = &all.items[index];
    size_t offset = bl_gltf_size(reading, json, "byteOffset");
    int stride = within->stride ? (int)within->stride : element_size;
    if (stride < element_size)
        bl_gltf_damaged(reading, json, "has elements that are longer than its view's byteStride");
    if (offset + (uint64_t)(count - 1) * (uint64_t)stride + (uint64_t)element_size > within->size)
        bl_gltf_damaged(reading, json, "runs past the end of its buffer view");
    return (bl_gltf_span){within->buffer, within->offset + offset, stride, component};
}

static int read_component(bl_gltf_reading *reading, const bl_json_value *json) {
    size_t component = bl_gltf_size(reading, json, "componentType");
    if (component < INT_MAX && bl_gltf_component_size((int)component))
        return (int)component;
    bl_gltf_damaged(reading, json, "has no componentType that glTF knows");
    return 0;
}

static int read_count(bl_gltf_reading *reading, const bl_json_value *json, int most) {
    size_t count = bl_gltf_size(reading, json, "count");
    if (count >= 1 && count <= (size_t)most)
        return (int)count;
    bl_gltf_damaged(reading, json, count ? "has too high a count" : "must have a count of 1 or more");
    return 1;
}

static void read_sparse(bl_gltf_reading *reading, views all, const bl_json_value *json, bl_gltf_accessor *accessor) {
    const bl_json_value *indices = bl_gltf_member(reading, json, "indices", BL_JSON_OBJECT);
    const bl_json_value *values = bl_gltf_member(reading, json, "values", BL_JSON_OBJECT);
    bl_gltf_sparse *sparse = bl_arena_take(reading->arena, 1, sizeof *sparse);
    if (!indices || !values)
        bl_gltf_damaged(reading, json, "must have indices and values");
    if (!sparse)
        return;
    int component = read_component(reading, indices);
    sparse->count = read_count(reading, json, accessor->count);
    sparse->indices = read_span(reading, all, indices, component, bl_gltf_component_size(component), sparse->count);
    sparse->values =
        read_span(reading, all, values, accessor->span.component, bl_gltf_element_size(accessor), sparse->count);
    accessor->sparse = sparse;
}

static void read_accessor(bl_gltf_reading *reading, views all, const bl_json_value *json, bl_gltf_accessor *accessor) {
    static const struct {
        const char *name;
        uint8_t rows, columns;
    } types[] = {{"SCALAR", 1, 1}, {"VEC2", 2, 1}, {"VEC3", 3, 1}, {"VEC4", 4, 1},
                 {"MAT2", 2, 2},   {"MAT3", 3, 3}, {"MAT4", 4, 4}};
    const char *name = bl_json_text(json, "type");
    int type = name ? bl_names_find(BL_NAMES(types, BL_COUNT(types), name), name) : -1;
    if (type < 0) {
        bl_gltf_damaged(reading, json, "has no type that glTF knows");
        return;
    }
    *accessor = (bl_gltf_accessor){.rows = types[type].rows, .columns = types[type].columns};
    accessor->span.component = read_component(reading, json);
    accessor->count = read_count(reading, json, INT_MAX);
    accessor->is_normalized = bl_json_is(bl_json_member(json, "normalized"), BL_JSON_TRUE);
    if (bl_json_given(json, "bufferView"))
        accessor->span =
            read_span(reading, all, json, accessor->span.component, bl_gltf_element_size(accessor), accessor->count);
    const bl_json_value *sparse = bl_gltf_member(reading, json, "sparse", BL_JSON_OBJECT);
    if (sparse)
        read_sparse(reading, all, sparse, accessor);
}

bool bl_gltf_index_accessors(bl_gltf_reading *reading, bl_gltf_index *index) {
    views all = read_views(reading);
    reading->index = index;
    index->accessor_count = reading->accessors.count;
    index->accessors = bl_arena_take(reading->arena, (size_t)index->accessor_count, sizeof *index->accessors);
    for (int i = 0; i < index->accessor_count && bl_gltf_is_ok(reading); i++)
        read_accessor(reading, all, reading->accessors.items[i], &index->accessors[i]);
    return bl_gltf_is_ok(reading);
}

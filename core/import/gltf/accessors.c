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

static const bl_json_value *packing_of(const bl_json_value *json) {
    const bl_json_value *extensions = bl_json_member(json, "extensions");
    const bl_json_value *packing = bl_json_given(extensions, "EXT_meshopt_compression");
    return packing ? packing : bl_json_given(extensions, "KHR_meshopt_compression");
}

static view read_view(bl_gltf_reading *reading, const bl_json_value *json, const bl_gltf_buffer *buffers, int count) {
    int index = bl_gltf_require(reading, json, "buffer", count);
    if (index < 0)
        return (view){0};
    view item = {&buffers[index], bl_gltf_size(reading, json, "byteOffset"), bl_gltf_size(reading, json, "byteLength"),
                 bl_gltf_size(reading, json, "byteStride")};
    if ((uint64_t)item.offset + item.size > item.buffer->size)
        bl_gltf_damaged(reading, json, "runs past the end of its buffer");
    return item;
}

/** Gives `item` a buffer of its own, which is what `packed` unpacks to. */
static void read_packing(bl_gltf_reading *reading, const bl_json_value *json, view packed, int number, view *item) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
    bl_gltf_buffer *buffer = bl_arena_take(reading->arena, 1, sizeof *buffer);
    bl_gltf_packing *packing = bl_arena_take(reading->arena, 1, sizeof *packing);
    if (!buffer || !packing)
        return;
    const char *mode_name = bl_json_text(json, "mode"), *filter_name = bl_json_text(json, "filter");
    int mode = mode_name ? bl_names_find(bl_names_of(modes), mode_name) : -1;
    int filter = filter_name ? bl_names_find(bl_names_of(filters), filter_name) : BL_MESHOPT_NONE;
    size_t count = bl_gltf_size(reading, json, "count");
    if ((uint64_t)count * packed.stride != item->size)
        bl_gltf_damaged(reading, json, "unpacks to another length than its view has");
    *packing = (bl_gltf_packing){packed.buffer,
                                 packed.offset,
                                 packed.size,
                                 {(bl_meshopt_mode)mode, (bl_meshopt_filter)filter, count, packed.stride},
                                 number};
    *buffer = (bl_gltf_buffer){.size = item->size, .packing = packing};
    /* Vertex colours may have one, and they are never read. */
    if (mode < 0 || filter < 0)
        *buffer = (bl_gltf_buffer){"Its data is compressed in a mode or with a filter that is not known. Pack it with "
                                   "\"gltfpack -cc\", or export it without compression."};
    *item = (view){buffer, 0, item->size, item->stride};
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
        view *item = &all.items[i];
        *item = read_view(reading, json, buffers, buffer_list.count);
        if (item->stride > 252)
            bl_gltf_damaged(reading, json, "has a byteStride above 252");
        const bl_json_value *packing = packing_of(json);
        if (packing)
            read_packing(reading, packing, read_view(reading, packing, buffers, buffer_list.count), i, item);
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
    index->view_count = all.count;
    index->accessor_count = reading->accessors.count;
    index->accessors = bl_arena_take(reading->arena, (size_t)index->accessor_count, sizeof *index->accessors);
    for (int i = 0; i < index->accessor_count && bl_gltf_is_ok(reading); i++)
        read_accessor(reading, all, reading->accessors.items[i], &index->accessors[i]);
    return bl_gltf_is_ok(reading);
}

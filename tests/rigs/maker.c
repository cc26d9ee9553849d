#include "maker.h"

#include <stdlib.h>
#include <string.h>

int add_joint(rig_maker *maker, const char *name, int parent, bl_local_transform rest) {
    const float *q = rest.rotation;
    if (q[0] == 0 && q[1] == 0 && q[2] == 0 && q[3] == 0)
        rest.rotation[3] = 1;
    if (rest.scale[0] == 0)
        rest.scale[0] = rest.scale[1] = rest.scale[2] = 1;
    if (maker->joint_count == BL_COUNT(maker->joints))
        abort();
    maker->joints[maker->joint_count] = (bl_joint){name, parent, .rest = rest};
    return maker->joint_count++;
}

static const char *comma(const bl_buffer *list) {
    return list->size ? "," : "";
}

static int add_accessor(rig_maker *maker, const float *values, int count, int width) {
    static const char *const types[] = {"", "SCALAR", "", "VEC3", "VEC4"};
    size_t size = (size_t)count * (size_t)width * sizeof *values;
    bl_buffer_print(&maker->views, "%s{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu}", comma(&maker->views),
                    maker->bytes.size, size);
    bl_buffer_print(&maker->accessors, "%s{\"bufferView\":%d,\"componentType\":5126,\"count\":%d,\"type\":\"%s\"}",
                    comma(&maker->accessors), maker->accessor_count, count, types[width]);
    bl_buffer_append(&maker->bytes, values, size);
    return maker->accessor_count++;
}

void add_channel(rig_maker *maker, bl_clip_channel channel) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    static const int widths[] = {3, 4, 3, 1};
    int count = channel.key_count * (channel.interpolation == BL_KEYS_CUBIC ? 3 : 1) *
                (channel.property == BL_PROPERTY_WEIGHT ? maker->morph_count : 1);
    int input = add_accessor(maker, channel.times, channel.key_count, 1);
    int output = add_accessor(maker, channel.values, count, widths[channel.property]);
    bl_buffer_print(&maker->samplers, "%s{\"input\":%d,\"output\":%d,\"interpolation\":\"%s\"}",
                    comma(&maker->samplers), input, output, interpolations[channel.interpolation]);
    bl_buffer_print(&maker->channels, "%s{\"sampler\":%d,\"target\":{\"node\":%d,\"path\":\"%s\"}}",
                    comma(&maker->channels), maker->channel_count++, channel.target, paths[channel.property]);
}

void end_clip(rig_maker *maker, const char *name) {
    bl_buffer_print(&maker->clips, "%s{\"name\":\"%s\",\"channels\":[%s],\"samplers\":[%s]}", comma(&maker->clips),
                    name, bl_buffer_text(&maker->channels), bl_buffer_text(&maker->samplers));
    bl_buffer_cut(&maker->channels, 0);
    bl_buffer_cut(&maker->samplers, 0);
    maker->channel_count = 0;
}

static void write_numbers(bl_buffer *out, const char *key, const float *values, int count) {
    bl_buffer_print(out, ",\"%s\":", key);
    for (int i = 0; i < count; i++)
        bl_buffer_print(out, "%c%.9g", i ? ',' : '[', values[i]);
    bl_buffer_add(out, "]");
}

static void write_node(bl_buffer *out, const rig_maker *maker, int index) {
    const bl_joint *joint = &maker->joints[index];
    bl_buffer_print(out, "%s{\"name\":\"%s\"%s", index ? "," : "", joint->name,
                    index == 0 && maker->morph_count ? ",\"mesh\":0" : "");
    write_numbers(out, "translation", joint->rest.translation, 3);
    write_numbers(out, "rotation", joint->rest.rotation, 4);
    write_numbers(out, "scale", joint->rest.scale, 3);
    int children = 0;
    for (int child = 0; child < maker->joint_count; child++)
        if (maker->joints[child].parent == index)
            bl_buffer_print(out, "%s%d", children++ ? "," : ",\"children\":[", child);
    bl_buffer_add(out, children ? "]}" : "}");
}

static void write_mesh(bl_buffer *out, rig_maker *maker) {
    int corners = add_accessor(maker, (const float[9]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 3, 3);
    bl_buffer_print(out, ",\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":%d},\"targets\":[", corners);
    for (int i = 0; i < maker->morph_count; i++)
        bl_buffer_print(out, "%s{\"POSITION\":%d}", i ? "," : "", corners);
    bl_buffer_add(out, "]}],\"extras\":{\"targetNames\":[");
    for (int i = 0; i < maker->morph_count; i++)
        bl_buffer_print(out, "%s\"m%d\"", i ? "," : "", i);
    bl_buffer_add(out, "]}}]");
}

bl_file finish_rig(rig_maker *maker, const char *path, bl_arena *arena) {
    bl_buffer json = {0}, file = {0};
    bl_buffer_add(&json, "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[");
    for (int i = 0; i < maker->joint_count; i++)
        write_node(&json, maker, i);
    bl_buffer_add(&json, "]");
    if (maker->morph_count)
        write_mesh(&json, maker);
    bl_buffer_print(&json,
                    ",\"animations\":[%s],\"accessors\":[%s],\"bufferViews\":[%s],\"buffers\":[{\"byteLength\":%zu}]}",
                    bl_buffer_text(&maker->clips), bl_buffer_text(&maker->accessors), bl_buffer_text(&maker->views),
                    maker->bytes.size);
    while (json.size % 4)
        bl_buffer_add(&json, " ");
    uint32_t header[] = {0x46546c67, 2, (uint32_t)(28 + json.size + maker->bytes.size), (uint32_t)json.size,
                         0x4e4f534a};
    uint32_t chunk[] = {(uint32_t)maker->bytes.size, 0x4e4942};
    bl_buffer_append(&file, header, sizeof header);
    bl_buffer_append(&file, json.bytes, json.size);
    bl_buffer_append(&file, chunk, sizeof chunk);
    bl_buffer_append(&file, bl_buffer_text(&maker->bytes), maker->bytes.size);
    bl_file result = {path, bl_arena_copy(arena, file.bytes, file.size), file.size};
    bl_buffer *buffers[] = {
        &json,         &file,        &maker->clips, &maker->channels, &maker->samplers, &maker->accessors,
        &maker->views, &maker->bytes};
    for (int i = 0; i < BL_COUNT(buffers); i++)
        bl_buffer_free(buffers[i]);
    return result;
}

static void find_file(void *context, const char *key, bl_listing_visitor visit, void *visitor) {
    const bl_file *file = context;
    (void)key;
    visit(visitor, &(bl_listing){file->path, NULL, file->size, 1});
}

static bool read_part(void *context, const bl_listing *listing, size_t offset, size_t size, void *out) {
    const bl_file *file = context;
    (void)listing;
    memcpy(out, (const char *)file->bytes + offset, size);
    return true;
}

const read_rig *read_rig_file(const bl_file *file, bl_arena *arena) {
    bl_source source = {find_file, read_part, (void *)file};
    bl_files *files = bl_arena_take(arena, 1, sizeof *files);
    read_rig *rig = bl_arena_take(arena, 1, sizeof *rig);
    *files = (bl_files){&source, arena};
    bl_opening opening = {arena, files, bl_files_at(files, file->path)};
    rig->model = bl_model_file_open(&opening, file->path);
    if (!rig->model)
        abort();
    rig->clips = bl_arena_take(arena, (size_t)rig->model->clip_count, sizeof(const bl_clip *));
    for (int i = 0; i < rig->model->clip_count; i++)
        rig->clips[i] = bl_model_file_read_clip(&opening, arena, rig->model, i, &rig->model->rig);
    files->source = NULL;
    if (opening.fault)
        abort();
    return rig;
}

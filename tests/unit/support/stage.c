#include "stage.h"

#include "base/maths.h"

#include <backlot/hull.h>

#include <math.h>

bl_file stage_text(const char *path, const char *text) {
    return (bl_file){path, quoted(text), strlen(text)};
}

bl_library *stage_library(const bl_file *files, int count, bl_allocator allocator) {
    bl_library *empty = bl_library_create(&(bl_library_options){.allocator = allocator, .hull_volume = bl_hull_volume});
    bl_library *library = empty ? bl_library_change(empty, files, count) : NULL;
    bl_library_destroy(empty);
    return library;
}

const bl_document *stage_read(const bl_file *files, int count) {
    /* Being listed in scratch memory, it is no leak. */
    bl_library **kept = bl_arena_take(scratch(), 1, sizeof(bl_library *));
    *kept = stage_library(files, count, (bl_allocator){0});
    assert_non_null(*kept);
    const bl_document *document = bl_library_document(*kept, files[0].path);
    assert_non_null(document);
    return document;
}

static void add_number(bl_buffer *out, uint64_t value, int size) {
    for (int i = 0; i < size; i++)
        bl_buffer_add_byte(out, (char)(value >> (8 * i)));
}

static bl_file take_file(const char *path, bl_buffer *bytes) {
    bl_file file = {path, bl_arena_copy(scratch(), bytes->bytes, bytes->size), bytes->size};
    bl_buffer_free(bytes);
    return file;
}

static bl_file pack(const char *path, const char *members, const float *numbers, size_t size) {
    const char *json =
        quoted(text_of("{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],"
                       "'buffers':[{'byteLength':%zu}],'bufferViews':[{'buffer':0,'byteLength':%zu}],%s}   ",
                       size, size, members));
    size_t json_size = strlen(json) / 4 * 4;
    bl_buffer out = {0};
    bl_buffer_add(&out, "glTF");
    add_number(&out, 2, 4);
    add_number(&out, 28 + json_size + size, 4);
    add_number(&out, json_size, 4);
    bl_buffer_add(&out, "JSON");
    bl_buffer_append(&out, json, json_size);
    add_number(&out, size, 4);
    bl_buffer_append(&out, "BIN", 4);
    bl_buffer_append(&out, (const char *)numbers, size);
    return take_file(path, &out);
}

bl_file stage_mesh(const char *path, const char *surface, const float *triangles, int count) {
    return pack(path,
                text_of("'nodes':[{'mesh':0}],'materials':[{'name':'%s'}],"
                        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}],"
                        "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':%d}]",
                        surface, count * 3),
                triangles, (size_t)count * 9 * sizeof *triangles);
}

bl_file stage_figure(const char *path, float height, float seconds, float x, float z, float degrees) {
    float sine = (float)sin(degrees * BL_PI / 360), cosine = (float)cos(degrees * BL_PI / 360);
    float numbers[] = {0, seconds, 0, height, 0, x, height, z, 0, 0, 0, 1, 0, sine, 0, cosine};
    static const char bones[] =
        "'humanoid':{'humanBones':{'hips':{'node':0},'head':{'node':1},'rightHand':{'node':2}}}";
    const char *extension =
        strstr(path, ".vrma") ? text_of("'VRMC_vrm_animation':{'specVersion':'1.0',%s}", bones)
        : strstr(path, "0.vrm")
            ? "'VRM':{'humanoid':{'humanBones':[{'bone':'hips','node':0},{'bone':'head','node':1}]}}"
            : text_of("'VRMC_vrm':{'specVersion':'1.0',%s,'expressions':{'preset':{'aa':{},'happy':{}}}}", bones);
    return pack(
        path,
        text_of("'nodes':[{'name':'hips','translation':[0,%g,0],'children':[1,2]},"
                "{'name':'head','translation':[0,0.5,0]},{'name':'hand','translation':[-0.5,0,0]}],"
                "'accessors':[{'bufferView':0,'componentType':5126,'type':'SCALAR','count':2,'min':[0],'max':[%g]},"
                "{'bufferView':0,'byteOffset':8,'componentType':5126,'type':'VEC3','count':2},"
                "{'bufferView':0,'byteOffset':32,'componentType':5126,'type':'VEC4','count':2}],"
                "'animations':[{'name':'Go','samplers':[{'input':0,'output':1},{'input':0,'output':2}],"
                "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}},"
                "{'sampler':1,'target':{'node':0,'path':'rotation'}}]}],'extensions':{%s}",
                height, seconds, strstr(path, ".glb") ? "" : extension),
        numbers, sizeof numbers);
}

bl_file stage_sound(const char *path, int bits, bool is_float, double seconds, double first, double second) {
    enum { RATE = 6000 };
    uint64_t count = (uint64_t)round(seconds * RATE), width = (uint64_t)bits / 8;
    bl_buffer out = {0};
    bl_buffer_add(&out, "RIFF");
    add_number(&out, 48 + count * width, 4);
    /* A chunk of an odd size comes first, as in files with tags. */
    bl_buffer_append(&out, "WAVELIST\3\0\0\0abc\0fmt ", 20);
    const uint64_t format[][2] = {{16, 4},    {is_float ? 3 : 1, 2}, {1, 2}, {RATE, 4}, {RATE * width, 4},
                                  {width, 2}, {width * 8, 2}};
    for (int i = 0; i < BL_COUNT(format); i++)
        add_number(&out, format[i][0], (int)format[i][1]);
    bl_buffer_add(&out, "data");
    add_number(&out, count * width, 4);
    for (uint64_t i = 0; i < count; i++) {
        double value = (i < count / 2 ? first : second) * (i % 2 ? 1 : -1);
        float narrow = (float)value;
        if (is_float)
            bl_buffer_append(&out, bits == 32 ? (const char *)&narrow : (const char *)&value, width);
        else
            add_number(&out, (uint64_t)(llround(ldexp(value, bits - 1)) + (bits == 8 ? 128 : 0)), bits / 8);
    }
    return take_file(path, &out);
}

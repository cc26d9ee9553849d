#include "models.h"

#include "base/limits.h"
#include "documents.h"

#include <stdio.h>

// clang-format off
const float SAMPLE_NUMBERS[66] = {
    0, 2,                                                   /* times */
    0, 0, 0,  2, 4, 6,                                      /* translations */
    0, 0, 0, 1,  0, -2, 0, -2,                              /* a quarter turn about Y, negated and too long */
    0, 1,  1, 0.5F,                                         /* weights */
    0, 0, 0,  1, 0, 0,  0, 1, 0,  1, 1, 0,                  /* a square, as a strip */
    9, 9, 9,  0, 0, 0,  1, 0, 0,  0, 2, 0,  1, 0, 0,  9, 9, 9, /* a cubic */
    1, 0, 0, 0,  0, 1, 0, 0,  0, 0, 1, 0,  0, 0, -3, 1};    /* an inverse bind matrix */

const char SAMPLE_MODEL[] =
    "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0, 3]}],"
    "'nodes': [{'name': 'Root', 'translation': [0, 1, 0], 'children': [1, 2]},"
    "  {'name': 'Arm', 'matrix': [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 1, 0, 0, 1]},"
    "  {'name': 'Socket', 'rotation': [0, 0, 0, 1]}, {'name': 'Skin', 'mesh': 0, 'scale': [1, 1, 1]}],"
    "'skins': [{'joints': [0], 'inverseBindMatrices': 6}], 'materials': [{'name': 'GLASS'}],"
    "'meshes': [{'extras': {'targetNames': ['smile']}, 'weights': [0.25, 0],"
    "  'primitives': [{'attributes': {'POSITION': 4}, 'mode': 5, 'material': 0, 'targets': [{}, {}]}]}],"
    "'animations': [{'name': '1',"
    "  'samplers': [{'input': 0, 'output': 1}, {'input': 0, 'output': 2}, {'input': 0, 'output': 3},"
    "    {'input': 0, 'output': 5, 'interpolation': 'CUBICSPLINE'}, {'input': 0, 'output': 1, 'interpolation': 'STEP'}],"
    "  'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}},"
    "    {'sampler': 1, 'target': {'node': 0, 'path': 'rotation'}},"
    "    {'sampler': 2, 'target': {'node': 3, 'path': 'weights'}},"
    "    {'sampler': 3, 'target': {'node': 1, 'path': 'translation'}},"
    "    {'sampler': 4, 'target': {'node': 1, 'path': 'scale'}},"
    "    {'sampler': 0, 'target': {'path': 'pointer'}}]}, {}],"
    "'accessors': [{'bufferView': 0, 'componentType': 5126, 'type': 'SCALAR', 'count': 2},"
    "  {'bufferView': 0, 'byteOffset': 8, 'componentType': 5126, 'type': 'VEC3', 'count': 2},"
    "  {'bufferView': 0, 'byteOffset': 32, 'componentType': 5126, 'type': 'VEC4', 'count': 2},"
    "  {'bufferView': 0, 'byteOffset': 64, 'componentType': 5126, 'type': 'SCALAR', 'count': 4},"
    "  {'bufferView': 0, 'byteOffset': 80, 'componentType': 5126, 'type': 'VEC3', 'count': 4,"
    "    'min': [0, 0, 0], 'max': [1, 1, 0]},"
    "  {'bufferView': 0, 'byteOffset': 128, 'componentType': 5126, 'type': 'VEC3', 'count': 6},"
    "  {'bufferView': 0, 'byteOffset': 200, 'componentType': 5126, 'type': 'MAT4', 'count': 1},"
    "  {'componentType': 5121, 'type': 'VEC4', 'count': 4},"
    "  {'componentType': 5126, 'type': 'VEC4', 'count': 4, 'sparse': {'count': 1,"
    "    'indices': {'bufferView': 0, 'componentType': 5121}, 'values': {'bufferView': 0, 'byteOffset': 200}}}],"
    "'bufferViews': [{'buffer': 0, 'byteLength': 264}], 'buffers': [{'uri': 'a%20b.bin', 'byteLength': 264}]}";
// clang-format on

const char *sample_vrma(void) {
    return replaced(SAMPLE_MODEL, "'scene': 0",
                    "'extensions': {'VRMC_vrm_animation': {'humanoid': {'humanBones': {'hips': {'node': 0}}},"
                    "'expressions': {'preset': {'happy': {'node': 1}}}}}");
}

static void find(void *context, const char *key, bl_listing_visitor visit, void *visitor) {
    const shelf *files = context;
    bl_arena keys = {0};
    for (int i = 0; i < files->count; i++)
        if (strcmp(bl_path_key(&keys, files->listings[i].path), key) == 0)
            visit(visitor, &files->listings[i]);
    bl_arena_free(&keys);
}

static bool read_part(void *context, const bl_listing *file, size_t offset, size_t size, void *out) {
    shelf *files = context;
    memcpy(out, (const char *)files->contents[file->version] + offset, size);
    files->reads++;
    files->bytes_read += size;
    return true;
}

void shelf_start(shelf *files, bl_allocator allocator) {
    *files = (shelf){{allocator},
                     {find, read_part, files},
                     {&files->source, &files->arena, bl_limits_resolve(NULL)},
                     {&files->arena, &files->files, files->listings}};
}

void shelve(shelf *files, const char *path, const void *bytes, size_t size) {
    assert_true(files->count < MOST_SHELVED);
    files->listings[files->count] = (bl_listing){path, NULL, size, (uint64_t)files->count};
    files->contents[files->count++] = bytes;
}

void shelve_demo(shelf *files, const char *path) {
    FILE *file = fopen(text_of("examples/demo/project/%s", path), "rb");
    assert_non_null(file);
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    char *bytes = bl_arena_take(scratch(), size, 1);
    rewind(file);
    assert_int_equal(fread(bytes, 1, size, file), size);
    fclose(file);
    shelve(files, path, bytes, size);
}

void shelf_start_with(shelf *files, const char *json) {
    shelf_start(files, (bl_allocator){0});
    shelve(files, "m/a.gltf", quoted(json), strlen(json));
    shelve(files, "m/a b.bin", SAMPLE_NUMBERS, sizeof SAMPLE_NUMBERS);
}

void shelf_end(shelf *files) {
    bl_files_let_go(&files->files);
    bl_arena_free(&files->arena);
}

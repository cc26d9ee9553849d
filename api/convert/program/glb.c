/*
 * The nodes, the accessors and the file around them. Assimp's own exporter is not used: it drops morph animations and
 * gives all meshes one skin.
 */
#include "base/limits.h"
#include "base/text.h"
#include "convert/program/program.h"
#include "data/files/conversions.h"

#include <stdio.h>
#include <string.h>

enum { UNSIGNED_SHORT = 5123, UNSIGNED_INT = 5125, FLOAT };

void *bl_glb_take(bl_glb *glb, size_t count, size_t size) {
    void *room = bl_arena_take(&glb->arena, count ? count : 1, size);
    if (!room)
        bl_refuse_for_memory(glb->caps);
    return room;
}

int bl_glb_open(bl_glb_list *list) {
    bl_write_object(&list->json, NULL);
    return list->count++;
}

static void check_size(const bl_glb *glb, size_t size) {
    if (size > glb->caps.file || size > UINT32_MAX)
        bl_refuse("It converts to more than %s, which is the limit (max-file).", bl_size_describe(glb->caps.file).text);
}

static void pad(bl_buffer *buffer, char with) {
    while (buffer->size % 4 && !buffer->failed)
        bl_buffer_add_byte(buffer, with);
}

int bl_glb_add_view(bl_glb *glb, const void *bytes, size_t size) {
    check_size(glb, glb->binary.size + size);
    int index = bl_glb_open(&glb->views);
    bl_write_integer(&glb->views.json, "buffer", 0);
    bl_write_integer(&glb->views.json, "byteOffset", (int64_t)glb->binary.size);
    bl_write_integer(&glb->views.json, "byteLength", (int64_t)size);
    bl_write_object_end(&glb->views.json);
    bl_buffer_append(&glb->binary, bytes, size);
    pad(&glb->binary, 0);
    return index;
}

static void check_finite(const float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            bl_refuse("It is damaged: it has a number that is not finite. Export it again.");
}

static void write_bounds(bl_buffer *out, const float *values, size_t count, int width) {
    double least[3] = {INFINITY, INFINITY, INFINITY}, most[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        for (int k = 0; k < width; k++, values++) {
            least[k] = fmin(least[k], *values);
            most[k] = fmax(most[k], *values);
        }
    }
    bl_write_numbers(out, "min", least, width);
    bl_write_numbers(out, "max", most, width);
}

int bl_glb_add_accessor(bl_glb *glb, bl_glb_type type, const void *values, size_t count) {
    static const struct {
        const char *name;
        int component, width;
    } types[] = {
        [BL_GLB_TIMES] = {"SCALAR", FLOAT, 1},
        [BL_GLB_SCALARS] = {"SCALAR", FLOAT, 1},
        [BL_GLB_VEC2] = {"VEC2", FLOAT, 2},
        [BL_GLB_POSITIONS] = {"VEC3", FLOAT, 3},
        [BL_GLB_VEC3] = {"VEC3", FLOAT, 3},
        [BL_GLB_VEC4] = {"VEC4", FLOAT, 4},
        [BL_GLB_MATRICES] = {"MAT4", FLOAT, 16},
        [BL_GLB_JOINTS] = {"VEC4", UNSIGNED_SHORT, 4},
        [BL_GLB_INDICES] = {"SCALAR", UNSIGNED_INT, 1},
    };
    size_t numbers = count * (size_t)types[type].width;
    if (types[type].component == FLOAT)
        check_finite(values, numbers);
    bl_buffer *out = &glb->accessors.json;
    int index = bl_glb_open(&glb->accessors);
    bl_write_integer(out, "bufferView", bl_glb_add_view(glb, values, numbers * (type == BL_GLB_JOINTS ? 2 : 4)));
    bl_write_integer(out, "componentType", types[type].component);
    bl_write_integer(out, "count", (int64_t)count);
    bl_write_text(out, "type", types[type].name);
    if (type == BL_GLB_TIMES || type == BL_GLB_POSITIONS)
        write_bounds(out, values, count, types[type].width);
    bl_write_object_end(out);
    return index;
}

int bl_glb_find_node(const bl_glb *glb, const char *name) {
    return (int)(intptr_t)bl_table_get(&glb->by_name, name) - 1;
}

bl_affine bl_glb_affine(const bl_glb *glb, const struct aiMatrix4x4 *m) {
    return (bl_affine){{{m->a1, m->b1, m->c1},
                        {m->a2, m->b2, m->c2},
                        {m->a3, m->b3, m->c3},
                        bl_times((bl_vector){m->a4, m->b4, m->c4}, glb->metres)}};
}

static void add_node(bl_glb *glb, const struct aiNode *node) {
    glb->nodes = bl_arena_grow(&glb->arena, glb->nodes, glb->node_count, sizeof *glb->nodes);
    if (!glb->nodes)
        bl_refuse_for_memory(glb->caps);
    glb->nodes[glb->node_count++] = (bl_glb_node){node};
    bl_table_claim(&glb->by_name, node->mName.data, (void *)(intptr_t)glb->node_count);
}

static void list_nodes(bl_glb *glb) {
    glb->by_name.arena = &glb->arena;
    add_node(glb, glb->scene->mRootNode);
    for (int i = 0; i < glb->node_count; i++) {
        const struct aiNode *node = glb->nodes[i].source;
        glb->nodes[i].first_child = glb->node_count;
        for (unsigned k = 0; k < node->mNumChildren; k++)
            add_node(glb, node->mChildren[k]);
    }
}

static void write_floats(bl_buffer *out, const char *key, const float *values, int count) {
    check_finite(values, (size_t)count);
    bl_write_float_list(out, key, values, count);
}

static void write_node(bl_glb *glb, int index, bl_buffer *out) {
    const struct aiNode *node = glb->nodes[index].source;
    bl_affine place = bl_glb_affine(glb, &node->mTransformation);
    place = index == 0 ? bl_affine_product(&glb->axes, &place) : place;
    bl_local_transform local = bl_affine_decompose(&place);
    bl_write_object(out, NULL);
    bl_write_text(out, "name", node->mName.data);
    write_floats(out, "translation", local.translation, 3);
    write_floats(out, "rotation", local.rotation, 4);
    write_floats(out, "scale", local.scale, 3);
    if (node->mNumChildren) {
        bl_write_array(out, "children");
        for (unsigned k = 0; k < node->mNumChildren; k++)
            bl_write_integer(out, NULL, glb->nodes[index].first_child + (int64_t)k);
        bl_write_array_end(out);
    }
    bl_glb_add_mesh(glb, node, out);
    bl_write_object_end(out);
}

/** glTF allows no empty array. */
static void write_list(bl_buffer *out, const char *key, const bl_glb_list *list) {
    out->failed |= list->json.failed;
    if (!list->count)
        return;
    bl_write_array(out, key);
    bl_write_raw(out, NULL, list->json.bytes, list->json.size);
    bl_write_array_end(out);
}

void bl_glb_write_fault(bl_glb *glb, bl_buffer *out, const char *fault) {
    char *text = fault ? bl_arena_copy(&glb->arena, fault, strlen(fault) + 1) : NULL;
    if (!text)
        return;
    bl_utf8_drop_invalid(text);
    bl_write_object(out, "extras");
    bl_write_text(out, BL_CONVERSION_FAULT, text);
    bl_write_object_end(out);
}

static void write_json(bl_glb *glb, const bl_digest *source, bl_buffer *out) {
    bl_buffer_print(out, BL_STAMP_START "%s\"},\"version\":\"2.0\",\"generator\":\"" BL_CONVERTER_NAME "\"},",
                    source->hex);
    bl_buffer_add(out, "\"scene\":0,\"scenes\":[{\"nodes\":[0]}]");
    bl_glb_write_fault(glb, out, glb->rest_fault);
    bl_write_array(out, "nodes");
    for (int i = 0; i < glb->node_count; i++)
        write_node(glb, i, out);
    bl_write_array_end(out);
    if (glb->meshes.count)
        bl_glb_add_materials(glb);
    bl_glb_add_animations(glb);
    write_list(out, "meshes", &glb->meshes);
    write_list(out, "skins", &glb->skins);
    write_list(out, "materials", &glb->materials);
    write_list(out, "textures", &glb->textures);
    write_list(out, "images", &glb->images);
    write_list(out, "animations", &glb->animations);
    write_list(out, "accessors", &glb->accessors);
    write_list(out, "bufferViews", &glb->views);
    if (glb->binary.size)
        bl_buffer_print(out, ",\"buffers\":[{\"byteLength\":%zu}]", glb->binary.size);
    bl_write_object_end(out);
    pad(out, ' ');
}

static void put_chunk(const char *type, const bl_buffer *content) {
    fwrite(&(uint32_t){(uint32_t)content->size}, 4, 1, stdout);
    fwrite(type, 4, 1, stdout);
    fwrite(content->bytes, 1, content->size, stdout);
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "Numbers are written as they are in memory.");

void bl_glb_write(bl_glb *glb, const bl_digest *source) {
    bl_buffer json = {0};
    list_nodes(glb);
    write_json(glb, source, &json);
    if (json.failed || glb->binary.failed || glb->arena.failed || !source->hex[0])
        bl_refuse_for_memory(glb->caps);
    size_t size = BL_STAMP_OFFSET + json.size + (glb->binary.size ? 8 + glb->binary.size : 0);
    check_size(glb, size);
    fputs("glTF", stdout);
    fwrite((uint32_t[]){2, (uint32_t)size}, 4, 2, stdout);
    put_chunk("JSON", &json);
    if (glb->binary.size)
        put_chunk("BIN", &glb->binary);
    if (fflush(stdout) != 0 || ferror(stdout))
        bl_refuse("The result can't be written. The disk may be full.");
}

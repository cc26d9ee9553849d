/* Each material's name, colour, colour map and normal map. */
#include "base/text.h"
#include "base/url.h"
#include "convert/program/program.h"

#include <assimp/material.h>

#include <stdlib.h>
#include <string.h>

/** An FBX file has paths from the artist's own disk. */
static const char *file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *path) {
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (path[0] == '*' ? strtoul(path + 1, NULL, 10) == i
                           : strcmp(file_name(scene->mTextures[i]->mFilename.data), file_name(path)) == 0)
            return scene->mTextures[i];
    return NULL;
}

/** NULL for a picture that glTF can't hold. With no height, the width is its size in bytes. */
static const char *media_type(const struct aiTexture *picture) {
    return picture->mHeight || picture->mWidth < 4       ? NULL
           : memcmp(picture->pcData, "\x89PNG", 4) == 0  ? "image/png"
           : memcmp(picture->pcData, "\xff\xd8", 2) == 0 ? "image/jpeg"
                                                         : NULL;
}

/** A relative path that leads down from the model's folder is kept. Any other means a picture beside the model. */
static void write_uri(bl_glb *glb, const char *path) {
    bool is_below = !strchr("/\\", path[0]) && !strchr(path, ':') && !strstr(path, "..");
    char *kept = bl_glb_take(glb, strlen(path) + 1, 1), *end = kept;
    for (const char *at = is_below ? path : file_name(path); *at; at++)
        *end++ = (char)(*at == '\\' ? '/' : *at);
    bl_buffer uri = {0};
    bl_percent_encode(&uri, kept);
    bl_write_text(&glb->images.json, "uri", bl_buffer_keep(&uri, &glb->arena));
}

/** Returns the texture's index, or -1. */
static int add_texture(bl_glb *glb, bl_table *known, const char *path) {
    if (bl_table_get(known, path))
        return (int)(intptr_t)bl_table_get(known, path) - 1;
    const struct aiTexture *embedded = find_embedded(glb->scene, path);
    bool is_outside =
        !embedded && (bl_text_ends_with_ignoring_case(path, ".png") || bl_text_ends_with_ignoring_case(path, ".jpg") ||
                      bl_text_ends_with_ignoring_case(path, ".jpeg"));
    if (!is_outside && !(embedded && media_type(embedded)))
        return -1;
    int index = bl_glb_open(&glb->textures);
    bl_write_integer(&glb->textures.json, "source", bl_glb_open(&glb->images));
    bl_write_object_end(&glb->textures.json);
    if (embedded) {
        bl_write_integer(&glb->images.json, "bufferView", bl_glb_add_view(glb, embedded->pcData, embedded->mWidth));
        bl_write_text(&glb->images.json, "mimeType", media_type(embedded));
    } else {
        write_uri(glb, path);
    }
    bl_write_object_end(&glb->images.json);
    bl_table_put(known, bl_arena_print(&glb->arena, "%s", path), (void *)(intptr_t)(index + 1));
    return index;
}

/** Returns whether the material has such a map. */
static bool write_map(bl_glb *glb, bl_table *known, const struct aiMaterial *material, enum aiTextureType type,
                      const char *key) {
    struct aiString path;
    int index = aiGetMaterialString(material, AI_MATKEY_TEXTURE(type, 0), &path) == aiReturn_SUCCESS
                    ? add_texture(glb, known, path.data)
                    : -1;
    if (index < 0)
        return false;
    bl_write_object(&glb->materials.json, key);
    bl_write_integer(&glb->materials.json, "index", index);
    bl_write_object_end(&glb->materials.json);
    return true;
}

static double unit(float value) {
    return fmin(fmax(value, 0), 1);
}

void bl_glb_add_materials(bl_glb *glb) {
    bl_buffer *out = &glb->materials.json;
    bl_table known = {&glb->arena};
    for (unsigned i = 0; i < glb->scene->mNumMaterials; i++) {
        const struct aiMaterial *material = glb->scene->mMaterials[i];
        struct aiString name = {0};
        struct aiColor4D colour = {1, 1, 1, 1};
        aiGetMaterialString(material, AI_MATKEY_NAME, &name);
        aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &colour);
        bl_glb_open(&glb->materials);
        bl_write_text(out, "name", name.data);
        write_map(glb, &known, material, aiTextureType_NORMALS, "normalTexture");
        bl_write_object(out, "pbrMetallicRoughness");
        bl_write_number(out, "metallicFactor", 0);
        /* In FBX a map replaces the colour, and in glTF the two are multiplied. */
        if (!write_map(glb, &known, material, aiTextureType_DIFFUSE, "baseColorTexture") &&
            !write_map(glb, &known, material, aiTextureType_BASE_COLOR, "baseColorTexture"))
            bl_write_numbers(out, "baseColorFactor", (double[]){unit(colour.r), unit(colour.g), unit(colour.b), 1}, 4);
        bl_write_object_end(out);
        bl_write_object_end(out);
    }
}

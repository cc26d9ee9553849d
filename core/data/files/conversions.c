#include "data/files/conversions.h"

#include "base/text.h"

#include <string.h>

bool bl_path_is_converted(const char *path) {
    return bl_text_ends_with_ignoring_case(path, ".fbx") || bl_text_ends_with_ignoring_case(path, ".bvh");
}

const char *bl_gltf_path(bl_arena *arena, const char *path) {
    return bl_path_is_converted(path) ? bl_arena_print(arena, "%s.glb", path) : path;
}

const char *bl_source_path(bl_arena *arena, const char *path) {
    const char *ending = strrchr(path, '.');
    const char *source =
        ending && strcmp(ending, ".glb") == 0 ? bl_arena_copy(arena, path, (size_t)(ending - path)) : NULL;
    return source && bl_path_is_converted(source) ? source : NULL;
}

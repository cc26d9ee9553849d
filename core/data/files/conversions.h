/** An FBX or BVH file is never read itself. Its conversion to glTF lies beside it, as PATH.glb. */
#ifndef BL_DATA_FILES_CONVERSIONS_H
#define BL_DATA_FILES_CONVERSIONS_H

#include "base/memory.h"

/** The member of `extras`, of the file or of a clip, in which the converter says what it could not convert. */
#define BL_CONVERSION_FAULT "backlotFault"

/** True for an FBX or BVH file. */
bool bl_path_is_converted(const char *path);

/** The path of its conversion; or `path` itself for any other file. Gives "" when out of memory. */
const char *bl_gltf_path(bl_arena *arena, const char *path);

/** The reverse: the source of the conversion at `path`, or NULL when that is no conversion's path. */
const char *bl_source_path(bl_arena *arena, const char *path);

#endif

/**
 * The bitstreams of EXT_meshopt_compression and KHR_meshopt_compression. They are decoded here, and not on the way into
 * the server, so that a packed file stays small for games and also plays from a folder. The runtime has the C library
 * alone, which rules out meshoptimizer's own decoder.
 */
#ifndef BL_IMPORT_GLTF_MESHOPT_H
#define BL_IMPORT_GLTF_MESHOPT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum bl_meshopt_mode { BL_MESHOPT_ATTRIBUTES, BL_MESHOPT_TRIANGLES, BL_MESHOPT_INDICES } bl_meshopt_mode;

typedef enum bl_meshopt_filter {
    BL_MESHOPT_NONE,
    BL_MESHOPT_OCTAHEDRAL,
    BL_MESHOPT_QUATERNION,
    BL_MESHOPT_EXPONENTIAL
} bl_meshopt_filter;

typedef struct bl_meshopt_layout {
    bl_meshopt_mode mode;
    bl_meshopt_filter filter;
    size_t count, stride;
} bl_meshopt_layout;

/** Fills `out`, which has `count` times `stride` bytes. Returns false for a layout or a stream that is not valid. */
bool bl_meshopt_decode(bl_meshopt_layout layout, const uint8_t *bytes, size_t size, uint8_t *out);

#endif

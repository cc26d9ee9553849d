/**
 * Assimp reads only the values of an FBX file's keys, and not their tangents. It also turns Euler angles into rotations
 * key by key, where FBX follows each angle's own curve. So it is given a copy of the file whose curves have more keys.
 */
#ifndef BL_CONVERT_PROGRAM_CURVES_H
#define BL_CONVERT_PROGRAM_CURVES_H

#include "base/buffer.h"

/** In FBX's ticks. A later time is damage, and sums of earlier ones fit in 64 bits. */
#define BL_FBX_LATEST 4e18

typedef enum bl_curve_list {
    BL_CURVE_TIMES,
    BL_CURVE_VALUES,
    /* Keys share their attributes. Each run of keys has its flags, four words of data, and its length. */
    BL_CURVE_FLAGS,
    BL_CURVE_DATA,
    BL_CURVE_RUNS,
    BL_CURVE_LIST_COUNT
} bl_curve_list;

/** The arrays of one AnimationCurve, as doubles. A word of data is its 32 bits as a whole number. */
typedef struct bl_fbx_curve {
    bl_buffer lists[BL_CURVE_LIST_COUNT];
} bl_fbx_curve;

static inline size_t bl_curve_count(const bl_fbx_curve *curve, bl_curve_list list) {
    return curve->lists[list].size / sizeof(double);
}

static inline const double *bl_curve_numbers(const bl_fbx_curve *curve, bl_curve_list list) {
    return (const void *)curve->lists[list].bytes;
}

static inline void bl_curve_add(bl_fbx_curve *curve, bl_curve_list list, double number) {
    bl_buffer_append(&curve->lists[list], &number, sizeof number);
}

/**
 * Adds to the times and values, so that straight lines between them follow the curve. Returns false, with no change,
 * for a curve that needs no more keys or is damaged. When memory runs out, one of those two lists has failed.
 */
bool bl_fbx_curve_fill(bl_fbx_curve *curve);

/** The pairs are for the first key and the last. */
typedef struct bl_curve_outline {
    double times[2]; /**< NAN when there are no keys. */
    bool is_sloped[2], moves;
} bl_curve_outline;

/** Returns false when memory runs out. */
bool bl_fbx_curve_outline(const bl_fbx_curve *curve, bl_curve_outline *outline);

typedef struct bl_fbx_objects bl_fbx_objects;

/**
 * Writes the file to `out` with each curve filled and each repair made. Returns false when that changes nothing, or the
 * file is damaged, which is left to Assimp to report. The caller checks `out->failed`. What it reads goes to `objects`.
 */
bool bl_fbx_rewrite(const char *bytes, size_t size, bl_buffer *out, bl_fbx_objects *objects);

#endif

/* The kernels in plain C. Compilers turn most of these loops into the processor's own vector instructions. */
#include "animation/pose/mix.h"

#include <math.h>
#include <string.h>

#define KERNEL static
/* Forced inlining halves the time, but with a sanitizer it takes the compiler far too long. */
#if defined(__GNUC__) && !defined(__SANITIZE_ADDRESS__)
#define HELPER static inline __attribute__((always_inline))
#else
#define HELPER static inline
#endif

typedef bl_row lanes;

#define EACH_LANE(value)                                                                                               \
    lanes result;                                                                                                      \
    for (int i = 0; i < BL_LANES; i++)                                                                                 \
        result.lane[i] = (value);                                                                                      \
    return result

HELPER lanes all(float value) {
    EACH_LANE(value);
}

HELPER lanes load(const bl_row *row) {
    return *row;
}

HELPER lanes whole_shorts(const int16_t *stored) {
    EACH_LANE((float)(stored[i] * 65536));
}

HELPER lanes spread_shorts(const int16_t *stored, const bl_track *track) {
    if (track->stored == BL_LANES)
        return whole_shorts(stored);
    EACH_LANE(track->spread[i] == BL_NO_LANE ? 0 : (float)(stored[track->spread[i] >> 25] * 65536));
}

HELPER lanes spread_floats(const float *stored, const bl_track *track) {
    EACH_LANE(track->spread[i] == BL_NO_LANE ? 0 : stored[track->spread[i] >> 26]);
}

HELPER lanes only(int bits, lanes a) {
    static const int bit[] = {1, 2, 4, 8, 16, 32, 64, 128};
    EACH_LANE(a.lane[i] * (bits & bit[i] ? 1.0F : 0.0F));
}

HELPER void store(bl_row *row, lanes value) {
    *row = value;
}

HELPER lanes add(lanes a, lanes b) {
    EACH_LANE(a.lane[i] + b.lane[i]);
}

HELPER lanes subtract(lanes a, lanes b) {
    EACH_LANE(a.lane[i] - b.lane[i]);
}

HELPER lanes multiply(lanes a, lanes b) {
    EACH_LANE(a.lane[i] * b.lane[i]);
}

HELPER lanes divide(lanes a, lanes b) {
    EACH_LANE(a.lane[i] / b.lane[i]);
}

HELPER lanes square_root(lanes a) {
    EACH_LANE(sqrtf(a.lane[i]));
}

HELPER lanes larger(lanes a, lanes b) {
    EACH_LANE(a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i]);
}

HELPER lanes negate_where_negative(lanes a, lanes test) {
    EACH_LANE(a.lane[i] * (test.lane[i] < 0 ? -1.0F : 1.0F));
}

HELPER bool is_any_positive(lanes a) {
    int found = 0;
    for (int i = 0; i < BL_LANES; i++)
        found |= a.lane[i] > 0;
    return found;
}

HELPER void store_across(float *out, size_t stride, lanes a, lanes b, lanes c, lanes d) {
    for (size_t i = 0; i < BL_LANES; i++)
        memcpy(out + i * stride, (float[]){a.lane[i], b.lane[i], c.lane[i], d.lane[i]}, 4 * sizeof(float));
}

/** By column, by axis and by joint. */
typedef struct four_matrices {
    float numbers[4][3][4];
} four_matrices;

HELPER void store_pair(four_matrices *eight, int pair, int axis, lanes left, lanes right) {
    for (int half = 0, column = 2 * pair; half < 2; half++) {
        memcpy(eight[half].numbers[column][axis], left.lane + (half ? 4 : 0), 4 * sizeof(float));
        memcpy(eight[half].numbers[column + 1][axis], right.lane + (half ? 4 : 0), 4 * sizeof(float));
    }
}

HELPER void rotate_column(const bl_matrix *above, const four_matrices *local, int column, int joint, float *out) {
    const float(*own)[4] = local->numbers[column];
    float x = own[0][joint & 3], y = own[1][joint & 3], z = own[2][joint & 3];
    for (int i = 0; i < 4; i++)
        out[i] = above->m[i] * x + above->m[4 + i] * y + above->m[8 + i] * z;
}

HELPER void place_joint(const four_matrices *local, int joint, const bl_matrix *parent, bl_matrix *out) {
    bl_matrix placed;
    rotate_column(parent, local, 0, joint, placed.m);
    rotate_column(parent, local, 1, joint, placed.m + 4);
    rotate_column(parent, local, 2, joint, placed.m + 8);
    rotate_column(parent, local, 3, joint, placed.m + 12);
    for (int i = 12; i < 16; i++)
        placed.m[i] += parent->m[i];
    *out = placed;
}

#include "animation/pose/kernels.h"

const bl_kernels bl_portable_kernels = KERNELS("portable");

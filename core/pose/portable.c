/* The kernels in plain C. Compilers turn most of these loops into the processor's own vector instructions. */
#include "pose/mix.h"

#include <math.h>

#define KERNEL static
#define HELPER static inline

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
    EACH_LANE(track->spread[i] == BL_NO_LANE ? 0 : stored[track->spread[i]]);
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

typedef struct local_matrices {
    bl_row rows[4][3];
} local_matrices;

HELPER void store_column(local_matrices *matrices, int column, lanes x, lanes y, lanes z) {
    matrices->rows[column][0] = x;
    matrices->rows[column][1] = y;
    matrices->rows[column][2] = z;
}

HELPER void turn_column(const bl_matrix *above, const bl_row *own, int lane, float *out) {
    float x = own[0].lane[lane], y = own[1].lane[lane], z = own[2].lane[lane];
    for (int i = 0; i < 4; i++)
        out[i] = above->m[i] * x + above->m[4 + i] * y + above->m[8 + i] * z;
}

HELPER void place_joints(const local_matrices *local, const int *parents, int count, const bl_matrix *model,
                         bl_matrix *out) {
    for (int lane = 0; lane < count; lane++) {
        bl_matrix above = model[parents[lane]];
        turn_column(&above, local->rows[0], lane, out[lane].m);
        turn_column(&above, local->rows[1], lane, out[lane].m + 4);
        turn_column(&above, local->rows[2], lane, out[lane].m + 8);
        turn_column(&above, local->rows[3], lane, out[lane].m + 12);
        for (int i = 12; i < 16; i++)
            out[lane].m[i] += above.m[i];
    }
}

#include "pose/kernels.h"

const bl_kernels bl_portable_kernels = KERNELS("portable");

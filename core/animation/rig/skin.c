/* The matrices with which a renderer bends a mesh. */
#include "animation/rig/rig.h"

#include <string.h>

/** In floats, and column by column, which compilers make vector instructions of. */
static void multiply(const bl_matrix *outer, const bl_matrix *inner, bl_matrix *out) {
    const bl_matrix a = *outer;
    for (size_t column = 0; column < 16; column += 4) {
        const float *b = inner->m + column;
        float sum[4];
        for (size_t row = 0; row < 4; row++)
            sum[row] = a.m[row] * b[0] + a.m[4 + row] * b[1] + a.m[8 + row] * b[2] + a.m[12 + row] * b[3];
        memcpy(out->m + column, sum, sizeof sum);
    }
}

void bl_skin_matrices(const bl_skin *skin, const bl_matrix *pose, bl_matrix *out) {
    for (int i = 0; i < skin->joint_count; i++)
        multiply(&pose[skin->joints[i]], &skin->inverse_binds[i], &out[i]);
}

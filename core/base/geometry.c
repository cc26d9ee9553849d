#include "import/gltf/transform.h"

#include "base/maths.h"

#include <float.h>
#include <math.h>

const bl_gltf_affine bl_gltf_identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

float bl_gltf_narrow(double value) {
    return (float)bl_clamp(value, -FLT_MAX, FLT_MAX);
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

bl_gltf_affine bl_gltf_compose(const bl_local_transform *local) {
    double x = local->rotation[0], y = local->rotation[1], z = local->rotation[2], w = local->rotation[3];
    bl_gltf_affine result = {{{1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)},
                              {2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)},
                              {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)}}};
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < 3; i++)
            result.column[axis][i] *= local->scale[axis];
        result.column[3][axis] = local->translation[axis];
    }
    return result;
}

double bl_gltf_determinant(const bl_gltf_affine *affine) {
    double normal[3];
    cross(affine->column[0], affine->column[1], normal);
    return dot(normal, affine->column[2]);
}

static double scale_along(const bl_gltf_affine *affine, int axis) {
    double length = sqrt(dot(affine->column[axis], affine->column[axis]));
    return axis == 0 && bl_gltf_determinant(affine) < 0 ? -length : length;
}

bl_gltf_rotation bl_gltf_rotation_of(const bl_gltf_affine *affine) {
    double m[3][3];
    for (int axis = 0; axis < 3; axis++) {
        double scale = scale_along(affine, axis);
        for (int i = 0; i < 3; i++)
            m[axis][i] = scale != 0 ? affine->column[axis][i] / scale : axis == i;
    }
    /* Each row is the rotation times one of its own parts. That of the largest part is the most exact. */
    double rows[4][4] = {{1 + m[0][0] - m[1][1] - m[2][2], m[0][1] + m[1][0], m[0][2] + m[2][0], m[1][2] - m[2][1]},
                         {m[0][1] + m[1][0], 1 - m[0][0] + m[1][1] - m[2][2], m[1][2] + m[2][1], m[2][0] - m[0][2]},
                         {m[0][2] + m[2][0], m[1][2] + m[2][1], 1 - m[0][0] - m[1][1] + m[2][2], m[0][1] - m[1][0]},
                         {m[1][2] - m[2][1], m[2][0] - m[0][2], m[0][1] - m[1][0], 1 + m[0][0] + m[1][1] + m[2][2]}};
    int best = 3;
    for (int i = 0; i < 3; i++)
        best = rows[i][i] > rows[best][best] ? i : best;
    const double *row = rows[best];
    double length = sqrt(dot(row, row) + row[3] * row[3]);
    return (bl_gltf_rotation){row[0] / length, row[1] / length, row[2] / length, row[3] / length};
}

bl_local_transform bl_gltf_decompose(const bl_gltf_affine *affine) {
    bl_gltf_rotation q = bl_gltf_rotation_of(affine);
    bl_local_transform local = {.rotation = {(float)q.x, (float)q.y, (float)q.z, (float)q.w}};
    for (int axis = 0; axis < 3; axis++) {
        local.translation[axis] = bl_gltf_narrow(affine->column[3][axis]);
        local.scale[axis] = bl_gltf_narrow(scale_along(affine, axis));
    }
    return local;
}

bl_gltf_affine bl_gltf_affine_of(const float matrix[16]) {
    bl_gltf_affine result;
    for (int column = 0; column < 4; column++)
        for (int i = 0; i < 3; i++)
            result.column[column][i] = matrix[column * 4 + i];
    return result;
}

bl_gltf_affine bl_gltf_multiply(const bl_gltf_affine *outer, const bl_gltf_affine *inner) {
    bl_gltf_affine result;
    for (int column = 0; column < 4; column++) {
        for (int i = 0; i < 3; i++) {
            double row[3] = {outer->column[0][i], outer->column[1][i], outer->column[2][i]};
            result.column[column][i] = dot(row, inner->column[column]) + (column == 3 ? outer->column[3][i] : 0);
        }
    }
    return result;
}

bl_gltf_affine bl_gltf_invert(const bl_gltf_affine *affine) {
    double determinant = bl_gltf_determinant(affine);
    bl_gltf_affine result = bl_gltf_identity;
    for (int i = 0; i < 3 && fabs(determinant) > 1e-100; i++) {
        double row[3];
        cross(affine->column[(i + 1) % 3], affine->column[(i + 2) % 3], row);
        for (int axis = 0; axis < 3; axis++)
            result.column[axis][i] = row[axis] / determinant;
        result.column[3][i] = -dot(row, affine->column[3]) / determinant;
    }
    return result;
}

void bl_gltf_apply(const bl_gltf_affine *affine, const float in[3], double w, float out[3]) {
    double x = in[0], y = in[1], z = in[2];
    for (int i = 0; i < 3; i++)
        out[i] = bl_gltf_narrow(affine->column[0][i] * x + affine->column[1][i] * y + affine->column[2][i] * z +
                                affine->column[3][i] * w);
}

bl_gltf_rotation bl_gltf_turn(bl_gltf_rotation outer, bl_gltf_rotation inner) {
    bl_gltf_rotation a = outer, b = inner;
    return (bl_gltf_rotation){
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

bl_gltf_rotation bl_gltf_reverse(bl_gltf_rotation rotation) {
    return (bl_gltf_rotation){-rotation.x, -rotation.y, -rotation.z, rotation.w};
}

bool bl_gltf_normalise(float rotation[4]) {
    double square = 0;
    for (int i = 0; i < 4; i++)
        square += (double)rotation[i] * rotation[i];
    for (int i = 0; i < 4; i++)
        rotation[i] = square > 0 ? (float)(rotation[i] / sqrt(square)) : (float)(i == 3);
    return square > 0;
}

#include "base/geometry.h"

#include "base/maths.h"

static bl_vector divided(bl_vector a, double by) {
    return (bl_vector){a.x / by, a.y / by, a.z / by};
}

void bl_vector_put_finite(float *out, bl_vector a) {
    out[0] = bl_finite_float(a.x);
    out[1] = bl_finite_float(a.y);
    out[2] = bl_finite_float(a.z);
}

bl_affine bl_affine_compose(const bl_local_transform *local) {
    double x = local->rotation[0], y = local->rotation[1], z = local->rotation[2], w = local->rotation[3];
    bl_affine result = {{{1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)},
                         {2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)},
                         {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)},
                         bl_vector_at(local->translation)}};
    for (int axis = 0; axis < 3; axis++)
        result.column[axis] = bl_times(result.column[axis], local->scale[axis]);
    return result;
}

static double scale_along(const bl_affine *affine, int axis) {
    double length = bl_length(affine->column[axis]);
    return axis == 0 && bl_affine_determinant(affine) < 0 ? -length : length;
}

bl_rotation bl_affine_rotation(const bl_affine *affine) {
    double m[3][3];
    for (int axis = 0; axis < 3; axis++) {
        double scale = scale_along(affine, axis);
        bl_vector unit = scale != 0 ? divided(affine->column[axis], scale) : BL_AFFINE_IDENTITY.column[axis];
        m[axis][0] = unit.x;
        m[axis][1] = unit.y;
        m[axis][2] = unit.z;
    }
    /* Row i is the quaternion times 4 times its component i. The row of the largest component is the most exact. */
    double rows[4][4] = {{1 + m[0][0] - m[1][1] - m[2][2], m[0][1] + m[1][0], m[0][2] + m[2][0], m[1][2] - m[2][1]},
                         {m[0][1] + m[1][0], 1 - m[0][0] + m[1][1] - m[2][2], m[1][2] + m[2][1], m[2][0] - m[0][2]},
                         {m[0][2] + m[2][0], m[1][2] + m[2][1], 1 - m[0][0] - m[1][1] + m[2][2], m[0][1] - m[1][0]},
                         {m[1][2] - m[2][1], m[2][0] - m[0][2], m[0][1] - m[1][0], 1 + m[0][0] + m[1][1] + m[2][2]}};
    int best = 3;
    for (int i = 0; i < 3; i++)
        best = rows[i][i] > rows[best][best] ? i : best;
    bl_rotation q = {{rows[best][0], rows[best][1], rows[best][2]}, rows[best][3]};
    double length = sqrt(bl_dot(q.v, q.v) + q.w * q.w);
    return (bl_rotation){divided(q.v, length), q.w / length};
}

bl_local_transform bl_affine_decompose(const bl_affine *affine) {
    bl_rotation q = bl_affine_rotation(affine);
    bl_local_transform local = {.rotation[3] = (float)q.w};
    bl_vector_put(local.rotation, q.v);
    bl_vector_put_finite(local.translation, affine->column[3]);
    for (int axis = 0; axis < 3; axis++)
        local.scale[axis] = bl_finite_float(scale_along(affine, axis));
    return local;
}

bl_affine bl_affine_product(const bl_affine *outer, const bl_affine *inner) {
    bl_affine result;
    /* Adding 0 to an axis turns each -0 into 0. */
    for (int i = 0; i < 4; i++)
        result.column[i] =
            bl_plus(bl_affine_direction(outer, inner->column[i]), i == 3 ? outer->column[3] : (bl_vector){0});
    return result;
}

bl_affine bl_affine_inverse(const bl_affine *affine) {
    const bl_vector *column = affine->column;
    double determinant = bl_affine_determinant(affine);
    if (!(fabs(determinant) > 1e-100))
        return BL_AFFINE_IDENTITY;
    bl_vector x = bl_cross(column[1], column[2]), y = bl_cross(column[2], column[0]),
              z = bl_cross(column[0], column[1]);
    bl_affine result = {{{x.x, y.x, z.x},
                         {x.y, y.y, z.y},
                         {x.z, y.z, z.z},
                         {-bl_dot(x, column[3]), -bl_dot(y, column[3]), -bl_dot(z, column[3])}}};
    for (int i = 0; i < 4; i++)
        result.column[i] = divided(result.column[i], determinant);
    return result;
}

bl_matrix bl_matrix_of(const bl_affine *affine) {
    bl_matrix matrix = {{[15] = 1}};
    for (size_t i = 0; i < 4; i++)
        bl_vector_put_finite(matrix.m + 4 * i, affine->column[i]);
    return matrix;
}

/**
 * Vectors, rotations and affine transforms, for the work that is done one joint at a time. They are in double
 * precision, so that a long chain of joints loses nothing that a float can hold. As in maths.h, every machine gets the
 * same bits.
 */
#ifndef BL_BASE_GEOMETRY_H
#define BL_BASE_GEOMETRY_H

#include <backlot/transform.h>

#include <math.h>

typedef struct bl_vector {
    double x, y, z;
} bl_vector;

/** A quaternion. */
typedef struct bl_rotation {
    bl_vector v;
    double w;
} bl_rotation;

/** Three axes and a position. */
typedef struct bl_affine {
    bl_vector column[4];
} bl_affine;

#define BL_AFFINE_IDENTITY ((bl_affine){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})
#define BL_IDENTITY ((bl_matrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}})

static inline bl_vector bl_vector_at(const float *values) {
    return (bl_vector){values[0], values[1], values[2]};
}

static inline void bl_vector_put(float *out, bl_vector a) {
    out[0] = (float)a.x;
    out[1] = (float)a.y;
    out[2] = (float)a.z;
}

/** The same, with the nearest finite floats. */
void bl_vector_put_finite(float *out, bl_vector a);

static inline bl_vector bl_plus(bl_vector a, bl_vector b) {
    return (bl_vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline bl_vector bl_minus(bl_vector a, bl_vector b) {
    return (bl_vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline bl_vector bl_times(bl_vector a, double by) {
    return (bl_vector){a.x * by, a.y * by, a.z * by};
}

static inline double bl_dot(bl_vector a, bl_vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline bl_vector bl_cross(bl_vector a, bl_vector b) {
    return (bl_vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double bl_length(bl_vector a) {
    return sqrt(bl_dot(a, a));
}

/** `a` with length 1, or `fallback` when it has no direction. */
static inline bl_vector bl_direction(bl_vector a, bl_vector fallback) {
    double length = bl_length(a);
    return length > 1e-30 && isfinite(length) ? bl_times(a, 1 / length) : fallback;
}

static inline bl_rotation bl_rotation_at(const float *values) {
    return (bl_rotation){bl_vector_at(values), values[3]};
}

/** Writes it with length 1. Returns false, and writes the identity, when its length is 0. */
static inline bool bl_rotation_put(float *out, bl_rotation q) {
    double length = sqrt(bl_dot(q.v, q.v) + q.w * q.w);
    bl_vector_put(out, length > 0 ? bl_times(q.v, 1 / length) : (bl_vector){0});
    out[3] = length > 0 ? (float)(q.w / length) : 1;
    return length > 0;
}

/** The same in place. */
static inline bool bl_rotation_normalise(float *rotation) {
    return bl_rotation_put(rotation, bl_rotation_at(rotation));
}

/** `b`, and then `a`. */
static inline bl_rotation bl_rotation_product(bl_rotation a, bl_rotation b) {
    return (bl_rotation){bl_plus(bl_plus(bl_times(b.v, a.w), bl_times(a.v, b.w)), bl_cross(a.v, b.v)),
                         a.w * b.w - bl_dot(a.v, b.v)};
}

/** For a rotation of length 1. */
static inline bl_rotation bl_rotation_inverse(bl_rotation q) {
    return (bl_rotation){bl_times(q.v, -1), q.w};
}

/** The matrix's last row is taken to be 0, 0, 0, 1. */
static inline bl_affine bl_affine_of(const bl_matrix *matrix) {
    const float *m = matrix->m;
    return (bl_affine){{bl_vector_at(m), bl_vector_at(m + 4), bl_vector_at(m + 8), bl_vector_at(m + 12)}};
}

/** Takes a direction from the transform's own space to the space around it. */
static inline bl_vector bl_affine_direction(const bl_affine *affine, bl_vector a) {
    const bl_vector *axes = affine->column;
    return bl_plus(bl_plus(bl_times(axes[0], a.x), bl_times(axes[1], a.y)), bl_times(axes[2], a.z));
}

/** The same for a point. */
static inline bl_vector bl_affine_point(const bl_affine *affine, bl_vector a) {
    return bl_plus(bl_affine_direction(affine, a), affine->column[3]);
}

static inline double bl_affine_determinant(const bl_affine *affine) {
    return bl_dot(affine->column[0], bl_cross(affine->column[1], affine->column[2]));
}

/** The reverse of bl_affine_direction(). Gives 0 for a transform that flattens space. */
static inline bl_vector bl_affine_local_direction(const bl_affine *affine, bl_vector a) {
    bl_vector x = affine->column[0], y = affine->column[1], z = affine->column[2];
    double determinant = bl_affine_determinant(affine);
    bl_vector scaled = {bl_dot(bl_cross(y, z), a), bl_dot(bl_cross(z, x), a), bl_dot(bl_cross(x, y), a)};
    return fabs(determinant) > 1e-60 ? bl_times(scaled, 1 / determinant) : (bl_vector){0};
}

bl_affine bl_affine_compose(const bl_local_transform *local);

/** Shear is lost. A mirror becomes a negative scale along x. */
bl_local_transform bl_affine_decompose(const bl_affine *affine);

bl_rotation bl_affine_rotation(const bl_affine *affine);

/** `inner`, and then `outer`. */
bl_affine bl_affine_product(const bl_affine *outer, const bl_affine *inner);

/** The identity when there is no inverse. */
bl_affine bl_affine_inverse(const bl_affine *affine);

/** With the nearest finite floats. */
bl_matrix bl_matrix_of(const bl_affine *affine);

#endif

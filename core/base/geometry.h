/** Vectors and rotations in double precision, for the work that is done one joint at a time. */
#ifndef BL_BASE_GEOMETRY_H
#define BL_BASE_GEOMETRY_H

#include <backlot/pose.h>

#include <math.h>

typedef struct bl_vector {
    double x, y, z;
} bl_vector;

typedef struct bl_rotation {
    bl_vector v;
    double w;
} bl_rotation;

#define BL_IDENTITY ((bl_matrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}})

static inline bl_vector bl_vector_at(const float *values) {
    return (bl_vector){values[0], values[1], values[2]};
}

static inline void bl_vector_put(float *out, bl_vector a) {
    out[0] = (float)a.x;
    out[1] = (float)a.y;
    out[2] = (float)a.z;
}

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

/** Writes it with length 1. */
static inline void bl_rotation_put(float *out, bl_rotation q) {
    double length = sqrt(bl_dot(q.v, q.v) + q.w * q.w);
    bl_vector_put(out, length > 0 ? bl_times(q.v, 1 / length) : (bl_vector){0});
    out[3] = length > 0 ? (float)(q.w / length) : 1;
}

/** `b`, and then `a`. */
static inline bl_rotation bl_rotation_product(bl_rotation a, bl_rotation b) {
    return (bl_rotation){bl_plus(bl_plus(bl_times(b.v, a.w), bl_times(a.v, b.w)), bl_cross(a.v, b.v)),
                         a.w * b.w - bl_dot(a.v, b.v)};
}

/** A direction in the space of `matrix`, seen from outside it. */
static inline bl_vector bl_out_of(const bl_matrix *matrix, bl_vector a) {
    const float *m = matrix->m;
    return bl_plus(bl_plus(bl_times(bl_vector_at(m), a.x), bl_times(bl_vector_at(m + 4), a.y)),
                   bl_times(bl_vector_at(m + 8), a.z));
}

static inline double bl_determinant(const bl_matrix *matrix) {
    return bl_dot(bl_vector_at(matrix->m), bl_cross(bl_vector_at(matrix->m + 4), bl_vector_at(matrix->m + 8)));
}

/** The reverse of bl_out_of(). Gives 0 for a matrix that flattens space. */
static inline bl_vector bl_into(const bl_matrix *matrix, bl_vector a) {
    bl_vector x = bl_vector_at(matrix->m), y = bl_vector_at(matrix->m + 4), z = bl_vector_at(matrix->m + 8);
    double determinant = bl_determinant(matrix);
    bl_vector scaled = {bl_dot(bl_cross(y, z), a), bl_dot(bl_cross(z, x), a), bl_dot(bl_cross(x, y), a)};
    return fabs(determinant) > 1e-60 ? bl_times(scaled, 1 / determinant) : (bl_vector){0};
}

#endif

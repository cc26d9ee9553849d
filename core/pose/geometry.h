/** Vectors and rotations in double precision, for the work that is done one joint at a time. */
#ifndef BL_POSE_GEOMETRY_H
#define BL_POSE_GEOMETRY_H

#include <backlot/pose.h>

#include <math.h>

typedef struct bl_point {
    double x, y, z;
} bl_point;

typedef struct bl_rotation {
    bl_point v;
    double w;
} bl_rotation;

#define BL_IDENTITY ((bl_matrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}})

static inline bl_point bl_point_at(const float *values) {
    return (bl_point){values[0], values[1], values[2]};
}

static inline void bl_point_put(float *out, bl_point a) {
    out[0] = (float)a.x;
    out[1] = (float)a.y;
    out[2] = (float)a.z;
}

static inline bl_point bl_plus(bl_point a, bl_point b) {
    return (bl_point){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline bl_point bl_minus(bl_point a, bl_point b) {
    return (bl_point){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline bl_point bl_times(bl_point a, double by) {
    return (bl_point){a.x * by, a.y * by, a.z * by};
}

static inline double bl_dot(bl_point a, bl_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline bl_point bl_cross(bl_point a, bl_point b) {
    return (bl_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double bl_length(bl_point a) {
    return sqrt(bl_dot(a, a));
}

/** `a` with length 1, or `fallback` when it has no direction. */
static inline bl_point bl_direction(bl_point a, bl_point fallback) {
    double length = bl_length(a);
    return length > 1e-30 && isfinite(length) ? bl_times(a, 1 / length) : fallback;
}

static inline bl_rotation bl_rotation_at(const float *values) {
    return (bl_rotation){bl_point_at(values), values[3]};
}

/** Writes it with length 1. */
static inline void bl_rotation_put(float *out, bl_rotation q) {
    double length = sqrt(bl_dot(q.v, q.v) + q.w * q.w);
    bl_point_put(out, length > 0 ? bl_times(q.v, 1 / length) : (bl_point){0});
    out[3] = length > 0 ? (float)(q.w / length) : 1;
}

/** `b`, and then `a`. */
static inline bl_rotation bl_rotation_product(bl_rotation a, bl_rotation b) {
    return (bl_rotation){bl_plus(bl_plus(bl_times(b.v, a.w), bl_times(a.v, b.w)), bl_cross(a.v, b.v)),
                         a.w * b.w - bl_dot(a.v, b.v)};
}

static inline bl_point bl_rotate(bl_rotation q, bl_point a) {
    bl_point twice = bl_times(bl_cross(q.v, a), 2);
    return bl_plus(bl_plus(a, bl_times(twice, q.w)), bl_cross(q.v, twice));
}

/** A direction in the space of `matrix`, seen from outside it. */
static inline bl_point bl_out_of(const bl_matrix *matrix, bl_point a) {
    const float *m = matrix->m;
    return bl_plus(bl_plus(bl_times(bl_point_at(m), a.x), bl_times(bl_point_at(m + 4), a.y)),
                   bl_times(bl_point_at(m + 8), a.z));
}

static inline double bl_determinant(const bl_matrix *matrix) {
    return bl_dot(bl_point_at(matrix->m), bl_cross(bl_point_at(matrix->m + 4), bl_point_at(matrix->m + 8)));
}

/** The reverse of bl_out_of(). Gives 0 for a matrix that flattens space. */
static inline bl_point bl_into(const bl_matrix *matrix, bl_point a) {
    bl_point x = bl_point_at(matrix->m), y = bl_point_at(matrix->m + 4), z = bl_point_at(matrix->m + 8);
    double determinant = bl_determinant(matrix);
    bl_point scaled = {bl_dot(bl_cross(y, z), a), bl_dot(bl_cross(z, x), a), bl_dot(bl_cross(x, y), a)};
    return fabs(determinant) > 1e-60 ? bl_times(scaled, 1 / determinant) : (bl_point){0};
}

#endif

/**
 * Functions that give the same bits on every machine, which the C library's do not. They use only operations that
 * IEEE 754 rounds exactly, so they must be compiled without contraction (-ffp-contract=off).
 */
#ifndef BL_BASE_MATHS_H
#define BL_BASE_MATHS_H

#include <float.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define BL_PI 3.14159265358979323846

double bl_sin(double radians);
double bl_cos(double radians);

/** The angle of the point (x, y), from -π to π; 0 at the origin. */
double bl_atan2(double y, double x);

/** e to the power of -x, for an x of 0 or more. */
double bl_decay(double x);

/** The next number of a seeded sequence, from 0 up to but not including 1. */
double bl_random(uint64_t *state);

static inline double bl_clamp(double value, double least, double most) {
    return value > most ? most : value > least ? value : least;
}

/* fmin() and fmax() are calls into the C library. These give `b` when either is not a number. */

static inline double bl_smaller(double a, double b) {
    return a < b ? a : b;
}

static inline double bl_larger(double a, double b) {
    return a > b ? a : b;
}

/** The nearest finite float. */
static inline float bl_finite_float(double value) {
    return (float)bl_clamp(value, -FLT_MAX, FLT_MAX);
}

/** Unlike ==, this tells 0 from -0, as a division does. */
static inline bool bl_same_bits(double a, double b) {
    uint64_t of_a, of_b;
    memcpy(&of_a, &a, sizeof a);
    memcpy(&of_b, &b, sizeof b);
    return of_a == of_b;
}

#endif

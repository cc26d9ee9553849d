/** The geometry of pointing a bone. */
#ifndef BL_ANIMATION_RIG_DIRECTIONS_H
#define BL_ANIMATION_RIG_DIRECTIONS_H

#include "base/geometry.h"

#define BL_NO_TURN ((bl_rotation){.w = 1})

/** `a` without its part along `axis`, which has length 1. */
static inline bl_vector bl_across(bl_vector a, bl_vector axis) {
    return bl_minus(a, bl_times(axis, bl_dot(a, axis)));
}

/** Of the six along X, Y and Z. */
bl_vector bl_nearest_axis(bl_vector a);

/** The cosine of the angle between them. 1 when either has no direction. */
double bl_cosine_between(bl_vector a, bl_vector b);

static inline bl_vector bl_turned(bl_rotation turn, bl_vector a) {
    bl_vector twice = bl_times(bl_cross(turn.v, a), 2);
    return bl_plus(bl_plus(a, bl_times(twice, turn.w)), bl_cross(turn.v, twice));
}

/** `turn`, and then the shortest turn that makes `from`, so turned, point along `to`. */
bl_rotation bl_swung(bl_rotation turn, bl_vector from, bl_vector to);

/** `turn`, and then the turn about `axis` that brings `from`, so turned, nearest to `to`. */
bl_rotation bl_twisted(bl_rotation turn, bl_vector axis, bl_vector from, bl_vector to);

/** The turn about `axis` by as many radians as that is long, for angles of a few degrees. */
bl_rotation bl_small_turn(bl_vector axis);

#endif

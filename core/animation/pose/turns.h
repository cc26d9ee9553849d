/** Directions and turns, for IK. Angles are as exact as a float, and every machine gets the same bits. */
#ifndef BL_ANIMATION_POSE_TURNS_H
#define BL_ANIMATION_POSE_TURNS_H

#include "animation/rig/directions.h"

/** A direction at right angles to `axis`: along `wanted`, unless that is too near to it. */
static inline bl_vector bl_perpendicular(bl_vector axis, bl_vector wanted) {
    bl_vector side = bl_across(wanted, axis);
    if (bl_dot(side, side) < 0.3 * 0.3)
        side = bl_across(fabs(axis.y) < 0.9 ? (bl_vector){0, 1, 0} : (bl_vector){0, 0, 1}, axis);
    return bl_direction(side, wanted);
}

/** Half a turn, about an axis at right angles to `from`. */
bl_rotation bl_turn_around(bl_vector from);

/** The least rotation from one direction to another. It is none when either has no length. */
static inline bl_rotation bl_swing(bl_vector from, bl_vector to) {
    double lengths = sqrt(bl_dot(from, from) * bl_dot(to, to)), w = lengths + bl_dot(from, to);
    if (!(lengths > 1e-60 && isfinite(lengths)))
        return BL_NO_TURN;
    if (w < 1e-9 * lengths)
        return bl_turn_around(from);
    double scale = 1 / sqrt(2 * lengths * w);
    return (bl_rotation){bl_times(bl_cross(from, to), scale), w * scale};
}

/** From 0 to π. */
double bl_angle_between(bl_vector a, bl_vector b);

/** The turn about `axis`, from -π to π, that brings `from` nearest to `to`. */
double bl_angle_about(bl_vector axis, bl_vector from, bl_vector to);

/** `radians` is from -π to π. */
bl_rotation bl_turn_about(bl_vector axis, double radians);

/** `share` of a rotation, from 0 to 1, the short way, and at most `most` radians. */
bl_rotation bl_turn_part(bl_rotation turn, double share, double most);

#endif

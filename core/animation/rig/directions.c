#include "animation/rig/directions.h"

static const bl_vector NOWHERE = {0};

bl_vector bl_nearest_axis(bl_vector a) {
    if (fabs(a.y) >= fabs(a.x) && fabs(a.y) >= fabs(a.z))
        return (bl_vector){.y = a.y < 0 ? -1 : 1};
    return fabs(a.x) >= fabs(a.z) ? (bl_vector){.x = a.x < 0 ? -1 : 1} : (bl_vector){.z = a.z < 0 ? -1 : 1};
}

double bl_cosine_between(bl_vector a, bl_vector b) {
    double lengths = bl_length(a) * bl_length(b);
    return lengths > 1e-30 ? bl_dot(a, b) / lengths : 1;
}

static bl_rotation normalised(bl_vector v, double w) {
    double length = sqrt(bl_dot(v, v) + w * w);
    return length > 1e-30 ? (bl_rotation){bl_times(v, 1 / length), w / length} : BL_NO_TURN;
}

/** Opposite directions are turned about `spare`, which is at right angles to them. */
static bl_rotation between(bl_vector from, bl_vector to, bl_vector spare) {
    from = bl_direction(from, NOWHERE);
    to = bl_direction(to, NOWHERE);
    double cosine = bl_dot(from, to);
    return cosine > 1e-10 - 1 ? normalised(bl_cross(from, to), 1 + cosine) : normalised(spare, 0);
}

bl_rotation bl_swung(bl_rotation turn, bl_vector from, bl_vector to) {
    bl_vector aside = fabs(to.z) < fabs(to.x) + fabs(to.y) ? (bl_vector){.z = 1} : (bl_vector){.y = 1};
    return bl_rotation_product(between(bl_turned(turn, from), to, bl_across(aside, bl_direction(to, NOWHERE))), turn);
}

bl_rotation bl_twisted(bl_rotation turn, bl_vector axis, bl_vector from, bl_vector to) {
    axis = bl_direction(axis, NOWHERE);
    from = bl_across(bl_direction(bl_turned(turn, from), NOWHERE), axis);
    to = bl_across(bl_direction(to, NOWHERE), axis);
    /* What lies along the axis says nothing of the twist. */
    bool is_clear = bl_length(axis) > 0 && bl_length(from) > 0.02 && bl_length(to) > 0.02;
    return is_clear ? bl_rotation_product(between(from, to, axis), turn) : turn;
}

bl_rotation bl_small_turn(bl_vector axis) {
    return normalised(axis, 2);
}

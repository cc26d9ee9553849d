/* These use short polynomials, where base/maths.h takes four times as long for digits that a pose can't hold. */
#include "animation/pose/turns.h"

#include "base/maths.h"

/** It is summed in pairs, which the processor works on side by side. */
static inline double polynomial(double x, const double terms[8]) {
    double square = x * x;
    return (terms[0] + terms[1] * x + (terms[2] + terms[3] * x) * square) +
           (terms[4] + terms[5] * x + (terms[6] + terms[7] * x) * square) * (square * square);
}

/** As bl_atan2(), to within 2e-8. */
static inline double angle_of(double y, double x) {
    static const double arctangent[] = {1, -1.0 / 3, 1.0 / 5, -1.0 / 7, 1.0 / 9, -1.0 / 11, 1.0 / 13, -1.0 / 15};
    static const double tangent_of_an_eighth = 0.41421356;
    double across = fabs(x), up = fabs(y), small = bl_smaller(across, up), large = bl_larger(across, up);
    if (!(large > 0 && isfinite(large)))
        return 0;
    /* The series starts from 0 or from π/4, whichever is nearer. */
    bool is_far = small > tangent_of_an_eighth * large;
    double tangent = is_far ? (small - large) / (small + large) : small / large;
    double angle = (is_far ? BL_PI / 4 : 0) + tangent * polynomial(tangent * tangent, arctangent);
    angle = up > across ? BL_PI / 2 - angle : angle;
    angle = x < 0 ? BL_PI - angle : angle;
    return y < 0 ? -angle : angle;
}

bl_rotation bl_turn_around(bl_vector from) {
    return (bl_rotation){bl_perpendicular(bl_direction(from, from), (bl_vector){1, 0, 0}), 0};
}

double bl_angle_between(bl_vector a, bl_vector b) {
    return angle_of(bl_length(bl_cross(a, b)), bl_dot(a, b));
}

double bl_angle_about(bl_vector axis, bl_vector from, bl_vector to) {
    return angle_of(bl_dot(axis, bl_cross(from, to)), bl_dot(bl_across(from, axis), to));
}

bl_rotation bl_turn_about(bl_vector axis, double radians) {
    static const double sine[] = {
        1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000};
    static const double cosine[] = {1,           -1.0 / 2,       1.0 / 24,        -1.0 / 720,
                                    1.0 / 40320, -1.0 / 3628800, 1.0 / 479001600, -1.0 / 87178291200};
    double half = radians / 2;
    return (bl_rotation){bl_times(axis, half * polynomial(half * half, sine)), polynomial(half * half, cosine)};
}

bl_rotation bl_turn_part(bl_rotation turn, double share, double most) {
    if (share == 1 && most >= BL_PI)
        return turn;
    double angle = bl_smaller(2 * angle_of(bl_length(turn.v), fabs(turn.w)) * share, most);
    return bl_turn_about(bl_direction(turn.v, (bl_vector){0}), turn.w < 0 ? -angle : angle);
}

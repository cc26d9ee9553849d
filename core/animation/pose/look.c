/* Turning a chain, such as a spine, a neck and a head, to face a point. */
#include "animation/pose/ik.h"

#include "base/maths.h"

/** Past its limit it holds, and then lets go as the target goes behind it, so that it never snaps to the other side. */
static double allowed_turn(double angle, double most) {
    if (angle <= most)
        return angle;
    double left = bl_smaller(2 * (BL_PI - angle) / (BL_PI - most), 1);
    return most * left * left * (3 - 2 * left);
}

/** The turn from `forward` towards `way` that keeps `up` up, as far as there is an up when facing that way. */
static bl_rotation turn_towards(bl_vector forward, bl_vector up, bl_vector way, double weight, double most) {
    double angle = allowed_turn(bl_angle_between(forward, way), most) * weight;
    bl_rotation swing = bl_turn_about(bl_direction(bl_cross(forward, way), up), angle);
    bl_vector facing = bl_turned(swing, forward);
    double level = bl_smaller(2 * bl_length(bl_across(up, facing)), 1);
    bl_rotation roll = bl_turn_about(facing, bl_angle_about(facing, bl_turned(swing, up), up) * level * level);
    return bl_rotation_product(roll, swing);
}

/** Joint i takes i + 1 shares. Each moves the last joint a little, so the way to the target is found anew for each. */
void bl_chain_look(const bl_chain *chain, const bl_gaze *gaze, bl_vector target, double weight,
                   const bl_figure *figure) {
    int last = chain->joints[chain->count - 1], shares = chain->count * (chain->count + 1) / 2;
    bl_vector forward = bl_joint_direction(figure, last, gaze->forward);
    bl_vector up = bl_perpendicular(forward, bl_joint_direction(figure, last, gaze->up));
    bl_rotation done = {{0}, 1};
    for (int i = 0; i < chain->count; i++) {
        bl_vector way = bl_direction(bl_minus(target, bl_joint_position(figure, last)), forward);
        bl_rotation whole = turn_towards(forward, up, way, weight, gaze->most);
        bl_rotation part =
            bl_turn_part(bl_rotation_product(whole, bl_rotation_inverse(done)), (double)(i + 1) / shares, BL_PI);
        bl_joint_turn(figure, chain->joints[i], part);
        if (chain->joints[i] != last)
            bl_joints_place(figure, chain->joints[i], last);
        done = bl_rotation_product(part, done);
        shares -= i + 1;
    }
    bl_branch_place(figure, chain->below);
}

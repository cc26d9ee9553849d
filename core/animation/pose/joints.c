#include "animation/pose/joints.h"

#include "base/maths.h"

bl_branch bl_branch_from(bl_arena *arena, const bl_skeleton *skeleton, int joint) {
    bool *is_below = bl_arena_take(arena, (size_t)skeleton->joint_count, sizeof *is_below);
    int *below = bl_arena_take(arena, (size_t)skeleton->joint_count, sizeof *below), count = 0;
    for (int i = joint; is_below && below && i < skeleton->joint_count; i++) {
        int parent = skeleton->parents[i];
        is_below[i] = i == joint || (parent >= 0 && is_below[parent]);
        if (is_below[i])
            below[count++] = i;
    }
    return (bl_branch){below, count};
}

bool bl_joint_is_under(const bl_skeleton *skeleton, int joint, int above) {
    while (joint > above && joint >= 0)
        joint = skeleton->parents[joint];
    return joint == above;
}

bl_vector bl_joint_direction(const bl_figure *figure, int joint, bl_vector own) {
    bl_affine space = bl_affine_of(&figure->model[joint]);
    return bl_direction(bl_affine_direction(&space, own), (bl_vector){0, 0, 1});
}

bl_rotation bl_joint_rotation(const bl_figure *figure, int joint) {
    bl_affine space = bl_affine_of(&figure->model[joint]);
    return bl_affine_rotation(&space);
}

void bl_joint_turn(const bl_figure *figure, int joint, bl_rotation change) {
    bl_affine above = bl_affine_of(&figure->model[figure->skeleton->parents[joint]]);
    bl_vector axis = bl_direction(bl_affine_local_direction(&above, change.v), (bl_vector){0});
    /* In a mirror, a turn goes the other way. */
    change.v = bl_times(axis, bl_affine_determinant(&above) < 0 ? -bl_length(change.v) : bl_length(change.v));
    float *rotation = figure->local[joint].rotation;
    bl_rotation_put(rotation, bl_rotation_product(change, bl_rotation_at(rotation)));
}

static void place(const bl_figure *figure, int joint) {
    const bl_local_transform *local = &figure->local[joint];
    const float *q = local->rotation, *s = local->scale, *t = local->translation;
    float x = 2 * q[0], y = 2 * q[1], z = 2 * q[2];
    const float own[4][3] = {
        {(1 - q[1] * y - q[2] * z) * s[0], (q[0] * y + q[3] * z) * s[0], (q[0] * z - q[3] * y) * s[0]},
        {(q[0] * y - q[3] * z) * s[1], (1 - q[0] * x - q[2] * z) * s[1], (q[1] * z + q[3] * x) * s[1]},
        {(q[0] * z + q[3] * y) * s[2], (q[1] * z - q[3] * x) * s[2], (1 - q[0] * x - q[1] * y) * s[2]},
        {t[0], t[1], t[2]}};
    bl_matrix above = figure->model[figure->skeleton->parents[joint]];
    float *out = figure->model[joint].m;
    for (int column = 0; column < 4; column++)
        for (int i = 0; i < 4; i++)
            out[4 * column + i] =
                above.m[i] * own[column][0] + above.m[4 + i] * own[column][1] + above.m[8 + i] * own[column][2];
    for (int i = 12; i < 16; i++)
        out[i] += above.m[i];
}

void bl_joints_place(const bl_figure *figure, int first, int last) {
    for (int joint = first; joint != last;) {
        place(figure, joint);
        int next = last;
        while (figure->skeleton->parents[next] != joint)
            next = figure->skeleton->parents[next];
        joint = next;
    }
    place(figure, last);
}

void bl_branch_place(const bl_figure *figure, bl_branch branch) {
    for (int i = 0; i < branch.count; i++)
        place(figure, branch.joints[i]);
}

bl_vector bl_perpendicular(bl_vector axis, bl_vector wanted) {
    bl_vector side = bl_across(wanted, axis);
    if (bl_length(side) < 0.3)
        side = bl_across(fabs(axis.y) < 0.9 ? (bl_vector){0, 1, 0} : (bl_vector){0, 0, 1}, axis);
    return bl_direction(side, wanted);
}

bl_rotation bl_swing(bl_vector from, bl_vector to) {
    bl_vector a = bl_direction(from, (bl_vector){0}), b = bl_direction(to, (bl_vector){0});
    bl_rotation q = {bl_cross(a, b), 1 + bl_dot(a, b)};
    if (q.w < 1e-12)
        return (bl_rotation){bl_perpendicular(a, (bl_vector){1, 0, 0}), 0};
    double length = sqrt(bl_dot(q.v, q.v) + q.w * q.w);
    return (bl_rotation){bl_times(q.v, 1 / length), q.w / length};
}

double bl_angle_between(bl_vector a, bl_vector b) {
    return bl_atan2(bl_length(bl_cross(a, b)), bl_dot(a, b));
}

double bl_angle_about(bl_vector axis, bl_vector from, bl_vector to) {
    return bl_atan2(bl_dot(axis, bl_cross(from, to)), bl_dot(bl_across(from, axis), to));
}

bl_rotation bl_turn_about(bl_vector axis, double radians) {
    return (bl_rotation){bl_times(axis, bl_sin(radians / 2)), bl_cos(radians / 2)};
}

bl_rotation bl_turn_part(bl_rotation turn, double share, double most) {
    if (share == 1 && most >= BL_PI)
        return turn;
    double angle = fmin(2 * bl_atan2(bl_length(turn.v), fabs(turn.w)) * share, most);
    return bl_turn_about(bl_direction(turn.v, (bl_vector){0}), turn.w < 0 ? -angle : angle);
}

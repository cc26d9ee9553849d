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

bl_rotation bl_joint_rotation(const bl_figure *figure, int joint) {
    bl_affine space = bl_affine_of(&figure->model[joint]);
    return bl_affine_rotation(&space);
}

void bl_joint_turn(const bl_figure *figure, int joint, bl_rotation change) {
    const float *above = figure->model[figure->skeleton->parents[joint]].m;
    bl_vector x = bl_vector_at(above), y = bl_vector_at(above + 4), z = bl_vector_at(above + 8);
    /* The axis in the parent's space, times the determinant. That reverses it in a mirror, where turns go the other
     * way. */
    bl_vector axis = {bl_dot(bl_cross(y, z), change.v), bl_dot(bl_cross(z, x), change.v),
                      bl_dot(bl_cross(x, y), change.v)};
    double square = bl_dot(axis, axis);
    if (!(square > 1e-200 && isfinite(square)))
        return;
    float *rotation = figure->local[joint].rotation;
    change.v = bl_times(axis, sqrt(bl_dot(change.v, change.v) / square));
    bl_rotation turned = bl_rotation_product(change, bl_rotation_at(rotation));
    bl_vector_put(rotation, turned.v);
    rotation[3] = (float)turned.w;
}

static inline void place_column(const bl_matrix *above, float x, float y, float z, float *out) {
    for (int i = 0; i < 4; i++)
        out[i] = above->m[i] * x + above->m[4 + i] * y + above->m[8 + i] * z;
}

static void place(const bl_figure *figure, int joint) {
    const bl_local_transform local = figure->local[joint];
    const float *q = local.rotation, *s = local.scale, *t = local.translation;
    float x = 2 * q[0], y = 2 * q[1], z = 2 * q[2];
    const bl_matrix above = figure->model[figure->skeleton->parents[joint]];
    float *out = figure->model[joint].m;
    place_column(&above, (1 - q[1] * y - q[2] * z) * s[0], (q[0] * y + q[3] * z) * s[0], (q[0] * z - q[3] * y) * s[0],
                 out);
    place_column(&above, (q[0] * y - q[3] * z) * s[1], (1 - q[0] * x - q[2] * z) * s[1], (q[1] * z + q[3] * x) * s[1],
                 out + 4);
    place_column(&above, (q[0] * z + q[3] * y) * s[2], (q[1] * z - q[3] * x) * s[2], (1 - q[0] * x - q[1] * y) * s[2],
                 out + 8);
    for (int i = 0; i < 4; i++)
        out[12 + i] = above.m[i] * t[0] + above.m[4 + i] * t[1] + above.m[8 + i] * t[2] + above.m[12 + i];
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

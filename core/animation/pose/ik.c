/*
 * The chain is swung as a whole to face the target, which keeps the plane of an elbow or a knee. FABRIK then spreads
 * the bend along it. As that only nears the target, a last pass closes the gap exactly, triangle by triangle.
 */
#include "animation/pose/ik.h"

#include "base/geometry.h"
#include "base/maths.h"

enum { ROUNDS = 8 };

/* As parts of the chain's length: how straight counts as straight, and how far such a chain is bowed to start with. */
static const double STRAIGHT = 1e-5, BOW = 0.2;

/** Places are relative to the first joint. Bone i ends at place i. */
typedef struct limb {
    bl_vector places[BL_MOST_CHAIN_BONES];
    double lengths[BL_MOST_CHAIN_BONES];
    double total;
    int last;
    bl_vector forward; /**< Towards the target, */
    bl_vector side;    /**< and across that, where a straight chain bends to. */
} limb;

static bl_vector across(bl_vector a, bl_vector axis) {
    return bl_minus(a, bl_times(axis, bl_dot(a, axis)));
}

/** A direction at right angles to `axis`: along `wanted`, unless that is too near to it. */
static bl_vector perpendicular(bl_vector axis, bl_vector wanted) {
    bl_vector side = across(wanted, axis);
    if (bl_length(side) < 0.3)
        side = across(fabs(axis.y) < 0.9 ? (bl_vector){0, 1, 0} : (bl_vector){0, 0, 1}, axis);
    return bl_direction(side, wanted);
}

/** The least rotation from one direction to another. */
static bl_rotation swing(bl_vector from, bl_vector to) {
    bl_vector a = bl_direction(from, (bl_vector){0}), b = bl_direction(to, (bl_vector){0});
    bl_rotation q = {bl_cross(a, b), 1 + bl_dot(a, b)};
    if (q.w < 1e-12)
        return (bl_rotation){perpendicular(a, (bl_vector){1, 0, 0}), 0};
    double length = sqrt(bl_dot(q.v, q.v) + q.w * q.w);
    return (bl_rotation){bl_times(q.v, 1 / length), q.w / length};
}

static void pull(bl_vector *place, bl_vector anchor, double length, bl_vector fallback) {
    *place = bl_plus(anchor, bl_times(bl_direction(bl_minus(*place, anchor), fallback), length));
}

static void spread_bend(limb *l, bl_vector target) {
    double bend = 0, along = 0;
    for (int i = 1; i < l->last; i++)
        bend = fmax(bend, bl_length(across(l->places[i], l->forward)));
    double slack = fabs(bl_length(l->places[l->last]) - bl_length(target));
    for (int i = 1; i < l->last && bend < STRAIGHT * l->total; i++) {
        along += l->lengths[i] / l->total;
        l->places[i] = bl_plus(l->places[i], bl_times(l->side, 4 * along * (1 - along) * BOW * sqrt(slack * l->total)));
    }
    for (int round = 0; round < ROUNDS; round++) {
        l->places[l->last] = target;
        for (int i = l->last - 1; i > 0; i--)
            pull(&l->places[i], l->places[i + 1], l->lengths[i + 1], l->side);
        for (int i = 1; i <= l->last; i++)
            pull(&l->places[i], l->places[i - 1], l->lengths[i], l->side);
    }
}

/** Of the points at `radius` from the origin and `length` from `next`, the nearest to `wanted`. */
static bl_vector on_circle(const limb *l, bl_vector wanted, double radius, bl_vector next, double length) {
    double distance = bl_length(next);
    if (distance < STRAIGHT * STRAIGHT * l->total)
        return bl_times(bl_direction(wanted, l->side), radius);
    bl_vector axis = bl_times(next, 1 / distance), side = across(wanted, axis);
    double along =
        bl_clamp((radius * radius - length * length + distance * distance) / (2 * distance), -radius, radius);
    side = bl_length(side) > STRAIGHT * l->total ? bl_direction(side, l->side) : perpendicular(axis, l->side);
    return bl_plus(bl_times(axis, along), bl_times(side, sqrt(radius * radius - along * along)));
}

/** Puts the last joint `distance` ahead, or as near as the bones allow. */
static void bend_to(limb *l, double distance) {
    double nearest[BL_MOST_CHAIN_BONES] = {0}, farthest[BL_MOST_CHAIN_BONES] = {0}, longest = 0;
    for (int i = 1; i <= l->last; i++) {
        longest = fmax(longest, l->lengths[i]);
        farthest[i] = farthest[i - 1] + l->lengths[i];
        nearest[i] = fmax(2 * longest - farthest[i], 0);
    }
    bl_vector target = bl_times(l->forward, bl_clamp(distance, nearest[l->last], farthest[l->last]));
    if (l->last > 2)
        spread_bend(l, target);
    l->places[l->last] = target;
    for (int i = l->last - 1; i > 0; i--) {
        double next = bl_length(l->places[i + 1]), length = l->lengths[i + 1];
        double radius = bl_clamp(bl_length(l->places[i]), fabs(next - length), next + length);
        l->places[i] = on_circle(l, l->places[i], bl_clamp(radius, nearest[i], farthest[i]), l->places[i + 1], length);
    }
}

static void place_joint(const bl_skeleton *skeleton, const bl_pose_output *pose, int joint) {
    const bl_local_transform *local = &pose->local[joint];
    const float *q = local->rotation, *s = local->scale, *t = local->translation;
    float x = 2 * q[0], y = 2 * q[1], z = 2 * q[2];
    const float own[4][3] = {
        {(1 - q[1] * y - q[2] * z) * s[0], (q[0] * y + q[3] * z) * s[0], (q[0] * z - q[3] * y) * s[0]},
        {(q[0] * y - q[3] * z) * s[1], (1 - q[0] * x - q[2] * z) * s[1], (q[1] * z + q[3] * x) * s[1]},
        {(q[0] * z + q[3] * y) * s[2], (q[1] * z - q[3] * x) * s[2], (1 - q[0] * x - q[1] * y) * s[2]},
        {t[0], t[1], t[2]}};
    bl_matrix above = pose->model[skeleton->parents[joint]];
    float *out = pose->model[joint].m;
    for (int column = 0; column < 4; column++)
        for (int i = 0; i < 4; i++)
            out[4 * column + i] =
                above.m[i] * own[column][0] + above.m[4 + i] * own[column][1] + above.m[8 + i] * own[column][2];
    for (int i = 12; i < 16; i++)
        out[i] += above.m[i];
}

/** Turns a joint so that what lay in the direction `from`, in model space, lies in the direction `to`. */
static void rotate_joint(const bl_skeleton *skeleton, const bl_pose_output *pose, int joint, bl_vector from,
                         bl_vector to) {
    bl_affine above = bl_affine_of(&pose->model[skeleton->parents[joint]]);
    float *rotation = pose->local[joint].rotation;
    bl_rotation change = swing(bl_affine_local_direction(&above, from), bl_affine_local_direction(&above, to));
    bl_rotation_put(rotation, bl_rotation_product(change, bl_rotation_at(rotation)));
}

static bl_vector position_of(const bl_pose_output *pose, int joint) {
    return bl_vector_at(pose->model[joint].m + 12);
}

static void measure(limb *l, const bl_chain *chain, const bl_pose_output *pose) {
    l->total = 0;
    for (int i = 1; i <= l->last; i++) {
        l->places[i] = bl_minus(position_of(pose, chain->joints[i]), position_of(pose, chain->joints[0]));
        l->lengths[i] = bl_length(bl_minus(l->places[i], l->places[i - 1]));
        l->total += l->lengths[i];
    }
}

void bl_chain_solve(const bl_chain *chain, const bl_reach *reach, const bl_skeleton *skeleton,
                    const bl_pose_output *pose) {
    const int *joints = chain->joints;
    limb l = {.last = chain->count - 1};
    measure(&l, chain, pose);
    if (!(l.total > 0) || !isfinite(l.total))
        return;
    bl_vector origin = position_of(pose, joints[0]), end = l.places[l.last];
    bl_vector target = bl_plus(bl_times(end, 1 - (double)reach->weight),
                               bl_times(bl_minus(bl_vector_at(reach->target), origin), reach->weight));
    rotate_joint(skeleton, pose, joints[0], end, target);
    for (int i = 0; i <= l.last; i++)
        place_joint(skeleton, pose, joints[i]);
    measure(&l, chain, pose);
    l.forward = bl_direction(target, bl_direction(l.places[l.last], (bl_vector){0, 1, 0}));
    l.side = perpendicular(l.forward, bl_direction(bl_vector_at(pose->model[joints[0]].m + 8), (bl_vector){0, 0, 1}));
    bend_to(&l, bl_length(target));
    for (int i = 0; i < l.last; i++) {
        bl_affine own = bl_affine_of(&pose->model[joints[i]]);
        bl_vector bone = bl_affine_direction(&own, bl_vector_at(pose->local[joints[i + 1]].translation));
        rotate_joint(skeleton, pose, joints[i], bone, bl_minus(l.places[i + 1], l.places[i]));
        place_joint(skeleton, pose, joints[i]);
        place_joint(skeleton, pose, joints[i + 1]);
    }
    for (int i = 0; i < chain->below_count; i++)
        place_joint(skeleton, pose, chain->below[i]);
}

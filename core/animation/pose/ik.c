/*
 * The chain is swung as a whole to face the target, which keeps the plane of an elbow or a knee. FABRIK then spreads
 * the bend along it. As that only nears the target, a last pass closes the gap exactly, triangle by triangle. Then
 * the chain swivels to its pole. If it breaks a limit, cyclic coordinate descent finds the nearest that it can come.
 */
#include "animation/pose/ik.h"

#include "base/maths.h"

enum { ROUNDS = 8, LIMITED_ROUNDS = 16 };

/* As parts of the chain's length: how straight counts as straight, and how far such a chain is bowed to start with. */
static const double STRAIGHT = 1e-5, BOW = 0.2;
/* The same for a limb, whose knee or elbow may be a little off to the side, or bent backwards. */
static const double NEARLY_STRAIGHT = 0.1, LIMB_BOW = 0.7;

/** Places are relative to the first joint. Bone i ends at place i. */
typedef struct limb {
    bl_vector places[BL_MOST_CHAIN_BONES];
    double lengths[BL_MOST_CHAIN_BONES];
    double total;
    int last;
    bl_vector forward; /**< Towards the target, */
    bl_vector side;    /**< and across that, where a straight chain bends to. */
} limb;

static void pull(bl_vector *place, bl_vector anchor, double length, bl_vector fallback) {
    *place = bl_plus(anchor, bl_times(bl_direction(bl_minus(*place, anchor), fallback), length));
}

/** Pushes the middle of a straight chain to its side, by more the more that it has to shorten. */
static void bow(limb *l, bool is_limb, double distance) {
    double bend = 0, along = 0;
    for (int i = 1; i < l->last; i++)
        bend = fmax(bend, bl_length(bl_across(l->places[i], l->forward)) / l->total);
    double slack = fmax(bl_length(l->places[l->last]) - distance, 0);
    double share = is_limb ? LIMB_BOW * fmax(1 - bend / NEARLY_STRAIGHT, 0) : bend < STRAIGHT ? BOW : 0;
    for (int i = 1; i < l->last; i++) {
        along += l->lengths[i] / l->total;
        double push = 4 * along * (1 - along) * share * sqrt(slack * l->total);
        l->places[i] = bl_plus(l->places[i], bl_times(l->side, push));
    }
}

static void spread_bend(limb *l, bl_vector target) {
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
    bl_vector axis = bl_times(next, 1 / distance), side = bl_across(wanted, axis);
    double along =
        bl_clamp((radius * radius - length * length + distance * distance) / (2 * distance), -radius, radius);
    side = bl_length(side) > STRAIGHT * l->total ? bl_direction(side, l->side) : bl_perpendicular(axis, l->side);
    return bl_plus(bl_times(axis, along), bl_times(side, sqrt(radius * radius - along * along)));
}

/** Puts the last joint `distance` ahead, or as near as the bones allow. */
static void bend_to(limb *l, bool is_limb, double distance) {
    double nearest[BL_MOST_CHAIN_BONES] = {0}, farthest[BL_MOST_CHAIN_BONES] = {0}, longest = 0;
    for (int i = 1; i <= l->last; i++) {
        longest = fmax(longest, l->lengths[i]);
        farthest[i] = farthest[i - 1] + l->lengths[i];
        nearest[i] = fmax(2 * longest - farthest[i], 0);
    }
    bl_vector target = bl_times(l->forward, bl_clamp(distance, nearest[l->last], farthest[l->last]));
    bow(l, is_limb, bl_length(target));
    if (l->last > 2)
        spread_bend(l, target);
    l->places[l->last] = target;
    for (int i = l->last - 1; i > 0; i--) {
        double next = bl_length(l->places[i + 1]), length = l->lengths[i + 1];
        double radius = bl_clamp(bl_length(l->places[i]), fabs(next - length), next + length);
        l->places[i] = on_circle(l, l->places[i], bl_clamp(radius, nearest[i], farthest[i]), l->places[i + 1], length);
    }
}

static void turn_after(limb *l, int joint, bl_rotation turn) {
    for (int i = joint + 1; i <= l->last; i++)
        l->places[i] = bl_plus(l->places[joint], bl_turned(turn, bl_minus(l->places[i], l->places[joint])));
}

/** The turn about the line to the target that takes the chain's bend `weight` of the way to `pole`. */
static bl_rotation swivel_to(const limb *l, bl_vector pole, double weight) {
    bl_vector bend = bl_times(l->side, STRAIGHT * l->total);
    for (int i = 1; i < l->last; i++)
        bend = bl_plus(bend, l->places[i]);
    return bl_turn_about(l->forward, bl_angle_about(l->forward, bend, pole) * weight);
}

/** Brings one joint within its limit. `start` stands for the bone before the first. True when it had to. */
static bool hold_limit(limb *l, int joint, bl_joint_limit limit, bl_vector start) {
    bl_vector before = joint ? bl_minus(l->places[joint], l->places[joint - 1]) : start;
    bl_vector after = bl_minus(l->places[joint + 1], l->places[joint]);
    double angle = bl_angle_between(before, after), change = bl_clamp(angle, limit.least, limit.most) - angle;
    if (fabs(change) < 1e-9)
        return false;
    bl_vector axis = angle > STRAIGHT ? bl_cross(before, after) : bl_cross(l->side, before);
    turn_after(l, joint, bl_turn_about(bl_direction(axis, l->side), change));
    return true;
}

static void hold_limits(limb *l, const bl_joint_limit *limits, bl_vector start, bl_vector target) {
    bool is_broken = false;
    for (int i = l->last - 1; i >= 0; i--)
        is_broken |= hold_limit(l, i, limits[i], start);
    for (int round = 0; is_broken && round < LIMITED_ROUNDS; round++) {
        for (int i = l->last - 1; i >= 0; i--) {
            turn_after(l, i, bl_swing(bl_minus(l->places[l->last], l->places[i]), bl_minus(target, l->places[i])));
            hold_limit(l, i, limits[i], start);
        }
    }
}

static void measure(limb *l, const bl_chain *chain, const bl_figure *figure) {
    l->total = 0;
    for (int i = 1; i <= l->last; i++) {
        l->places[i] =
            bl_minus(bl_joint_position(figure, chain->joints[i]), bl_joint_position(figure, chain->joints[0]));
        l->lengths[i] = bl_length(bl_minus(l->places[i], l->places[i - 1]));
        l->total += l->lengths[i];
    }
}

static void turn_whole(const bl_chain *chain, const bl_figure *figure, bl_rotation turn) {
    bl_joint_turn(figure, chain->joints[0], turn);
    bl_joints_place(figure, chain->joints[0], chain->joints[chain->count - 1]);
}

static void turn_end(const bl_chain *chain, const bl_reach *reach, const bl_figure *figure) {
    int end = chain->joints[chain->count - 1];
    float wanted[4];
    if (!bl_rotation_put(wanted, bl_rotation_at(reach->rotation)))
        return;
    bl_rotation change =
        bl_rotation_product(bl_rotation_at(wanted), bl_rotation_inverse(bl_joint_rotation(figure, end)));
    double most = chain->limits ? chain->limits[chain->count - 1].most : BL_PI;
    bl_joint_turn(figure, end, bl_turn_part(change, reach->weight, most));
}

void bl_chain_solve(const bl_chain *chain, const bl_reach *reach, const bl_figure *figure) {
    const int *joints = chain->joints;
    limb l = {.last = chain->count - 1};
    measure(&l, chain, figure);
    if (!(l.total > 0) || !isfinite(l.total))
        return;
    bl_vector origin = bl_joint_position(figure, joints[0]), end = l.places[l.last];
    bl_vector target = bl_plus(bl_times(end, 1 - (double)reach->weight),
                               bl_times(bl_minus(bl_vector_at(reach->target), origin), reach->weight));
    turn_whole(chain, figure, bl_swing(end, target));
    measure(&l, chain, figure);
    l.forward = bl_direction(target, bl_direction(l.places[l.last], (bl_vector){0, 1, 0}));
    l.side = bl_perpendicular(l.forward, bl_joint_direction(figure, joints[0], chain->bend));
    bend_to(&l, chain->is_limb, bl_length(target));
    if (reach->has_pole != 0) {
        bl_rotation swivel = swivel_to(&l, bl_minus(bl_vector_at(reach->pole), origin), reach->weight);
        turn_after(&l, 0, swivel);
        l.side = bl_turned(swivel, l.side);
        turn_whole(chain, figure, swivel);
    }
    if (chain->limits)
        hold_limits(&l, chain->limits,
                    bl_joint_direction(figure, figure->skeleton->parents[joints[0]], chain->rest_direction), target);
    for (int i = 0; i < l.last; i++) {
        bl_vector bone = bl_minus(bl_joint_position(figure, joints[i + 1]), bl_joint_position(figure, joints[i]));
        bl_joint_turn(figure, joints[i], bl_swing(bone, bl_minus(l.places[i + 1], l.places[i])));
        bl_joints_place(figure, joints[i], joints[i + 2 <= l.last ? i + 2 : l.last]);
    }
    turn_end(chain, reach, figure);
    bl_branch_place(figure, chain->below);
}

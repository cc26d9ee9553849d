/*
 * The chain is swung as a whole to face the target, which keeps the plane of an elbow or a knee. FABRIK then spreads
 * the bend along it. As that only nears the target, a last pass closes the gap exactly, triangle by triangle. Then
 * the chain swivels to its pole. If it breaks a limit, cyclic coordinate descent finds the nearest that it can come.
 */
#include "animation/pose/ik.h"

#include "base/maths.h"

enum { ROUNDS = 8, LIMITED_ROUNDS = 16, TRIES = 4 };

/* As parts of the chain's length: how straight counts as straight, and how far such a chain is bowed to start with. */
static const double STRAIGHT = 1e-5, BOW = 0.2;
/* The same for a limb, whose knee or elbow may be a little off to the side, or bent backwards. */
static const double NEARLY_STRAIGHT = 0.1, LIMB_BOW = 0.7;

/* How far from its place the last joint may end up. */
static const double MISS = 1e-4;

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
    double square = 0, along = 0, least = (is_limb ? NEARLY_STRAIGHT : STRAIGHT) * l->total;
    for (int i = 1; i < l->last; i++) {
        bl_vector aside = bl_across(l->places[i], l->forward);
        square = bl_larger(bl_dot(aside, aside), square);
    }
    if (square >= least * least)
        return;
    double slack = bl_larger(bl_length(l->places[l->last]) - distance, 0);
    double share = is_limb ? LIMB_BOW * (1 - sqrt(square) / least) : BOW;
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
    double square = bl_dot(next, next), tiny = STRAIGHT * l->total;
    if (square < tiny * tiny * STRAIGHT * STRAIGHT)
        return bl_times(bl_direction(wanted, l->side), radius);
    /* The circle's centre is at `share` of `next`. */
    double per_square = 1 / square, share = (radius * radius - length * length + square) * per_square / 2;
    double width = radius * radius - share * share * square;
    if (!(width > 0))
        return bl_times(next, (share < 0 ? -radius : radius) * sqrt(per_square));
    bl_vector side = bl_minus(wanted, bl_times(next, bl_dot(wanted, next) * per_square));
    if (!(bl_dot(side, side) > tiny * tiny))
        side = bl_perpendicular(bl_times(next, sqrt(per_square)), l->side);
    return bl_plus(bl_times(next, share), bl_times(side, sqrt(width / bl_dot(side, side))));
}

/** Puts the last joint `distance` ahead, or as near as the bones allow. */
static void bend_to(limb *l, bool is_limb, double distance) {
    double nearest[BL_MOST_CHAIN_BONES], farthest[BL_MOST_CHAIN_BONES], longest = 0, near = 0, far = 0;
    for (int i = 1; i <= l->last; i++) {
        longest = bl_larger(l->lengths[i], longest);
        farthest[i] = far += l->lengths[i];
        nearest[i] = near = bl_larger(2 * longest - far, 0);
    }
    distance = bl_clamp(distance, near, far);
    bl_vector target = bl_times(l->forward, distance);
    bow(l, is_limb, distance);
    if (l->last > 2)
        spread_bend(l, target);
    l->places[l->last] = target;
    for (int i = l->last - 1; i > 0; i--) {
        double length = l->lengths[i + 1], radius = l->lengths[1];
        if (i > 1) {
            double next = bl_length(l->places[i + 1]);
            radius = bl_clamp(bl_length(l->places[i]), fabs(next - length), next + length);
            radius = bl_clamp(radius, nearest[i], farthest[i]);
        }
        l->places[i] = on_circle(l, l->places[i], radius, l->places[i + 1], length);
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

/** `bones` gets each as the pose has it. False for a chain with no length. */
static bool measure(limb *l, const bl_chain *chain, const bl_figure *figure, bl_vector *bones) {
    l->last = chain->count - 1;
    l->total = 0;
    l->places[0] = (bl_vector){0};
    for (int i = 1; i <= l->last; i++) {
        bones[i] =
            bl_minus(bl_joint_position(figure, chain->joints[i]), bl_joint_position(figure, chain->joints[i - 1]));
        l->places[i] = bl_plus(l->places[i - 1], bones[i]);
        l->lengths[i] = bl_length(bones[i]);
        l->total += l->lengths[i];
    }
    return l->last > 0 && l->total > 0 && isfinite(l->total);
}

/** False when the last joint is not where it was meant to be, which `again` then reaches for. */
static bool solve(const bl_chain *chain, const bl_reach *reach, const bl_rotation *end_turn, const bl_figure *figure,
                  bl_reach *again) {
    const int *joints = chain->joints;
    limb l;
    bl_vector bones[BL_MOST_CHAIN_BONES];
    if (!measure(&l, chain, figure, bones))
        return true;
    bl_vector origin = bl_joint_position(figure, joints[0]), end = l.places[l.last];
    bl_vector target = bl_plus(bl_times(end, 1 - (double)reach->weight),
                               bl_times(bl_minus(bl_vector_at(reach->target), origin), reach->weight));
    bl_rotation carried = bl_swing(end, target);
    for (int i = 1; i <= l.last; i++)
        l.places[i] = bl_turned(carried, l.places[i]);
    l.forward = bl_direction(target, bl_direction(end, (bl_vector){0, 1, 0}));
    l.side = bl_perpendicular(l.forward, bl_turned(carried, bl_joint_direction(figure, joints[0], chain->bend)));
    bend_to(&l, chain->is_limb, bl_length(target));
    if (reach->has_pole != 0) {
        bl_rotation swivel = swivel_to(&l, bl_minus(bl_vector_at(reach->pole), origin), reach->weight);
        turn_after(&l, 0, swivel);
        l.side = bl_turned(swivel, l.side);
        carried = bl_rotation_product(swivel, carried);
    }
    if (chain->limits)
        hold_limits(&l, chain->limits,
                    bl_joint_direction(figure, figure->skeleton->parents[joints[0]], chain->rest_direction), target);
    /* Each turn is taken back to the pose as it was, so that the joints are placed only once, at the end. */
    for (int i = 0; i < l.last; i++) {
        bl_vector bone = bl_turned(bl_rotation_inverse(carried), bl_minus(l.places[i + 1], l.places[i]));
        bl_rotation turn = bl_swing(bones[i + 1], bone);
        carried = bl_rotation_product(carried, turn);
        bl_joint_turn(figure, joints[i], i ? turn : carried);
    }
    if (end_turn)
        bl_joint_turn(figure, joints[l.last],
                      bl_turn_part(bl_rotation_product(bl_rotation_inverse(carried), *end_turn), reach->weight,
                                   chain->limits ? chain->limits[l.last].most : BL_PI));
    bl_branch_place(figure, chain->below);
    bl_vector meant = bl_plus(origin, l.places[l.last]),
              miss = bl_minus(bl_joint_position(figure, joints[l.last]), meant);
    if (!(bl_dot(miss, miss) > MISS * MISS * l.total * l.total))
        return true;
    *again = (bl_reach){.weight = 1};
    bl_vector_put_finite(again->target, meant);
    return false;
}

/** Below a joint whose scale differs between its axes, turns are distorted, and each further try comes nearer. */
void bl_chain_reach(const bl_chain *chain, const bl_reach *reach, const bl_rotation *end_turn,
                    const bl_figure *figure) {
    bl_reach again[TRIES];
    for (int i = 0; i < TRIES && !solve(chain, reach, i ? NULL : end_turn, figure, &again[i]); i++)
        reach = &again[i];
}

void bl_chain_solve(const bl_chain *chain, const bl_reach *reach, const bl_figure *figure) {
    float wanted[4];
    bl_rotation turn;
    bool turns = bl_rotation_put(wanted, bl_rotation_at(reach->rotation));
    if (turns)
        turn = bl_rotation_product(bl_rotation_at(wanted),
                                   bl_rotation_inverse(bl_joint_rotation(figure, chain->joints[chain->count - 1])));
    bl_chain_reach(chain, reach, turns ? &turn : NULL, figure);
}

#include "animation/rig/footing.h"

#include "base/maths.h"

/*
 * To get both feet down on legs of other proportions, a leg's bone may turn by 4 degrees and the hips by 8. If that is
 * not enough, each leg slides in its socket by up to this share of its length.
 */
static const double LEG_LEEWAY = 0.07, HIPS_LEEWAY = 0.14, SLIDE_LEEWAY = 0.08;

/* Heights of a foot, as shares of the leg's length: it is planted, it bears no weight, and it is far from landing. */
static const double PLANTED = 0.03, LIFTED = 0.15, ALOFT = 0.5;

/* Up to this roughness, a foot strays by less than 1% of the leg between two keys. */
static const double SMOOTH = 0.025;

enum { LEVELLED_COUNT = 5, MOST_DENSITY = 4 };

static const int LEVELLED[LEVELLED_COUNT] = {BL_HUMANOID_HIPS, BL_HUMANOID_LEFT_UPPER_LEG, BL_HUMANOID_LEFT_LOWER_LEG,
                                             BL_HUMANOID_RIGHT_UPPER_LEG, BL_HUMANOID_RIGHT_LOWER_LEG};

static double height_of(const bl_footing *footing, bl_vector place) {
    return bl_dot(place, footing->pairing->to->up);
}

static bl_vector between_hip_joints(const bl_vector *places) {
    return bl_times(bl_plus(places[BL_HUMANOID_LEFT_UPPER_LEG], places[BL_HUMANOID_RIGHT_UPPER_LEG]), 0.5);
}

static bool has_toes(const bl_footing *footing) {
    return footing->pairing->bones[BL_HUMANOID_LEFT_TOES] >= 0 && footing->pairing->bones[BL_HUMANOID_RIGHT_TOES] >= 0;
}

static bl_sole sole_at_rest(const bl_footing *footing, const bl_vector *places) {
    int left = has_toes(footing) ? BL_HUMANOID_LEFT_TOES : BL_HUMANOID_LEFT_FOOT;
    return (bl_sole){
        fmin(height_of(footing, places[BL_HUMANOID_LEFT_FOOT]), height_of(footing, places[BL_HUMANOID_RIGHT_FOOT])),
        fmin(height_of(footing, places[left]), height_of(footing, places[bl_humanoid_on(BL_RIGHT, left)]))};
}

static bool rests_on_origin(const bl_footing *footing, bl_sole sole) {
    return sole.toes > -0.1 * footing->leg && sole.toes < 0.5 * footing->leg;
}

bl_footing bl_footing_of(const bl_pairing *pairing) {
    bl_footing footing = {pairing};
    if (!pairing->has_legs || pairing->trusts_rest)
        return footing;
    bl_vector own[BL_HUMANOID_BONE_COUNT] = {0}, source[BL_HUMANOID_BONE_COUNT] = {0};
    for (int bone = BL_HUMANOID_HIPS; bone <= BL_HUMANOID_RIGHT_TOES; bone++) {
        int joint = pairing->bones[bone];
        if (joint < 0)
            continue;
        own[bone] = bl_rig_rest_position(pairing->to, joint);
        source[bone] = bl_pairing_view(pairing, bl_rig_rest_position(pairing->from, pairing->pairs[joint].source));
    }
    const bl_vector *leg = own + BL_HUMANOID_LEFT_UPPER_LEG;
    footing.leg = bl_length(bl_minus(leg[0], leg[1])) + bl_length(bl_minus(leg[1], leg[2]));
    footing.own = sole_at_rest(&footing, own);
    footing.source = sole_at_rest(&footing, source);
    footing.is_ground_in_doubt = !pairing->mirrors && !rests_on_origin(&footing, footing.source);
    bl_vector apart = bl_minus(between_hip_joints(own), between_hip_joints(source));
    double rise = footing.own.ankle - footing.source.ankle;
    /* One skeleton with its legs in two poses: the feet of either may be off the ground, which is the same for both. */
    bool is_reposed = pairing->is_same_build && fabs(height_of(&footing, apart) - rise) > 1e-4 * footing.leg &&
                      !footing.is_ground_in_doubt && rests_on_origin(&footing, footing.own);
    if (pairing->is_same_build)
        apart = bl_minus(own[BL_HUMANOID_HIPS], source[BL_HUMANOID_HIPS]);
    footing.shift = bl_plus(bl_across(apart, pairing->to->up), bl_times(pairing->to->up, is_reposed ? 0 : rise));
    return footing;
}

static double clearance_of(const bl_footing *footing, const bl_vector *places, bl_sole sole, bl_body_side side) {
    int foot = bl_humanoid_on(side, BL_HUMANOID_LEFT_FOOT);
    double heel = height_of(footing, places[foot]) - sole.ankle;
    return has_toes(footing) ? fmin(heel, height_of(footing, places[foot + 1]) - sole.toes) : heel;
}

double bl_footing_clearance(const bl_footing *footing, const bl_body *body) {
    return fmin(clearance_of(footing, body->sources, footing->source, BL_LEFT),
                clearance_of(footing, body->sources, footing->source, BL_RIGHT));
}

void bl_footing_find_ground(bl_footing *footing, double clearance) {
    double above_origin = clearance + footing->source.toes;
    if (fabs(clearance) < fabs(above_origin))
        return;
    /* A foot that comes near to the origin's plane is taken to touch the ground. */
    double rise = fabs(above_origin) < 2 * LIFTED * footing->leg ? clearance : -footing->source.toes;
    footing->source.ankle += rise;
    footing->source.toes += rise;
    footing->shift = bl_minus(footing->shift, bl_times(footing->pairing->to->up, rise));
}

/** Places the bones from `first` to `last`, each by the turn of the one above it. */
static void follow_bones(const bl_pairing *pairing, bl_body *body, int first, int last) {
    for (int bone = first; bone <= last; bone++) {
        int parent = pairing->bones[bone] < 0 ? -1 : bl_pairing_parent(pairing, bone);
        if (parent >= 0)
            body->places[bone] =
                bl_plus(bl_plus(body->places[parent], body->slides[bone]),
                        bl_turned(body->turns[parent],
                                  bl_pairing_own_offset(pairing, pairing->bones[parent], pairing->bones[bone])));
    }
}

static void follow_legs(const bl_footing *footing, bl_body *body) {
    follow_bones(footing->pairing, body, BL_HUMANOID_LEFT_UPPER_LEG, BL_HUMANOID_RIGHT_TOES);
}

/** How far a foot must rise to be as clear of the ground as the source's. */
static double shortfall(const bl_footing *footing, const bl_body *body, bl_body_side side) {
    return clearance_of(footing, body->sources, footing->source, side) -
           clearance_of(footing, body->places, footing->own, side);
}

/** 1 for a source's foot that is planted, falling smoothly to 0 at `height`. */
static double contact(const bl_footing *footing, const bl_body *body, bl_body_side side, double height) {
    double clearance = clearance_of(footing, body->sources, footing->source, side) / footing->leg;
    double t = bl_clamp((height - clearance) / (height - PLANTED), 0, 1);
    return t * t * (3 - 2 * t);
}

/** Turns that raise the left foot and lower the right, each by all of its leeway. */
typedef struct levelling {
    bl_rotation before[LEVELLED_COUNT];
    bl_vector axes[LEVELLED_COUNT];
} levelling;

/** Takes a share of those turns, from -1 to 1. Returns by how much more the left foot then falls short. */
static double tilt(const bl_footing *footing, bl_body *body, const levelling *turns, double share) {
    for (int i = 0; i < LEVELLED_COUNT; i++)
        body->turns[LEVELLED[i]] =
            bl_rotation_product(bl_small_turn(bl_times(turns->axes[i], share)), turns->before[i]);
    follow_legs(footing, body);
    return shortfall(footing, body, BL_LEFT) - shortfall(footing, body, BL_RIGHT);
}

/** Brings the two feet to the same shortfall, as far as `weight` asks and the leeway allows. */
static void level_feet(const bl_footing *footing, bl_body *body, double weight) {
    levelling turns;
    for (int i = 0; i < LEVELLED_COUNT; i++) {
        int bone = LEVELLED[i];
        bl_vector line =
            i ? bl_minus(body->places[bone + 1], body->places[bone])
              : bl_minus(body->places[BL_HUMANOID_LEFT_UPPER_LEG], body->places[BL_HUMANOID_RIGHT_UPPER_LEG]);
        bl_vector axis = bl_cross(bl_direction(line, (bl_vector){0}), footing->pairing->to->up);
        double leeway = i == 0 ? HIPS_LEEWAY : bl_humanoid_side(bone) == BL_LEFT ? LEG_LEEWAY : -LEG_LEEWAY;
        /* A bone that is nearly upright gains no height by turning, and which way it would turn is chance. */
        turns.axes[i] = bl_times(axis, leeway / fmax(bl_length(axis), 0.25));
        turns.before[i] = body->turns[bone];
    }
    double gap = tilt(footing, body, &turns, 0), goal = gap * (1 - weight), share = gap < 0 ? -1 : 1;
    for (int step = 0; step < 2; step++) {
        double gained = gap - tilt(footing, body, &turns, share);
        share = gained * gap > 0 ? bl_clamp(share * (gap - goal) / gained, -1, 1) : 0;
    }
    double left = tilt(footing, body, &turns, share) - goal, slack = 0.004 * footing->leg;
    double slide =
        bl_clamp((left - bl_clamp(left, -slack, slack)) / 2, -SLIDE_LEEWAY * footing->leg, SLIDE_LEEWAY * footing->leg);
    body->slides[BL_HUMANOID_LEFT_UPPER_LEG] = bl_times(footing->pairing->to->up, slide);
    body->slides[BL_HUMANOID_RIGHT_UPPER_LEG] = bl_times(footing->pairing->to->up, -slide);
    follow_legs(footing, body);
}

static void put_feet_down(const bl_footing *footing, bl_body *body) {
    double left = contact(footing, body, BL_LEFT, LIFTED), right = contact(footing, body, BL_RIGHT, LIFTED);
    if (left > 0 && right > 0)
        level_feet(footing, body, fmin(left, right));
    double near_left = contact(footing, body, BL_LEFT, ALOFT), near_right = contact(footing, body, BL_RIGHT, ALOFT);
    /* A planted foot decides. With none, the feet that are nearest to the ground do, less and less as they rise. */
    double idle = 1 - fmax(left, right);
    left = left / (1.001 - left) + idle * near_left;
    right = right / (1.001 - right) + idle * near_right;
    if (!(left + right > 0))
        return;
    double rise = (left * shortfall(footing, body, BL_LEFT) + right * shortfall(footing, body, BL_RIGHT)) /
                  (left + right) * fmax(near_left, near_right);
    body->places[BL_HUMANOID_HIPS] = bl_plus(body->places[BL_HUMANOID_HIPS], bl_times(footing->pairing->to->up, rise));
}

static void note_roughness(bl_footing *footing, const bl_body *body) {
    for (bl_body_side side = BL_LEFT; side <= BL_RIGHT; side++) {
        double now = shortfall(footing, body, side), *before = footing->shortfalls[side];
        if (footing->key_count >= 2 && footing->was_low[side])
            footing->roughness = fmax(footing->roughness, fabs(now - 2 * before[0] + before[1]) / footing->leg);
        before[1] = before[0];
        before[0] = now;
        footing->was_low[side] = contact(footing, body, side, LIFTED) > 0;
    }
    footing->key_count++;
}

int bl_footing_density(const bl_footing *footing) {
    return (int)bl_clamp(ceil(footing->roughness / SMOOTH), 1, MOST_DENSITY);
}

void bl_footing_place(bl_footing *footing, bl_body *body) {
    bl_vector *hips = &body->places[BL_HUMANOID_HIPS];
    *hips = body->sources[BL_HUMANOID_HIPS];
    body->slides[BL_HUMANOID_LEFT_UPPER_LEG] = body->slides[BL_HUMANOID_RIGHT_UPPER_LEG] = (bl_vector){0};
    if (footing->leg > 0) {
        /* Rigs put the hips' joint anywhere in the pelvis, so it is the tops of the legs that are matched. */
        follow_legs(footing, body);
        bl_vector goal = bl_plus(between_hip_joints(body->sources), footing->shift);
        *hips = bl_plus(*hips, bl_minus(goal, between_hip_joints(body->places)));
        follow_legs(footing, body);
    }
    if (footing->leg > 0 && bl_footing_adjusts(footing->pairing)) {
        note_roughness(footing, body);
        put_feet_down(footing, body);
    }
    follow_bones(footing->pairing, body, BL_HUMANOID_SPINE, BL_HUMANOID_BONE_COUNT - 1);
}

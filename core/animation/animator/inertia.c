/*
 * Inertia: where the pose would jump, its difference from the pose before is kept, and dies away. An inertial
 * transition, a change of set and a reload all share one such difference for the whole skeleton. It is 0 for each joint
 * that the change leaves alone, and it costs the same whatever was playing.
 *
 * bl_inertia_hold() stores the pose as it shows, now and a step earlier. After the change, bl_inertia_release() takes
 * the new pose away from both, which leaves the difference and, from the two, its velocity.
 */
#include "animation/animator/node.h"

#include "base/maths.h"

/* A step shorter than this gives a velocity that is mostly rounding. */
static const double SHORTEST_STEP = 1e-4, USUAL_STEP = 1 / 60.0;

/** The largest velocity of a joint's turn, times the length of the fade, as a logarithm. It overshoots by 30°. */
static const float FASTEST_TURN = 3.2F;

enum { NUMBERS = sizeof(bl_pose_change) / sizeof(bl_row) };

/** What the difference and its velocity count for at a time. They start level and at a slope of 1, and end at rest. */
typedef struct shares {
    float difference, velocity;
} shares;

static shares shares_at(const bl_inertia *inertia) {
    double t = inertia->elapsed / inertia->length, left = 1 - t;
    return (shares){(float)(1 - bl_eased(BL_EASE_SMOOTH, t)), (float)(inertia->elapsed * left * left * left * left)};
}

static shares slopes_at(const bl_inertia *inertia) {
    double t = inertia->elapsed / inertia->length, left = 1 - t;
    return (shares){bl_finite_float(-6 * t * left / fmax(inertia->length, SHORTEST_STEP)),
                    (float)(left * left * left * (1 - 5 * t))};
}

static bl_pose_change mixed(const bl_pose_change *a, const bl_pose_change *b, shares by) {
    bl_pose_change sum;
    for (int i = 0; i < NUMBERS; i++)
        for (int lane = 0; lane < BL_LANES; lane++)
            sum.part[i / 3][i % 3].lane[lane] =
                a->part[i / 3][i % 3].lane[lane] * by.difference + b->part[i / 3][i % 3].lane[lane] * by.velocity;
    return sum;
}

void bl_inertia_apply(const bl_mixing *m) {
    const bl_pose_space *space = m->animator->pose;
    shares now = shares_at(&m->animator->inertia);
    bl_pose_change changes[BL_SPAN_GROUPS];
    for (int index = 0, group = m->mixer->first; index < m->mixer->count; index++, group++)
        changes[index] = mixed(&space->differences[group], &space->velocities[group], now);
    for (int index = 0; m->detail && index < m->mixer->count; index++)
        for (int i = 0; i < NUMBERS; i++)
            for (int lane = 0; lane < BL_LANES; lane++)
                changes[index].part[i / 3][i % 3].lane[lane] *= m->detail[index].part[i / 3].lane[lane];
    m->kernels->apply(m->mixer, changes);
}

/** Puts the pose of `source`, or with a `sign` of -1 its inverse, before `changes`, which have all the groups. */
static void prepend_pose(const bl_animator *source, bl_moment moment, bl_pose_change *changes, float sign) {
    bl_sum sums[BL_SPAN_GROUPS];
    for (int first = 0; first < source->graph->skeleton->group_count; first += BL_SPAN_GROUPS) {
        bl_mixer mixer = bl_mixer_for(source->graph, sums, first);
        bl_mix_tree(&(bl_mixing){source, source->pose->kernels, &mixer, moment});
        source->pose->kernels->prepend(&mixer, changes + first, sign);
    }
}

static double step_for(const bl_animator *animator, bl_moment earlier) {
    return earlier == BL_NOW ? USUAL_STEP : fabs(animator->seconds);
}

/** The pose is that of `source`. With BL_NOW for `earlier`, only the velocity of an older difference is kept. */
static void hold(bl_animator *animator, const bl_animator *source, bl_moment earlier, double length) {
    bl_inertia *inertia = &animator->inertia;
    bl_pose_space *space = animator->pose;
    int groups = animator->graph->skeleton->group_count;
    if (inertia->length > 0) {
        shares now = shares_at(inertia), slopes = slopes_at(inertia);
        float step = (float)step_for(animator, earlier);
        shares before = {now.difference - slopes.difference * step, now.velocity - slopes.velocity * step};
        for (int group = 0; group < groups; group++) {
            bl_pose_change difference = space->differences[group];
            space->differences[group] = mixed(&difference, &space->velocities[group], now);
            space->velocities[group] = mixed(&difference, &space->velocities[group], before);
        }
    } else {
        memset(space->differences, 0, (size_t)groups * sizeof(bl_pose_change));
        memset(space->velocities, 0, (size_t)groups * sizeof(bl_pose_change));
    }
    prepend_pose(source, BL_NOW, space->differences, 1);
    prepend_pose(source, earlier, space->velocities, 1);
    inertia->length = fmax(length, inertia->length - inertia->elapsed);
    inertia->elapsed = 0;
    inertia->is_held = true;
    inertia->earlier = earlier;
}

/** A clip that cuts, or a difference that passes half a turn, would otherwise fling a joint. */
static void limit_turns(bl_pose_change *velocity, double length) {
    bl_row *turn = velocity->part[BL_PART_ROTATION];
    for (int lane = 0; lane < BL_LANES; lane++) {
        double speed = bl_length((bl_vector){turn[0].lane[lane], turn[1].lane[lane], turn[2].lane[lane]}) * length;
        for (int i = 0; i < 3 && speed > FASTEST_TURN; i++)
            turn[i].lane[lane] *= (float)(FASTEST_TURN / speed);
    }
}

void bl_inertia_release(bl_animator *animator) {
    bl_inertia *inertia = &animator->inertia;
    bl_pose_space *space = animator->pose;
    double step = step_for(animator, inertia->earlier);
    float rate = step < SHORTEST_STEP ? 0 : (float)(1 / step);
    prepend_pose(animator, BL_NOW, space->differences, -1);
    prepend_pose(animator, inertia->earlier, space->velocities, -1);
    for (int group = 0; group < animator->graph->skeleton->group_count; group++) {
        space->velocities[group] = mixed(&space->differences[group], &space->velocities[group], (shares){rate, -rate});
        limit_turns(&space->velocities[group], inertia->length);
    }
    inertia->is_held = false;
    inertia->earlier = BL_NOW;
}

/** Past this a float no longer holds a step's change, so it would mean nothing. */
static double within_reason(double length) {
    return fmin(length, BL_LONGEST_INERTIA);
}

void bl_inertia_hold(bl_animator *animator, double length) {
    bl_inertia *inertia = &animator->inertia;
    if (!animator->pose || !animator->root || !(length > 0))
        return;
    if (inertia->is_held)
        inertia->length = fmax(inertia->length, within_reason(length));
    else
        hold(animator, animator, BL_A_STEP_EARLIER, within_reason(length));
    inertia->is_from_reload = false;
}

bl_animator bl_as_shown(const bl_animator *animator) {
    bl_animator shown = *animator;
    if (animator->root && animator->graph->set_blend_length > 0)
        shown.set = animator->inertia.set;
    return shown;
}

void bl_inertia_catch_up(bl_animator *animator) {
    double length = within_reason(animator->graph->set_blend_length);
    if (animator->pose && animator->root && length > 0) {
        bl_animator shown = bl_as_shown(animator);
        hold(animator, &shown, BL_NOW, length);
    }
    animator->inertia.set = animator->set;
    animator->inertia.lacks_nodes = false;
}

/** A state has no velocity until its first update. From then on it gives its own, so the difference must not. */
static void discount_new_states(bl_animator *animator) {
    bl_pose_space *space = animator->pose;
    float rate = (float)(1 / fabs(animator->seconds));
    bl_sum sums[BL_SPAN_GROUPS];
    for (int first = 0; first < animator->graph->skeleton->group_count; first += BL_SPAN_GROUPS) {
        bl_mixer mixer = bl_mixer_for(animator->graph, sums, first);
        bl_pose_change back[BL_SPAN_GROUPS] = {0};
        bl_mix_tree(&(bl_mixing){animator, space->kernels, &mixer, BL_NEW_STATES_EARLIER});
        space->kernels->prepend(&mixer, back, 1);
        bl_mix_tree(&(bl_mixing){animator, space->kernels, &mixer, BL_NOW});
        space->kernels->prepend(&mixer, back, -1);
        for (int index = 0; index < mixer.count; index++) {
            bl_pose_change *velocity = &space->velocities[first + index];
            *velocity = mixed(velocity, &back[index], (shares){1, rate});
            limit_turns(velocity, animator->inertia.length);
        }
    }
}

void bl_inertia_advance(bl_animator *animator) {
    bl_inertia *inertia = &animator->inertia;
    double step = fabs(animator->seconds);
    if (inertia->elapsed + step >= inertia->length * (1 - BL_PHASE_SLACK)) {
        *inertia = (bl_inertia){.set = inertia->set};
        return;
    }
    if (inertia->elapsed == 0 && step >= SHORTEST_STEP)
        discount_new_states(animator);
    inertia->elapsed += step;
    inertia->is_from_reload &= step == 0;
}

static bool pose_alike(const bl_animator *a, const bl_animator *b) {
    for (int first = 0; first < a->graph->skeleton->group_count; first += BL_SPAN_GROUPS) {
        bl_sum sums[2][BL_SPAN_GROUPS] = {0};
        bl_mixer mixers[] = {bl_mixer_for(a->graph, sums[0], first), bl_mixer_for(b->graph, sums[1], first)};
        bl_mix_tree(&(bl_mixing){a, a->pose->kernels, &mixers[0]});
        bl_mix_tree(&(bl_mixing){b, b->pose->kernels, &mixers[1]});
        if (memcmp((const void *)sums[0], (const void *)sums[1], sizeof sums[0]) != 0)
            return false;
    }
    return true;
}

void bl_inertia_carry(bl_animator *animator, const bl_animator *old) {
    bl_inertia *inertia = &animator->inertia;
    inertia->set = animator->set;
    if (!bl_poses_match(animator, old) || !old->root)
        return;
    size_t size = (size_t)animator->graph->skeleton->group_count * sizeof(bl_pose_change);
    if (old->inertia.length > 0) {
        inertia->elapsed = old->inertia.elapsed;
        inertia->length = old->inertia.length;
        inertia->is_from_reload = old->inertia.is_from_reload;
        memcpy(animator->pose->differences, old->pose->differences, size);
        memcpy(animator->pose->velocities, old->pose->velocities, size);
    }
    bl_animator shown = bl_as_shown(old);
    double length = within_reason(animator->graph->set_blend_length);
    if (length == 0 || pose_alike(animator, &shown))
        return;
    hold(animator, &shown, BL_NOW, length);
    bl_inertia_release(animator);
    inertia->is_from_reload = true;
}

void bl_pose_catch_up(bl_animator *animator) {
    if (animator->inertia.is_from_reload)
        animator->inertia = (bl_inertia){0};
    animator->inertia.set = animator->set;
    animator->inertia.lacks_nodes = false;
    if (animator->pose)
        animator->pose->has_footings = false;
    bl_pose_forget(animator);
}

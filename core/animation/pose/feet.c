#include "animation/pose/feet.h"

#include "base/maths.h"

/* How fast a foot catches up with its ground: in lengths of a leg a second, and in slope a second. */
static const double CLIMB_RATE = 2, TILT_RATE = 6;

/* As parts of a leg's length: the heights between which a lifted foot stops tilting with the ground. */
static const double LOW = 0.3, HIGH = 0.6;

/** It keeps every sum of planes finite. */
static const double FARTHEST = 1e15;

static double height_at(bl_plane plane, bl_vector place) {
    return plane.height + plane.slope_x * place.x + plane.slope_z * place.z;
}

static bl_plane plane_through(bl_vector place, double slope_x, double slope_z) {
    return (bl_plane){(float)bl_clamp(place.y - slope_x * place.x - slope_z * place.z, -FARTHEST, FARTHEST),
                      (float)slope_x, (float)slope_z};
}

static bl_plane plane_of(const bl_stance *stance, const bl_reach *ground, double weight) {
    bl_vector normal = ground->has_pole != 0 ? bl_vector_at(ground->pole) : (bl_vector){0, 1, 0};
    bl_vector place = bl_vector_at(ground->target);
    double run = sqrt(normal.x * normal.x + normal.z * normal.z);
    double slope = run < normal.y * stance->most_slope ? run / normal.y : stance->most_slope;
    double scale = run > 0 ? -slope * weight / run : 0;
    place.y = bl_clamp(place.y, -stance->most_step, stance->most_step) * weight;
    return plane_through(place, normal.x * scale, normal.z * scale);
}

static double nearer_to_zero(double value, double by) {
    return value - bl_clamp(value, -by, by);
}

/**
 * How far the ground rose under all the feet alike. That is the character going down, as when its collider drops off
 * a step, and the feet follow it at once so that they stay where they are in the world.
 */
static double common_rise(const bl_stance *stance, const bl_reach *grounds, const bl_footing *before,
                          const bl_footing *now) {
    double least = INFINITY, most = -INFINITY;
    for (int i = 0; i < stance->leg_count; i++) {
        bl_vector place = bl_vector_at(grounds[i].target);
        double rise = height_at(now[i].given, place) - height_at(before[i].given, place);
        least = bl_smaller(least, now[i].weight == before[i].weight ? rise : 0);
        most = bl_larger(most, now[i].weight == before[i].weight ? rise : 0);
    }
    return least > 0 ? least : most < 0 ? most : 0;
}

void bl_footings_follow(const bl_stance *stance, const bl_reach *grounds, double weight, const bl_footing *before,
                        double seconds, bl_footing *now) {
    bl_footing next[BL_MOST_FEET];
    for (int i = 0; i < stance->leg_count; i++) {
        float share = (float)(grounds[i].weight * weight);
        bl_plane plane = plane_of(stance, &grounds[i], share);
        next[i] = (bl_footing){plane, plane, share};
    }
    double rise = before ? common_rise(stance, grounds, before, next) : 0;
    for (int i = 0; before && i < stance->leg_count; i++) {
        bl_plane was = before[i].used, given = next[i].given;
        bl_vector place = bl_vector_at(grounds[i].target);
        double height = height_at(given, place);
        double lag = bl_clamp(height_at(was, place) + rise - height, -2 * stance->most_step, 2 * stance->most_step);
        place.y = height + nearer_to_zero(lag, CLIMB_RATE * stance->leg_length * seconds);
        next[i].used =
            plane_through(place, given.slope_x + nearer_to_zero(was.slope_x - given.slope_x, TILT_RATE * seconds),
                          given.slope_z + nearer_to_zero(was.slope_z - given.slope_z, TILT_RATE * seconds));
    }
    memcpy(now, next, (size_t)stance->leg_count * sizeof *now);
}

/** Where a foot should be. It goes straight up or down, so it slides no more than it does in the clip. */
static bl_reach goal_of(const bl_stance *stance, bl_plane ground, const bl_figure *figure, int foot,
                        bl_rotation *tilt) {
    bl_vector place = bl_joint_position(figure, foot);
    double share = bl_clamp((HIGH - place.y / stance->leg_length) / (HIGH - LOW), 0, 1);
    bl_vector normal = {-ground.slope_x * share, 1, -ground.slope_z * share};
    place.y = bl_clamp(height_at(ground, place), -stance->most_step, stance->most_step) + place.y * bl_length(normal);
    bl_reach goal = {.weight = 1};
    bl_vector_put_finite(goal.target, place);
    *tilt = bl_swing((bl_vector){0, 1, 0}, normal);
    return goal;
}

static void lift(const bl_figure *figure, bl_branch branch, double height) {
    int top = branch.joints[0];
    bl_affine above = bl_affine_of(&figure->model[figure->skeleton->parents[top]]);
    float *translation = figure->local[top].translation;
    bl_vector_put_finite(
        translation, bl_plus(bl_vector_at(translation), bl_affine_local_direction(&above, (bl_vector){0, height, 0})));
    for (int i = 0; i < branch.count; i++)
        figure->model[branch.joints[i]].m[13] += bl_finite_float(height);
}

bool bl_footings_are_level(const bl_stance *stance, const bl_footing *footings) {
    for (int i = 0; i < stance->leg_count; i++)
        if (footings[i].used.height != 0 || footings[i].used.slope_x != 0 || footings[i].used.slope_z != 0)
            return false;
    return true;
}

void bl_feet_plant(const bl_stance *stance, const bl_footing *footings, const bl_figure *figure) {
    if (!stance->hips.count || bl_footings_are_level(stance, footings))
        return;
    bl_reach goals[BL_MOST_FEET];
    bl_rotation tilts[BL_MOST_FEET];
    double lowest = stance->most_step;
    for (int i = 0; i < stance->leg_count; i++) {
        int foot = stance->legs[i]->joints[stance->legs[i]->count - 1];
        goals[i] = goal_of(stance, footings[i].used, figure, foot, &tilts[i]);
        lowest = bl_smaller(goals[i].target[1] - bl_joint_position(figure, foot).y, lowest);
    }
    lift(figure, stance->hips, lowest);
    for (int i = 0; i < stance->leg_count; i++)
        bl_chain_reach(stance->legs[i], &goals[i], &tilts[i], figure);
}

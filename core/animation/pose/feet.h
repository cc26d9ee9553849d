/**
 * Planting feet. Clips are made on a level floor at y = 0. Each foot keeps the height and the angle that the clip gives
 * it, but over its own ground, and the hips move with the lowest foot so that no leg has to stretch.
 */
#ifndef BL_ANIMATION_POSE_FEET_H
#define BL_ANIMATION_POSE_FEET_H

#include "animation/pose/ik.h"

typedef struct bl_stance {
    const bl_chain *legs[BL_MOST_FEET];
    int leg_count;
    bl_branch hips; /**< Empty when the rig can't plant these feet. */
    double leg_length;
    double most_step;  /**< How far a foot goes up or down. */
    double most_slope; /**< As a rise over a run. */
} bl_stance;

/** The plane y = height + x * slope_x + z * slope_z. */
typedef struct bl_plane {
    float height, slope_x, slope_z;
} bl_plane;

/** One foot's ground. Where that changes at a stroke, as at the edge of a step, the foot follows it over time. */
typedef struct bl_footing {
    bl_plane given; /**< Times `weight`. */
    bl_plane used;
    float weight;
} bl_footing;

/**
 * Writes the footings for the ground in `grounds`, times `weight`. They lag behind it by what `before` did, less
 * what a foot can move in `seconds`. With NULL for `before` they don't lag. `now` may be `before`.
 */
void bl_footings_follow(const bl_stance *stance, const bl_reach *grounds, double weight, const bl_footing *before,
                        double seconds, bl_footing *now);

/** True when each is on the floor that clips are made on. */
bool bl_footings_are_level(const bl_stance *stance, const bl_footing *footings);

void bl_feet_plant(const bl_stance *stance, const bl_footing *footings, const bl_figure *figure);

#endif

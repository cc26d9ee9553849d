/**
 * Blending rotations that lie far apart.
 *
 * Each rotation has two quaternions, and a mix adds the one that is nearer to its sum so far. That is right while all
 * of a joint's rotations are within half a turn of each other. Beyond that, the result would depend on their order and
 * would flip as weights change. Such a joint is *spread*: its rotations are put on the side of a pivot, which is the
 * mean of all the clips of the blend whatever their weights. Boxes around each clip's keys tell, when a graph is read,
 * which joints can be spread, so that other blends pay nothing.
 */
#ifndef BL_ANIMATION_POSE_SPREAD_H
#define BL_ANIMATION_POSE_SPREAD_H

#include "animation/pose/mix.h"

/** Fits the lane of a rotation channel's joint around its keys. */
void bl_rotation_box_fit(bl_rotation_box *box, const bl_clip_channel *channel, const bl_rig *rig);

/** The boxes of several clips together, for one group. Start from all zero. */
typedef struct bl_spread {
    bl_rotation_box box;
    uint8_t covers;
} bl_spread;

/** `spreads` has one for each of the skeleton's groups. NULL for `clip` adds the rest pose. */
void bl_spread_add(bl_spread *spreads, const bl_baked_clip *clip, const bl_skeleton *skeleton);

/** A bit for each lane in which two rotations may be more than half a turn apart. */
uint8_t bl_spread_lanes(const bl_spread *spread);

/** The sum of q qᵀ over some rotations q, for each lane. It is the same for q and -q. Start from all zero. */
typedef struct bl_moments {
    bl_row of[4][4];
} bl_moments;

void bl_moments_add(bl_moments *moments, const bl_row rotation[4]);

/** Writes the mean rotation in `lanes`, so long that it outweighs any sum, and 0 in the others. */
void bl_moments_pivot(const bl_moments *moments, int lanes, bl_row pivot[4]);

#endif

/** Root motion: a joint's travel, taken out of a clip so that the game can move the character by it. */
#ifndef BL_ANIMATION_POSE_MOTION_H
#define BL_ANIMATION_POSE_MOTION_H

#include "animation/rig/clip.h"

#include <backlot/pose.h>

typedef struct bl_motion_rule {
    int joint;   /**< -1 for none. */
    bool turns;  /**< Its turn about +Y is taken too, */
    bool climbs; /**< and its movement along it. */
} bl_motion_rule;

/** Where the character is at a time, seen from where it was at 0. */
typedef struct bl_motion_key {
    float time;
    float translation[3];
    float turn;
} bl_motion_key;

typedef struct bl_motion_path {
    const bl_motion_key *keys;
    int count; /**< 0 for a clip that doesn't animate the joint. */
} bl_motion_path;

/**
 * Returns the path, in `arena`, and gives `clip` channels in `scratch` that stay in place. Moving the new pose along
 * the path gives the old one, if the joints above are at rest. A failure shows in one of the arenas.
 */
bl_motion_path bl_motion_extract(bl_arena *arena, bl_arena *scratch, bl_clip *clip, const bl_rig *rig,
                                 bl_motion_rule rule);

/** The motion from one phase to another of a clip of `length` seconds. Phases may count on through loops. */
bl_motion bl_motion_between(bl_motion_path path, double length, double from, double to);

#endif

/**
 * A clip made ready for one skeleton. It keeps all the file's own keys and their interpolation. See also timelines.h.
 *
 * The channels of one group that share their key times are one track, which is sampled for all its lanes at once. A
 * track stores only the lanes that it has, and spreads them as it loads them. A channel that never changes has one key,
 * or none when that is the rest pose.
 */
#ifndef BL_ANIMATION_POSE_BAKED_CLIP_H
#define BL_ANIMATION_POSE_BAKED_CLIP_H

#include "animation/pose/motion.h"
#include "animation/pose/skeleton.h"

enum {
    BL_MOST_TERMS = 16,
    BL_KEY_ONE = 32767 /**< What stands for 1 in a rotation of 16 bits. */
};

typedef struct bl_timeline {
    const float *times;
    int count;  /**< At least 2. */
    float rate; /**< Keys in a second, on average. */
    bl_interpolation interpolation;
    int terms; /**< Of the series for slerp, as many as the widest angle between two keys needs. At least 1. */
} bl_timeline;

typedef enum bl_track_form {
    BL_TRACK_CONSTANT, /**< One key of floats, in whole rows. */
    BL_TRACK_LINEAR,   /**< Floats. A step is a line whose fraction is 0. */
    BL_TRACK_CUBIC,    /**< Floats: in-tangent, value, out-tangent. */
    BL_TRACK_ROTATION  /**< Rotations in 16 bits, each on the side of the one before. */
} bl_track_form;

/** In a track's `spread`: a lane that it does not have. */
#define BL_NO_LANE 0x80808080U

typedef struct bl_track {
    /**
     * Where each lane is among the stored ones, as a shuffle of bytes takes it: the offsets of a float's four bytes, or
     * of two bytes in the upper half. Floats that are stored in whole rows are in their own lanes, and have none.
     */
    uint32_t spread[BL_LANES];
    /** Key by key, then component by component, then `stored` lanes. A whole row can be read at any of them. */
    const void *keys;
    const bl_timeline *timeline;
    bl_track_form form;
    int stored;
} bl_track;

/** For each component and lane, the least and the most that a quaternion has, in 127ths. See spread.h. */
typedef struct bl_rotation_box {
    int8_t least[4][BL_LANES], most[4][BL_LANES];
} bl_rotation_box;

/** What a clip does to one group. Translations and scales are differences from the rest pose. */
typedef struct bl_clip_group {
    const bl_track *tracks; /**< Part by part. */
    int group;
    uint8_t track_counts[BL_PART_COUNT];
    uint8_t covers[BL_PART_COUNT]; /**< A bit for each lane that it has a channel for. */
} bl_clip_group;

typedef struct bl_baked_clip {
    const bl_clip_group *groups; /**< In order. */
    int group_count;
    const bl_rotation_box *boxes; /**< One for each of `groups`. */
    bool is_still;                /**< It is one pose. */
    double length;
    bl_motion_path motion;
    size_t size; /**< In bytes, all told. */
    int unbound_count;
    const char *first_unbound;
} bl_baked_clip;

/** Returns NULL when out of memory. */
bl_baked_clip *bl_clip_bake(bl_arena *arena, const bl_clip *clip, const bl_skeleton *skeleton);

#endif

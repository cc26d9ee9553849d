/**
 * Giving channels the same key times. An exporter that drops keys leaves each joint with times of its own, and each
 * would be searched and sampled alone. A key that is added on a line or an arc changes nothing, so they can share.
 */
#ifndef BL_ANIMATION_POSE_TIMELINES_H
#define BL_ANIMATION_POSE_TIMELINES_H

#include "animation/rig/clip.h"

/**
 * Gives each of `channels`, which are linear, a key at every time that any has one, in `arena`. Returns false when that
 * would multiply their keys by more than `growth`, and then changes nothing; and when out of memory.
 */
bool bl_timelines_merge(bl_clip_channel *const *channels, int count, double growth, bl_arena *arena);

/** False for one that isn't linear or has two keys at one time, and for one so short that it needs no search. */
bool bl_timeline_can_merge(const bl_clip_channel *channel);

#endif

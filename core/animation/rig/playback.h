/** A clip played on its own rig, joint by joint in the rig's space, for retarget.c. */
#ifndef BL_ANIMATION_RIG_PLAYBACK_H
#define BL_ANIMATION_RIG_PLAYBACK_H

#include "animation/rig/binding.h"

/** A joint in its rig's space. */
typedef struct bl_placed_joint {
    bl_affine world;
    bl_rotation rotation; /**< Of `world`. A mirror image has that of its inverse through the origin. */
} bl_placed_joint;

/** `parent` is NULL for a root. */
bl_placed_joint bl_joint_place(const bl_placed_joint *parent, const bl_joint *joint, const bl_local_transform *local);

/** The half turn that a joint's negative scales amount to. It comes before the joint's own rotation. */
bl_rotation bl_joint_flip(const bl_joint *joint);

/** Each joint at rest, in `arena`; or NULL. */
bl_placed_joint *bl_rig_place_at_rest(const bl_rig *rig, bl_arena *arena);

typedef struct bl_playback {
    const bl_rig *rig;
    const bl_clip_channel **moving; /**< The joints' channels whose values change. */
    int moving_count;
    bool *varies;         /**< For each joint: it has such a channel. */
    unsigned char *keyed; /**< For each joint: a bit for each property that has any channel. */
    const bl_placed_joint *rest;
    bl_local_transform *locals; /**< These two are at the time last sought. */
    bl_placed_joint *joints;
} bl_playback;

/** Plays the channels whose keys were read. Returns false when out of memory. */
bool bl_playback_start(bl_playback *playback, const bl_rig *rig, const bl_clip *clip, bl_arena *arena);

void bl_playback_seek(bl_playback *playback, double time);

/**
 * The times at which to sample it, so that the interpolation which this gives does the rest; or `density` times as
 * many. It fills those three members of `keys`, with the times in `arena`. Returns false when over the binding's budget
 * or out of memory.
 */
bool bl_playback_choose_times(const bl_playback *playback, int density, bl_binding *binding, bl_clip_channel *keys,
                              bl_arena *arena, bl_arena *scratch);

#endif

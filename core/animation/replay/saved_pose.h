/**
 * The part of an animator's state that only its pose depends on: frozen poses, inertia and the footing of its feet.
 * Snapshots and checkpoints hold it, so that they give back the same bits.
 */
#ifndef BL_ANIMATION_REPLAY_SAVED_POSE_H
#define BL_ANIMATION_REPLAY_SAVED_POSE_H

#include "animation/animator/animator.h"

typedef struct bl_saved_pose {
    const bl_json_value *source;
    const char *rig;
    const bl_json_value *set;
    const bl_json_value *frozen;
    double elapsed, length;
    const char *differences, *velocities;
    double seconds;
    const char *footings;
} bl_saved_pose;

extern const bl_shape bl_saved_pose_shape;

/** Writes `pose` into a snapshot, unless there is nothing to keep. */
void bl_saved_pose_write(bl_buffer *out, const bl_animator *animator);

/** Call it once the animator has its tree. What is damaged, or is of another rig, is left out. */
void bl_saved_pose_use(bl_animator *animator, const bl_saved_pose *saved);

/* The same as bytes, for a checkpoint. Beyond a few frozen poses at once, the rest are left out. */

size_t bl_pose_bytes_size(const bl_animator *animator);
size_t bl_pose_bytes_most_size(const bl_animator *animator);
unsigned char *bl_pose_bytes_write(const bl_animator *animator, unsigned char *at);

const unsigned char *bl_pose_bytes_read(bl_animator *animator, const unsigned char *at);

#endif

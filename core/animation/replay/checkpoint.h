/** An animator's state as plain bytes: quick to take, and good only in this process, on the same graph. */
#ifndef BL_ANIMATION_REPLAY_CHECKPOINT_H
#define BL_ANIMATION_REPLAY_CHECKPOINT_H

#include "animation/animator/animator.h"

/** The bytes that it takes now, */
size_t bl_checkpoint_size(const bl_animator *animator);
/** that it takes with one fade in each machine that can be current, */
size_t bl_checkpoint_usual_size(const bl_animator *animator);
/** and the most that it can take until a reload. */
size_t bl_checkpoint_most_size(const bl_animator *animator);

/** Returns the end of what it wrote. Allocates nothing. */
unsigned char *bl_checkpoint_write(const bl_animator *animator, unsigned char *at);

/** Fills an animator that has just been made. Returns false when out of memory. */
bool bl_checkpoint_read(bl_animator *animator, const unsigned char *at);

/** Takes just what comes from outside, for an animator that has been replayed up to this checkpoint. */
void bl_checkpoint_read_inputs(bl_animator *animator, const unsigned char *at);

#endif

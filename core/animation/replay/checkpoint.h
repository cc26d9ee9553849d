/** An animator's state as plain bytes: quick to take, and good only in this process, on the same graph. */
#ifndef BL_ANIMATION_REPLAY_CHECKPOINT_H
#define BL_ANIMATION_REPLAY_CHECKPOINT_H

#include "animation/animator/animator.h"

/** The size of a checkpoint of the present state. */
size_t bl_checkpoint_size(const bl_animator *animator);
/** Its size with one fade in each machine that can be current. */
size_t bl_checkpoint_usual_size(const bl_animator *animator);
/** Its largest possible size until the next reload. */
size_t bl_checkpoint_most_size(const bl_animator *animator);

/** Returns the end of what it wrote. Allocates nothing. */
unsigned char *bl_checkpoint_write(const bl_animator *animator, unsigned char *at);

/** Fills an animator that has just been made. Returns false when out of memory. */
bool bl_checkpoint_read(bl_animator *animator, const unsigned char *at);

/** Reads all but the nodes and queued events, for an animator that has been replayed up to this checkpoint. */
void bl_checkpoint_read_inputs(bl_animator *animator, const unsigned char *at);

#endif

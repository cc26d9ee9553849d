/** What blocked each way from one state to another, in one update. */
#ifndef BL_ANIMATION_REPLAY_WHY_NOT_H
#define BL_ANIMATION_REPLAY_WHY_NOT_H

#include "animation/animator/animator.h"

/** Updates `animator` by `seconds`, and answers for that update as bl_session_why_not() does. */
const char *bl_why_not(bl_animator *animator, double seconds, const char *to, bl_buffer *out, bl_arena *scratch);

#endif

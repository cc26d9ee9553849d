/** New keys that do to one skeleton what a clip does to another, for binding.c. `clip` is left alone. */
#ifndef BL_ANIMATION_RIG_RETARGET_H
#define BL_ANIMATION_RIG_RETARGET_H

#include "animation/rig/binding.h"

/** Adds the joints' channels to `out`, for the methods BL_BIND_HUMANOID and BL_BIND_BY_NAME. */
void bl_retarget(bl_binding *binding, const bl_clip *clip, bl_clip_builder *out, bl_arena *scratch);

/** Adds all of `clip`, which is on the binding's `to`, with left for right. */
void bl_mirror(bl_binding *binding, const bl_clip *clip, bl_clip_builder *out, bl_arena *scratch);

#endif

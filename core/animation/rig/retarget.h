/** The method BL_BIND_HUMANOID, for binding.c. Both rigs are taken to rest in a T-pose. */
#ifndef BL_ANIMATION_RIG_RETARGET_H
#define BL_ANIMATION_RIG_RETARGET_H

#include "animation/rig/binding.h"

bool bl_retarget_needs(const bl_binding *binding, bl_property property, int target);

/** Adds to `out` the channels that do to one humanoid what `clip` does to the other. `clip` is left alone. */
void bl_retarget(bl_binding *binding, const bl_clip *clip, bl_clip_builder *out, bl_arena *scratch);

#endif

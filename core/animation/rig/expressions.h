/** Facial expressions in a clip, for binding.c. */
#ifndef BL_ANIMATION_RIG_EXPRESSIONS_H
#define BL_ANIMATION_RIG_EXPRESSIONS_H

#include "animation/rig/binding.h"

/** The expression whose weight such a channel gives, or NULL. */
static inline const char *bl_expression_of(const bl_rig *rig, bl_property property, int target) {
    return property == BL_PROPERTY_TRANSLATION ? rig->joints[target].expression : NULL;
}

/** True when the rig has an expression or a morph target of that name. */
bool bl_expression_is_bound(const bl_rig *rig, const char *name);

/** Adds to `out` the weights that the expressions in `clip` give the morph targets of the other rig. */
void bl_expressions_carry(bl_binding *binding, const bl_clip *clip, bl_clip_builder *out, bl_arena *scratch);

#endif

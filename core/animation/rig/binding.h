/** Playing a clip that was made for one rig on another. It is done once, before the clip is baked. */
#ifndef BL_ANIMATION_RIG_BINDING_H
#define BL_ANIMATION_RIG_BINDING_H

#include "animation/rig/clip.h"

typedef enum bl_binding_method {
    BL_BIND_AS_IT_IS, /**< The two rigs are one. */
    BL_BIND_BY_NAME,  /**< Values are used as they are, on the joints and morph targets of the same names. */
    BL_BIND_HUMANOID  /**< Bones are retargeted, and expressions become morph weights. */
} bl_binding_method;

typedef struct bl_binding {
    const bl_rig *from, *to;
    bl_binding_method method;
    size_t budget; /**< Bytes that new keys may still take. A short clip can ask for any number of them. */
    bool is_over_budget;
} bl_binding;

/** Chooses the method from what the two rigs are. */
bl_binding bl_binding_between(const bl_rig *from, const bl_rig *to, size_t budget);

/** False when the keys of such a channel on `from` are not used, so that an importer need not read them. */
bool bl_binding_needs(const bl_binding *binding, bl_property property, int target);

/**
 * `clip`, which is on `from`, as a clip on `to`, in `arena`. It may share the keys of `clip`. Returns NULL when it is
 * over the budget, or when out of memory, which shows in `arena`.
 */
const bl_clip *bl_binding_apply(bl_binding *binding, const bl_clip *clip, bl_arena *arena);

#endif

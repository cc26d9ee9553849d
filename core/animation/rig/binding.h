/** Playing a clip that was made for one rig on another. It is done once, before the clip is baked. */
#ifndef BL_ANIMATION_RIG_BINDING_H
#define BL_ANIMATION_RIG_BINDING_H

#include "animation/rig/clip.h"

/** What becomes of the joints' keys. Morph targets always go by their names. */
typedef enum bl_binding_method {
    BL_BIND_AS_IT_IS, /**< The two rigs are one. */
    BL_BIND_ALIKE,    /**< Joints of the same names rest alike, so their keys are used as they are. */
    BL_BIND_HUMANOID, /**< Bones are retargeted, and other joints of the same names come along. */
    BL_BIND_BY_NAME,  /**< Joints of the same names are retargeted. */
    BL_BIND_NOTHING   /**< The skeletons have too little in common. */
} bl_binding_method;

typedef struct bl_binding {
    const bl_rig *from, *to;
    bl_binding_method method;
    const int *namesakes; /**< For each joint of `from`: that of `to` with its name, or -1. */
    const bool *is_used;  /**< For each joint of `from`: its keys bear on the result. */
    size_t budget;        /**< Bytes that new keys may still take. A short clip can ask for any number of them. */
    bool is_over_budget;

    /* The caller may set these. */
    int carrier;        /**< The joint of `to` whose travel is the root motion, or -1. A humanoid's is put there. */
    bool needs_no_keys; /**< Only bl_binding_judge() will be called. */
} bl_binding;

/** Chooses the method from what the two rigs are. It lasts as long as `arena`, in which a failed allocation shows. */
bl_binding bl_binding_between(const bl_rig *from, const bl_rig *to, size_t budget, bl_arena *arena);

/** False when the keys of such a channel on `from` are not used, so that an importer need not read them. */
bool bl_binding_needs(const bl_binding *binding, bl_property property, int target);

/** Why `clip`, which is on `from`, would not play right on `to`, as sentences in `arena`; or NULL. It reads no keys. */
const char *bl_binding_judge(const bl_binding *binding, const bl_clip *clip, bl_arena *arena);

/**
 * `clip`, which is on `from`, as a clip on `to`, in `arena`. It may share the keys of `clip`. Returns NULL when it is
 * over the budget, or when out of memory, which shows in `arena`.
 */
const bl_clip *bl_binding_apply(bl_binding *binding, const bl_clip *clip, bl_arena *arena);

/** `clip`, which is on `to`, with left for right. Otherwise the same. */
const bl_clip *bl_binding_mirror(bl_binding *binding, const bl_clip *clip, bl_arena *arena);

/** For this folder: `count` items in `arena`, charged to the budget at `cost` bytes each; or NULL. */
void *bl_binding_take(bl_binding *binding, bl_arena *arena, size_t count, size_t size, size_t cost);

#endif

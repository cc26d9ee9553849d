/** A clip as plain keys on one rig's joints and morph targets, whatever file it came from. */
#ifndef BL_ANIMATION_RIG_CLIP_H
#define BL_ANIMATION_RIG_CLIP_H

#include "animation/rig/rig.h"

typedef enum bl_property {
    BL_PROPERTY_TRANSLATION,
    BL_PROPERTY_ROTATION,
    BL_PROPERTY_SCALE,
    BL_PROPERTY_WEIGHT
} bl_property;

/** Linear rotations follow the shorter arc, and a cubic is a Hermite spline. */
typedef enum bl_interpolation { BL_KEYS_LINEAR, BL_KEYS_STEP, BL_KEYS_CUBIC } bl_interpolation;

typedef struct bl_clip_channel {
    bl_property property;
    int target; /**< A joint of the rig; for a weight, one of its morphs. */
    bl_interpolation interpolation;
    int width;     /**< Numbers in a value: 3, 4, 3 or 1. */
    int key_count; /**< At least 1, except where bl_binding_needs() let an importer leave the keys unread. */
    float *times;  /**< Never falling. Channels may share them. */
    /** A value for each key; for a cubic, three: in-tangent, value, out-tangent. Rotations have length 1. */
    float *values;
} bl_clip_channel;

typedef struct bl_clip {
    double length;
    bl_clip_channel *channels; /**< At most one for each property of a target. */
    int channel_count;
    int unbound_count;         /**< Channels left out because the rig lacks their target. */
    const char *first_unbound; /**< The name of one such target, or NULL. */
} bl_clip;

/** Keys, or three times as many for a cubic. */
size_t bl_clip_channel_value_count(const bl_clip_channel *channel);

/** Writes `width` numbers. The end keys hold beyond them. */
void bl_clip_channel_sample(const bl_clip_channel *channel, double time, float *value);

/** Sorts key times, and drops repeats. Returns how many are left. */
size_t bl_key_times_merge(float *times, size_t count);

/**
 * The part of `clip` from one time to another, as a clip that starts at 0, in `arena`. It moves exactly as that part
 * does. Returns NULL when out of memory.
 */
const bl_clip *bl_clip_cut(const bl_clip *clip, double from, double to, bl_arena *arena);

/** Collects the channels of a new clip. A failed allocation shows in its arenas. */
typedef struct bl_clip_builder {
    const bl_rig *rig;
    bl_arena *arena; /**< Holds the clip. */
    bl_clip clip;
    bool *taken; /**< Three for each joint of the rig, then one for each morph. */
} bl_clip_builder;

/** `scratch` must last until bl_clip_finish(). Returns false when out of memory. */
bool bl_clip_start(bl_clip_builder *builder, const bl_rig *rig, double length, bl_arena *arena, bl_arena *scratch);

/** Adds `channel`, whose keys it borrows, unless its target has one. The clip grows as long as the keys. */
void bl_clip_add(bl_clip_builder *builder, const bl_clip_channel *channel);

/** Counts a channel that is left out because the rig lacks `name`. */
void bl_clip_note_unbound(bl_clip_builder *builder, const char *name);

/** NULL when out of memory. */
const bl_clip *bl_clip_finish(bl_clip_builder *builder);

#endif

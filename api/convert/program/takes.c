/* Finds the takes of an FBX file that Assimp gets wrong, and that can't be repaired. */
#include "convert/program/objects.h"

#include <math.h>

/* In FBX's ticks: a millisecond. */
static const double SLACK = 46186158;

static const char NEW_TICKS[] = "It counts time in FBX's new unit (TCDefinition), and here plays too fast. "
                                "Export it again with the legacy time code definition.";

/** Whether a channel with no curves, on a layer above the first, leaves the pose alone. */
static bool is_idle(const bl_fbx_object *layer, const bl_fbx_object *channel) {
    if (layer->settings[BL_FBX_MUTE] != 0 || (layer->settings[BL_FBX_WEIGHT] == 0 && !layer->has_moving_weight))
        return true;
    bool multiplies = channel->property == BL_FBX_SCALING && layer->settings[BL_FBX_ADDS_SCALES] == 0;
    for (int axis = BL_FBX_X; axis <= BL_FBX_Z; axis++)
        if (fabs(channel->settings[axis] - multiplies) > 1e-4)
            return false;
    return layer->settings[BL_FBX_BLEND_MODE] == 0 && channel->settings[BL_FBX_PERCENT] == 0;
}

/** Assimp plays every layer's curves as they are. That is right only for one that overrides what no other moves. */
static const char *judge_layers(bl_arena *arena, const bl_fbx_object *take) {
    bl_table moved = {.arena = arena};
    for (const bl_fbx_object *layer = take->parts; layer; layer = layer->next) {
        bool overrides = layer->settings[BL_FBX_BLEND_MODE] != 0 && layer->settings[BL_FBX_WEIGHT] >= 100 &&
                         layer->settings[BL_FBX_MUTE] == 0 && !layer->has_moving_weight;
        for (const bl_fbx_object *channel = layer->parts; channel; channel = channel->next) {
            if (!bl_fbx_channel_poses(channel))
                continue;
            const char *key = bl_arena_print(arena, "%p %d", (const void *)channel->target, (int)channel->property);
            bool is_shared = channel->parts && bl_table_claim(&moved, key, channel);
            if (layer != take->parts && (channel->parts ? is_shared || !overrides : !is_idle(layer, channel)))
                return bl_arena_print(arena,
                                      "Its animation layer \"%.80s\" acts on \"%.80s\", and layers are not blended. "
                                      "Merge the layers, or export it again with Bake Animation on.",
                                      layer->name, channel->target->name);
        }
    }
    return NULL;
}

/** 'K' keeps the slope. 'R' repeats, 'A' repeats from where it got to, and 'M' mirrors. */
static bool goes_on(const bl_fbx_object *curve, int end) {
    char how = curve->extrapolations[end];
    if (how == 'K')
        return curve->outline.is_sloped[end];
    return (how == 'R' || how == 'A' || how == 'M') && curve->outline.moves && !curve->never_repeats[end];
}

/** Assimp holds a curve still outside its keys. A take that states no times runs from its first key to its last. */
static const char *judge_curves(bl_arena *arena, const bl_fbx_object *take) {
    double first = INFINITY, last = -INFINITY, latest_start = -INFINITY, earliest_end = INFINITY;
    const bl_fbx_object *starts_late = NULL, *ends_early = NULL;
    for (const bl_fbx_object *layer = take->parts; layer; layer = layer->next) {
        for (const bl_fbx_object *channel = layer->parts; channel; channel = channel->next) {
            for (const bl_fbx_object *curve = bl_fbx_channel_poses(channel) ? channel->parts : NULL; curve;
                 curve = curve->next) {
                const double *times = curve->outline.times;
                first = fmin(first, times[0]);
                last = fmax(last, times[1]);
                if (goes_on(curve, 0) && times[0] > latest_start) {
                    latest_start = times[0];
                    starts_late = channel->target;
                }
                if (goes_on(curve, 1) && times[1] < earliest_end) {
                    earliest_end = times[1];
                    ends_early = channel->target;
                }
            }
        }
    }
    bool has_times = bl_fbx_take_has_times(take);
    const bl_fbx_object *target = latest_start > (has_times ? take->settings[BL_FBX_START] : first) + SLACK
                                      ? starts_late
                                  : earliest_end < (has_times ? take->settings[BL_FBX_STOP] : last) - SLACK ? ends_early
                                                                                                            : NULL;
    return target ? bl_arena_print(arena,
                                   "A curve of \"%.80s\" cycles or goes on outside its keys, and here holds still. "
                                   "Export it again with Bake Animation on.",
                                   target->name)
                  : NULL;
}

static const char *judge_pivots(bl_arena *arena, const bl_fbx_object *take) {
    for (const bl_fbx_object *layer = take->parts; layer; layer = layer->next)
        for (const bl_fbx_object *channel = layer->parts; channel; channel = channel->next)
            for (const bl_fbx_object *curve = channel->parts; curve; curve = curve->next)
                if (curve->outline.moves && channel->target && !bl_fbx_channel_poses(channel))
                    return bl_arena_print(arena,
                                          "The %s of \"%.80s\" has keys, and here holds still. Bake that motion into "
                                          "the object's position and rotation, and export it again.",
                                          bl_fbx_properties[channel->property], channel->target->name);
    return NULL;
}

void bl_fbx_judge_takes(bl_fbx_objects *all) {
    all->faults.arena = &all->arena;
    size_t cursor = 0;
    for (const bl_fbx_object *take; !all->arena.failed && (take = bl_table_next(&all->by_id, &cursor));) {
        if (take->sort != BL_FBX_TAKE)
            continue;
        const char *fault = all->asks_for_new_ticks && all->header_version >= 1004 ? NEW_TICKS : NULL;
        fault = fault ? fault : judge_layers(&all->arena, take);
        fault = fault ? fault : judge_curves(&all->arena, take);
        fault = fault ? fault : judge_pivots(&all->arena, take);
        if (fault)
            bl_table_claim(&all->faults, take->name, fault);
    }
}

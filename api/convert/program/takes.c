#include "convert/program/takes.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

/* A take has layers, a layer has channels, and a channel has a curve for each axis of one object's property. */
typedef enum sort { TAKE, LAYER, CHANNEL, CURVE, OTHER } sort;
static const char *const SORTS[] = {"AnimationStack", "AnimationLayer", "AnimationCurveNode", "AnimationCurve", NULL};

typedef enum setting { START, STOP, WEIGHT, MUTE, BLEND_MODE, ADDS_SCALES, X, Y, Z, PERCENT, SETTING_COUNT } setting;
static const char *const SETTINGS[] = {
    "LocalStart", "LocalStop", "Weight",          "Mute", "BlendMode", "ScaleAccumulationMode", "d|X",
    "d|Y",        "d|Z",       "d|DeformPercent", NULL};
static const char *const POSED[] = {"Lcl Translation", "Lcl Rotation", "Lcl Scaling", "DeformPercent", NULL};

/* In FBX's ticks: a millisecond. */
static const double SLACK = 46186158;

typedef struct bl_fbx_object {
    sort sort;
    const char *name;
    double settings[SETTING_COUNT];
    struct bl_fbx_object *parts, *last_part, *next;
    bool is_part, has_moving_weight;
    /* A channel's. The property is NULL unless it is part of a pose. */
    const struct bl_fbx_object *target;
    const char *property;
    /* A curve's. The pairs are for before and after its keys. */
    bl_curve_outline outline;
    char extrapolations[2];
    bool never_repeats[2];
} object;

static double number_of(const char *word) {
    double number;
    return bl_number_parse(word, &number) ? number : 0;
}

static void add_object(bl_fbx_takes *takes, const bl_fbx_record *record) {
    object *added = bl_arena_take(&takes->arena, 1, sizeof *added);
    const char *class_end = strstr(record->words[2], "::");
    bool has_class = class_end && (bl_text_starts_with(record->words[2], "Anim") ||
                                   bl_text_starts_with(record->words[2], "Model::") ||
                                   bl_text_starts_with(record->words[2], "SubDeformer::"));
    const char *name = bl_arena_copy_text(&takes->arena, has_class ? class_end + 2 : record->words[2]);
    const char *id = bl_arena_copy_text(&takes->arena, record->words[1]);
    if (takes->arena.failed)
        return;
    int found = bl_names_find(bl_names_of(SORTS), record->words[0]);
    *added = (object){found < 0 ? OTHER : (sort)found, name, {[WEIGHT] = 100}};
    takes->objects.arena = &takes->arena;
    bl_table_claim(&takes->objects, id, added);
    takes->object = added;
}

static void add_connection(bl_fbx_takes *takes, const bl_fbx_record *record) {
    object *part = bl_table_get(&takes->objects, record->words[2]);
    object *whole = bl_table_get(&takes->objects, record->words[3]);
    if (!part || !whole || part->sort == OTHER)
        return;
    if (part->sort == CHANNEL && record->count > 4) {
        int posed = bl_names_find(bl_names_of(POSED), record->words[4]);
        whole->has_moving_weight |= bl_text_equal(record->words[4], "Weight");
        part->target = posed < 0 ? part->target : whole;
        part->property = posed < 0 ? part->property : POSED[posed];
    } else if (part->sort == whole->sort + 1 && !part->is_part) {
        *(whole->parts ? &whole->last_part->next : &whole->parts) = part;
        whole->last_part = part;
        part->is_part = true;
    }
}

void bl_fbx_takes_add_record(bl_fbx_takes *takes, const bl_fbx_record *record) {
    const char *name = record->words[0];
    object *own = takes->object = record->depth > 1 ? takes->object : NULL;
    if (record->depth == 1 && record->count > 3 && bl_text_equal(name, "C")) {
        add_connection(takes, record);
    } else if (record->depth == 1 && record->count > 3) {
        add_object(takes, record);
    } else if (!own || own->sort == OTHER) {
        return;
    } else if (record->count > 5 && bl_text_equal(name, "P")) {
        int found = bl_names_find(bl_names_of(SETTINGS), record->words[1]);
        if (found >= 0)
            own->settings[found] = number_of(record->words[5]);
    } else if (record->depth == 2) {
        takes->end = bl_text_equal(name, "Post-Extrapolation");
    } else if (record->count > 1 && bl_text_equal(name, "Type")) {
        /* A binary file has the letter's code. */
        double code = number_of(record->words[1]);
        own->extrapolations[takes->end] = (char)(code >= 'A' && code <= 'Z' ? (int)code : record->words[1][0]);
    } else if (record->count > 1 && bl_text_equal(name, "Repetition")) {
        own->never_repeats[takes->end] = number_of(record->words[1]) == 0;
    }
}

void bl_fbx_takes_add_curve(bl_fbx_takes *takes, const bl_fbx_curve *curve) {
    if (takes->object && !bl_fbx_curve_outline(curve, &takes->object->outline))
        takes->arena.failed = true;
}

/** Whether a channel with no curves, on a layer above the first, leaves the pose alone. */
static bool is_idle(const object *layer, const object *channel) {
    if (layer->settings[MUTE] != 0 || (layer->settings[WEIGHT] == 0 && !layer->has_moving_weight))
        return true;
    bool multiplies = bl_text_equal(channel->property, "Lcl Scaling") && layer->settings[ADDS_SCALES] == 0;
    for (int axis = X; axis <= Z; axis++)
        if (fabs(channel->settings[axis] - multiplies) > 1e-4)
            return false;
    return layer->settings[BLEND_MODE] == 0 && channel->settings[PERCENT] == 0;
}

/** Assimp plays every layer's curves as they are. That is right only for one that overrides what no other moves. */
static const char *judge_layers(bl_arena *arena, const object *take) {
    bl_table moved = {.arena = arena};
    for (const object *layer = take->parts; layer; layer = layer->next) {
        bool overrides = layer->settings[BLEND_MODE] != 0 && layer->settings[WEIGHT] >= 100 &&
                         layer->settings[MUTE] == 0 && !layer->has_moving_weight;
        for (const object *channel = layer->parts; channel; channel = channel->next) {
            if (!channel->property)
                continue;
            const char *key = bl_arena_print(arena, "%p %s", (const void *)channel->target, channel->property);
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
static bool goes_on(const object *curve, int end) {
    char how = curve->extrapolations[end];
    if (how == 'K')
        return curve->outline.is_sloped[end];
    return (how == 'R' || how == 'A' || how == 'M') && curve->outline.moves && !curve->never_repeats[end];
}

/** Assimp holds a curve still outside its keys. A take that states no times runs from its first key to its last. */
static const char *judge_curves(bl_arena *arena, const object *take) {
    double first = INFINITY, last = -INFINITY, latest_start = -INFINITY, earliest_end = INFINITY;
    const object *starts_late = NULL, *ends_early = NULL;
    for (const object *layer = take->parts; layer; layer = layer->next) {
        for (const object *channel = layer->parts; channel; channel = channel->next) {
            for (const object *curve = channel->property ? channel->parts : NULL; curve; curve = curve->next) {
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
    bool has_times = take->settings[START] != 0 || take->settings[STOP] != 0;
    const object *target = latest_start > (has_times ? take->settings[START] : first) + SLACK ? starts_late
                           : earliest_end < (has_times ? take->settings[STOP] : last) - SLACK ? ends_early
                                                                                              : NULL;
    return target ? bl_arena_print(arena,
                                   "A curve of \"%.80s\" cycles or goes on outside its keys, and here holds still. "
                                   "Export it again with Bake Animation on.",
                                   target->name)
                  : NULL;
}

void bl_fbx_takes_judge(bl_fbx_takes *takes) {
    takes->faults.arena = &takes->arena;
    size_t cursor = 0;
    for (const object *take; !takes->arena.failed && (take = bl_table_next(&takes->objects, &cursor));) {
        if (take->sort != TAKE)
            continue;
        const char *fault = judge_layers(&takes->arena, take);
        fault = fault ? fault : judge_curves(&takes->arena, take);
        if (fault)
            bl_table_claim(&takes->faults, take->name, fault);
    }
}

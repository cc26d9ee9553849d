/** The objects of an FBX file, as far as it takes to find what Assimp would get wrong. */
#ifndef BL_CONVERT_PROGRAM_OBJECTS_H
#define BL_CONVERT_PROGRAM_OBJECTS_H

#include "base/table.h"
#include "convert/program/curves.h"

/** The start of one record, such as `P: "Weight", "Number", "", "A", 100`. Its name is the first word. */
typedef struct bl_fbx_record {
    int depth, count;
    char words[8][1024]; /**< Numbers are spelled out, and texts have no quotes. */
    size_t place;        /**< Where its second word starts, in the copy of the file. */
} bl_fbx_record;

/** A take has layers, a layer has channels, and a channel has a curve for each axis of one object's property. */
typedef enum bl_fbx_sort {
    BL_FBX_MODEL,
    BL_FBX_TAKE,
    BL_FBX_LAYER,
    BL_FBX_CHANNEL,
    BL_FBX_CURVE,
    BL_FBX_OTHER
} bl_fbx_sort;

typedef enum bl_fbx_property {
    /* What a channel can pose. */
    BL_FBX_TRANSLATION,
    BL_FBX_ROTATION,
    BL_FBX_SCALING,
    BL_FBX_SHAPE_WEIGHT,
    /* The rest of a model's transform, whose keys Assimp drops. */
    BL_FBX_ROTATION_ORDER,
    BL_FBX_PRE_ROTATION,
    BL_FBX_POST_ROTATION,
    BL_FBX_ROTATION_ACTIVE,
    BL_FBX_SPACE_FOR_LIMIT_ONLY,
    BL_FBX_ROTATION_OFFSET,
    BL_FBX_ROTATION_PIVOT,
    BL_FBX_SCALING_OFFSET,
    BL_FBX_SCALING_PIVOT,
    BL_FBX_PROPERTY_COUNT
} bl_fbx_property;

extern const char *const bl_fbx_properties[];

/** The numbers that takes, layers and channels have. */
typedef enum bl_fbx_setting {
    BL_FBX_X,
    BL_FBX_Y,
    BL_FBX_Z,
    BL_FBX_PERCENT,
    BL_FBX_START,
    BL_FBX_STOP,
    BL_FBX_WEIGHT,
    BL_FBX_MUTE,
    BL_FBX_BLEND_MODE,
    BL_FBX_ADDS_SCALES,
    BL_FBX_SETTING_COUNT
} bl_fbx_setting;

extern const char *const bl_fbx_settings[];

/** Indexed by bl_fbx_property. */
typedef struct bl_fbx_transform {
    double values[BL_FBX_PROPERTY_COUNT][3];
    size_t places[BL_FBX_PROPERTY_COUNT]; /**< Of each one's name, or 0 if the model doesn't state it. */
} bl_fbx_transform;

typedef struct bl_fbx_object {
    bl_fbx_sort sort;
    const char *id, *name;
    double settings[BL_FBX_SETTING_COUNT]; /**< A channel's axes are NAN unless it states them. */
    struct bl_fbx_object *parts, *last_part, *next;
    bool is_part, has_moving_weight;
    /* A model's. */
    bl_fbx_transform *transform;
    const char *parent_id;
    /* A channel's. The target is NULL unless it is on one of bl_fbx_properties. */
    const struct bl_fbx_object *target;
    bl_fbx_property property;
    bool has_curve[3];
    /* A curve's. The pairs are for before and after its keys. */
    bl_curve_outline outline;
    char extrapolations[2];
    bool never_repeats[2];
} bl_fbx_object;

/** A curve of one key, which the copy of the file gains. */
typedef struct bl_fbx_constant {
    int64_t id, channel, time;
    int axis;
    double value;
} bl_fbx_constant;

/** Start from all zero, and free the arena, which tells whether memory ran out. */
struct bl_fbx_objects {
    bl_arena arena;
    bl_table by_id;
    bl_fbx_object *object; /**< The one whose records are being read. */
    int end;               /**< Of that curve, being read: 0 before its keys, 1 after them. */
    bl_fbx_object model_template;
    double header_version;
    bool asks_for_new_ticks; /**< From header version 1004 on, a second then has another number of ticks. */
    const char *rest_fault;  /**< A whole sentence, or NULL. */
    bl_table faults;         /**< By the take's name. */
    /* The repairs: the places of the properties that Assimp must not see, and the curves that it lacks. */
    size_t *hidden;
    bl_fbx_constant *constants;
    int hidden_count, constant_count;
};

/* objects.c */

/** Call it for each record, in the file's order. */
void bl_fbx_add_record(bl_fbx_objects *all, const bl_fbx_record *record);

/** The keys of the last AnimationCurve record. */
void bl_fbx_add_curve(bl_fbx_objects *all, const bl_fbx_curve *curve);

static inline bool bl_fbx_channel_poses(const bl_fbx_object *channel) {
    return channel->target && channel->property <= BL_FBX_SHAPE_WEIGHT;
}

static inline bool bl_fbx_take_has_times(const bl_fbx_object *take) {
    return take->settings[BL_FBX_START] != 0 || take->settings[BL_FBX_STOP] != 0;
}

/* repairs.c */

/** Hides the property whose name is at `place`. It takes 0. */
void bl_fbx_hide(bl_fbx_objects *all, size_t place);

/** Once every record is read, fills in the repairs. */
void bl_fbx_find_repairs(bl_fbx_objects *all);

/* takes.c */

/** Fills `faults` with whole sentences, which say what is lost and how to export the take again. */
void bl_fbx_judge_takes(bl_fbx_objects *all);

#endif

#include "convert/program/objects.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static const char *const SORTS[] = {"Model", "AnimationStack", "AnimationLayer", "AnimationCurveNode", "AnimationCurve",
                                    NULL};

const char *const bl_fbx_properties[] = {"Lcl Translation",
                                         "Lcl Rotation",
                                         "Lcl Scaling",
                                         "DeformPercent",
                                         "RotationOrder",
                                         "PreRotation",
                                         "PostRotation",
                                         "RotationActive",
                                         "RotationSpaceForLimitOnly",
                                         "RotationOffset",
                                         "RotationPivot",
                                         "ScalingOffset",
                                         "ScalingPivot",
                                         NULL};

const char *const bl_fbx_settings[] = {"d|X",       "d|Y",    "d|Z",  "d|DeformPercent", "LocalStart",
                                       "LocalStop", "Weight", "Mute", "BlendMode",       "ScaleAccumulationMode",
                                       NULL};

static int find(const char *const *names, const char *word) {
    return bl_names_find(bl_names_of(names), word);
}

static double number_of(const char *word) {
    double number;
    return bl_number_parse(word, &number) ? number : 0;
}

/** What a model doesn't state, it has from the file's template. */
static bl_fbx_transform *start_transform(bl_fbx_objects *all) {
    static const bl_fbx_transform USUAL = {{[BL_FBX_SCALING] = {1, 1, 1}, [BL_FBX_ROTATION_ACTIVE] = {1}}};
    const bl_fbx_transform *from = all->model_template.transform ? all->model_template.transform : &USUAL;
    bl_fbx_transform *transform = bl_arena_take(&all->arena, 1, sizeof *transform);
    if (transform)
        memcpy(transform->values, from->values, sizeof from->values);
    return transform;
}

static void add_object(bl_fbx_objects *all, const bl_fbx_record *record) {
    bl_fbx_object *added = bl_arena_take(&all->arena, 1, sizeof *added);
    const char *class_end = strstr(record->words[2], "::");
    bool has_class = class_end && (bl_text_starts_with(record->words[2], "Anim") ||
                                   bl_text_starts_with(record->words[2], "Model::") ||
                                   bl_text_starts_with(record->words[2], "SubDeformer::"));
    const char *name = bl_arena_copy_text(&all->arena, has_class ? class_end + 2 : record->words[2]);
    const char *id = bl_arena_copy_text(&all->arena, record->words[1]);
    int found = find(SORTS, record->words[0]);
    bl_fbx_transform *transform = found == BL_FBX_MODEL ? start_transform(all) : NULL;
    if (all->arena.failed)
        return;
    *added = (bl_fbx_object){found < 0 ? BL_FBX_OTHER : (bl_fbx_sort)found,
                             id,
                             name,
                             {NAN, NAN, NAN, [BL_FBX_WEIGHT] = 100},
                             .transform = transform};
    all->by_id.arena = &all->arena;
    bl_table_claim(&all->by_id, id, added);
    all->object = added;
}

static void set_parent(bl_fbx_objects *all, bl_fbx_object *model, const char *parent_id) {
    if (model->parent_id && !bl_text_equal(model->parent_id, parent_id) && !all->rest_fault)
        all->rest_fault = bl_arena_print(&all->arena,
                                         "\"%.80s\" has two parents, and here it appears under each. "
                                         "Turn its instances into objects, and export it again.",
                                         model->name);
    model->parent_id = parent_id;
}

static void add_connection(bl_fbx_objects *all, const bl_fbx_record *record) {
    bl_fbx_object *part = bl_table_get(&all->by_id, record->words[2]);
    bl_fbx_object *whole = bl_table_get(&all->by_id, record->words[3]);
    const char *property = record->count > 4 ? record->words[4] : NULL;
    if (part && part->sort == BL_FBX_MODEL) {
        if (!property && (whole ? whole->sort == BL_FBX_MODEL : bl_text_equal(record->words[3], "0")))
            set_parent(all, part, whole ? whole->id : "0");
    } else if (!part || !whole || part->sort <= BL_FBX_TAKE || part->sort == BL_FBX_OTHER) {
        return;
    } else if (part->sort == BL_FBX_CHANNEL && property) {
        int found = find(bl_fbx_properties, property);
        whole->has_moving_weight |= bl_text_equal(property, "Weight");
        part->target = found < 0 ? part->target : whole;
        part->property = found < 0 ? part->property : (bl_fbx_property)found;
    } else if (part->sort == whole->sort + 1) {
        int axis = property ? find(bl_fbx_settings, property) : -1;
        if (axis >= BL_FBX_X && axis <= BL_FBX_Z)
            whole->has_curve[axis] = true;
        if (part->is_part)
            return;
        *(whole->parts ? &whole->last_part->next : &whole->parts) = part;
        whole->last_part = part;
        part->is_part = true;
    }
}

static void add_transform_property(bl_fbx_objects *all, bl_fbx_transform *transform, const bl_fbx_record *record) {
    int found = find(bl_fbx_properties, record->words[1]);
    if (found < 0)
        return;
    /* Of a property that is stated twice, FBX takes the last and Assimp the first. */
    bl_fbx_hide(all, transform->places[found]);
    transform->places[found] = record->place;
    for (int axis = 0; axis < 3 && 5 + axis < record->count; axis++)
        transform->values[found][axis] = number_of(record->words[5 + axis]);
}

void bl_fbx_add_record(bl_fbx_objects *all, const bl_fbx_record *record) {
    const char *name = record->words[0];
    bl_fbx_object *own = all->object = record->depth > 1 ? all->object : NULL;
    bool is_property = record->count > 5 && bl_text_equal(name, "P");
    if (record->depth == 1 && record->count > 3 && bl_text_equal(name, "C")) {
        add_connection(all, record);
    } else if (record->depth == 1 && record->count > 3) {
        add_object(all, record);
    } else if (record->count > 1 && bl_text_equal(name, "PropertyTemplate") &&
               bl_text_equal(record->words[1], "FbxNode")) {
        all->model_template.transform = start_transform(all);
        all->object = &all->model_template;
    } else if (record->count > 1 && bl_text_equal(name, "FBXHeaderVersion")) {
        all->header_version = number_of(record->words[1]);
    } else if (record->count > 1 && bl_text_equal(name, "TCDefinition")) {
        all->asks_for_new_ticks = number_of(record->words[1]) != 127;
    } else if (!own || own->sort == BL_FBX_OTHER) {
        return;
    } else if (own->sort == BL_FBX_MODEL) {
        if (is_property && own->transform)
            add_transform_property(all, own->transform, record);
    } else if (is_property) {
        int found = find(bl_fbx_settings, record->words[1]);
        if (found >= 0)
            own->settings[found] = number_of(record->words[5]);
    } else if (record->depth == 2) {
        all->end = bl_text_equal(name, "Post-Extrapolation");
    } else if (record->count > 1 && bl_text_equal(name, "Type")) {
        /* A binary file has the letter's code. */
        double code = number_of(record->words[1]);
        own->extrapolations[all->end] = (char)(code >= 'A' && code <= 'Z' ? (int)code : record->words[1][0]);
    } else if (record->count > 1 && bl_text_equal(name, "Repetition")) {
        own->never_repeats[all->end] = number_of(record->words[1]) == 0;
    }
}

void bl_fbx_add_curve(bl_fbx_objects *all, const bl_fbx_curve *curve) {
    if (all->object && !bl_fbx_curve_outline(curve, &all->object->outline))
        all->arena.failed = true;
}

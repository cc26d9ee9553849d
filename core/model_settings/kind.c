/* The models.json format: its settings and its checks. A mistake in one model leaves out that model alone. */
#include <backlot/model_settings.h>

#include "base/number.h"
#include "document/document.h"

#include <limits.h>

typedef struct id_entry {
    int id;
    bool taken;
    const bl_model *model; /**< NULL for one that was left out. */
} id_entry;

typedef struct settings_file {
    bl_model_settings settings;
    id_entry *by_id;
    size_t mask; /**< One less than the number of entries, which is a power of two. */
} settings_file;

static const char *const shapes[] = {"model", "sphere", "box", "cylinder", NULL};
static const char *const axes[] = {"x", "y", "z", NULL};

#define AT(member) BL_AT(bl_model, member)
#define FROM_THE_MODEL (BL_POSITIVE | BL_NO_DEFAULT)

/* In the order of bl_model_setting. */
static const bl_field model_fields[] = {
    {"name", BL_TEXT, AT(name), .help = "For readers."},
    {"shape", BL_CHOICE, AT(shape), "What it moves as; `model` is the convex hull of its collision.",
     .choices = shapes},
    {"radius", BL_NUMBER, AT(radius), "Metres, for a sphere or a cylinder.", FROM_THE_MODEL},
    {"height", BL_NUMBER, AT(height), "Metres, for a cylinder.", FROM_THE_MODEL},
    {"axis", BL_CHOICE, AT(axis), "What a cylinder lies along.", .fallback = BL_AXIS_Z, .choices = axes},
    {"size", BL_VECTOR, AT(size), "Metres, for a box.", FROM_THE_MODEL},
    {"offset", BL_VECTOR, AT(offset), .help = "From the model's origin to the shape's centre."},
    {"mass", BL_NUMBER, AT(mass), "Kilograms.", FROM_THE_MODEL},
    {"friction", BL_NUMBER, AT(friction), "How it grips.", BL_NOT_NEGATIVE, .fallback = 0.5},
    {"bounce", BL_NUMBER, AT(bounce), "How much speed it keeps in a bounce.", BL_NOT_NEGATIVE, .fallback = 0.3},
    {"linear_damping", BL_NUMBER, AT(linear_damping), "How fast it slows.", BL_NOT_NEGATIVE, .fallback = 0.1},
    {"angular_damping", BL_NUMBER, AT(angular_damping), "How fast its spin slows.", BL_NOT_NEGATIVE, .fallback = 0.3},
    {"rolling_friction", BL_NUMBER, AT(rolling_friction), "How it resists rolling.", BL_NOT_NEGATIVE},
    {"buoyancy", BL_NUMBER, AT(buoyancy), "How it floats; 0 sinks.", BL_NOT_NEGATIVE},
    {"drag", BL_NUMBER, AT(drag), "How water slows it.", BL_NOT_NEGATIVE, .fallback = 1},
    {"sync_error", BL_NUMBER, AT(sync_error), "How far a player's copy may drift before it is corrected.",
     BL_POSITIVE | BL_NO_DEFAULT},
};
static const bl_shape model_shape = {"model", BL_FIELDS(bl_model, model_fields),
                                     .given_offset = offsetof(bl_model, given)};

static id_entry *locate(const settings_file *file, int id) {
    size_t at = (size_t)(((uint64_t)(uint32_t)id * 0x9e3779b97f4a7c15U) >> 32) & file->mask;
    while (file->by_id[at].taken && file->by_id[at].id != id)
        at = (at + 1) & file->mask;
    return &file->by_id[at];
}

static bool read_id(const char *key, int *id) {
    int64_t value;
    if (!bl_integer_parse(key, &value) || value < INT_MIN || value > INT_MAX)
        return false;
    *id = (int)value;
    return true;
}

/** Returns false when the model is left out. */
static bool read_model(bl_reader *reader, settings_file *file, const cJSON *member, bl_model *model) {
    reader->part = member->string;
    reader->part_faults = 0;
    size_t key_start = bl_json_place_of(member)->key_start;
    int id;
    if (!read_id(member->string, &id)) {
        bl_report_at(reader->json, BL_WARNING, "model-id", member, key_start,
                     "The model \"%.80s\" is left out. Its key must be a model id: a whole number.", member->string);
        return false;
    }
    id_entry *entry = locate(file, id);
    if (entry->taken) {
        if (!bl_json_place_of(member)->repeated)
            bl_report_at(reader->json, BL_WARNING, "repeated-key", member, key_start,
                         "The model %d is given twice, and the first one counts. Remove one.", id);
        return false;
    }
    *entry = (id_entry){id, true, NULL};
    if (!bl_read_object(reader, member, &model_shape, model) || reader->part_faults)
        return false;
    model->id = id;
    entry->model = model;
    return true;
}

static bl_reading read_settings(bl_reader *reader) {
    bl_json *json = reader->json;
    if (!bl_json_is(json->root, cJSON_Object)) {
        bl_fault(reader, "wrong-type", json->root, "Model settings must be an object of models by id, not %s.",
                 bl_json_type_name(json->root));
        return (bl_reading){0};
    }
    int count = bl_json_count(json->root), entries = 2;
    while (entries < count * 2)
        entries *= 2;
    settings_file *file = bl_reader_take(reader, 1, sizeof *file);
    bl_model *models = bl_reader_take(reader, count, sizeof *models);
    id_entry *by_id = bl_reader_take(reader, entries, sizeof *by_id);
    if (!file || !models || !by_id)
        return (bl_reading){0};
    *file = (settings_file){{.models = models}, by_id, (size_t)entries - 1};
    bl_model_settings *settings = &file->settings;
    reader->part_noun = "model";
    BL_JSON_EACH (member, json->root)
        settings->model_count += read_model(reader, file, member, &models[settings->model_count]);
    reader->part = NULL;
    settings->left_out_count = count - settings->model_count;
    bl_report(json, BL_INFO, "no-catalogue", NULL,
              "With no catalogue of the models' geometry, the sizes and masses that are left out are not checked.");
    const char *summary = bl_counted(json->arena, settings->model_count, "model");
    if (settings->left_out_count)
        summary = bl_arena_print(json->arena, "%s, %d left out", summary, settings->left_out_count);
    return (bl_reading){file, NULL, summary};
}

static bool is_model(const cJSON *member) {
    int id;
    if (!read_id(member->string, &id) || !bl_json_is(member, cJSON_Object))
        return false;
    /* A name alone is not enough: many tables by id have one. */
    BL_JSON_EACH (setting, member)
        if (bl_names_find(BL_NAMES(model_fields, BL_COUNT(model_fields), name), setting->string) > BL_MODEL_NAME)
            return true;
    return false;
}

static bool has_id(const cJSON *member) {
    int id;
    return read_id(member->string, &id) && bl_json_is(member, cJSON_Object);
}

static bool is_model_settings(const cJSON *root) {
    if (bl_most_members(root, has_id))
        BL_JSON_EACH (member, root)
            if (is_model(member))
                return true;
    return false;
}

const bl_model_settings *bl_document_model_settings(const bl_document *document) {
    return bl_document_content(document, &bl_model_settings_kind);
}

const bl_model *bl_model_settings_find(const bl_model_settings *settings, int id) {
    return locate((const settings_file *)settings, id)->model;
}

const bl_kind bl_model_settings_kind = {
    .name = "model-settings",
    .merge_rules = bl_model_settings_merge_rules,
    .noun = "model settings file",
    .extension = ".json",
    .folder = "scriptfiles/3dandreas",
    .shape = &model_shape,
    .key_pattern = "^-?[0-9]+$",
    .recognises = is_model_settings,
    .read = read_settings,
};

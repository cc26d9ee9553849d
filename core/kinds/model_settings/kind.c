/* The models.json format: its settings and its checks. A mistake in one model leaves out that model alone. */
#include "kinds/model_settings/kind.h"
#include "base/path.h"
#include "data/documents/document.h"
#include "data/documents/mend.h"
#include "data/sheets/sheet.h"
#include "kinds/model_settings/settings.h"

typedef struct id_entry {
    int id;
    bool taken;
    bool is_settled;
    const bl_model *model; /**< NULL for one that was left out and has no geometry. */
    bl_catalogue_entry *geometry;
} id_entry;

typedef struct settings_file {
    bl_model_settings settings;
    id_entry *by_id;
    size_t mask; /**< One less than the number of entries, which is a power of two. */
    bl_model *models;
    const char **left_out;
    bl_model defaults;
    bl_catalogue catalogue;
    int listed_count;
    int unchecked_count; /**< The listed models that need geometry and have none. */
    bool has_geometry;
} settings_file;

static const char *const shapes[] = {"model", "sphere", "box", "cylinder", NULL};
static const char *const axes[] = {"x", "y", "z", NULL};

#define AT(member) BL_AT(bl_model, member)
#define FROM_THE_MODEL (BL_POSITIVE | BL_NO_DEFAULT)

/* In the order of bl_model_setting. */
static const bl_field model_fields[] = {
    {"name", BL_TEXT, AT(name), "For readers.", BL_IGNORED},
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
const bl_shape bl_model_entry_shape = {"model", BL_FIELDS(bl_model, model_fields),
                                       .given_offset = offsetof(bl_model, given)};

static id_entry *locate(const settings_file *file, int id) {
    /* Fibonacci hashing: the product's top bits spread runs of ids evenly, and its lower ones would cluster them. */
    size_t at = (size_t)((uint64_t)((uint32_t)id * 0x9e3779b9U) * (file->mask + 1) >> 32);
    while (file->by_id[at].taken && file->by_id[at].id != id)
        at = (at + 1) & file->mask;
    return &file->by_id[at];
}

static id_entry *claim(settings_file *file, int id) {
    id_entry *entry = locate(file, id);
    entry->id = id;
    entry->taken = true;
    return entry;
}

/** `member` is the model's value in the document, or NULL. */
static const bl_catalogue_entry *find_geometry(settings_file *file, const id_entry *slot, const bl_json_value *member) {
    bl_catalogue_entry *entry = slot->geometry;
    if (entry)
        bl_catalogue_measure(&file->catalogue, entry, member);
    else
        entry = bl_catalogue_find_by_name(&file->catalogue, member);
    return entry && entry->material ? entry : NULL;
}

static void check_sizes(bl_reader *reader, settings_file *file, const bl_model *model) {
    const char *lacked = bl_model_lacks(model);
    file->unchecked_count += lacked != NULL;
    if (!lacked || !file->catalogue.is_typed)
        return;
    if (model->shape == BL_SHAPE_MODEL)
        bl_fault(reader, "no-geometry", bl_field_place(model->source, "shape"),
                 "The catalogue has no geometry for it. Add that, or give it a \"shape\" with its sizes.");
    else
        bl_fault(reader, "no-geometry", model->source,
                 "The catalogue has no geometry for it, so its %s needs a \"%s\". Add one.", shapes[model->shape],
                 lacked);
}

/** Completes the next of the file's models, which a listed one has been read into. */
static void add_model(settings_file *file, id_entry *slot, bl_model_status status, const bl_catalogue_entry *geometry) {
    if (status != BL_MODEL_LISTED && !geometry)
        return;
    bl_model *model = &file->models[file->settings.model_count++];
    if (status != BL_MODEL_LISTED)
        *model = file->defaults;
    model->id = slot->id;
    model->status = status;
    bl_model_estimate(model, &file->catalogue, geometry);
    file->has_geometry |= geometry != NULL;
    slot->model = model;
}

/** Returns false when the model is left out. */
static bool read_model(bl_reader *reader, settings_file *file, const bl_json_value *member) {
    reader->part = member->key;
    reader->part_faults = 0;
    size_t key_start = member->key_start;
    int id;
    if (!bl_model_id_parse(member->key, &id)) {
        bl_report_at(reader->json, BL_WARNING, "model-id", member, key_start,
                     "The model \"%.80s\" is left out. Its key must be a model id: a whole number.", member->key);
        bl_mark_left_out(reader->json);
        return false;
    }
    id_entry *slot = claim(file, id);
    if (member->repeated)
        return false;
    if (slot->is_settled) {
        bl_report_at(reader->json, BL_WARNING, "repeated-key", member, key_start,
                     "The model %d is given twice, and the first one counts. Remove one.", id);
        return false;
    }
    slot->is_settled = true;
    const bl_catalogue_entry *geometry = find_geometry(file, slot, member);
    bl_model *model = &file->models[file->settings.model_count];
    bool is_read = bl_read_object(reader, member, &bl_model_entry_shape, model);
    if (is_read && !reader->part_faults && !geometry)
        check_sizes(reader, file, model);
    bool is_valid = is_read && !reader->part_faults;
    add_model(file, slot, is_valid ? BL_MODEL_LISTED : BL_MODEL_LEFT_OUT, geometry);
    return is_valid;
}

static bool is_sound(const bl_reader *reader, const bl_json_value *member) {
    bl_arena scratch = {.allocator = reader->json->arena->allocator};
    bl_json unheard = {&scratch, reader->json->text, reader->json->size, .syntax = reader->json->syntax};
    bl_reader trial = {&unheard, reader->limits, .part = member->key, .part_noun = "model"};
    bl_model model;
    bool is_read = bl_read_object(&trial, member, &bl_model_entry_shape, &model) && !trial.part_faults;
    reader->json->arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
    return is_read;
}

/** Of the entries under one key, the game takes the first that has no fault. */
static void choose_among_repeats(const bl_reader *reader) {
    const bl_json_value *root = reader->json->root;
    bl_table settled = {reader->json->arena};
    BL_JSON_EACH (member, reader->json->has_repeats ? root : NULL) {
        if (!member->repeated || bl_table_get(&settled, member->key) || !is_sound(reader, member))
            continue;
        bl_table_put(&settled, member->key, member);
        if (!is_sound(reader, bl_json_member(root, member->key)))
            bl_json_make_count(member);
    }
}

static void read_models(bl_reader *reader, settings_file *file) {
    const bl_catalogue *catalogue = &file->catalogue;
    for (int i = catalogue->entry_count - 1; i >= 0; i--)
        claim(file, catalogue->entries[i].id)->geometry = &catalogue->entries[i];
    reader->part_noun = "model";
    choose_among_repeats(reader);
    BL_JSON_EACH (member, reader->json->root) {
        if (read_model(reader, file, member))
            file->listed_count++;
        else if (member->index >= bl_json_member(reader->json->root, member->key)->index)
            file->left_out[file->settings.left_out_count++] = member->key;
    }
    reader->part = NULL;
    for (int i = 0; i < catalogue->entry_count; i++) {
        id_entry *slot = locate(file, catalogue->entries[i].id);
        if (!slot->is_settled)
            add_model(file, slot, BL_MODEL_UNLISTED, find_geometry(file, slot, NULL));
        slot->is_settled = true;
    }
}

static bool make_room(bl_reader *reader, settings_file *file) {
    int listed = bl_json_count(reader->json->root), most = listed + file->catalogue.entry_count, entries = 2;
    while (entries < most * 2)
        entries *= 2;
    file->mask = (size_t)entries - 1;
    file->by_id = bl_reader_take(reader, entries, sizeof *file->by_id);
    file->settings.models = file->models = bl_reader_take(reader, most, sizeof *file->models);
    file->settings.left_out = file->left_out = bl_reader_take(reader, listed, sizeof *file->left_out);
    return file->by_id && file->models && file->left_out;
}

static void set_defaults(bl_reader *reader, settings_file *file) {
    static const bl_json_value no_settings = {.type = BL_JSON_OBJECT};
    bl_read_object(reader, &no_settings, &bl_model_entry_shape, &file->defaults);
    bl_model_estimate(&file->defaults, &file->catalogue, NULL);
    file->defaults.source = NULL;
    file->settings.defaults = &file->defaults;
}

static bl_reading read_settings(bl_reader *reader) {
    bl_json *json = reader->json;
    if (!bl_json_is(json->root, BL_JSON_OBJECT)) {
        bl_fault(reader, "wrong-type", json->root, "Model settings must be an object of models by id, not %s.",
                 bl_json_type_name(json->root));
        return (bl_reading){0};
    }
    settings_file *file = bl_reader_take(reader, 1, sizeof *file);
    if (file)
        bl_catalogue_read(reader, &file->catalogue);
    if (!file || !make_room(reader, file))
        return (bl_reading){0};
    set_defaults(reader, file);
    read_models(reader, file);
    if (!file->catalogue.is_typed && (file->unchecked_count || !file->has_geometry))
        bl_report(json, BL_INFO, "no-catalogue", NULL,
                  "With no catalogue of the models' geometry, the sizes and masses that need it are not estimated or "
                  "checked.");
    if (file->catalogue.rough_count)
        bl_report(json, BL_WARNING, "no-hull", NULL,
                  "No convex hull could be measured for %s, so the bounds are weighed. In a game, set the option "
                  "hull_volume to bl_hull_volume.",
                  bl_counted(json->arena, file->catalogue.rough_count, "model"));
    const char *summary = bl_counted(json->arena, file->listed_count, "model");
    if (file->settings.left_out_count)
        summary = bl_arena_print(json->arena, "%s, %d left out", summary, file->settings.left_out_count);
    return (bl_reading){file, NULL, summary};
}

static bool has_id(const bl_json_value *member) {
    int id;
    return bl_model_id_parse(member->key, &id) && bl_json_is(member, BL_JSON_OBJECT);
}

static bool is_model(const bl_json_value *member) {
    static const char *const marks[] = {"linear_damping", "angular_damping", "rolling_friction", "sync_error", NULL};
    return has_id(member) && (bl_has_only_fields(member, &bl_model_entry_shape) || bl_count_keys(member, marks));
}

/** Many other tables that are keyed by id have a name and a size, so some model must have a setting of physics. */
static bool is_model_settings(const char *path, const bl_json_value *root) {
    static const char *const physics[] = {
        "shape",    "mass", "friction",   "bounce", "linear_damping", "angular_damping", "rolling_friction",
        "buoyancy", "drag", "sync_error", NULL};
    /* Under the name that the game reads it by, keys that are not its settings are mistakes. */
    if (bl_most_members(root, bl_text_equal(bl_path_name(path), "models.json") ? has_id : is_model))
        BL_JSON_EACH (member, root)
            if (bl_count_keys(member, physics))
                return true;
    return false;
}

const bl_model_settings *bl_document_model_settings(const bl_document *document) {
    return bl_document_content(document, &bl_model_settings_kind);
}

const bl_model *bl_model_settings_find(const bl_model_settings *settings, int id) {
    return locate((const settings_file *)settings, id)->model;
}

static const bl_operation operations[] = {
    {"GET", "models", bl_models_list},
    {"GET", "models/*", bl_models_get},
    {"GET", "defaults", bl_models_get_defaults},
    BL_SHEET_OPERATIONS,
};

static const bl_operation edits[] = {
    {"PUT", "models/*", bl_models_put},
    {"PATCH", "models/*", bl_models_patch},
    {"DELETE", "models/*", bl_models_delete},
    BL_MEND_EDIT,
    BL_SHEET_EDITS,
};

const bl_kind bl_model_settings_kind = {
    .name = "model-settings",
    .merge_rules = bl_model_settings_merge_rules,
    .noun = "model settings file",
    .extension = ".json",
    .syntax = &bl_3dandreas_json,
    .folder = "scriptfiles/3dandreas",
    .shape = &bl_model_entry_shape,
    .key_pattern = "^-?[0-9]+$",
    .sheet_key = "id",
    .numeric_key_code = "model-id",
    .recognises = is_model_settings,
    .read = read_settings,
    .operations = operations,
    .operation_count = BL_COUNT(operations),
    .edits = BL_FOR_TOOLS(edits),
    .edit_count = BL_COUNT(edits),
    .side_shape = &bl_catalogue_shape,
};

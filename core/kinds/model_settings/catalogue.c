#include "kinds/model_settings/catalogue.h"

#include "base/number.h"
#include "base/path.h"
#include "data/documents/index.h"
#include "data/files/conversions.h"
#include "import/import.h"
#include "kinds/model_settings/collision.h"

#include <limits.h>
#include <math.h>
#include <string.h>

typedef struct own_surface {
    const bl_json_value *source;
    int material;
} own_surface;

typedef struct side_file {
    const bl_json_value *source;
    double sync_error;
    bool is_partial;
    const own_surface *surfaces;
    bl_catalogue_entry *entries;
    int surface_count, entry_count;
} side_file;

#define USUAL_SYNC_ERROR 0.1
#define FARTHEST 1e5
#define SURFACE(type)                                                                                                  \
    { "surface", BL_TEXT, BL_AT(type, surface), "It decides the material.", .fallback_text = "DEFAULT" }

static const bl_field sphere_fields[] = {
    {"centre", BL_VECTOR, BL_AT(bl_catalogue_sphere, centre), .help = "Metres from the model's origin."},
    {"radius", BL_NUMBER, BL_AT(bl_catalogue_sphere, radius), "Metres.", BL_REQUIRED | BL_POSITIVE},
    SURFACE(bl_catalogue_sphere),
};
static const bl_shape sphere_shape = {"sphere", BL_FIELDS(bl_catalogue_sphere, sphere_fields)};

static const bl_field box_fields[] = {
    {"min", BL_VECTOR, BL_AT(bl_catalogue_box, min), "One corner.", BL_REQUIRED},
    {"max", BL_VECTOR, BL_AT(bl_catalogue_box, max), "The opposite corner.", BL_REQUIRED},
    SURFACE(bl_catalogue_box),
};
static const bl_shape box_shape = {"box", BL_FIELDS(bl_catalogue_box, box_fields)};

static const bl_field triangle_fields[] = {
    {"a", BL_VECTOR, BL_AT(bl_catalogue_triangle, corners[0]), "A corner.", BL_REQUIRED},
    {"b", BL_VECTOR, BL_AT(bl_catalogue_triangle, corners[1]), "A corner.", BL_REQUIRED},
    {"c", BL_VECTOR, BL_AT(bl_catalogue_triangle, corners[2]), "A corner.", BL_REQUIRED},
    SURFACE(bl_catalogue_triangle),
};
static const bl_shape triangle_shape = {"triangle", BL_FIELDS(bl_catalogue_triangle, triangle_fields)};

#define PARTS(items, count) BL_LIST, BL_LIST_AT(bl_catalogue_entry, items, count)

static const bl_field entry_fields[] = {
    {"file", BL_TEXT, BL_NOT_KEPT,
     .help = "A glTF file's path, in place of parts. Its material names are the surfaces."},
    {"spheres", PARTS(spheres, sphere_count), "Parts.", .shape = &sphere_shape},
    {"boxes", PARTS(boxes, box_count), "Parts.", .shape = &box_shape},
    {"triangles", PARTS(triangles, triangle_count), "Parts.", .shape = &triangle_shape},
};
static const bl_shape entry_shape = {"catalogue entry", BL_FIELDS(bl_catalogue_entry, entry_fields)};

static const bl_field surface_fields[] = {
    {"material", BL_CHOICE, BL_AT(own_surface, material), "What it counts as.", BL_REQUIRED,
     .choices = bl_model_material_names},
};
static const bl_shape surface_shape = {"surface", BL_FIELDS(own_surface, surface_fields), .shorthand = true};

static const bl_field side_fields[] = {
    {"schemaVersion", BL_TEXT, BL_NOT_KEPT, "The version of this format.", .fallback_text = "1.0"},
    {"sync_error", BL_NUMBER, BL_AT(side_file, sync_error), "Metres, for the models that give none.", BL_POSITIVE,
     .fallback = USUAL_SYNC_ERROR},
    {"surfaces", BL_MAP, BL_LIST_AT(side_file, surfaces, surface_count), "More surface names, each with its material.",
     .shape = &surface_shape},
    {"catalogue", BL_MAP, BL_LIST_AT(side_file, entries, entry_count), "Each model's geometry, by its id.",
     .shape = &entry_shape},
    {"partial", BL_FLAG, BL_AT(side_file, is_partial), .help = "The catalogue has only some of the game's models."},
};
const bl_shape bl_catalogue_shape = {"side file", BL_FIELDS(side_file, side_fields)};

bool bl_model_id_parse(const char *text, int *id) {
    int64_t value;
    if (!bl_integer_parse(text, &value) || value < INT_MIN || value > INT_MAX)
        return false;
    *id = (int)value;
    return true;
}

static void check_surfaces(const bl_catalogue *catalogue, bl_reader *side, const bl_json_value *parts) {
    BL_JSON_EACH (part, parts) {
        const char *surface = bl_json_text(part, "surface");
        if (!surface || bl_surface_material(catalogue, surface) || bl_table_get(&catalogue->surfaces, surface))
            continue;
        const char *nearest = bl_surface_nearest(surface);
        if (nearest && strcmp(nearest, surface) != 0)
            bl_report(side->json, BL_INFO, "unknown-surface", bl_field_place(part, "surface"),
                      "The surface \"%.80s\" counts as Unknown. Did you mean \"%s\"?", surface, nearest);
    }
}

/** Hulls lose their precision long before their volumes overflow. */
static void check_distances(bl_reader *side, const bl_json_value *value) {
    if (value->type == BL_JSON_NUMBER && fabs(value->number) > FARTHEST)
        bl_fault(side, "out-of-range", value, "A part must lie within %g m of the model's origin.", FARTHEST);
    BL_JSON_EACH (inner, value)
        check_distances(side, inner);
}

static void check_entry(const bl_catalogue *catalogue, bl_reader *side, bl_catalogue_entry *entry, bl_table *ids) {
    const bl_json_value *source = entry->geometry.source, *file = bl_json_given(source, "file");
    size_t key_start = source->key_start;
    if (!bl_model_id_parse(source->key, &entry->id))
        bl_report_at(side->json, BL_ERROR, "model-id", source, key_start,
                     "The key \"%.80s\" must be a model id: a whole number.", source->key);
    else if (bl_table_claim(ids, bl_arena_print(ids->arena, "%d", entry->id), entry))
        bl_report_at(side->json, BL_WARNING, "repeated-key", source, key_start,
                     "The model %d is given twice, and the first one counts. Remove one.", entry->id);
    if (file && (entry->sphere_count || entry->box_count || entry->triangle_count))
        bl_fault(side, "conflicting-keys", file, "A catalogue entry has either a \"file\" or parts. Remove one.");
    check_distances(side, source);
    BL_JSON_EACH (parts, source)
        check_surfaces(catalogue, side, parts);
    const bl_listing *found = bl_refer_to_path(side, file, "model");
    const bl_collision *collision = bl_reader_open(side, file, found, &bl_collision_format, NULL);
    if (collision)
        bl_entry_take_file(catalogue, entry, found->path, collision);
}

static void read_side_file(bl_catalogue *catalogue) {
    side_file file;
    bl_reader *side = bl_read_side_file(catalogue->reader, &file);
    if (!side)
        return;
    for (int i = 0; i < file.surface_count; i++)
        bl_table_put(&catalogue->surfaces, file.surfaces[i].source->key,
                     &bl_model_materials[file.surfaces[i].material]);
    bl_table ids = {.arena = side->json->arena};
    for (int i = 0; i < file.entry_count; i++)
        check_entry(catalogue, side, &file.entries[i], &ids);
    if (side->json->error_count) {
        catalogue->surfaces = (bl_table){0};
        return;
    }
    catalogue->is_typed = bl_json_given(file.source, "catalogue") && !file.is_partial;
    catalogue->sync_error = file.sync_error;
    catalogue->entries = file.entries;
    catalogue->entry_count = file.entry_count;
}

static bool is_model_file(bl_files *files, const char *path) {
    if (bl_path_is_converted(path) && !bl_files_at(files, bl_gltf_path(files->arena, path)))
        return false;
    for (const char *const *extension = bl_model_extensions; *extension; extension++)
        if (bl_text_ends_with_ignoring_case(path, *extension))
            return true;
    return false;
}

/** Lists an id once for each file that has it; the first entry of an id counts, and finds the best of those files. */
static void add_numbered_files(bl_catalogue *catalogue) {
    bl_reader *reader = catalogue->reader;
    bl_listings found = bl_files_find(reader->files, BL_NUMBERED_KEY);
    bl_catalogue_entry *all =
        found.count ? bl_reader_take(reader, catalogue->entry_count + found.count, sizeof *all) : NULL;
    if (!all)
        return;
    if (catalogue->entry_count)
        memcpy(all, catalogue->entries, (size_t)catalogue->entry_count * sizeof *all);
    catalogue->entries = all;
    for (const bl_listing *file = found.items; file < found.items + found.count; file++) {
        bl_catalogue_entry *entry = &all[catalogue->entry_count];
        entry->stem = bl_path_stem(reader->json->arena, file->path);
        catalogue->entry_count +=
            is_model_file(reader->files, file->path) && bl_model_id_parse(entry->stem, &entry->id);
    }
}

void bl_catalogue_read(bl_reader *reader, bl_catalogue *catalogue) {
    *catalogue = (bl_catalogue){reader, .sync_error = USUAL_SYNC_ERROR, .surfaces.arena = reader->json->arena};
    read_side_file(catalogue);
    add_numbered_files(catalogue);
}

static void take_found_file(bl_catalogue *catalogue, bl_catalogue_entry *entry, const bl_listing *file,
                            const bl_json_value *value) {
    bl_reader *reader = catalogue->reader;
    const bl_collision *collision = bl_reader_open(reader, value, file, &bl_collision_format, NULL);
    if (collision)
        bl_entry_take_file(catalogue, entry, file->path, collision);
}

void bl_catalogue_measure(bl_catalogue *catalogue, bl_catalogue_entry *entry, const bl_json_value *model) {
    bl_reader *reader = catalogue->reader;
    const bl_listing *file =
        entry->stem ? bl_files_by_stem(reader->files, reader->path, entry->stem, bl_model_extensions) : NULL;
    if (file && model) {
        bl_refer(reader, model, file->path, BL_IMPLIED);
        take_found_file(catalogue, entry, file, model);
    } else if (file) {
        /* A file that the document doesn't mention need not be meant as a model, so its faults are not reported. */
        const char *fault;
        const bl_collision *collision = bl_files_open(reader->files, file, &bl_collision_format, NULL, &fault);
        if (collision) {
            bl_refer(reader, reader->json->root, file->path, BL_IMPLIED);
            bl_entry_take_file(catalogue, entry, file->path, collision);
        }
    } else if (entry->sphere_count || entry->box_count || entry->triangle_count) {
        bl_entry_take_parts(catalogue, entry);
    }
}

bl_catalogue_entry *bl_catalogue_find_by_name(bl_catalogue *catalogue, const bl_json_value *model) {
    bl_reader *reader = catalogue->reader;
    const bl_json_value *name = reader->files ? bl_json_member(model, "name") : NULL;
    const bl_listing *file = bl_json_is(name, BL_JSON_STRING)
                                 ? bl_files_by_stem(reader->files, reader->path, name->text, bl_model_extensions)
                                 : NULL;
    bl_catalogue_entry *entry = file ? bl_reader_take(reader, 1, sizeof *entry) : NULL;
    if (entry) {
        bl_refer_to_stem(reader, name, "model", bl_model_extensions);
        take_found_file(catalogue, entry, file, name);
    }
    return entry;
}

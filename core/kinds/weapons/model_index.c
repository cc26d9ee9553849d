#include "kinds/weapons/model_index.h"

#include "base/path.h"
#include "import/import.h"

#include <string.h>

/** Gives a table of the entries by their folded names. As in the game, a later one replaces an earlier. */
static const void *read_index(bl_opening *opening) {
    bl_json json = {opening->arena, .syntax = &bl_org_json};
    bl_table *entries = bl_arena_take(opening->arena, 1, sizeof *entries);
    if (!entries)
        return NULL;
    entries->arena = opening->arena;
    if (opening->file->size > opening->files->limits.document ||
        !bl_files_read_json(opening->files, opening->file, &json))
        return entries;
    BL_JSON_EACH (entry, bl_json_member(json.root, "models"))
        if (bl_json_text(entry, "name") && bl_json_text(entry, "path"))
            bl_table_put(entries, bl_text_folded(opening->arena, bl_json_text(entry, "name")), entry);
    return entries;
}

static const bl_format index_format = {"model index", read_index};

static bool is_index(bl_arena *arena, const char *path, const char *stem) {
    return bl_text_ends_with_ignoring_case(bl_arena_print(arena, "/%s", path),
                                           bl_arena_print(arena, "/models/%s.json", stem));
}

/** A project's own models, in the second file, replace those that come with SceneMax3D. */
static const bl_json_value *find_entry(bl_reader *reader, const char *id, const bl_listing **index) {
    static const char *const stems[] = {"models-ext", "models"};
    bl_arena *arena = reader->json->arena;
    for (int i = 0; i < BL_COUNT(stems) && reader->files && !bl_text_is_blank(id); i++) {
        bl_listings found = bl_files_find(reader->files, stems[i]);
        for (int k = 0; k < found.count; k++) {
            const char *fault;
            *index = &found.items[k];
            const bl_table *entries = is_index(arena, (*index)->path, stems[i])
                                          ? bl_files_open(reader->files, *index, &index_format, NULL, &fault)
                                          : NULL;
            const bl_json_value *entry =
                entries ? bl_table_get(entries, bl_text_folded(arena, bl_text_trimmed(arena, id))) : NULL;
            if (entry)
                return entry;
        }
    }
    return NULL;
}

static const bl_placement *placement_of(bl_reader *reader, const bl_json_value *entry) {
    static const char *const scales[] = {"scaleX", "scaleY", "scaleZ"}, *const offsets[] = {"transX", "transY",
                                                                                            "transZ"};
    bl_placement *placement = bl_reader_take(reader, 1, sizeof *placement);
    for (int axis = 0; placement && axis < 3; axis++) {
        double scale = bl_json_number(entry, scales[axis], 1);
        placement->scale[axis] = scale == 0 ? 1 : scale;
        placement->offset[axis] = bl_json_number(entry, offsets[axis], 0);
        placement->degrees[axis] = axis == 1 ? bl_json_number(entry, "rotateY", 0) : 0;
    }
    return placement;
}

bl_found_model bl_refer_to_model(bl_reader *reader, const bl_json_value *value, const char *noun) {
    const bl_listing *index = NULL;
    const bl_json_value *entry = find_entry(reader, bl_json_as_text(value), &index);
    if (!entry)
        return (bl_found_model){bl_refer_to_stem(reader, value, noun, bl_model_extensions)};
    const char *written = bl_arena_print(reader->json->arena, "%s", bl_json_text(entry, "path"));
    const bl_listing *file = bl_files_resolve(reader->files, index->path, written, NULL);
    bl_refer(reader, value, index->path, BL_IMPLIED);
    if (file)
        bl_refer_through(reader, value, index->path, written, file->path);
    else
        bl_report(reader->json, BL_WARNING, "missing-file", value,
                  "\"%s\" gives the %s \"%.80s\" as \"%.200s\", which is not in the project.", index->path, noun,
                  value->text, written);
    return (bl_found_model){file, placement_of(reader, entry)};
}

bool bl_model_is_known(bl_reader *reader, const char *id) {
    const bl_listing *index;
    return find_entry(reader, id, &index) || bl_files_by_stem(reader->files, reader->path, id, bl_model_extensions);
}

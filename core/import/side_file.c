#include "import/side_file.h"

#include "base/path.h"
#include "data/documents/references.h"
#include "import/import.h"

#include <string.h>

typedef struct side_file {
    const bl_json_value *source;
    const bl_json_value *humanoid;
} side_file;

static const bl_field side_fields[] = {
    {"schemaVersion", BL_TEXT, BL_NOT_KEPT, "The format's version.", .fallback_text = "1.0"},
    {"humanoid", BL_OPEN, BL_AT(side_file, humanoid), .help = "A joint for each bone, or null for none."},
};
static const bl_shape side_shape = {"side file", BL_FIELDS(side_file, side_fields)};

static const char CODE[] = "bad-bone-map";

/** A joint that the user gives to one bone is no longer the bone that it was found to be. */
static void read_bone(bl_json *json, const bl_json_value *member, const bl_rig *rig, int *map) {
    bl_names bones = {bl_humanoid_bones, BL_HUMANOID_BONE_COUNT, sizeof *bl_humanoid_bones};
    int bone = bl_humanoid_find_bone(member->key);
    const char *name = bl_json_is(member, BL_JSON_STRING) ? member->text : NULL;
    int joint = bl_rig_find_joint(rig, name);
    if (bone < 0) {
        bl_report_at(json, BL_WARNING, CODE, member, member->key_start, "A humanoid has no bone \"%.80s\".%s",
                     member->key, bl_suggest(json, bones, member->key));
    } else if (name && joint < 0) {
        bl_report(json, BL_WARNING, CODE, member, "\"%s\" has no joint called \"%.80s\".%s", rig->path, name,
                  bl_suggest(json, BL_NAMES(rig->joints, rig->joint_count, name), name));
    } else if (!name && !bl_json_is(member, BL_JSON_NULL)) {
        bl_report(json, BL_WARNING, CODE, member, "\"%s\" must be the name of a joint, or null for none.", member->key);
    } else {
        for (int other = 0; joint >= 0 && other < BL_HUMANOID_BONE_COUNT; other++)
            if (map[other] == joint && !bl_json_member(member->parent, bl_humanoid_bones[other]))
                map[other] = -1;
        map[bone] = joint;
    }
}

static void check_body(bl_json *json, const bl_json_value *place, const bl_rig *rig, const int *map) {
    int missing = bl_humanoid_first_missing(map);
    if (missing >= 0)
        bl_report(json, BL_WARNING, CODE, place, "A humanoid needs the bone \"%s\". Give its joint.",
                  bl_humanoid_bones[missing]);
    for (int bone = 0; bone < BL_HUMANOID_BONE_COUNT; bone++) {
        for (int other = 0; map[bone] >= 0 && other < bone; other++)
            if (map[other] == map[bone])
                bl_report(json, BL_WARNING, CODE, place, "The joint \"%.80s\" can't be both \"%s\" and \"%s\".",
                          rig->joints[map[bone]].name, bl_humanoid_bones[other], bl_humanoid_bones[bone]);
        int parent = bl_humanoid_parent(bone);
        if (parent >= 0 && map[parent] != map[bone] && bl_rig_is_within(rig, map[parent], map[bone]))
            bl_report(json, BL_WARNING, CODE, place, "\"%s\" must be below \"%s\", and its joint \"%.80s\" is above.",
                      bl_humanoid_bones[bone], bl_humanoid_bones[parent], rig->joints[map[bone]].name);
    }
}

/** Lays `given` over what was found. Returns false when it gives nothing. */
static bool read_map(bl_json *json, const bl_json_value *given, const bl_rig *rig, int *map) {
    if (given && !bl_json_is(given, BL_JSON_OBJECT))
        bl_report(json, BL_WARNING, CODE, given, "\"humanoid\" must be an object, with a joint for each bone.");
    if (!bl_json_is(given, BL_JSON_OBJECT) || !bl_json_first(given))
        return false;
    int before = json->diagnostic_count;
    memcpy(map, rig->found, sizeof rig->found);
    BL_JSON_EACH (member, given)
        read_bone(json, member, rig, map);
    if (json->diagnostic_count == before)
        check_body(json, given, rig, map);
    return true;
}

void bl_model_side_file_check(bl_json *json, const bl_rig *rig) {
    bl_reader reader = {json};
    side_file file;
    int map[BL_HUMANOID_BONE_COUNT];
    if (!json->complete || !bl_read_object(&reader, json->root, &side_shape, &file))
        return;
    bl_check_schema_version(&reader, bl_json_text(json->root, "schemaVersion"), BL_ERROR);
    if (rig)
        read_map(json, file.humanoid, rig, map);
}

/** Returns what is wrong with it, or NULL. */
static const char *apply(bl_files *files, const bl_listing *file, bl_json *json, bl_rig *rig) {
    /* A document of the same stem shares the file, and reports what is wrong with it as a whole. */
    if (file->size > files->limits.document || !bl_files_read_json(files, file, json))
        return bl_files_owner(files, file->path) ? NULL : "It can't be read as JSON.";
    const bl_json_value *given = bl_json_given(json->root, "humanoid");
    int map[BL_HUMANOID_BONE_COUNT], before = json->diagnostic_count;
    if (given)
        bl_check_schema_version(&(bl_reader){json}, bl_json_text(json->root, "schemaVersion"), BL_ERROR);
    bool is_given = read_map(json, given, rig, map);
    if (json->diagnostic_count > before)
        return json->diagnostics[before].message;
    if (is_given) {
        memcpy(rig->humanoid, map, sizeof map);
        bl_humanoid_orient(rig);
    }
    return NULL;
}

void bl_model_side_file_apply(bl_opening *opening, bl_rig *rig) {
    bl_arena scratch = {.allocator = opening->arena->allocator};
    const bl_listing *file = bl_files_at(opening->files, bl_side_path(&scratch, rig->path));
    const char *fault = file ? apply(opening->files, file, &(bl_json){&scratch}, rig) : NULL;
    if (fault)
        rig->map_fault = bl_arena_print(opening->arena, "The bone map in \"%s\" is not used. %s", file->path, fault);
    opening->arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
}

bool bl_model_owns_side_file(bl_files *files, const char *path) {
    if (!bl_path_holds_rig(path))
        return false;
    const char *side = bl_side_path(files->arena, path);
    bl_listings found = bl_files_find(files, bl_path_stem(files->arena, path));
    for (int i = 0; i < found.count; i++) {
        const char *other = found.items[i].path;
        if (strcmp(other, path) != 0 && bl_path_holds_rig(other) &&
            bl_text_equal(bl_side_path(files->arena, other), side))
            return false;
    }
    return !files->arena->failed && !bl_files_owner(files, side);
}

/* A weapon among its project's files: its model, its preview rig, its namesakes and its side file. */
#include "import/import.h"
#include "kinds/weapons/kind.h"
#include "kinds/weapons/model_index.h"
#include "kinds/weapons/weapon.h"

#include <string.h>

typedef struct side_file {
    const bl_json_value *source;
    bl_posture_switch *switches;
    int switch_count;
} side_file;

static const bl_field switch_fields[] = {
    {"event", BL_TEXT, BL_AT(bl_posture_switch, event), "An event of the holder's graph.", BL_REQUIRED},
    {"posture", BL_TEXT, BL_AT(bl_posture_switch, posture), "The id or name of the posture to take.", BL_REQUIRED},
};
static const bl_shape switch_shape = {"posture switch", BL_FIELDS(bl_posture_switch, switch_fields)};

static const bl_field side_fields[] = {
    {"schemaVersion", BL_TEXT, BL_NOT_KEPT, "The format's version.", .fallback_text = "1.0"},
    {"previewRig", BL_TEXT, BL_NOT_KEPT,
     .help = "The stem or the path of the character to check joints against, in place of `previewPlayerModelAssetId`."},
    {"events", BL_LIST, BL_LIST_AT(side_file, switches, switch_count), "The events that switch its posture.",
     .shape = &switch_shape},
};
const bl_shape bl_weapon_side_shape = {"side file", BL_FIELDS(side_file, side_fields)};

const bl_json_value *bl_posture_joint_place(const bl_posture *posture) {
    static const char *const keys[] = {"attachmentPoint", "attachTo", "defaultAttachmentPoint"};
    for (int i = 0; i < BL_COUNT(keys); i++)
        if (bl_json_given(posture->source, keys[i]))
            return bl_json_given(posture->source, keys[i]);
    return posture->source;
}

static void note_posture(bl_reader *reader, const bl_json_value *value, const bl_weapon *weapon,
                         const bl_posture *posture, const char *path) {
    /* The legacy form's posture has no name in the file. */
    if (posture->source == weapon->source)
        return;
    bool is_by_id = posture->id && bl_text_equal_ignoring_case(posture->id, value->text);
    bl_refer_to_part(reader, value, path, bl_json_member(posture->source, is_by_id ? "id" : "name"));
}

const bl_posture *bl_refer_to_posture(bl_reader *reader, const bl_json_value *value, const bl_weapon *weapon,
                                      const char *path) {
    const char *name = value ? value->text : NULL;
    const bl_posture *posture = bl_weapon_posture(weapon, name);
    if (!posture)
        bl_report(reader->json, BL_WARNING, "unknown-posture", value,
                  "The weapon \"%.80s\" has no posture \"%.80s\".%s", weapon->id ? weapon->id : "", name,
                  bl_suggest(reader->json, BL_NAMES(weapon->postures, weapon->posture_count, id), name));
    else if (name && *name)
        note_posture(reader, value, weapon, posture, path);
    return posture;
}

static void check_namesakes(bl_reader *reader, const bl_weapon *weapon) {
    bl_listings found = bl_files_find(reader->files, weapon->id);
    for (int i = 0; i < found.count; i++) {
        const bl_listing *file = &found.items[i];
        if (bl_kind_of_path(file->path) == &bl_weapons_kind && file->name &&
            bl_text_equal_ignoring_case(file->name, weapon->id) && strcmp(file->path, reader->path) != 0) {
            bl_report(reader->json, BL_WARNING, "repeated-id", bl_field_place(weapon->source, "id"),
                      "\"%s\" has this id too, and games get the first by path. Change one.", file->path);
            return;
        }
    }
}

static void check_joints(bl_json *json, const bl_weapon *weapon, const bl_rig *rig) {
    bl_names joints = BL_NAMES(rig->joints, rig->joint_count, name);
    for (const bl_posture *posture = weapon->postures; posture < weapon->postures + weapon->posture_count; posture++) {
        const char *joint = posture->attachment_point;
        if (!bl_text_is_blank(joint) && bl_rig_find_joint(rig, joint) < 0)
            bl_report(json, BL_WARNING, "unknown-joint", bl_posture_joint_place(posture),
                      "The preview rig \"%s\" has no joint \"%.80s\", so equipping in this posture fails on it.%s",
                      rig->path, joint, bl_suggest(json, joints, joint));
    }
}

static void check_switches(bl_reader *side, const side_file *file, const bl_weapon *weapon, const char *path) {
    bl_table events = {.arena = side->json->arena};
    for (int i = 0; i < file->switch_count; i++) {
        const bl_posture_switch *entry = &file->switches[i];
        if (entry->posture)
            bl_refer_to_posture(side, bl_json_member(entry->source, "posture"), weapon, path);
        if (entry->event && bl_table_claim(&events, entry->event, entry))
            bl_report(side->json, BL_WARNING, "repeated-name", bl_field_place(entry->source, "event"),
                      "\"%.80s\" has a posture already, so this one is never taken. Remove one.", entry->event);
    }
}

static void link_model(bl_reader *reader, bl_weapon *weapon) {
    bl_found_model model = bl_refer_to_model(reader, bl_json_given(weapon->source, "modelAssetId"), "model");
    weapon->model_path = model.file ? model.file->path : NULL;
    for (int i = 0; i < weapon->posture_count; i++)
        ((bl_posture *)&weapon->postures[i])->model_transform = model.placement;
    for (int i = 0; i < weapon->collider_count; i++)
        ((bl_collider *)&weapon->colliders[i])->model_transform = model.placement;
}

void bl_weapon_link(bl_reader *reader, bl_weapon *weapon) {
    if (!reader->files)
        return;
    const bl_json_value *root = weapon->source, *preferred = bl_json_given(root, "defaultPostureId");
    if (preferred && preferred->text && bl_weapon_posture(weapon, preferred->text))
        note_posture(reader, preferred, weapon, weapon->default_posture, reader->path);
    if (weapon->id)
        check_namesakes(reader, weapon);
    link_model(reader, weapon);

    side_file file = {0};
    bl_reader *side = bl_read_side_file(reader, &file);
    if (side)
        check_switches(side, &file, weapon, reader->path);
    bool is_valid = side && !side->json->error_count;
    weapon->switches = file.switches;
    weapon->switch_count = is_valid ? file.switch_count : 0;

    const bl_json_value *ours = is_valid ? bl_json_given(file.source, "previewRig") : NULL;
    const bl_json_value *theirs = bl_json_given(bl_json_given(root, "designerMetadata"), "previewPlayerModelAssetId");
    const char *stem = theirs ? theirs->text : NULL;
    /* When the side file names the rig, the weapon's own name for it need not be a file of the project. */
    if (ours && stem && bl_model_is_known(reader, stem))
        bl_refer_to_model(reader, theirs, "preview rig");
    bl_reader *owner = ours ? side : reader;
    const bl_json_value *value = ours ? ours : theirs;
    bl_found_model rig = bl_refer_to_model(owner, value, "preview rig");
    const bl_model_file *preview = bl_reader_open(owner, value, rig.file, &bl_model_file_format, NULL);
    weapon->preview_transform = rig.placement;
    weapon->preview_rig = preview ? preview->rig.path : NULL;
    if (preview)
        check_joints(reader->json, weapon, &preview->rig);
}

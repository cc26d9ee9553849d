/* The .smweapon format: its fields, its checks, its legacy form and its routes. */
#include "kinds/weapons/weapon.h"

#include "data/documents/mend.h"
#include "kinds/weapons/kind.h"
#include "json/writer.h"

#include <string.h>

#define DEFAULT_JOINT "RightHandSocket"

typedef struct weapon_file {
    bl_weapon weapon;
    const char *type;
    const char *schema_version;
    const char *default_posture_id;
    bl_posture legacy;
    bool is_legacy;
} weapon_file;

typedef struct designer_metadata {
    const bl_json_value *source;
} designer_metadata;

static const bl_field transform_fields[] = {
    {"offsetX", BL_NUMBER, BL_AT(bl_placement, offset[0]), .help = "Along X, in world units."},
    {"offsetY", BL_NUMBER, BL_AT(bl_placement, offset[1]), .help = "Along Y."},
    {"offsetZ", BL_NUMBER, BL_AT(bl_placement, offset[2]), .help = "Along Z."},
    {"rotationX", BL_NUMBER, BL_AT(bl_placement, degrees[0]), .help = "Degrees about X, applied first."},
    {"rotationY", BL_NUMBER, BL_AT(bl_placement, degrees[1]), .help = "Degrees about Y, applied last."},
    {"rotationZ", BL_NUMBER, BL_AT(bl_placement, degrees[2]), .help = "Degrees about Z, applied second."},
    {"scaleX", BL_NUMBER, BL_AT(bl_placement, scale[0]), "Along X.", BL_POSITIVE, .fallback = 1},
    {"scaleY", BL_NUMBER, BL_AT(bl_placement, scale[1]), "Along Y.", BL_POSITIVE, .fallback = 1},
    {"scaleZ", BL_NUMBER, BL_AT(bl_placement, scale[2]), "Along Z.", BL_POSITIVE, .fallback = 1},
};
static const bl_shape transform_shape = {"transform", BL_FIELDS(bl_placement, transform_fields)};

static const bl_field posture_fields[] = {
    {"id", BL_TEXT, BL_AT(bl_posture, id), "What scripts call it.", BL_REQUIRED},
    {"name", BL_TEXT, BL_AT(bl_posture, name), "What people call it. Scripts may use it too.", BL_REQUIRED},
    {"attachmentPoint", BL_TEXT, BL_AT(bl_posture, attachment_point),
     "The joint that holds the weapon; empty for the model's root.", BL_TRIMMED, .fallback_text = DEFAULT_JOINT,
     .alias = "attachTo"},
    {"transform", BL_OBJECT, BL_AT(bl_posture, transform), "From that joint.", .shape = &transform_shape},
};
static const bl_shape posture_shape = {"posture", BL_FIELDS(bl_posture, posture_fields)};

static const char *const collider_shapes[] = {"box", "sphere", NULL};
static const bl_field collider_fields[] = {
    {"name", BL_TEXT, BL_AT(bl_collider, name), "What the game calls it.", BL_REQUIRED | BL_TRIMMED},
    {"shape", BL_CHOICE, BL_AT(bl_collider, shape),
     "A box is as large as its scale; a sphere is as wide as its largest.", BL_LOOSE, .choices = collider_shapes},
    {"transform", BL_OBJECT, BL_AT(bl_collider, transform), "Under the posture's transform.",
     .shape = &transform_shape},
};
static const bl_shape collider_shape = {"collider", BL_FIELDS(bl_collider, collider_fields)};

static const bl_field metadata_fields[] = {
    {"previewPlayerModelAssetId", BL_TEXT, BL_NOT_KEPT, .help = "The character that holds the weapon in a preview."},
};
static const bl_shape metadata_shape = {"designer metadata", BL_FIELDS(designer_metadata, metadata_fields),
                                        .open = true};

static const bl_field weapon_fields[] = {
    {"type", BL_TEXT, BL_AT(weapon_file, type), "Marks the format.", .fallback_text = BL_WEAPON_TYPE},
    {"schemaVersion", BL_TEXT, BL_AT(weapon_file, schema_version), "The format's version.", .fallback_text = "1.0"},
    {"id", BL_TEXT, BL_AT(weapon_file, weapon.id), "What scripts call it, beside the file's stem.", BL_REQUIRED},
    {"modelAssetId", BL_TEXT, BL_AT(weapon_file, weapon.model),
     "Its model's id in the model index, or its stem or path.", BL_TRIMMED, .fallback_text = ""},
    {"defaultPostureId", BL_TEXT, BL_AT(weapon_file, default_posture_id),
     "The posture that it is equipped in; else `default`, else the first.", BL_TRIMMED},
    {"postures", BL_LIST, BL_LIST_AT(weapon_file, weapon.postures, weapon.posture_count),
     "At least one. A file without this key is in the legacy form.", .shape = &posture_shape},
    {"colliders", BL_LIST, BL_LIST_AT(weapon_file, weapon.colliders, weapon.collider_count), "What it hits with.",
     .shape = &collider_shape},
    {"designerMetadata", BL_OBJECT, BL_NOT_KEPT, "For editors only.", .shape = &metadata_shape},
    {"defaultAttachmentPoint", BL_TEXT, BL_AT(weapon_file, legacy.attachment_point), "The legacy form's joint.",
     BL_TRIMMED, .fallback_text = DEFAULT_JOINT},
    {"attachmentTransform", BL_OBJECT, BL_AT(weapon_file, legacy.transform), "The legacy form's transform.",
     .shape = &transform_shape},
};
static const bl_shape weapon_shape = {"weapon", BL_FIELDS(weapon_file, weapon_fields)};

static const char *const legacy_keys[] = {"defaultAttachmentPoint", "attachmentTransform"};

static void settle_postures(bl_reader *reader, weapon_file *file) {
    const bl_json_value *root = file->weapon.source, *postures = bl_json_given(root, "postures");
    if (!postures) {
        file->is_legacy = true;
        file->legacy.source = root;
        file->legacy.id = "default";
        file->legacy.name = "Default";
        file->weapon.postures = &file->legacy;
        file->weapon.posture_count = 1;
        return;
    }
    if (bl_json_is(postures, BL_JSON_ARRAY) && !postures->first)
        bl_fault(reader, "empty", postures, "\"postures\" is empty. Add at least one posture.");
    for (int i = 0; i < BL_COUNT(legacy_keys); i++)
        if (bl_json_given(root, legacy_keys[i]))
            bl_report(reader->json, BL_WARNING, "unused-key", bl_json_given(root, legacy_keys[i]),
                      "\"%s\" has no effect beside \"postures\". Remove it.", legacy_keys[i]);
}

static void claim_name(bl_json *json, bl_table *names, const bl_posture *posture, const char *key, const char *name) {
    const bl_posture *earlier = name ? bl_table_claim(names, bl_text_folded(json->arena, name), posture) : NULL;
    if (earlier && earlier != posture)
        bl_report(json, BL_WARNING, "posture-collision", bl_field_place(posture->source, key),
                  "Looking up \"%.80s\" finds the earlier posture \"%.80s\", as ids and names match in any case. "
                  "Change this %s.",
                  name, earlier->id ? earlier->id : earlier->name, key);
}

static void check_postures(bl_json *json, const bl_weapon *weapon) {
    bl_table names = {.arena = json->arena};
    for (const bl_posture *posture = weapon->postures; posture < weapon->postures + weapon->posture_count; posture++) {
        claim_name(json, &names, posture, "id", posture->id);
        claim_name(json, &names, posture, "name", posture->name);
        if (!bl_text_is_blank(posture->attachment_point))
            continue;
        bl_report(json, BL_WARNING, "no-attachment-point", bl_posture_joint_place(posture),
                  "The attachment point is empty, so the weapon sits at the model's root. Name a joint.");
    }
}

static void settle_default_posture(bl_json *json, weapon_file *file) {
    bl_weapon *weapon = &file->weapon;
    weapon->default_posture = weapon->postures;
    const bl_posture *usual = file->default_posture_id ? NULL : bl_weapon_posture(weapon, "default");
    if (usual)
        weapon->default_posture = usual;
    const bl_posture *named = bl_weapon_posture(weapon, file->default_posture_id);
    if (named)
        weapon->default_posture = named;
    else
        bl_report(json, BL_WARNING, "unknown-posture", bl_field_place(weapon->source, "defaultPostureId"),
                  "No posture is called \"%.80s\", so the first one is the default.%s", file->default_posture_id,
                  bl_suggest(json, BL_NAMES(weapon->postures, weapon->posture_count, id), file->default_posture_id));
}

static bl_reading read_weapon(bl_reader *reader) {
    bl_json *json = reader->json;
    weapon_file *file = bl_reader_take(reader, 1, sizeof *file);
    if (!file || !bl_read_object(reader, json->root, &weapon_shape, file))
        return (bl_reading){0};
    if (strcmp(file->type, BL_WEAPON_TYPE) != 0)
        bl_report(json, BL_WARNING, "unknown-value", bl_field_place(json->root, "type"),
                  "\"type\" should be \"" BL_WEAPON_TYPE "\", not \"%.80s\".", file->type);
    bl_check_schema_version(reader, file->schema_version, BL_WARNING);
    if (bl_text_is_blank(file->weapon.model))
        bl_report(json, BL_WARNING, "no-model", bl_field_place(json->root, "modelAssetId"),
                  "This weapon has no model, so it can't be seen. Set \"modelAssetId\".");
    settle_postures(reader, file);
    if (file->weapon.posture_count) {
        check_postures(json, &file->weapon);
        settle_default_posture(json, file);
        bl_weapon_link(reader, &file->weapon);
    }
    return (bl_reading){file, file->weapon.id, bl_counted(json->arena, file->weapon.posture_count, "posture")};
}

static void upgrade_weapon(const bl_json *json, const void *content, bl_buffer *patch) {
    const weapon_file *file = content;
    if (!file->is_legacy)
        return;
    bl_write_object(patch, NULL);
    for (int i = 0; i < BL_COUNT(legacy_keys); i++)
        bl_write_text(patch, legacy_keys[i], NULL);
    bl_write_text(patch, "defaultPostureId", file->legacy.id);
    bl_write_array(patch, "postures");
    bl_write_object(patch, NULL);
    bl_write_text(patch, "id", file->legacy.id);
    bl_write_text(patch, "name", file->legacy.name);
    bl_write_text(patch, "attachmentPoint", file->legacy.attachment_point);
    if (file->legacy.transform.source)
        bl_json_write(patch, "transform", json, file->legacy.transform.source);
    bl_write_object_end(patch);
    bl_write_array_end(patch);
    bl_write_object_end(patch);
}

static const bl_operation operations[] = {
    {"GET", "resolved", bl_weapon_resolve},
    {"GET", "placed", bl_weapon_place_on_rig, .reads_files = true},
};

static const bl_operation edits[] = {{"PATCH", "postures", bl_weapon_edit_postures}, BL_MEND_EDIT};

const bl_kind bl_weapons_kind = {
    .name = "weapons",
    .merge_rules = bl_weapons_merge_rules,
    .noun = "weapon",
    .extension = ".smweapon",
    .folder = "resources/weapons",
    .syntax = &bl_org_json,
    .shape = &weapon_shape,
    .read = read_weapon,
    .names_itself = true,
    .goes_by_any_case = true,
    .upgrade = upgrade_weapon,
    .operations = operations,
    .operation_count = BL_COUNT(operations),
    .edits = BL_FOR_TOOLS(edits),
    .edit_count = BL_COUNT(edits),
    .side_shape = &bl_weapon_side_shape,
    .write_templates = BL_FOR_TOOLS(bl_weapon_write_templates),
};

/* The weapons.json format: its fields, its checks and its routes. */
#include "kinds/arsenals/kind.h"
#include "data/documents/mend.h"
#include "data/sheets/sheet.h"
#include "kinds/arsenals/arsenal.h"

static const bl_field cue_fields[] = {
    {"file", BL_TEXT, BL_AT(bl_sound_cue, file), .help = "The sound's path."},
};
static const bl_shape cue_shape = {"sound", BL_FIELDS(bl_sound_cue, cue_fields), .shorthand = true};

static const bl_field sounds_fields[] = {
    {"soundsMap", BL_MAP, BL_LIST_AT(bl_sounds, cues, count), "A path for each cue, such as `start`, `mid` and `end`.",
     .shape = &cue_shape},
};
static const bl_shape sounds_shape = {"sound list", BL_FIELDS(bl_sounds, sounds_fields)};

static const char *const slots[] = {"melee", "ranged", "building", NULL};

#define AT(member) BL_AT(bl_arsenal_weapon, member)

enum { WHOLE = BL_NOT_NEGATIVE | BL_TRUNCATED };

static const bl_field weapon_fields[] = {
    {"name", BL_TEXT, AT(name), .help = "Shown to players."},
    {"description", BL_TEXT, AT(description), .help = "Shown to players."},
    {"type", BL_TEXT, AT(type), .help = "The game's name for it, usually the same as its key."},
    {"slotType", BL_TEXT, AT(slot),
     .help = "Its slot: `melee` (30 ammo), `ranged` (10) or any other, such as `building` (100).", .usual = slots},
    {"damage", BL_NUMBER, AT(damage), "Points that a hit takes.", WHOLE},
    {"health", BL_NUMBER, AT(health), "Points that the attack itself has.", WHOLE, .fallback = 30},
    {"weaponSpeed", BL_NUMBER, AT(speed), .help = "Hundredths of a world unit a tick, at 60 ticks a second."},
    {"rotationSpeed", BL_NUMBER, AT(rotation_speed), .help = "Degrees a tick."},
    {"weaponDuration", BL_NUMBER, AT(duration), "Hundredths of a second.", BL_NOT_NEGATIVE, .fallback = 5000},
    {"attackCooldown", BL_NUMBER, AT(cooldown), "Ticks between attacks.", WHOLE, .fallback = 5},
    {"ammoUse", BL_INTEGER, AT(ammo_use), "Ammo that an attack takes.", WHOLE, .fallback = 1},
    {"projectiles", BL_INTEGER, AT(projectiles), "Entities that an attack makes.", WHOLE, .fallback = 1},
    {"textureAtlas", BL_TEXT, AT(texture_atlas), .help = "The libGDX atlas of the attack."},
    {"imagePath", BL_TEXT, AT(image), .help = "The picture of the weapon when held."},
    {"iconPath", BL_TEXT, BL_NOT_KEPT, .help = "Its picture in the game's menus."},
    {"imageScale", BL_NUMBER, AT(image_scale), "The attack's size.", BL_NOT_NEGATIVE, .fallback = 1},
    {"staticImageScale", BL_NUMBER, AT(static_image_scale), "Its size when held; 0 hides it.", BL_NOT_NEGATIVE,
     .fallback = 1},
    {"animationType", BL_INTEGER, AT(animation_type), "Which of the game's sprite layouts the atlas had.", BL_RETIRED},
    {"initialRotationOffset", BL_NUMBER, AT(initial_rotation_offset), "Degrees off the aim.", BL_RETIRED},
    {"imageRotationOffset", BL_NUMBER, AT(image_rotation_offset), "Degrees that the sprite is turned.", BL_RETIRED},
    {"sound", BL_OBJECT, AT(sounds), "What it sounds like.", .shape = &sounds_shape},
    {"spritePath", BL_TEXT, BL_NOT_KEPT,
     .help = "Any entity of the game has this and the three below. A weapon uses none."},
    {"position", BL_OPEN, BL_NOT_KEPT, .help = "`x` and `y`."},
    {"scale", BL_OPEN, BL_NOT_KEPT, .help = "`x` and `y`."},
    {"requiredTextures", BL_TEXTS, BL_NOT_KEPT, .help = "Paths."},
};
const bl_shape bl_arsenal_weapon_shape = {"weapon", BL_FIELDS(bl_arsenal_weapon, weapon_fields)};

static void check_slot(bl_json *json, const bl_arsenal_weapon *weapon) {
    if (!weapon->slot || bl_names_find(bl_names_of(slots), weapon->slot) >= 0)
        return;
    const char *hint = bl_suggest(json, bl_names_of(slots), weapon->slot);
    if (*hint)
        bl_report(json, BL_WARNING, "unknown-value", bl_field_place(weapon->source, "slotType"),
                  "\"%.80s\" makes a slot of its own.%s", weapon->slot, hint);
}

static const char *follow(bl_reader *reader, const bl_json_value *value, const char *noun) {
    const bl_listing *file = bl_refer_to_path(reader, value, noun);
    return file ? file->path : NULL;
}

static void open_atlas(bl_reader *reader, bl_arsenal_weapon *weapon) {
    const bl_json_value *value = bl_json_given(weapon->source, "textureAtlas");
    const bl_atlas *atlas = weapon->atlas =
        bl_reader_open(reader, value, bl_refer_to_path(reader, value, "atlas"), &bl_atlas_format, NULL);
    for (int i = 0; atlas && i < atlas->page_count; i++) {
        if (atlas->pages[i].path)
            bl_refer_through(reader, value, atlas->path, atlas->pages[i].image, atlas->pages[i].path);
        else
            bl_report(reader->json, BL_WARNING, "missing-file", value, "The picture \"%.200s\" is not beside \"%s\".",
                      atlas->pages[i].image, atlas->path);
    }
}

static void settle_weapon(bl_reader *reader, bl_arsenal_weapon *weapon) {
    weapon->key = weapon->source->key;
    if (bl_text_is_blank(weapon->key))
        bl_fault(reader, "blank", weapon->source, "This weapon's key is blank. Give it a name.");
    check_slot(reader->json, weapon);
    if (weapon->projectiles == 0)
        bl_report(reader->json, BL_WARNING, "out-of-range", bl_field_place(weapon->source, "projectiles"),
                  "With no projectiles an attack does nothing. Make it 1 or more.");
    for (int i = 0; i < weapon->sounds.count; i++) {
        bl_sound_cue *cue = (bl_sound_cue *)&weapon->sounds.cues[i];
        cue->cue = cue->source->key;
        if (!bl_json_is(cue->source, BL_JSON_STRING))
            bl_fault(reader, "wrong-type", cue->source, "A sound must be a path in quotes, not an object.");
        cue->path = follow(reader, cue->source, "sound");
        cue->loops = bl_text_equal(cue->cue, "mid");
        if (bl_text_equal(cue->cue, "stop") && !bl_text_is_blank(cue->file))
            bl_report_at(reader->json, BL_WARNING, "unused-key", cue->source, cue->source->key_start,
                         "The game never plays \"stop\". Call it \"end\" to hear it when the attack ends.");
    }
    weapon->image_path = follow(reader, bl_json_given(weapon->source, "imagePath"), "picture");
    follow(reader, bl_json_given(weapon->source, "iconPath"), "picture");
    open_atlas(reader, weapon);
}

static bl_reading read_arsenal(bl_reader *reader) {
    bl_json *json = reader->json;
    if (!bl_json_is(json->root, BL_JSON_OBJECT)) {
        bl_fault(reader, "wrong-type", json->root, "An arsenal must be an object of weapons by key, not %s.",
                 bl_json_type_name(json->root));
        return (bl_reading){0};
    }
    bl_arsenal_file *file = bl_reader_take(reader, 1, sizeof *file);
    if (!file)
        return (bl_reading){0};
    bl_arsenal_weapon *weapons =
        bl_read_items(reader, json->root, &bl_arsenal_weapon_shape, &file->arsenal.weapon_count);
    file->arsenal.weapons = weapons;
    file->by_key.arena = file->slots_by_name.arena = file->upgrades_by_key.arena = json->arena;
    for (int i = 0; i < file->arsenal.weapon_count; i++) {
        settle_weapon(reader, &weapons[i]);
        bl_table_put(&file->by_key, weapons[i].key, &weapons[i]);
    }
    bl_arsenal_settle(reader, file, weapons);
    return (bl_reading){file, NULL, bl_counted(json->arena, file->arsenal.weapon_count, "weapon")};
}

/** Any game's items may have a slot and a cooldown, so a few such keys among others of its own prove nothing. */
static bool is_weapon(const bl_json_value *member) {
    static const char *const marks[] = {"weaponSpeed", "textureAtlas", NULL};
    static const char *const usual[] = {"slotType",   "weaponDuration", "attackCooldown",        "ammoUse",
                                        "imageScale", "animationType",  "initialRotationOffset", "imageRotationOffset",
                                        NULL};
    const char *slot = bl_json_text(member, "slotType");
    int mark_count = bl_count_keys(member, marks) + (slot && bl_names_find(bl_names_of(slots), slot) >= 0);
    int usual_count = bl_count_keys(member, usual);
    return (mark_count && mark_count + usual_count >= 3) ||
           ((mark_count || usual_count >= 2) && bl_has_only_fields(member, &bl_arsenal_weapon_shape));
}

static bool is_arsenal(const char *path, const bl_json_value *root) {
    (void)path;
    return bl_most_members(root, is_weapon);
}

const bl_arsenal *bl_document_arsenal(const bl_document *document) {
    return bl_document_content(document, &bl_arsenals_kind);
}

const bl_arsenal_weapon *bl_arsenal_find(const bl_arsenal *arsenal, const char *key) {
    return bl_table_get(&((const bl_arsenal_file *)arsenal)->by_key, key);
}

int bl_arsenal_find_slot(const bl_arsenal *arsenal, const char *name) {
    const bl_arsenal_slot *slot = name ? bl_table_get(&((const bl_arsenal_file *)arsenal)->slots_by_name, name) : NULL;
    return slot ? (int)(slot - arsenal->slots) : -1;
}

static const bl_operation operations[] = {
    {"GET", "resolved", bl_arsenal_resolve},
    {"GET", "upgrades", bl_arsenal_list_upgrades},
    {"GET", "weapons/*/atlas", bl_arsenal_show_atlas},
    {"POST", "simulate", bl_arsenal_simulate},
    {"GET", "balance", bl_arsenal_balance},
    BL_SHEET_OPERATIONS,
};

static const bl_operation edits[] = {BL_SHEET_EDITS, BL_MEND_EDIT};

const bl_kind bl_arsenals_kind = {
    .name = "arsenals",
    .merge_rules = bl_arsenals_merge_rules,
    .noun = "arsenal",
    .extension = ".json",
    .folder = "configs",
    .shape = &bl_arsenal_weapon_shape,
    .syntax = &bl_libgdx_json,
    .key_pattern = "\\S",
    .sheet_key = "key",
    .recognises = is_arsenal,
    .read = read_arsenal,
    .operations = operations,
    .operation_count = BL_COUNT(operations),
    .edits = BL_FOR_TOOLS(edits),
    .edit_count = BL_COUNT(edits),
    .side_shape = &bl_arsenal_side_shape,
};

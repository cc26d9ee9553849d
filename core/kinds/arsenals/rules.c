/* The side file, and the defaults without one: each weapon's controller and its numbers, and the slots. */
#include "kinds/arsenals/arsenal.h"
#include "kinds/arsenals/combat.h"

#include <string.h>

typedef struct slot_entry {
    const bl_json_value *source;
    int ammo;
    double reload_seconds;
} slot_entry;

typedef struct side_file {
    const bl_json_value *source;
    slot_entry *slots;
    int slot_count;
    bl_rules_entry *weapons;
    int weapon_count;
    bl_upgrade_entry *upgrades;
    int upgrade_count;
} side_file;

enum { RELOAD_SECONDS = 2, AMOUNT = BL_NOT_NEGATIVE | BL_NO_DEFAULT };

#define AT(member) BL_AT(bl_rules_entry, rules.member)

static const bl_field rules_fields[] = {
    {"controller", BL_TEXT, AT(controller),
     .help = "`swing`, `chargedSwing`, `burst`, `straight`, `boomerang`, `lob`, `swarm`, `homing`, `drop`, or one that "
             "the game registers. It gives the other fields their defaults."},
    {"distance", BL_NUMBER, AT(distance), "World units from the player, at the start.", AMOUNT},
    {"angle", BL_NUMBER, AT(angle), "Degrees off the aim, at the start.", BL_NO_DEFAULT},
    {"spread", BL_NUMBER, AT(spread), "Degrees across the fan of entities.", AMOUNT},
    {"delay", BL_NUMBER, AT(delay), "Seconds before the first entity.", AMOUNT},
    {"stagger", BL_NUMBER, AT(stagger), "Seconds from the first entity to the last.", AMOUNT},
    {"sweep", BL_NUMBER, AT(sweep), "Above 0, an entity holds still until this many seconds are left.", AMOUNT},
    {"rest", BL_NUMBER, AT(rest), "Seconds at its end for which an entity holds still.", AMOUNT},
    {"startSpeed", BL_NUMBER, AT(start_speed), "In place of `weaponSpeed`.", BL_NO_DEFAULT},
    {"acceleration", BL_NUMBER, AT(acceleration), "Added to the speed each tick.", BL_NO_DEFAULT},
    {"slowest", BL_NUMBER, AT(slowest), "The least that an entity's speed is multiplied by.", AMOUNT},
    {"fastest", BL_NUMBER, AT(fastest), "The most.", AMOUNT},
    {"radius", BL_NUMBER, AT(radius), "Of the circle that hits. Without it, half of `imageScale`.", AMOUNT},
    {"followsPlayer", BL_FLAG, AT(follows_player), "Entities move when the player does.", BL_NO_DEFAULT},
    {"explosionDamage", BL_NUMBER, AT(explosion_damage), "Points that the blast takes from each target.", AMOUNT},
    {"explosionRadius", BL_NUMBER, AT(explosion_radius), "0 for no explosion.", AMOUNT},
    {"explosionSeconds", BL_NUMBER, AT(explosion_seconds), "How long the blast is drawn growing.", AMOUNT},
    {"animation", BL_TEXT, AT(animation), .help = "The name of its regions in the atlas."},
    {"frameSeconds", BL_NUMBER, AT(frame_seconds), "How long each region shows.", BL_POSITIVE | BL_NO_DEFAULT},
    {"loops", BL_FLAG, AT(loops), "The animation repeats.", BL_NO_DEFAULT},
    {"parameters", BL_OPEN, AT(parameters), .help = "For the game's own controller."},
};
const bl_shape bl_rules_shape = {"attack", BL_FIELDS(bl_rules_entry, rules_fields),
                                 .given_offset = offsetof(bl_rules_entry, given)};

static const bl_field slot_fields[] = {
    {"ammo", BL_INTEGER, BL_AT(slot_entry, ammo), "When full. Without it: `melee` 30, `ranged` 10, any other 100.",
     AMOUNT, .fallback = -1},
    {"reloadSeconds", BL_NUMBER, BL_AT(slot_entry, reload_seconds), "How long a reload takes.", BL_NOT_NEGATIVE,
     .fallback = RELOAD_SECONDS},
};
static const bl_shape slot_shape = {"slot", BL_FIELDS(slot_entry, slot_fields)};

static const bl_field upgrade_fields[] = {
    {"weapon", BL_TEXT, BL_AT(bl_upgrade_entry, weapon), "Its key.", BL_REQUIRED},
    {"after", BL_TEXT, BL_AT(bl_upgrade_entry, after),
     .help = "The weapon that unlocks it. Without one, the player has it from the start."},
    {"cost", BL_NUMBER, BL_AT(bl_upgrade_entry, cost), "In the game's own currency.", BL_NOT_NEGATIVE},
};
static const bl_shape upgrade_shape = {"upgrade", BL_FIELDS(bl_upgrade_entry, upgrade_fields)};

static const bl_field side_fields[] = {
    {"schemaVersion", BL_TEXT, BL_NOT_KEPT, "The format's version.", .fallback_text = "1.0"},
    {"slots", BL_MAP, BL_LIST_AT(side_file, slots, slot_count), "By `slotType`.", .shape = &slot_shape},
    {"weapons", BL_MAP, BL_LIST_AT(side_file, weapons, weapon_count), "By the weapon's key.", .shape = &bl_rules_shape},
    {"upgrades", BL_LIST, BL_LIST_AT(side_file, upgrades, upgrade_count), "The upgrade tree.", .shape = &upgrade_shape},
};
const bl_shape bl_arsenal_side_shape = {"side file", BL_FIELDS(side_file, side_fields)};

#define EVEN .slowest = 1, .fastest = 1
#define LOOPING .frame_seconds = 0.07, .loops = true
#define GRENADE .explosion_damage = 20, .explosion_radius = 2.5, .explosion_seconds = 0.3

static const bl_attack_rules controllers[BL_CONTROLLER_COUNT] = {
    {"swing", .type = BL_SWING, .distance = 0.8, .angle = 25, EVEN, .follows_player = true, .frame_seconds = 0.1},
    {"chargedSwing", .type = BL_CHARGED_SWING, .distance = 0.8, .angle = 25, .sweep = 0.3, .rest = 0.15, EVEN,
     .follows_player = true, .frame_seconds = 0.04},
    {"burst", .type = BL_BURST, .distance = 0.5, .spread = 90, .stagger = 0.1, .slowest = 0.7, .fastest = 1.5, LOOPING},
    {"straight", .type = BL_STRAIGHT, .distance = 0.5, EVEN, LOOPING},
    {"boomerang", .type = BL_BOOMERANG, .distance = 0.8, .angle = 75, EVEN, .follows_player = true, LOOPING},
    {"lob", .type = BL_LOB, .distance = 0.8, .angle = 45, EVEN, GRENADE, LOOPING},
    {"swarm", .type = BL_SWARM, .distance = 0.5, .spread = 30, .delay = 0.1, .stagger = 1.2, .start_speed = 2,
     .acceleration = 0.3, EVEN, GRENADE, LOOPING},
    {"homing", .type = BL_HOMING, .distance = 0.5, EVEN, GRENADE, LOOPING},
    {"drop", .type = BL_DROP, .delay = 0.8, EVEN, .explosion_damage = 50, .explosion_radius = 50,
     .explosion_seconds = 1.5, .frame_seconds = 1.4},
};

static int find_controller(const char *name) {
    return name ? bl_names_find(BL_NAMES(controllers, BL_CONTROLLER_COUNT, controller), name) : -1;
}

static bool goes_by(const char *key, const char *name) {
    if (!key)
        return false;
    bool has_prefix = bl_text_starts_with(key, "MELEE_") || bl_text_starts_with(key, "RANGED_");
    return strcmp(has_prefix ? strchr(key, '_') + 1 : key, name) == 0;
}

static bl_controller_type usual_controller(const bl_arsenal_weapon *weapon) {
    static const struct {
        const char *name;
        bl_controller_type type;
    } known[] = {{"LASER_SWORD", BL_CHARGED_SWING},
                 {"BEE_STING", BL_BURST},
                 {"BOOMERANG", BL_BOOMERANG},
                 {"BLUEMERANG", BL_BOOMERANG},
                 {"GRENADE", BL_LOB},
                 {"MISSILES", BL_SWARM},
                 {"HOMING", BL_HOMING},
                 {"NUKE", BL_DROP}};
    for (int i = 0; i < BL_COUNT(known); i++)
        if (goes_by(weapon->key, known[i].name) || goes_by(weapon->type, known[i].name))
            return known[i].type;
    if (bl_text_equal(weapon->slot, "ranged"))
        return BL_STRAIGHT;
    return bl_text_equal(weapon->slot, "melee") || weapon->rotation_speed != 0 ? BL_SWING : BL_STRAIGHT;
}

static bl_attack_rules rules_of(const bl_arsenal_weapon *weapon, const bl_rules_entry *entry) {
    int named = entry ? find_controller(entry->rules.controller) : -1;
    bl_rules_entry result = {.rules = controllers[named < 0 ? (int)usual_controller(weapon) : named]};
    result.rules.radius = weapon->image_scale / 2;
    result.rules.animation = "ATTACK";
    if (result.rules.type != BL_SWARM)
        result.rules.start_speed = weapon->speed;
    for (int i = 0; entry && i < BL_COUNT(rules_fields); i++) {
        const bl_field *field = &rules_fields[i];
        size_t size = field->type == BL_NUMBER ? sizeof(double)
                      : field->type == BL_FLAG ? sizeof(bool)
                                               : sizeof(void *);
        if ((entry->given >> i) & 1U)
            memcpy((char *)&result + field->offset, (const char *)entry + field->offset, size);
    }
    const bl_json_value *given = entry ? entry->source : NULL;
    result.rules.quickens =
        result.rules.type == BL_SWARM && !bl_json_given(given, "delay") && !bl_json_given(given, "stagger");
    if (result.rules.quickens)
        result.rules.stagger = bl_missile_delay(weapon->projectiles - 1) - bl_missile_delay(0);
    return result.rules;
}

/** NAME1 faces right and NAME2 left; NAME alone serves both. */
static bool find_sides(bl_arena *arena, const bl_atlas *atlas, const char *name, const bl_atlas_animation *sides[2]) {
    sides[0] = bl_atlas_find(atlas, bl_arena_print(arena, "%s1", name));
    sides[0] = sides[0] ? sides[0] : bl_atlas_find(atlas, name);
    sides[1] = sides[0] ? bl_atlas_find(atlas, bl_arena_print(arena, "%s2", name)) : NULL;
    sides[1] = sides[1] ? sides[1] : sides[0];
    return sides[0] != NULL;
}

static void choose_animations(bl_arena *arena, bl_arsenal_weapon *weapon) {
    const char *name = weapon->rules.animation;
    if (!find_sides(arena, weapon->atlas, name, weapon->attacking))
        weapon->attacking[0] = weapon->attacking[1] = weapon->atlas->animations;
    if (!find_sides(arena, weapon->atlas, bl_arena_print(arena, "PRE_%s", name), weapon->charging))
        memcpy(weapon->charging, weapon->attacking, sizeof weapon->charging);
}

const bl_arsenal_weapon *bl_arsenal_expect(bl_json *json, const bl_arsenal *arsenal, const bl_json_value *place,
                                           const char *key) {
    const bl_arsenal_weapon *weapon = bl_arsenal_find(arsenal, key);
    if (!weapon)
        bl_report(json, BL_WARNING, "unknown-weapon", place, "The arsenal has no weapon \"%.80s\".%s", key,
                  bl_suggest(json, BL_NAMES(arsenal->weapons, arsenal->weapon_count, key), key));
    return weapon;
}

static void check_entry(bl_json *json, const bl_arsenal *arsenal, const bl_rules_entry *entry) {
    const bl_arsenal_weapon *weapon = bl_arsenal_expect(json, arsenal, entry->source, entry->source->key);
    if (!weapon)
        return;
    bl_attack_rules rules = rules_of(weapon, entry);
    if (find_controller(rules.controller) < 0) {
        const char *hint = bl_suggest(json, BL_NAMES(controllers, BL_CONTROLLER_COUNT, controller), rules.controller);
        bl_report(json, *hint ? BL_WARNING : BL_INFO, "own-controller", bl_field_place(entry->source, "controller"),
                  "\"%.80s\" is not built in, so the game must register it. Where it doesn't, \"%s\" runs.%s",
                  rules.controller, controllers[rules.type].controller, hint);
    }
    if (entry->rules.explosion_damage > 0 && rules.explosion_radius == 0)
        bl_report(json, BL_WARNING, "unused-key", bl_field_place(entry->source, "explosionDamage"),
                  "Nothing explodes while \"explosionRadius\" is 0. Set that too.");
    const bl_atlas *atlas = weapon->atlas;
    const bl_atlas_animation *sides[2];
    if (atlas && entry->rules.animation && !find_sides(json->arena, atlas, rules.animation, sides))
        bl_report(json, BL_WARNING, "unknown-region", bl_field_place(entry->source, "animation"),
                  "\"%s\" has no region \"%.80s\", so its first is shown.%s", atlas->path, rules.animation,
                  bl_suggest(json, BL_NAMES(atlas->animations, atlas->animation_count, name), rules.animation));
}

static void add_slot(bl_arsenal_file *file, bl_arsenal_slot *slots, const char *name, int ammo) {
    bl_arsenal_slot *slot = &slots[file->arsenal.slot_count];
    if (name && !bl_table_claim(&file->slots_by_name, name, slot)) {
        *slot = (bl_arsenal_slot){name, ammo, RELOAD_SECONDS};
        file->arsenal.slot_count++;
    }
}

static void list_slots(bl_reader *reader, bl_arsenal_file *file) {
    bl_arsenal_slot *slots = bl_reader_take(reader, file->arsenal.weapon_count + 2, sizeof *slots);
    if (!slots)
        return;
    file->arsenal.slots = slots;
    add_slot(file, slots, "melee", 30);
    add_slot(file, slots, "ranged", 10);
    for (int i = 0; i < file->arsenal.weapon_count; i++)
        add_slot(file, slots, file->arsenal.weapons[i].slot, 100);
}

static void check_side_file(bl_reader *reader, const bl_arsenal *arsenal, const side_file *side) {
    for (int i = 0; i < side->slot_count; i++) {
        if (bl_arsenal_find_slot(arsenal, side->slots[i].source->key) < 0)
            bl_report(reader->json, BL_WARNING, "unknown-slot", side->slots[i].source,
                      "No weapon has the slot \"%.80s\".%s", side->slots[i].source->key,
                      bl_suggest(reader->json, BL_NAMES(arsenal->slots, arsenal->slot_count, name),
                                 side->slots[i].source->key));
    }
    for (int i = 0; i < side->weapon_count; i++)
        check_entry(reader->json, arsenal, &side->weapons[i]);
    bl_upgrades_check(reader, arsenal, side->upgrades, side->upgrade_count);
}

static void settle_weapon(bl_json *json, const bl_arsenal *arsenal, bl_arsenal_weapon *weapon,
                          const bl_rules_entry *entry) {
    weapon->rules = rules_of(weapon, entry);
    if (weapon->atlas)
        choose_animations(json->arena, weapon);
    int slot = bl_arsenal_find_slot(arsenal, weapon->slot);
    if (slot >= 0 && weapon->ammo_use > arsenal->slots[slot].ammo)
        bl_report(json, BL_WARNING, "out-of-range", bl_field_place(weapon->source, "ammoUse"),
                  "An attack takes %d ammo and the slot \"%.80s\" holds %d, so this weapon can never attack.",
                  weapon->ammo_use, weapon->slot, arsenal->slots[slot].ammo);
}

void bl_arsenal_settle(bl_reader *reader, bl_arsenal_file *file, bl_arsenal_weapon *weapons) {
    bl_arena *arena = reader->json->arena;
    side_file side = {0};
    list_slots(reader, file);
    bl_reader *side_reader = arena->failed ? NULL : bl_read_side_file(reader, &side);
    if (side_reader)
        check_side_file(side_reader, &file->arsenal, &side);
    if (!side_reader || side_reader->json->error_count || arena->failed)
        side = (side_file){0};
    for (int i = 0; i < side.slot_count; i++) {
        const slot_entry *entry = &side.slots[i];
        bl_arsenal_slot *slot = bl_table_get(&file->slots_by_name, entry->source->key);
        if (slot)
            *slot = (bl_arsenal_slot){slot->name, entry->ammo < 0 ? slot->ammo : entry->ammo, entry->reload_seconds};
    }
    bl_table entries = {.arena = arena};
    for (int i = 0; i < side.weapon_count; i++)
        bl_table_put(&entries, side.weapons[i].source->key, &side.weapons[i]);
    for (int i = 0; i < file->arsenal.weapon_count; i++)
        settle_weapon(reader->json, &file->arsenal, &weapons[i], bl_table_get(&entries, weapons[i].key));
    bl_upgrades_build(arena, file, side.upgrades, side.upgrade_count);
}

/* The player's inventory, and the attacks that it allows. */
#include "kinds/arsenals/combat.h"

#include "base/maths.h"
#include "base/text.h"

enum { MOST_ENTITIES = 10000 };

const char *bl_combat_reason(bl_combat_answer answer) {
    static const char *const reasons[] = {NULL, "empty", "reloading", "cooldown", "ammo", "room"};
    return (unsigned)answer < BL_COUNT(reasons) ? reasons[answer] : NULL;
}

static bl_slot_state *full_slots(const bl_allocator *allocator, const bl_arsenal *arsenal) {
    bl_slot_state *slots = bl_allocate(allocator, (size_t)arsenal->slot_count, sizeof *slots);
    for (int i = 0; slots && i < arsenal->slot_count; i++)
        slots[i].ammo = arsenal->slots[i].ammo;
    return slots;
}

bl_combat *bl_combat_create(const bl_arsenal *arsenal, const bl_combat_options *options) {
    bl_combat_options given = options ? *options : (bl_combat_options){0};
    given.most_entities = given.most_entities > 0 ? given.most_entities : MOST_ENTITIES;
    bl_combat *combat = bl_allocate(&given.allocator, 1, sizeof *combat);
    bl_slot_state *slots = combat ? full_slots(&given.allocator, arsenal) : NULL;
    if (!slots) {
        bl_free(&given.allocator, combat);
        return NULL;
    }
    *combat = (bl_combat){arsenal, given, {.cursor = {1, 0}}, slots};
    for (int i = arsenal->upgrade_count - 1; i >= 0; i--)
        if (!arsenal->upgrades[i].after)
            bl_combat_give(combat, NULL, arsenal->upgrades[i].weapon->key);
    return combat;
}

void bl_combat_destroy(bl_combat *combat) {
    if (!combat)
        return;
    bl_allocator allocator = combat->options.allocator;
    for (int i = 0; i < combat->entity_count; i++)
        bl_free(&allocator, combat->entities[i].touched);
    bl_free(&allocator, combat->entities);
    bl_free(&allocator, combat->slots);
    bl_free(&allocator, combat);
}

static void remove_ended(bl_combat *combat, int first) {
    int kept = first;
    for (int i = first; i < combat->entity_count; i++) {
        if (combat->entities[i].has_ended)
            bl_free(&combat->options.allocator, combat->entities[i].touched);
        else if (kept++ != i)
            combat->entities[kept - 1] = combat->entities[i];
    }
    combat->entity_count = kept;
}

static bool fits(const bl_arsenal_weapon *weapon, const char *slot) {
    return weapon && (!weapon->slot || bl_text_equal(weapon->slot, slot));
}

static void move_entity(bl_combat *combat, bl_live_entity *live, const bl_arsenal *arsenal) {
    bl_attack_entity *entity = &live->entity;
    const bl_arsenal_weapon *weapon = bl_arsenal_find(arsenal, entity->weapon->key);
    live->has_ended = !weapon;
    if (!weapon && entity->age >= 0)
        bl_combat_announce(combat, (bl_combat_event){BL_ENTITY_ENDED, entity});
    if (weapon && weapon->atlas != entity->weapon->atlas)
        entity->frame = NULL;
    entity->weapon = weapon;
}

bool bl_combat_use(bl_combat *combat, const bl_arsenal *arsenal) {
    const bl_arsenal *old = combat->arsenal;
    bl_slot_state *slots = full_slots(&combat->options.allocator, arsenal);
    if (!slots)
        return false;
    for (int i = 0; i < old->slot_count; i++) {
        bl_slot_state state = combat->slots[i];
        int at = bl_arsenal_find_slot(arsenal, old->slots[i].name);
        const bl_arsenal_weapon *weapon = state.weapon ? bl_arsenal_find(arsenal, state.weapon->key) : NULL;
        if (at >= 0)
            slots[at] = (bl_slot_state){fits(weapon, old->slots[i].name) ? weapon : NULL,
                                        state.ammo < slots[at].ammo ? state.ammo : slots[at].ammo, state.cooldown};
    }
    int equipped = bl_arsenal_find_slot(arsenal, old->slots[combat->player.slot].name);
    int reloading = bl_arsenal_find_slot(arsenal, old->slots[combat->reloading_slot].name);
    combat->player.slot = equipped < 0 ? 0 : equipped;
    combat->player.reloading = reloading < 0 ? 0 : combat->player.reloading;
    combat->reloading_slot = reloading < 0 ? 0 : reloading;
    bl_free(&combat->options.allocator, combat->slots);
    combat->slots = slots;
    combat->arsenal = arsenal;
    for (int i = 0; i < combat->entity_count; i++)
        move_entity(combat, &combat->entities[i], arsenal);
    remove_ended(combat, 0);
    return true;
}

void bl_combat_set_targets(bl_combat *combat, bl_target *targets, int count) {
    combat->targets = targets;
    combat->target_count = count;
}

bool bl_combat_give(bl_combat *combat, const char *slot, const char *key) {
    const bl_arsenal_weapon *weapon = key ? bl_arsenal_find(combat->arsenal, key) : NULL;
    slot = slot || !weapon ? slot : weapon->slot;
    int index = bl_arsenal_find_slot(combat->arsenal, slot);
    if (index < 0 || (key && !fits(weapon, slot)))
        return false;
    combat->slots[index].weapon = weapon;
    return true;
}

bool bl_combat_equip(bl_combat *combat, const char *slot) {
    int index = bl_arsenal_find_slot(combat->arsenal, slot);
    if (index >= 0)
        combat->player.slot = index;
    return index >= 0;
}

void bl_combat_move(bl_combat *combat, bl_point to) {
    bl_point from = combat->player.at;
    combat->player.at = to;
    combat->work += (uint64_t)combat->entity_count;
    for (int i = 0; i < combat->entity_count; i++) {
        bl_attack_entity *entity = &combat->entities[i].entity;
        if (entity->weapon->rules.follows_player)
            entity->at = (bl_point){entity->at.x + (to.x - from.x), entity->at.y + (to.y - from.y)};
    }
}

void bl_combat_aim(bl_combat *combat, bl_point cursor) {
    combat->player.cursor = cursor;
}

static bool make_room(bl_combat *combat, int more) {
    if (more > combat->options.most_entities - combat->entity_count)
        return false;
    int needed = combat->entity_count + more, most = combat->options.most_entities;
    if (needed <= combat->entity_room)
        return true;
    int room = needed > most / 2 ? most : needed * 2;
    bl_live_entity *entities =
        bl_reallocate(&combat->options.allocator, combat->entities, (size_t)room * sizeof *entities);
    combat->failed |= !entities;
    if (entities) {
        combat->entities = entities;
        combat->entity_room = room;
    }
    return entities != NULL;
}

static void add_entity(bl_combat *combat, const bl_arsenal_weapon *weapon, int sequence) {
    const bl_player *player = &combat->player;
    bl_live_entity *live = &combat->entities[combat->entity_count++];
    *live = (bl_live_entity){{weapon, combat->attack_count, sequence, .lifetime = bl_ticks_in(weapon->duration / 100),
                              .click = player->cursor, .aim = bl_bearing(player->at, player->cursor), .at = player->at,
                              .health = weapon->health, .seed = (uint64_t)(bl_random(&combat->options.seed) * 0x1p53)}};
    bl_entity_plan(&live->entity);
    live->entity.age = -live->entity.delay;
    combat->work++;
    if (live->entity.age == 0)
        bl_entity_run(combat, live);
}

static bl_combat_answer readiness(const bl_combat *combat) {
    if (combat->player.reloading)
        return BL_RELOADING;
    return combat->slots[combat->player.slot].cooldown ? BL_COOLING_DOWN : BL_ACCEPTED;
}

bl_combat_answer bl_combat_attack(bl_combat *combat, bl_point at) {
    bl_slot_state *slot = &combat->slots[combat->player.slot];
    const bl_arsenal_weapon *weapon = slot->weapon;
    combat->player.cursor = at;
    if (!weapon)
        return BL_NO_WEAPON;
    if (readiness(combat) != BL_ACCEPTED)
        return readiness(combat);
    if (weapon->ammo_use > slot->ammo)
        return BL_NO_AMMO;
    if (!make_room(combat, weapon->projectiles))
        return BL_NO_ROOM;
    slot->ammo -= weapon->ammo_use;
    slot->cooldown = bl_ticks_in(weapon->cooldown / BL_TICKS_A_SECOND);
    int first = combat->entity_count;
    for (int sequence = 0; sequence < weapon->projectiles; sequence++)
        add_entity(combat, weapon, sequence);
    combat->attack_count++;
    remove_ended(combat, first);
    return BL_ACCEPTED;
}

static void refill(bl_combat *combat) {
    combat->slots[combat->reloading_slot].ammo = combat->arsenal->slots[combat->reloading_slot].ammo;
}

bl_combat_answer bl_combat_reload(bl_combat *combat) {
    if (readiness(combat) != BL_ACCEPTED)
        return readiness(combat);
    combat->reloading_slot = combat->player.slot;
    combat->player.reloading = bl_ticks_in(combat->arsenal->slots[combat->player.slot].reload_seconds);
    if (!combat->player.reloading)
        refill(combat);
    return BL_ACCEPTED;
}

void bl_combat_tick(bl_combat *combat) {
    bl_slot_state *slot = &combat->slots[combat->player.slot];
    slot->cooldown -= slot->cooldown > 0;
    if (combat->player.reloading && --combat->player.reloading == 0)
        refill(combat);
    combat->work += (uint64_t)combat->entity_count + 1;
    for (int i = 0; i < combat->entity_count; i++)
        if (++combat->entities[i].entity.age >= 0)
            bl_entity_run(combat, &combat->entities[i]);
    remove_ended(combat, 0);
}

const bl_player *bl_combat_player(const bl_combat *combat) {
    return &combat->player;
}

const bl_slot_state *bl_combat_slots(const bl_combat *combat) {
    return combat->slots;
}

const bl_attack_entity *bl_combat_entity(const bl_combat *combat, int index) {
    return index >= 0 && index < combat->entity_count ? &combat->entities[index].entity : NULL;
}

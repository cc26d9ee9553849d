/* Each weapon's figures, measured by running it against a dummy that stands still on the line of the aim. */
#include "base/number.h"
#include "kinds/arsenals/arsenal.h"
#include "kinds/arsenals/combat.h"
#include "json/writer.h"

#include <math.h>

enum {
    DISTANCES_TRIED = 32,
    MOST_ATTACKS = 60, /**< Of a magazine that are fired; the rest are taken to be like them. */
    LONGEST_FIGHT = 120 * BL_TICKS_A_SECOND,
    FAR_AWAY = 1000000
};

#define DUMMY_RADIUS 0.5
#define NEAREST 1.0

typedef struct bench {
    bl_call *call;
    bl_outcome outcome;
    uint64_t work;
    double health, distance, seed;
    const bl_arsenal_weapon *weapon;
    const bl_arsenal_slot *slot;
} bench;

/** One run: the player attacks as soon as that is allowed, and reloads when the ammo is too low. */
typedef struct trial {
    double distance; /**< FAR_AWAY for no dummy. */
    int attacks;     /**< How many to make; 0 for as many as it takes to kill. */
    double damage, reach;
    int made;
    int ready_tick; /**< When the cooldown of the last attack ended. */
    int kill_tick;  /**< -1 for never. */
} trial;

static void note_reach(trial *t, const bl_attack_entity *entity, double radius) {
    t->reach = fmax(t->reach, bl_distance((bl_point){0}, entity->at) + radius);
}

static void note_place(trial *t, const bl_attack_entity *entity) {
    if (entity->age >= 0 && entity->weapon->damage > 0)
        note_reach(t, entity, entity->weapon->rules.radius);
}

static void hear(void *context, const bl_combat_event *event) {
    trial *t = context;
    if (event->target)
        t->damage += event->damage;
    else if (event->change == BL_ENTITY_EXPLODED && event->damage > 0)
        note_reach(t, event->entity, event->entity->weapon->rules.explosion_radius);
    else if (event->change == BL_ENTITY_ENDED)
        note_place(t, event->entity);
}

/** Returns false when the trial is over. */
static bool play_tick(trial *t, bl_combat *combat, const bl_target *dummy, int tick) {
    bl_combat_tick(combat);
    bool wants_more = !t->attacks || t->made < t->attacks;
    bl_combat_answer answer = wants_more ? bl_combat_attack(combat, dummy->at) : BL_COOLING_DOWN;
    if (answer == BL_ACCEPTED) {
        int cooldown = combat->slots[combat->player.slot].cooldown;
        t->made++;
        t->ready_tick = tick + (cooldown ? cooldown : 1);
    } else if (answer == BL_NO_AMMO) {
        bl_combat_reload(combat);
    }
    for (int i = 0; t->distance == FAR_AWAY && i < combat->entity_count; i++)
        note_place(t, &combat->entities[i].entity);
    t->kill_tick = dummy->health > 0 ? -1 : tick;
    if (t->attacks)
        return combat->entity_count || (t->made < t->attacks && tick < LONGEST_FIGHT);
    return dummy->health > 0 && tick < LONGEST_FIGHT;
}

static trial run(bench *b, double distance, int attacks) {
    trial t = {distance, attacks, .kill_tick = -1};
    bl_target dummy = {0, {distance, 0}, DUMMY_RADIUS, attacks ? HUGE_VAL : b->health};
    bl_arena *arena = b->call->request->json->arena;
    bl_combat *combat = bl_combat_create(
        bl_document_arsenal(b->call->document),
        &(bl_combat_options){(uint64_t)b->seed, .on_event = hear, .context = &t, .allocator = arena->allocator});
    arena->failed |= !combat;
    if (!combat)
        return t;
    bl_combat_give(combat, b->slot->name, b->weapon->key);
    bl_combat_equip(combat, b->slot->name);
    bl_combat_set_targets(combat, &dummy, distance != FAR_AWAY);
    b->work += (uint64_t)combat->arsenal->slot_count + (uint64_t)combat->arsenal->upgrade_count;
    for (int tick = 0; b->outcome == BL_DONE && play_tick(&t, combat, &dummy, tick); tick++)
        b->outcome = bl_arsenal_check_work(b->call, b->work + combat->work);
    b->work += combat->work;
    arena->failed |= combat->failed;
    bl_combat_destroy(combat);
    return t;
}

/** Where one attack does the most, and the nearest of such places. */
static double best_distance(bench *b, double reach) {
    double best = NEAREST, most = 0, stride = fmax(0.25, ceil(fmin(reach, 1000) / DISTANCES_TRIED * 4) / 4);
    for (int i = 0; i <= DISTANCES_TRIED && NEAREST + i * stride <= reach + DUMMY_RADIUS; i++) {
        double damage = run(b, NEAREST + i * stride, 1).damage;
        if (damage > most) {
            most = damage;
            best = NEAREST + i * stride;
        }
    }
    return best;
}

static void write_weapon(bench *b, bl_buffer *out) {
    const bl_arsenal_weapon *weapon = b->weapon;
    int magazine = weapon->ammo_use ? b->slot->ammo / weapon->ammo_use : -1;
    bool is_harmful = magazine && (weapon->damage > 0 || weapon->rules.explosion_damage > 0);
    bool is_anywhere = is_harmful && weapon->rules.type == BL_DROP;
    double reach = is_harmful && !is_anywhere ? run(b, FAR_AWAY, 1).reach : 0;
    double distance = b->distance > 0 ? b->distance : best_distance(b, reach);
    trial burst =
        is_harmful ? run(b, distance, magazine < 0 || magazine > MOST_ATTACKS ? MOST_ATTACKS : magazine) : (trial){0};
    double each = burst.made ? burst.damage / burst.made : 0;
    double period = burst.made ? (double)burst.ready_tick / burst.made : 1;
    double reloading = magazine > 0 ? (double)bl_ticks_in(b->slot->reload_seconds) / magazine : 0;
    int kill_tick = burst.damage > 0 ? run(b, distance, 0).kill_tick : -1;
    bl_write_object(out, NULL);
    bl_write_text(out, "weapon", weapon->key);
    bl_write_text(out, "slot", weapon->slot);
    bl_write_text(out, "controller", weapon->rules.controller);
    bl_write_number(out, "distance", distance);
    bl_write_number(out, "reach", is_anywhere ? HUGE_VAL : reach);
    bl_write_number(out, "attacksPerMagazine", magazine < 0 ? HUGE_VAL : magazine);
    bl_write_number(out, "damagePerAttack", each);
    bl_write_number(out, "burstDps", each * BL_TICKS_A_SECOND / period);
    bl_write_number(out, "sustainedDps", each * BL_TICKS_A_SECOND / (period + reloading));
    bl_write_number(out, "timeToKill", kill_tick < 0 ? HUGE_VAL : (double)kill_tick / BL_TICKS_A_SECOND);
    bl_write_object_end(out);
}

bl_outcome bl_arsenal_balance(bl_call *call) {
    const bl_arsenal *arsenal = bl_document_arsenal(call->document);
    bl_arena *arena = call->request->json->arena;
    bench b = {call, .health = 100};
    if (!bl_call_number(call, "health", 0.001, 1e15, &b.health) ||
        !bl_call_number(call, "distance", 0.001, FAR_AWAY / 10.0, &b.distance) ||
        !bl_call_number(call, "seed", 0, BL_LARGEST_INTEGER, &b.seed))
        return BL_REFUSED;
    const char *key = call->parameter(call->context, "weapon");
    const bl_arsenal_weapon *first = key ? bl_arsenal_ask(call, key) : arsenal->weapons;
    if (!first)
        return BL_NOT_FOUND;
    bl_buffer *out = call->reply;
    out->limit = call->request->limits.reply;
    bl_write_object(out, NULL);
    bl_write_number(out, "health", b.health);
    bl_write_array(out, "weapons");
    for (int i = 0; i < (key ? 1 : arsenal->weapon_count) && b.outcome == BL_DONE && !arena->failed && !out->failed;
         i++) {
        int slot = bl_arsenal_find_slot(arsenal, first[i].slot);
        b.weapon = &first[i];
        b.slot = &arsenal->slots[slot < 0 ? 0 : slot];
        write_weapon(&b, out);
    }
    bl_write_array_end(out);
    bl_write_object_end(out);
    out->failed |= arena->failed;
    return b.outcome == BL_DONE ? bl_call_end(call, "Ask for one weapon with ?weapon=.") : b.outcome;
}

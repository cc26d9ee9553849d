/* The nine built-in controllers. Their numbers are in rules.c. */
#include "base/maths.h"
#include "kinds/arsenals/combat.h"

#include <math.h>

#define HOOK(name) static void name(void *context, bl_attack_entity *entity, const bl_player *player)
#define UNUSED (void)context, (void)player

#define CHARGING_FRAME_SECONDS 0.2

int bl_ticks_in(double seconds) {
    /* 0.1 s is six ticks, though its product with 60 may be a hair more. */
    return (int)bl_clamp(ceil(seconds * BL_TICKS_A_SECOND - 1e-9), 0, 1e9);
}

double bl_bearing(bl_point from, bl_point to) {
    return bl_atan2(to.y - from.y, to.x - from.x) * (180 / BL_PI);
}

double bl_distance(bl_point a, bl_point b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

double bl_entity_random(bl_attack_entity *entity) {
    return bl_random(&entity->seed);
}

static bl_point step(bl_point from, double degrees, double length) {
    double radians = degrees * (BL_PI / 180);
    return (bl_point){from.x + bl_cos(radians) * length, from.y + bl_sin(radians) * length};
}

/** From 0 for the first of an attack to 1 for the last. */
static double rank(const bl_attack_entity *entity, double when_alone) {
    int last = entity->weapon->projectiles - 1;
    return last > 0 ? (double)entity->sequence / last : when_alone;
}

double bl_missile_delay(int sequence) {
    static const int milliseconds[] = {100, 400, 650, 850, 1050, 1200, 1300};
    int last = BL_COUNT(milliseconds) - 1;
    return (sequence > last ? milliseconds[last] + 70.0 * (sequence - last)
                            : milliseconds[sequence < 0 ? 0 : sequence]) /
           1000.0;
}

void bl_entity_plan(bl_attack_entity *entity) {
    const bl_attack_rules *rules = &entity->weapon->rules;
    double share = rules->type == BL_BURST ? bl_entity_random(entity) : rank(entity, 0);
    entity->delay =
        bl_ticks_in(rules->quickens ? bl_missile_delay(entity->sequence) : rules->delay + rules->stagger * share);
    entity->speed =
        rules->start_speed * (rules->slowest + (rules->fastest - rules->slowest) * bl_entity_random(entity));
}

/** 1 to the right and -1 to the left, so that "above the aim" is the same on both sides. */
static double facing(const bl_attack_entity *entity) {
    return fabs(entity->aim) <= 90 ? 1 : -1;
}

static double mirror(const bl_attack_entity *entity) {
    return entity->sequence % 2 ? -1 : 1;
}

bool bl_entity_is_charging(const bl_attack_entity *entity) {
    double sweep = entity->weapon->rules.sweep;
    return sweep > 0 && entity->lifetime - entity->age >= bl_ticks_in(sweep);
}

static double fanned(const bl_attack_entity *entity) {
    return entity->aim + entity->weapon->rules.spread * (rank(entity, 0.5) - 0.5);
}

HOOK(face_aim) {
    UNUSED;
    entity->rotation = fanned(entity);
}

HOOK(face_above_aim) {
    UNUSED;
    entity->rotation = fanned(entity) + entity->weapon->rules.angle * facing(entity);
}

HOOK(face_either_side) {
    UNUSED;
    entity->rotation = fanned(entity) + entity->weapon->rules.angle * mirror(entity);
}

HOOK(face_near_aim) {
    UNUSED;
    const bl_attack_rules *rules = &entity->weapon->rules;
    entity->rotation = entity->aim + rules->angle * facing(entity) + rules->spread * (bl_entity_random(entity) - 0.5);
}

HOOK(face_right) {
    UNUSED;
    entity->rotation = 0;
}

HOOK(curve_down) {
    UNUSED;
    entity->rotation -= bl_entity_is_charging(entity) ? 0 : entity->weapon->rotation_speed * facing(entity);
}

HOOK(curve_back) {
    UNUSED;
    entity->rotation -= bl_entity_is_charging(entity) ? 0 : entity->weapon->rotation_speed * mirror(entity);
}

HOOK(turn_to_cursor) {
    UNUSED;
    double most = fabs(entity->weapon->rotation_speed);
    if (bl_distance(entity->at, player->cursor) > 0)
        entity->rotation +=
            bl_clamp(remainder(bl_bearing(entity->at, player->cursor) - entity->rotation, 360), -most, most);
}

HOOK(start_ahead) {
    UNUSED;
    entity->at = step(player->at, entity->rotation, entity->weapon->rules.distance);
}

HOOK(start_beside) {
    UNUSED;
    const bl_attack_rules *rules = &entity->weapon->rules;
    entity->at = step(player->at, entity->rotation + rules->angle * facing(entity), rules->distance);
}

HOOK(start_at_click) {
    UNUSED;
    entity->at = entity->click;
}

static void travel(bl_attack_entity *entity, double degrees) {
    double rest = entity->weapon->rules.rest;
    if (bl_entity_is_charging(entity) || (rest > 0 && entity->lifetime - entity->age <= bl_ticks_in(rest)))
        return;
    entity->speed += entity->weapon->rules.acceleration;
    entity->at = step(entity->at, degrees, entity->speed / 100);
}

HOOK(fly) {
    UNUSED;
    travel(entity, entity->rotation);
}

HOOK(sweep_across) {
    UNUSED;
    travel(entity, entity->rotation - (entity->weapon->rules.angle < 0 ? -90 : 90) * facing(entity));
}

HOOK(animate) {
    UNUSED;
    const bl_arsenal_weapon *weapon = entity->weapon;
    bool is_held = bl_entity_is_charging(entity);
    const bl_atlas_animation *const *sides = is_held ? weapon->charging : weapon->attacking;
    const bl_atlas_animation *animation = sides[facing(entity) < 0];
    entity->sprite_rotation = entity->rotation - weapon->image_rotation_offset + (animation != sides[0] ? 180 : 0);
    entity->frame = NULL;
    if (!animation)
        return;
    int held = is_held || weapon->rules.sweep == 0 ? 0 : entity->lifetime - bl_ticks_in(weapon->rules.sweep) + 1;
    double seconds = (double)(entity->age - (held > 0 ? held : 0)) / BL_TICKS_A_SECOND;
    double frame = floor(seconds / (is_held ? CHARGING_FRAME_SECONDS : weapon->rules.frame_seconds) + 1e-9);
    if (weapon->rules.loops)
        frame = fmod(frame, animation->frame_count);
    entity->frame = &animation->frames[(int)bl_clamp(frame, 0, animation->frame_count - 1)];
}

const bl_controller bl_controllers[BL_CONTROLLER_COUNT] = {
    [BL_SWING] = {NULL, face_aim, start_beside, animate, NULL, sweep_across, animate},
    [BL_CHARGED_SWING] = {NULL, face_aim, start_beside, animate, NULL, sweep_across, animate},
    [BL_BURST] = {NULL, face_above_aim, start_ahead, animate, NULL, fly, animate},
    [BL_STRAIGHT] = {NULL, face_above_aim, start_ahead, animate, NULL, fly, animate},
    [BL_BOOMERANG] = {NULL, face_either_side, start_ahead, animate, curve_back, fly, animate},
    [BL_LOB] = {NULL, face_above_aim, start_ahead, animate, curve_down, fly, animate},
    [BL_SWARM] = {NULL, face_near_aim, start_ahead, animate, NULL, fly, animate},
    [BL_HOMING] = {NULL, face_above_aim, start_ahead, animate, turn_to_cursor, fly, animate},
    [BL_DROP] = {NULL, face_right, start_at_click, animate, NULL, NULL, animate},
};

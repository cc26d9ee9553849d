/** The inside of a combat. */
#ifndef BL_KINDS_ARSENALS_COMBAT_H
#define BL_KINDS_ARSENALS_COMBAT_H

#include "base/memory.h"

#include <backlot/combat.h>

typedef struct bl_live_entity {
    bl_attack_entity entity;
    int64_t *touched; /**< The ids of targets. */
    int touched_count;
    bool has_started; /**< Its `start` has been cued. */
    bool has_ended;
} bl_live_entity;

struct bl_combat {
    const bl_arsenal *arsenal;
    bl_combat_options options;
    bl_player player;
    bl_slot_state *slots;
    int reloading_slot;
    int64_t attack_count;
    bl_live_entity *entities;
    int entity_count, entity_room;
    bl_target *targets;
    int target_count;
    uint64_t work; /**< Ticks, entities moved and targets looked at, for a caller that has a limit. */
    bool failed;   /**< An attack or a hit was lost to a failed allocation. */
};

extern const bl_controller bl_controllers[BL_CONTROLLER_COUNT];

/** The whole ticks that `seconds` take. */
int bl_ticks_in(double seconds);

/** Degrees from one point to another. */
double bl_bearing(bl_point from, bl_point to);

double bl_distance(bl_point a, bl_point b);

/** Seconds from the attack until the game launches the missile with this number. */
double bl_missile_delay(int sequence);

/** Gives a new entity its speed and its delay. */
void bl_entity_plan(bl_attack_entity *entity);

/** True while it holds still before its sweep. It hurts nobody then. */
bool bl_entity_is_charging(const bl_attack_entity *entity);

/** Makes it appear, or moves it on by a tick, with all that follows: hits, an explosion, its end. */
void bl_entity_run(bl_combat *combat, bl_live_entity *live);

void bl_combat_announce(const bl_combat *combat, bl_combat_event event);

#endif

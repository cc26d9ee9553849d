/**
 * One player fighting with an arsenal: slots, ammo, cooldowns, and the entities that attacks make. The world is flat,
 * with +Y up and angles in degrees anticlockwise from +X. The same seed and calls give the same bits on every machine.
 */
#ifndef BACKLOT_COMBAT_H
#define BACKLOT_COMBAT_H

#include <backlot/arsenal.h>

BL_BEGIN_API

enum { BL_TICKS_A_SECOND = 60 };

typedef struct bl_combat bl_combat;

typedef struct bl_point {
    double x, y;
} bl_point;

/** A circle that can be hit. */
typedef struct bl_target {
    int64_t id; /**< An entity touches each id once. */
    bl_point at;
    double radius;
    double health; /**< Hits lower it. At 0 the target is passed by. */
} bl_target;

typedef struct bl_player {
    bl_point at;
    bl_point cursor;
    int slot;      /**< The equipped one, as an index into the arsenal's. */
    int reloading; /**< Ticks until the reload ends, or 0. */
} bl_player;

typedef struct bl_slot_state {
    const bl_arsenal_weapon *weapon; /**< NULL when it is empty. */
    int ammo;
    int cooldown; /**< In ticks. */
} bl_slot_state;

/** One blade, bullet or bomb. */
typedef struct bl_attack_entity {
    const bl_arsenal_weapon *weapon;
    int64_t attack; /**< Counts the accepted attacks, from 0. */
    int sequence;   /**< Within its attack, from 0. */
    int delay;      /**< Ticks from the attack until it appears. */
    int age;        /**< Ticks since it appeared; below 0 while it waits. */
    int lifetime;   /**< The age at which it ends. */
    bl_point click;
    double aim; /**< From the player to the click, at the attack. */
    /* Hooks change what follows. */
    bl_point at;
    double rotation;
    double speed;                 /**< In hundredths of a world unit a tick. */
    double health;                /**< Each target that it touches takes 1. At 0 it ends. */
    const bl_atlas_region *frame; /**< NULL with no atlas. */
    double sprite_rotation;
    uint64_t seed;    /**< For bl_entity_random(). */
    double memory[4]; /**< For a game's own controller. It starts as zeros. */
} bl_attack_entity;

typedef void (*bl_controller_hook)(void *context, bl_attack_entity *entity, const bl_player *player);

/**
 * The first three hooks run when an entity appears, and the others on each later tick, in this order. In place of one
 * that is NULL runs that of the weapon's built-in controller.
 */
typedef struct bl_controller {
    const char *name; /**< As a side file gives it. A built-in name replaces that controller. */
    bl_controller_hook start_rotation, start_position, start_animation;
    bl_controller_hook update_rotation, update_position, update_animation;
    void *context;
} bl_controller;

/** The entity's next seeded number, from 0 up to but not including 1. */
BL_API double bl_entity_random(bl_attack_entity *entity);

typedef enum bl_combat_change {
    BL_ENTITY_APPEARED,
    BL_ENTITY_HIT,      /**< It touched `target`. */
    BL_ENTITY_EXPLODED, /**< Its blast's hits follow. */
    BL_BLAST_HIT,
    BL_ENTITY_ENDED,
    BL_SOUND_CUED /**< "start", "mid", "end", "hit" or "explode", when the weapon has that cue. */
} bl_combat_change;

/** It lasts only for the call that delivers it. */
typedef struct bl_combat_event {
    bl_combat_change change;
    const bl_attack_entity *entity;
    const bl_target *target;
    double damage; /**< What a hit dealt, which may be more than the target had. */
    const bl_sound_cue *sound;
} bl_combat_event;

/** Options for bl_combat_create(). Zero means the default. */
typedef struct bl_combat_options {
    uint64_t seed;
    const bl_controller *controllers; /**< The game's own. They must outlive the combat. */
    int controller_count;
    int most_entities; /**< At one time: 10,000. */
    /** Neither this nor a hook may call a function below that changes the combat. */
    void (*on_event)(void *context, const bl_combat_event *event);
    void *context;
    bl_allocator allocator;
    BL_RESERVED(8);
} bl_combat_options;

/**
 * Starts at the origin with "melee" equipped. Each slot is full, and holds the first root of the upgrade tree that
 * belongs in it. `arsenal` must outlive its use. Returns NULL when out of memory.
 */
BL_API bl_combat *bl_combat_create(const bl_arsenal *arsenal, const bl_combat_options *options);

BL_API void bl_combat_destroy(bl_combat *combat);

/**
 * Moves to an edited arsenal while the old one still exists. Slots and entities keep their state and take the new
 * numbers; those whose weapon is gone are emptied or end. Returns false, changing nothing, when out of memory.
 */
BL_API bool bl_combat_use(bl_combat *combat, const bl_arsenal *arsenal);

/** Borrows the targets until the next such call. The game may move them between ticks. */
BL_API void bl_combat_set_targets(bl_combat *combat, bl_target *targets, int count);

/**
 * Puts the weapon with `key` in a slot, or with NULL empties it. The slot keeps its ammo and cooldown. NULL for `slot`
 * means the weapon's own. Returns false for an unknown name, and for a weapon whose `slotType` is another.
 */
BL_API bool bl_combat_give(bl_combat *combat, const char *slot, const char *key);

/** Returns false when there is no such slot. */
BL_API bool bl_combat_equip(bl_combat *combat, const char *slot);

/** Entities that follow the player move too. */
BL_API void bl_combat_move(bl_combat *combat, bl_point to);

BL_API void bl_combat_aim(bl_combat *combat, bl_point cursor);

typedef enum bl_combat_answer {
    BL_ACCEPTED,
    BL_NO_WEAPON,
    BL_RELOADING,
    BL_COOLING_DOWN,
    BL_NO_AMMO,
    BL_NO_ROOM /**< There are too many entities, or no memory for more. */
} bl_combat_answer;

/** "empty", "reloading", "cooldown", "ammo" or "room"; NULL for BL_ACCEPTED. */
BL_API const char *bl_combat_reason(bl_combat_answer answer);

/** Aims at `at` and attacks with the equipped slot. Entities with no delay appear at once. */
BL_API bl_combat_answer bl_combat_attack(bl_combat *combat, bl_point at);

/** Starts to refill the equipped slot. No slot can attack until that ends. */
BL_API bl_combat_answer bl_combat_reload(bl_combat *combat);

/** Lowers the equipped slot's cooldown, goes on with a reload and moves each entity. Call it before a tick's actions.
 */
BL_API void bl_combat_tick(bl_combat *combat);

BL_API const bl_player *bl_combat_player(const bl_combat *combat);

/** One for each of the arsenal's slots. */
BL_API const bl_slot_state *bl_combat_slots(const bl_combat *combat);

/** Walks the entities from 0, oldest attack first, with those that wait. Returns NULL past the last. */
BL_API const bl_attack_entity *bl_combat_entity(const bl_combat *combat, int index);

BL_END_API

#endif

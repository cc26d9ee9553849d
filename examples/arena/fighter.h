/** One character of the arena, and the dice that stand in for its player. */
#ifndef ARENA_FIGHTER_H
#define ARENA_FIGHTER_H

#include "sparring.h"

#include <backlot/link.h>

enum { STEPS_A_SECOND = 60 };

typedef struct fighter {
    bl_link *link;
    bl_character *character;
    uint64_t dice;
    uint64_t hash; /**< Of all that has happened to it. */
    int steps_to_next_move;
    int steps_to_next_weapon;
    bool is_standing;
    float reach; /**< The weight of its IK. */
    sparring sparring;
} fighter;

/** `self` must stay where it is. Returns false when the link can't make the character. */
bool fighter_start(fighter *self, bl_link *link, const char *graph, int number, uint64_t seed);

void fighter_step(fighter *self);

/** Folds its past and its present state and pose into `hash`. */
uint64_t fighter_hash(fighter *self, uint64_t hash);

#endif

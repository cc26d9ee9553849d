/** A fighter's practice with the project's arsenal, against a dummy. */
#ifndef ARENA_SPARRING_H
#define ARENA_SPARRING_H

#include <backlot/combat.h>
#include <backlot/library.h>

/** It must stay where it is. */
typedef struct sparring {
    uint64_t seed;
    const bl_arsenal *arsenal; /**< NULL while the project has none, as is `combat`. */
    bl_combat *combat;
    bl_target dummy;
    int victories;
} sparring;

/** Takes up the library's first arsenal. Call it at the start and at each edit, while the old library still exists. */
void sparring_use(sparring *self, const bl_library *library);

void sparring_step(sparring *self);

void sparring_end(sparring *self);

#endif

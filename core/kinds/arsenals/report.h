/** Recording all that happens in a combat, as the reply of `simulate`. */
#ifndef BL_KINDS_ARSENALS_REPORT_H
#define BL_KINDS_ARSENALS_REPORT_H

#include "kinds/arsenals/combat.h"

enum { BL_REPORT_HITS, BL_REPORT_EXPLOSIONS, BL_REPORT_SOUNDS, BL_REPORT_RELOADS, BL_REPORT_STATES, BL_REPORT_LISTS };

typedef struct bl_combat_report {
    bl_arena *arena;
    size_t limit; /**< On the reply's bytes. */
    int tick;
    struct bl_attack_record *attacks;
    int attack_count;
    int *accepted;          /**< For each of the combat's attacks, its index above. */
    struct bl_trail *spare; /**< Room for the entities of the next attack. */
    int spare_count;
    size_t recorded; /**< The bytes that the attacks count as. */
    bl_buffer lists[BL_REPORT_LISTS];
    const bl_target *targets;
    const char *const *target_names;
} bl_combat_report;

/** The first two members are set. It has room for `most_attacks`, unless the arena fails. */
void bl_combat_report_start(bl_combat_report *report, int most_attacks);
void bl_combat_report_free(bl_combat_report *report);

/** A combat's `on_event`, with the report as its context. */
void bl_combat_report_hear(void *context, const bl_combat_event *event);

/** These do the action and record it. */
void bl_combat_report_attack(bl_combat_report *report, bl_combat *combat, bl_point at);
void bl_combat_report_reload(bl_combat_report *report, bl_combat *combat);

/** Records where everything is once a tick's actions are done. */
void bl_combat_report_tick(bl_combat_report *report, const bl_combat *combat);

/** True once the reply is over the limit. */
bool bl_combat_report_is_full(const bl_combat_report *report);

void bl_combat_report_write(const bl_combat_report *report, const bl_combat *combat, bl_buffer *out);

#endif

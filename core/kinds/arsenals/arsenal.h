/** What the files of this folder share about a document. */
#ifndef BL_KINDS_ARSENALS_ARSENAL_H
#define BL_KINDS_ARSENALS_ARSENAL_H

#include "data/documents/document.h"

#include <backlot/arsenal.h>

typedef struct bl_arsenal_file {
    bl_arsenal arsenal;
    bl_table by_key, slots_by_name, upgrades_by_key;
} bl_arsenal_file;

/** A weapon's entry in the side file. */
typedef struct bl_rules_entry {
    const bl_json_value *source;
    uint32_t given;
    bl_attack_rules rules;
} bl_rules_entry;

typedef struct bl_upgrade_entry {
    const bl_json_value *source;
    const char *weapon, *after;
    double cost;
} bl_upgrade_entry;

extern const bl_shape bl_arsenal_weapon_shape, bl_rules_shape, bl_arsenal_side_shape;

/** Gives a bl_atlas. */
extern const bl_format bl_atlas_format;

/** Reads the side file, and gives the arsenal its slots, each weapon its rules, and the upgrade tree. */
void bl_arsenal_settle(bl_reader *reader, bl_arsenal_file *file, bl_arsenal_weapon *weapons);

/** The weapon that a side file names at `place`, or NULL with a warning. */
const bl_arsenal_weapon *bl_arsenal_expect(bl_json *json, const bl_arsenal *arsenal, const bl_json_value *place,
                                           const char *key);

/** Reports a weapon that is listed twice or comes after itself, and warns of unknown ones. */
void bl_upgrades_check(bl_reader *side, const bl_arsenal *arsenal, const bl_upgrade_entry *entries, int count);

/** Builds the tree from entries without errors, or with NULL for them the usual one. */
void bl_upgrades_build(bl_arena *arena, bl_arsenal_file *file, const bl_upgrade_entry *entries, int count);

bl_outcome bl_arsenal_resolve(bl_call *call);
bl_outcome bl_arsenal_list_upgrades(bl_call *call);
bl_outcome bl_arsenal_show_atlas(bl_call *call);
bl_outcome bl_arsenal_simulate(bl_call *call);
bl_outcome bl_arsenal_balance(bl_call *call);

/** The weapon with `key`, or NULL with the call's failure set. */
const bl_arsenal_weapon *bl_arsenal_ask(bl_call *call, const char *key);

/** BL_DONE while a simulation that has done this much `work` may go on. */
bl_outcome bl_arsenal_check_work(bl_call *call, uint64_t work);

#endif

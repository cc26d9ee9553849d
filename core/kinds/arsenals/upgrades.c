/* The upgrade tree. */
#include "kinds/arsenals/arsenal.h"

/** The tree of the game that the format comes from, for an arsenal whose side file has none. */
static const bl_upgrade_entry usual_tree[] = {
    {NULL, "MELEE_WRENCH"},
    {NULL, "MELEE_KATANA", "MELEE_WRENCH"},
    {NULL, "MELEE_BEE_STING", "MELEE_KATANA"},
    {NULL, "MELEE_LASER_SWORD", "MELEE_KATANA"},
    {NULL, "RANGED_NUKE", "MELEE_LASER_SWORD"},
    {NULL, "RANGED_BOOMERANG"},
    {NULL, "RANGED_BLUEMERANG", "RANGED_BOOMERANG"},
    {NULL, "RANGED_SLINGSHOT", "RANGED_BLUEMERANG"},
    {NULL, "RANGED_SNIPER", "RANGED_SLINGSHOT"},
    {NULL, "RANGED_GRENADE", "RANGED_BLUEMERANG"},
    {NULL, "RANGED_MISSILES", "RANGED_GRENADE"},
    {NULL, "RANGED_HOMING", "RANGED_GRENADE"},
};

/** For each entry, the index of the one that it comes after, or -1. NULL when out of memory. */
static int *find_parents(bl_arena *arena, const bl_upgrade_entry *entries, int count, bl_table *by_key) {
    int *parents = bl_arena_take(arena, (size_t)count, sizeof *parents);
    for (int i = 0; i < count; i++)
        if (entries[i].weapon)
            bl_table_claim(by_key, entries[i].weapon, &entries[i]);
    for (int i = 0; parents && i < count; i++) {
        const bl_upgrade_entry *parent = entries[i].after ? bl_table_get(by_key, entries[i].after) : NULL;
        parents[i] = parent ? (int)(parent - entries) : -1;
    }
    return arena->failed ? NULL : parents;
}

void bl_upgrades_check(bl_reader *side, const bl_arsenal *arsenal, const bl_upgrade_entry *entries, int count) {
    bl_table by_key = {.arena = side->json->arena};
    int *walks = bl_reader_take(side, count, sizeof *walks);
    const int *parents = find_parents(side->json->arena, entries, count, &by_key);
    for (int i = 0; parents && i < count; i++) {
        const bl_upgrade_entry *entry = &entries[i];
        const bl_json_value *place = bl_field_place(entry->source, "weapon");
        if (entry->weapon && bl_table_get(&by_key, entry->weapon) != entry)
            bl_fault(side, "repeated-name", place, "\"%.80s\" is in the tree already. Remove one.", entry->weapon);
        else if (entry->weapon)
            bl_arsenal_expect(side->json, arsenal, place, entry->weapon);
        if (entry->after && parents[i] < 0)
            bl_fault(side, "unknown-weapon", bl_field_place(entry->source, "after"),
                     "\"%.80s\" is not in the tree. Add it, or name one that is.%s", entry->after,
                     bl_suggest(side->json, BL_NAMES(entries, count, weapon), entry->after));
        int at = i;
        for (; at >= 0 && !walks[at]; at = parents[at])
            walks[at] = i + 1;
        if (at >= 0 && walks[at] == i + 1)
            bl_fault(side, "cycle", bl_field_place(entries[at].source, "after"),
                     "\"%.80s\" comes after itself, so it can never be unlocked. Change this \"after\".",
                     entries[at].weapon);
    }
}

/** The state of building. A weapon that the arsenal lacks is left out, and what it unlocks takes its place. */
typedef struct builder {
    bl_arsenal_file *file;
    bl_upgrade *upgrades;
    const bl_upgrade **nearest; /**< For each entry that is done: itself in the tree, else its nearest ancestor. */
    bool *is_done;
} builder;

static void add_upgrade(builder *b, const bl_upgrade_entry *entry, int index, int parent) {
    const bl_upgrade *after = parent < 0 ? NULL : b->nearest[parent];
    const bl_arsenal_weapon *weapon = bl_arsenal_find(&b->file->arsenal, entry->weapon);
    b->is_done[index] = true;
    b->nearest[index] = after;
    if (!weapon)
        return;
    bl_upgrade *upgrade = &b->upgrades[b->file->arsenal.upgrade_count++];
    *upgrade = (bl_upgrade){weapon, after, entry->cost, after ? after->depth + 1 : 0};
    b->nearest[index] = upgrade;
    bl_table_put(&b->file->upgrades_by_key, weapon->key, upgrade);
}

void bl_upgrades_build(bl_arena *arena, bl_arsenal_file *file, const bl_upgrade_entry *entries, int count) {
    if (!entries) {
        entries = usual_tree;
        count = BL_COUNT(usual_tree);
    }
    size_t size = (size_t)count;
    builder b = {file, bl_arena_take(arena, size, sizeof(bl_upgrade)), bl_arena_take(arena, size, sizeof(bl_upgrade *)),
                 bl_arena_take(arena, size, sizeof(bool))};
    int *chain = bl_arena_take(arena, size, sizeof *chain);
    const int *parents = find_parents(arena, entries, count, &(bl_table){.arena = arena});
    file->arsenal.upgrades = b.upgrades;
    for (int i = 0; parents && i < count; i++) {
        int length = 0;
        for (int at = i; at >= 0 && !b.is_done[at]; at = parents[at])
            chain[length++] = at;
        while (length--)
            add_upgrade(&b, &entries[chain[length]], chain[length], parents[chain[length]]);
    }
}

const bl_upgrade *bl_arsenal_upgrade(const bl_arsenal *arsenal, const char *key) {
    return bl_table_get(&((const bl_arsenal_file *)arsenal)->upgrades_by_key, key);
}

bool bl_arsenal_can_unlock(const bl_arsenal *arsenal, const char *key, const char *const *owned, int owned_count) {
    const bl_upgrade *upgrade = bl_arsenal_upgrade(arsenal, key);
    bl_names names = {owned, owned_count, sizeof *owned};
    return upgrade && upgrade->after && bl_names_find(names, key) < 0 &&
           (!upgrade->after->after || bl_names_find(names, upgrade->after->weapon->key) >= 0);
}

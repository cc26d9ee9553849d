/* A character's recording: its session's, with the weapons that it held. */
#include "link/link.h"

#include <string.h>

typedef struct holdings {
    bl_arena arena;
    bl_recording_notes notes;
} holdings;

static void add(holdings *all, bl_recorded_weapon held) {
    bl_recorded_weapon *weapons = bl_arena_grow(&all->arena, all->notes.weapons, all->notes.weapon_count, sizeof held);
    if (!weapons)
        return;
    weapons[all->notes.weapon_count++] = held;
    all->notes.weapons = weapons;
}

/** Lists the changes that the character remembers. A detach is listed with its weapon, but a negative step. */
static void list_changes(holdings *all, const bl_character *character) {
    for (bl_queued change = {0}; bl_queue_next(&character->weapon_changes, &change);) {
        bl_json json = {.arena = &all->arena};
        if (!bl_json_read(&json, change.bytes, change.size, 0))
            return;
        const char *type = bl_json_text(json.root, "type");
        double step = bl_json_member(json.root, "step")->number;
        if (strcmp(type, "weapon.failed") != 0)
            add(all, (bl_recorded_weapon){NULL, strcmp(type, "weapon.attached") == 0 ? step : -1 - step,
                                          bl_json_text(json.root, "slot"), bl_json_text(json.root, "weapon"),
                                          bl_json_text(json.root, "posture")});
    }
}

void bl_character_write_recording(const bl_character *character, bl_step_range steps, const char *note,
                                  bl_buffer *out) {
    holdings all = {{.allocator = character->link->options.allocator},
                    {note, character->link->options.name, character->options.id}};
    holdings changes = {all.arena};
    list_changes(&changes, character);
    const bl_recorded_weapon *change = changes.notes.weapons;
    int count = changes.notes.weapon_count;
    /* Before a slot's oldest change, it held what that detached. With no change, it has held what it holds now. */
    for (bl_weapon_slot slot = 0; slot < BL_SLOT_COUNT; slot++) {
        const char *name = bl_weapon_slot_name(slot);
        const bl_held_weapon *held = &character->equipment.slots[slot];
        int oldest = count ? bl_names_find(BL_NAMES(change, count, slot), name) : -1;
        if (oldest >= 0 && change[oldest].step < 0)
            add(&all, (bl_recorded_weapon){NULL, 0, name, change[oldest].weapon, change[oldest].posture});
        else if (oldest < 0 && held->weapon)
            add(&all, (bl_recorded_weapon){NULL, 0, name, held->weapon->id, held->posture->id});
    }
    for (int i = 0; i < count; i++)
        add(&all, change[i].step < 0 ? (bl_recorded_weapon){NULL, -1 - change[i].step, change[i].slot} : change[i]);
    bl_session_write_recording(character->session, steps, &all.notes, out);
    out->failed |= all.arena.failed || changes.arena.failed;
    bl_arena_free(&all.arena);
    bl_arena_free(&changes.arena);
}

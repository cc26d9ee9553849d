#include "kinds/arsenals/report.h"

#include "json/writer.h"

/* The bytes charged to the reply limit for an entity and for each point of its path, so that it bounds memory too. */
enum { ENTITY_BYTES = 48, POINT_BYTES = 24 };

typedef struct path_point {
    double x, y, rotation, sprite_rotation;
    int frame;
} path_point;

typedef struct bl_trail {
    int delay;
    bool has_ended;
    path_point *points;
    int count;
} trail;

typedef struct bl_attack_record {
    int tick;
    int slot;
    bl_slot_state after;
    bl_combat_answer answer;
    trail *trails;
} attack_record;

static const char *const list_names[BL_REPORT_LISTS] = {"hits", "explosions", "sounds", "reloads", "states"};

void bl_combat_report_start(bl_combat_report *report, int most_attacks) {
    report->attacks = bl_arena_take(report->arena, (size_t)most_attacks, sizeof *report->attacks);
    report->accepted = bl_arena_take(report->arena, (size_t)most_attacks, sizeof *report->accepted);
    for (int i = 0; i < BL_REPORT_LISTS; i++)
        report->lists[i] = (bl_buffer){.limit = report->limit, .allocator = report->arena->allocator};
}

void bl_combat_report_free(bl_combat_report *report) {
    for (int i = 0; i < BL_REPORT_LISTS; i++)
        bl_buffer_free(&report->lists[i]);
}

bool bl_combat_report_is_full(const bl_combat_report *report) {
    size_t size = report->recorded;
    for (int i = 0; i < BL_REPORT_LISTS; i++)
        size += report->lists[i].full ? report->limit + 1 : report->lists[i].size;
    return size > report->limit;
}

static void write_point(bl_buffer *out, const char *key, bl_point point) {
    bl_write_numbers(out, key, (double[]){point.x, point.y}, 2);
}

/** NULL when memory has run out. */
static trail *trail_of(const bl_combat_report *report, const bl_attack_entity *entity) {
    return report->arena->failed ? NULL : &report->attacks[report->accepted[entity->attack]].trails[entity->sequence];
}

static void add_path_point(bl_combat_report *report, const bl_attack_entity *entity, bool is_last) {
    trail *t = trail_of(report, entity);
    if (!t)
        return;
    t->delay = entity->delay;
    t->has_ended = is_last;
    path_point *points = entity->age < 0 ? NULL : bl_arena_grow(report->arena, t->points, t->count, sizeof *points);
    if (!points)
        return;
    points[t->count++] = (path_point){entity->at.x, entity->at.y, entity->rotation, entity->sprite_rotation,
                                      entity->frame ? (int)(entity->frame - entity->weapon->atlas->regions) : -1};
    t->points = points;
    report->recorded += POINT_BYTES;
}

static bl_buffer *start_item(bl_combat_report *report, int list) {
    bl_buffer *out = &report->lists[list];
    bl_write_object(out, NULL);
    bl_write_integer(out, "tick", report->tick);
    return out;
}

static bl_buffer *start_event(bl_combat_report *report, int list, const bl_attack_entity *entity) {
    bl_buffer *out = start_item(report, list);
    bl_write_integer(out, "attack", report->accepted[entity->attack]);
    bl_write_integer(out, "sequence", entity->sequence);
    bl_write_text(out, "weapon", entity->weapon->key);
    write_point(out, "at", entity->at);
    return out;
}

void bl_combat_report_hear(void *context, const bl_combat_event *event) {
    bl_combat_report *report = context;
    const bl_attack_entity *entity = event->entity;
    bl_buffer *out = NULL;
    if (report->arena->failed)
        return;
    if (event->change == BL_ENTITY_ENDED) {
        add_path_point(report, entity, true);
    } else if (event->target) {
        out = start_event(report, BL_REPORT_HITS, entity);
        bl_write_text(out, "target", report->target_names[event->target - report->targets]);
        bl_write_text(out, "by", event->change == BL_BLAST_HIT ? "explosion" : "contact");
        bl_write_number(out, "damage", event->damage);
        bl_write_number(out, "health", event->target->health);
    } else if (event->change == BL_ENTITY_EXPLODED) {
        out = start_event(report, BL_REPORT_EXPLOSIONS, entity);
        bl_write_number(out, "damage", event->damage);
        bl_write_number(out, "radius", entity->weapon->rules.explosion_radius);
        bl_write_number(out, "seconds", entity->weapon->rules.explosion_seconds);
    } else if (event->sound) {
        out = start_event(report, BL_REPORT_SOUNDS, entity);
        bl_write_text(out, "cue", event->sound->cue);
        bl_write_text(out, "file", event->sound->file);
        bl_write_optional_text(out, "path", event->sound->path);
        if (event->sound->loops)
            bl_write_flag(out, "loops", true);
    }
    if (out)
        bl_write_object_end(out);
}

void bl_combat_report_attack(bl_combat_report *report, bl_combat *combat, bl_point at) {
    bl_arena *arena = report->arena;
    attack_record *record = &report->attacks[report->attack_count];
    int slot = combat->player.slot;
    const bl_arsenal_weapon *weapon = combat->slots[slot].weapon;
    /* An entity may hit and end within the attack, so its trail must be there first. A refusal leaves it for the next.
     */
    int count = weapon && weapon->projectiles <= combat->options.most_entities ? weapon->projectiles : 0;
    if (count > report->spare_count) {
        report->spare = bl_arena_take(arena, (size_t)count, sizeof(trail));
        report->spare_count = count;
    }
    *record = (attack_record){report->tick, slot, .trails = report->spare};
    report->accepted[combat->attack_count] = report->attack_count++;
    record->answer = bl_combat_attack(combat, at);
    record->after = combat->slots[slot];
    if (record->answer == BL_ACCEPTED) {
        report->spare += report->spare ? count : 0;
        report->spare_count -= count;
        report->recorded += (size_t)count * ENTITY_BYTES;
    }
}

static void write_answer(bl_buffer *out, const bl_combat *combat, int slot, bl_combat_answer answer) {
    bl_write_text(out, "slot", combat->arsenal->slots[slot].name);
    bl_write_flag(out, "accepted", answer == BL_ACCEPTED);
    bl_write_optional_text(out, "reason", bl_combat_reason(answer));
}

void bl_combat_report_reload(bl_combat_report *report, bl_combat *combat) {
    bl_combat_answer answer = bl_combat_reload(combat);
    bl_buffer *out = start_item(report, BL_REPORT_RELOADS);
    write_answer(out, combat, combat->player.slot, answer);
    if (answer == BL_ACCEPTED)
        bl_write_integer(out, "ends", (int64_t)report->tick + combat->player.reloading);
    bl_write_object_end(out);
}

void bl_combat_report_tick(bl_combat_report *report, const bl_combat *combat) {
    for (int i = 0; i < combat->entity_count; i++)
        add_path_point(report, &combat->entities[i].entity, false);
    bl_buffer *out = start_item(report, BL_REPORT_STATES);
    write_point(out, "player", combat->player.at);
    write_point(out, "cursor", combat->player.cursor);
    bl_write_text(out, "slot", combat->arsenal->slots[combat->player.slot].name);
    bl_write_integer(out, "reloading", combat->player.reloading);
    bl_write_object(out, "slots");
    for (int i = 0; i < combat->arsenal->slot_count; i++) {
        bl_write_object(out, combat->arsenal->slots[i].name);
        bl_write_integer(out, "ammo", combat->slots[i].ammo);
        bl_write_integer(out, "cooldown", combat->slots[i].cooldown);
        bl_write_object_end(out);
    }
    bl_write_object_end(out);
    bl_write_object_end(out);
}

static void write_trail(bl_buffer *out, const bl_arsenal_weapon *weapon, const trail *t, int sequence) {
    bl_write_object(out, NULL);
    bl_write_integer(out, "sequence", sequence);
    bl_write_integer(out, "delay", t->delay);
    bl_write_flag(out, "ended", t->has_ended);
    bl_write_array(out, "path");
    for (int i = 0; i < t->count; i++)
        write_point(out, NULL, (bl_point){t->points[i].x, t->points[i].y});
    bl_write_array_end(out);
    bl_write_array(out, "rotation");
    for (int i = 0; i < t->count; i++)
        bl_write_number(out, NULL, t->points[i].rotation);
    bl_write_array_end(out);
    if (weapon->atlas) {
        bl_write_array(out, "frames");
        for (int i = 0; i < t->count; i++)
            bl_write_integer(out, NULL, t->points[i].frame);
        bl_write_array_end(out);
        bl_write_array(out, "spriteRotation");
        for (int i = 0; i < t->count; i++)
            bl_write_number(out, NULL, t->points[i].sprite_rotation);
        bl_write_array_end(out);
    }
    bl_write_object_end(out);
}

static void write_attack(bl_buffer *out, const bl_combat *combat, const attack_record *record) {
    const bl_arsenal_weapon *weapon = record->after.weapon;
    bl_write_object(out, NULL);
    bl_write_integer(out, "tick", record->tick);
    bl_write_text(out, "weapon", weapon ? weapon->key : NULL);
    write_answer(out, combat, record->slot, record->answer);
    bl_write_integer(out, "ammo", record->after.ammo);
    bl_write_array(out, "entities");
    for (int i = 0; weapon && record->answer == BL_ACCEPTED && i < weapon->projectiles && !out->failed; i++)
        write_trail(out, weapon, &record->trails[i], i);
    bl_write_array_end(out);
    bl_write_object_end(out);
}

void bl_combat_report_write(const bl_combat_report *report, const bl_combat *combat, bl_buffer *out) {
    out->limit = report->limit;
    bl_write_object(out, NULL);
    bl_write_array(out, "attacks");
    for (int i = 0; i < report->attack_count; i++)
        write_attack(out, combat, &report->attacks[i]);
    bl_write_array_end(out);
    for (int i = 0; i < BL_REPORT_LISTS; i++) {
        bl_write_array(out, list_names[i]);
        bl_buffer_append(out, bl_buffer_text(&report->lists[i]), report->lists[i].size);
        out->failed |= report->lists[i].failed;
        bl_write_array_end(out);
    }
    bl_write_array(out, "targets");
    for (int i = 0; i < combat->target_count; i++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "id", report->target_names[i]);
        write_point(out, "at", combat->targets[i].at);
        bl_write_number(out, "radius", combat->targets[i].radius);
        bl_write_number(out, "health", combat->targets[i].health);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_object_end(out);
}

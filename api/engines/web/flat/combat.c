/* One player's combat with an arsenal. It holds the arsenal's document, so that no edit can free what it runs on. */
#include "engines/web/flat/flat.h"

#include "data/documents/document.h"
#include "json/writer.h"

#include <backlot/combat.h>

#include <math.h>

typedef struct flat_combat {
    bl_combat *combat;
    bl_document *document;
    bl_target *targets;
    bl_buffer *events; /**< The reply, during a call that has events. */
} flat_combat;

static void destroy_combat(void *object) {
    flat_combat *own = object;
    bl_combat_destroy(own->combat);
    bl_document_destroy(own->document);
    bl_free(NULL, own->targets);
    bl_free(NULL, own);
}

static const bl_flat_type combat_type = {"combat", destroy_combat};

static void write_place(bl_buffer *out, const char *key, const bl_point *point) {
    bl_write_numbers(out, key, (double[]){point->x, point->y}, 2);
}

static void write_entity(bl_buffer *out, const char *key, const bl_attack_entity *entity) {
    bl_write_object(out, key);
    bl_write_text(out, "weapon", entity->weapon->key);
    bl_write_integer(out, "attack", entity->attack);
    bl_write_integer(out, "sequence", entity->sequence);
    bl_write_integer(out, "age", entity->age);
    write_place(out, "at", &entity->at);
    bl_write_number(out, "rotation", entity->rotation);
    bl_write_number(out, "spriteRotation", entity->sprite_rotation);
    if (entity->frame)
        bl_write_integer(out, "frame", entity->frame - entity->weapon->atlas->regions);
    bl_write_object_end(out);
}

static void hear(void *context, const bl_combat_event *event) {
    static const char *const types[] = {"appeared", "hit", "exploded", "hit", "ended", "sound"};
    bl_buffer *out = ((flat_combat *)context)->events;
    if (!out)
        return;
    bl_write_object(out, NULL);
    bl_write_text(out, "type", types[event->change]);
    write_entity(out, "entity", event->entity);
    if (event->target || event->change == BL_ENTITY_EXPLODED)
        bl_write_number(out, "damage", event->damage);
    if (event->target) {
        bl_write_integer(out, "target", event->target->id);
        bl_write_number(out, "health", event->target->health);
        bl_write_text(out, "by", event->change == BL_BLAST_HIT ? "explosion" : "contact");
    } else if (event->change == BL_ENTITY_EXPLODED) {
        bl_write_number(out, "radius", event->entity->weapon->rules.explosion_radius);
    } else if (event->sound) {
        bl_write_text(out, "cue", event->sound->cue);
        bl_write_optional_text(out, "path", event->sound->path);
        bl_write_flag(out, "loops", event->sound->loops);
    }
    bl_write_object_end(out);
}

/** The combat, with its events going to the reply; or NULL. */
static flat_combat *start_action(bl_flat *flat, bl_handle handle) {
    flat_combat *own = bl_flat_get(flat, &combat_type, handle);
    if (own) {
        bl_write_object(own->events = bl_flat_start_reply(flat), NULL);
        bl_write_array(own->events, "events");
    }
    return own;
}

/** The reply has `events`, and `refusal` when the action was not accepted. */
static int end_action(bl_flat *flat, flat_combat *own, bl_combat_answer answer) {
    bl_write_array_end(own->events);
    bl_write_optional_text(own->events, "refusal", bl_combat_reason(answer));
    bl_write_object_end(own->events);
    own->events = NULL;
    return bl_flat_end_reply(flat);
}

static const bl_document *find_arsenal(bl_flat *flat, bl_handle project, const char *name) {
    const bl_library *library = bl_flat_library(flat, project);
    return library ? bl_flat_find(flat, library, "arsenals", name) : NULL;
}

BL_FLAT bl_handle bl_flat_combat_create(bl_flat *flat, bl_handle project, const char *arsenal, uint64_t seed) {
    const bl_document *document = find_arsenal(flat, project, arsenal);
    if (!document)
        return bl_flat_failure(flat);
    flat_combat *own = bl_allocate(NULL, 1, sizeof *own);
    bl_combat_options options = {seed, .on_event = hear, .context = own};
    bl_combat *combat = own ? bl_combat_create(bl_document_arsenal(document), &options) : NULL;
    if (!combat) {
        bl_free(NULL, own);
        return bl_flat_lack_memory(flat);
    }
    *own = (flat_combat){combat, bl_document_hold(document)};
    return bl_flat_add(flat, &combat_type, own);
}

/** Moves to the arsenal as the project has it now, if it still has it. This is an action. */
BL_FLAT int bl_flat_combat_follow(bl_flat *flat, bl_handle handle, bl_handle project, const char *arsenal) {
    const bl_document *document = find_arsenal(flat, project, arsenal);
    flat_combat *own = start_action(flat, handle);
    if (!own)
        return bl_flat_failure(flat);
    if (document && document != own->document && bl_combat_use(own->combat, bl_document_arsenal(document))) {
        bl_document_destroy(own->document);
        own->document = bl_document_hold(document);
    }
    return end_action(flat, own, BL_ACCEPTED);
}

/** `numbers`, whose size is in bytes, has five for each target: its id, x, y, radius and health. */
BL_FLAT int bl_flat_combat_set_targets(bl_flat *flat, bl_handle handle, const double *numbers, size_t size) {
    flat_combat *own = bl_flat_get(flat, &combat_type, handle);
    if (!own)
        return bl_flat_failure(flat);
    size_t count = size / (5 * sizeof *numbers);
    bl_target *targets = bl_reallocate(NULL, own->targets, (count + 1) * sizeof *targets);
    if (!targets)
        return bl_flat_lack_memory(flat);
    for (size_t i = 0; i < count; i++, numbers += 5)
        targets[i] = (bl_target){llround(numbers[0]), {numbers[1], numbers[2]}, numbers[3], numbers[4]};
    bl_combat_set_targets(own->combat, own->targets = targets, (int)count);
    return 0;
}

BL_FLAT int bl_flat_combat_give(bl_flat *flat, bl_handle handle, const char *slot, const char *key) {
    const flat_combat *own = bl_flat_get(flat, &combat_type, handle);
    if (!own)
        return bl_flat_failure(flat);
    if (bl_combat_give(own->combat, slot, key))
        return 0;
    return bl_flat_fail(flat, BL_STATUS_NOT_FOUND, "The arsenal has no weapon \"%.200s\" for the slot \"%.200s\".",
                        key ? key : "", slot ? slot : "of its own");
}

BL_FLAT int bl_flat_combat_equip(bl_flat *flat, bl_handle handle, const char *slot) {
    const flat_combat *own = bl_flat_get(flat, &combat_type, handle);
    if (!own)
        return bl_flat_failure(flat);
    if (bl_combat_equip(own->combat, slot))
        return 0;
    return bl_flat_fail(flat, BL_STATUS_NOT_FOUND, "The arsenal has no slot \"%.200s\".", slot);
}

/** Moves the player, or with `is_cursor` aims. */
BL_FLAT int bl_flat_combat_move(bl_flat *flat, bl_handle handle, bool is_cursor, double x, double y) {
    const flat_combat *own = bl_flat_get(flat, &combat_type, handle);
    if (!own)
        return bl_flat_failure(flat);
    (is_cursor ? bl_combat_aim : bl_combat_move)(own->combat, (bl_point){x, y});
    return 0;
}

BL_FLAT int bl_flat_combat_attack(bl_flat *flat, bl_handle handle, double x, double y) {
    flat_combat *own = start_action(flat, handle);
    return own ? end_action(flat, own, bl_combat_attack(own->combat, (bl_point){x, y})) : bl_flat_failure(flat);
}

BL_FLAT int bl_flat_combat_reload(bl_flat *flat, bl_handle handle) {
    flat_combat *own = start_action(flat, handle);
    return own ? end_action(flat, own, bl_combat_reload(own->combat)) : bl_flat_failure(flat);
}

BL_FLAT int bl_flat_combat_tick(bl_flat *flat, bl_handle handle) {
    flat_combat *own = start_action(flat, handle);
    if (!own)
        return bl_flat_failure(flat);
    bl_combat_tick(own->combat);
    return end_action(flat, own, BL_ACCEPTED);
}

static void write_slots(bl_buffer *out, const bl_arsenal *arsenal, const bl_slot_state *slots) {
    bl_write_object(out, "slots");
    for (int i = 0; i < arsenal->slot_count; i++) {
        bl_write_object(out, arsenal->slots[i].name);
        bl_write_text(out, "weapon", slots[i].weapon ? slots[i].weapon->key : NULL);
        bl_write_integer(out, "ammo", slots[i].ammo);
        bl_write_integer(out, "cooldown", slots[i].cooldown);
        bl_write_object_end(out);
    }
    bl_write_object_end(out);
}

/** Replies with the player, the slots and the entities that have appeared. */
BL_FLAT int bl_flat_combat_state(bl_flat *flat, bl_handle handle) {
    const flat_combat *own = bl_flat_get(flat, &combat_type, handle);
    if (!own)
        return bl_flat_failure(flat);
    const bl_arsenal *arsenal = bl_document_arsenal(own->document);
    const bl_player *player = bl_combat_player(own->combat);
    bl_buffer *out = bl_flat_start_reply(flat);
    bl_write_object(out, NULL);
    write_place(out, "player", &player->at);
    write_place(out, "cursor", &player->cursor);
    bl_write_text(out, "slot", arsenal->slots[player->slot].name);
    bl_write_integer(out, "reloading", player->reloading);
    write_slots(out, arsenal, bl_combat_slots(own->combat));
    bl_write_array(out, "entities");
    const bl_attack_entity *entity;
    for (int i = 0; (entity = bl_combat_entity(own->combat, i)) != NULL; i++)
        if (entity->age >= 0)
            write_entity(out, NULL, entity);
    bl_write_array_end(out);
    bl_write_object_end(out);
    return bl_flat_end_reply(flat);
}

/* What games report, who is told of it, and what is remembered for editors that come later. */
#include "live/games.h"
#include "base/limits.h"
#include "json/writer.h"

#include <stdlib.h>
#include <string.h>

enum { COST_OF_A_RECORD = 64, MOST_SLOTS = 64, SMALL_REPORT = 1024 };

void bl_message_copy(bl_buffer *out, const bl_message *message, const char *const *left_out) {
    bl_names names = bl_names_of(left_out);
    bl_buffer_clear(out);
    bl_write_object(out, NULL);
    BL_JSON_EACH (member, message->source) {
        if (!member->repeated && member->type != BL_JSON_NULL && bl_names_find(names, member->key) < 0)
            bl_write_raw(out, NULL, message->text + member->key_start, member->end - member->key_start);
    }
}

const bl_buffer *bl_game_pass_on(bl_peer *game, const bl_message *message) {
    bl_buffer *out = &game->hub->scratch;
    bl_message_copy(out, message, (const char *const[]){"game", NULL});
    bl_write_text(out, "game", game->id);
    bl_write_object_end(out);
    return out;
}

bool bl_peer_remember(bl_peer *game, char **kept, const char *text) {
    if (*kept)
        game->remembered_bytes -= strlen(*kept) + COST_OF_A_RECORD;
    free(*kept);
    *kept = text ? strdup(text) : NULL;
    if (*kept)
        game->remembered_bytes += strlen(*kept) + COST_OF_A_RECORD;
    else if (text)
        bl_peer_close_for_memory(game);
    return *kept != NULL;
}

const bl_buffer *bl_game_describe(bl_peer *game, bl_message_type type) {
    bl_buffer *out = &game->hub->scratch;
    bl_message_start(out, type);
    bl_write_text(out, "game", game->id);
    bl_write_text(out, "name", game->name);
    if (type == BL_MESSAGE_GAME_JOINED && game->features)
        bl_features_write(out, game->features);
    if (type == BL_MESSAGE_GAME_JOINED)
        bl_game_write_branch(out, game);
    if (type == BL_MESSAGE_GAME_JOINED && game->owner)
        bl_write_text(out, "previewOf", game->owner->id);
    bl_write_object_end(out);
    return out;
}

static void tell_editors(bl_peer *game, bl_message_type type, const bl_buffer *text, uint64_t instance) {
    bl_game_tell_editors(&(bl_report_to_editors){game, type, text, instance});
}

static void forget_weapon(bl_peer *game, bl_slot_report **link) {
    bl_slot_report *weapon = *link;
    *link = weapon->next;
    bl_peer_remember(game, &weapon->slot, NULL);
    bl_peer_remember(game, &weapon->message, NULL);
    free(weapon);
}

static void forget_instance(bl_instance *instance) {
    bl_peer *game = instance->game;
    bl_instance_end_watches(instance);
    bl_instance_forget_layout(instance);
    bl_peer_remember(game, &instance->controls, NULL);
    while (instance->weapons)
        forget_weapon(game, &instance->weapons);
    if (instance->name)
        bl_table_remove(&game->instances_by_name, instance->name);
    bl_instance_leave_briefings(instance);
    TAILQ_REMOVE(&game->instances, instance, link);
    game->remembered_bytes -= sizeof *instance;
    bl_peer_remember(game, &instance->name, NULL);
    bl_peer_remember(game, &instance->message, NULL);
    free(instance);
}

void bl_game_joined(bl_peer *game) {
    bl_peer_budget_as_game(game);
    tell_editors(game, BL_MESSAGE_GAME_JOINED, bl_game_describe(game, BL_MESSAGE_GAME_JOINED), 0);
}

void bl_game_left(bl_peer *game) {
    for (bl_instance *instance = TAILQ_FIRST(&game->instances), *next; instance; instance = next) {
        next = TAILQ_NEXT(instance, link);
        forget_instance(instance);
    }
    bl_table_free(&game->instances_by_name);
    bl_table_free(&game->instances_by_stream);
    bl_trial_free(game->trial);
    bl_game_drop_loan(game);
    bl_peer_remember(game, &game->revision_message, NULL);
    bl_peer_remember(game, &game->rejection_message, NULL);
    tell_editors(game, BL_MESSAGE_GAME_LEFT, bl_game_describe(game, BL_MESSAGE_GAME_LEFT), 0);
}

void bl_game_report_revision(bl_peer *game, const bl_message *message) {
    /* Editors learn what each game runs even when its token has no room for more instances. */
    if (message->source->end > SMALL_REPORT && !bl_game_has_room(game, message->source->end))
        return;
    const bl_buffer *passed = bl_game_pass_on(game, message);
    if (message->type == BL_MESSAGE_APPLIED)
        game->applied = (int64_t)message->seq;
    bl_peer_remember(game, &game->rejection_message, NULL);
    bl_peer_remember(game, message->type == BL_MESSAGE_APPLIED ? &game->revision_message : &game->rejection_message,
                     passed->bytes);
    tell_editors(game, message->type, passed, 0);
}

static bl_instance *create_instance(bl_peer *game, const char *name) {
    bl_instance *instance = calloc(1, sizeof *instance);
    if (instance) {
        instance->game = game;
        instance->number = ++game->last_instance_number;
        game->remembered_bytes += sizeof *instance;
        TAILQ_INSERT_TAIL(&game->instances, instance, link);
        if (bl_peer_remember(game, &instance->name, name) &&
            bl_table_put(&game->instances_by_name, instance->name, instance))
            return instance;
        forget_instance(instance);
    }
    bl_peer_close_for_memory(game);
    return NULL;
}

/** Adding an instance again replaces its description, and keeps its watchers. */
void bl_game_add_instance(bl_peer *game, const bl_message *message) {
    if (!bl_game_has_room(game, message->source->end))
        return;
    bl_instance *instance = bl_table_get(&game->instances_by_name, message->instance);
    instance = instance ? instance : create_instance(game, message->instance);
    if (!instance)
        return;
    const bl_buffer *passed = bl_game_pass_on(game, message);
    bl_peer_remember(game, &instance->message, passed->bytes);
    tell_editors(game, message->type, passed, instance->number);
}

/** A REST call may give a game's name in place of its id. */
bl_peer *bl_game_find(bl_peer *asker, const char *id) {
    bl_peer *game, *named = NULL;
    int same_name = 0;
    TAILQ_FOREACH (game, &asker->room->peers[BL_LIVE_GAME], room_link) {
        if (strcmp(game->id, id) == 0)
            return game;
        if (asker->deliver && strcmp(game->name, id) == 0 && same_name++ == 0)
            named = game;
    }
    if (same_name > 1)
        bl_peer_send_error(asker, "ambiguous-name", "%d games are called \"%.200s\". Give one's id.", same_name, id);
    else if (!named)
        bl_peer_send_error(asker, "unknown-game", "No game in this project has the id \"%.200s\".", id);
    return same_name == 1 ? named : NULL;
}

bl_instance *bl_instance_find(bl_peer *asker, const bl_peer *game, const char *name) {
    bl_instance *instance = bl_table_get(&game->instances_by_name, name);
    if (!instance)
        bl_peer_send_error(asker, "unknown-instance", "The game %s has not added an instance \"%.200s\".", game->id,
                           name);
    return instance;
}

void bl_game_remove_instance(bl_peer *game, const bl_message *message) {
    bl_instance *instance = bl_instance_find(game, game, message->instance);
    if (instance) {
        uint64_t number = instance->number;
        forget_instance(instance);
        tell_editors(game, message->type, bl_game_pass_on(game, message), number);
    }
}

void bl_game_report_controls(bl_peer *game, const bl_message *message) {
    bl_instance *instance = bl_instance_find(game, game, message->instance);
    if (!instance || !bl_game_has_room(game, message->source->end))
        return;
    const bl_buffer *passed = bl_game_pass_on(game, message);
    bl_peer_remember(game, &instance->controls, passed->bytes);
    tell_editors(game, message->type, passed, instance->number);
}

static void remember_weapon(bl_instance *instance, const bl_message *message, const char *text) {
    bl_peer *game = instance->game;
    bl_slot_report **link = &instance->weapons;
    int slots = 0;
    for (; *link && !bl_text_equal((*link)->slot, message->slot); slots++)
        link = &(*link)->next;
    if (*link)
        forget_weapon(game, link);
    bl_slot_report *weapon =
        message->type == BL_MESSAGE_WEAPON_ATTACHED && slots < MOST_SLOTS ? calloc(1, sizeof *weapon) : NULL;
    if (weapon) {
        weapon->next = *link;
        *link = weapon;
        bl_peer_remember(game, &weapon->slot, message->slot);
        bl_peer_remember(game, &weapon->message, text);
    }
}

/** An editor is briefed on a whole instance at once, so its weapons together are held to the size of one message. */
static bool has_room_for_weapon(const bl_instance *instance, const bl_message *message) {
    size_t size = message->source->end, most = instance->game->hub->limits.message;
    for (const bl_slot_report *weapon = instance->weapons; weapon; weapon = weapon->next)
        size += weapon->message && !bl_text_equal(weapon->slot, message->slot) ? strlen(weapon->message) : 0;
    if (size > most)
        bl_peer_send_error(instance->game, "limit", "One instance's weapons may take %s together (max-message).",
                           bl_size_describe(most).text);
    return size <= most;
}

/** The instance need not exist: equipping a character that doesn't exist is one of the failures. */
void bl_game_report_weapon(bl_peer *game, const bl_message *message) {
    bl_instance *instance =
        message->type == BL_MESSAGE_WEAPON_FAILED ? NULL : bl_table_get(&game->instances_by_name, message->instance);
    if (message->type == BL_MESSAGE_WEAPON_ATTACHED &&
        (!bl_game_has_room(game, message->source->end) || (instance && !has_room_for_weapon(instance, message))))
        return;
    const bl_buffer *passed = bl_game_pass_on(game, message);
    if (instance)
        remember_weapon(instance, message, passed->bytes);
    tell_editors(game, message->type, passed, instance ? instance->number : 0);
}

/* What games report, who is told of it, and what is remembered for editors that come later. */
#include "live/hub.h"
#include "json/writer.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_REMEMBERED_BYTES = 64 << 20, COST_OF_A_RECORD = 128, MOST_SLOTS = 64 };

/** One editor attached to one instance. */
typedef struct bl_watch {
    bl_peer *editor;
    bl_instance *instance;
    LIST_ENTRY(bl_watch) editor_link, instance_link;
} bl_watch;

/** The `weapon.attached` of what one slot holds. */
typedef struct held_weapon {
    char *slot;
    char *message;
    struct held_weapon *next;
} held_weapon;

struct bl_instance {
    bl_peer *game;
    char *name;
    char *message; /**< Its `instance.added`. */
    held_weapon *weapons;
    LIST_HEAD(, bl_watch) watches;
    TAILQ_ENTRY(bl_instance) link;
};

/** The game's own message, field for field, with the `game` that the server vouches for. A null is left out. */
static const bl_buffer *pass_on(bl_peer *game, const bl_message *message) {
    bl_buffer *out = &game->hub->scratch;
    bl_buffer_clear(out);
    bl_write_object(out, NULL);
    BL_JSON_EACH (member, message->source) {
        const bl_json_place *place = bl_json_place_of(member);
        if (!place->repeated && member->type != cJSON_NULL && strcmp(member->string, "game") != 0)
            bl_write_raw(out, NULL, message->text + place->key_start, place->end - place->key_start);
    }
    bl_write_text(out, "game", game->id);
    bl_write_object_end(out);
    return out;
}

/** Replaces what `*kept` holds with a copy of `text`, or with nothing for NULL, and keeps count. */
static bool remember(bl_peer *game, char **kept, const char *text) {
    if (*kept)
        game->remembered_bytes -= strlen(*kept) + COST_OF_A_RECORD;
    free(*kept);
    *kept = text ? strdup(text) : NULL;
    if (*kept)
        game->remembered_bytes += strlen(*kept) + COST_OF_A_RECORD;
    else if (text)
        bl_peer_dismiss(game, BL_CLOSE_INTERNAL, "The server is out of memory.");
    return *kept != NULL;
}

static bool has_room(bl_peer *game) {
    if (game->remembered_bytes > MOST_REMEMBERED_BYTES)
        bl_peer_send_error(game, "limit",
                           "This game's instances and weapons take more than 64 MiB. Remove some first.");
    return game->remembered_bytes <= MOST_REMEMBERED_BYTES;
}

static const bl_buffer *describe_game(bl_peer *game, bl_message_type type) {
    bl_buffer *out = &game->hub->scratch;
    bl_message_start(out, type);
    bl_write_text(out, "game", game->id);
    bl_write_text(out, "name", game->name);
    bl_write_object_end(out);
    return out;
}

/** A game hears only of an instance's first watcher and its last, so that it needs no count of its own. */
static void tell_of_watch(const bl_watch *watch, bl_message_type type, bool tells_game) {
    bl_peer *game = watch->instance->game;
    bl_buffer *out = &game->hub->scratch;
    bl_message_start(out, type);
    bl_write_text(out, "game", game->id);
    bl_write_text(out, "instance", watch->instance->name);
    bl_write_text(out, "editor", watch->editor->id);
    bl_write_text(out, "name", watch->editor->name);
    bl_write_object_end(out);
    if (tells_game)
        bl_peer_send(game, out);
    bl_room_tell_editors(game->room, out);
}

static void end_watch(bl_watch *watch) {
    LIST_REMOVE(watch, editor_link);
    LIST_REMOVE(watch, instance_link);
    tell_of_watch(watch, BL_MESSAGE_DEBUGGER_DETACHED, LIST_EMPTY(&watch->instance->watches));
    free(watch);
}

static void forget_weapon(bl_peer *game, held_weapon **link) {
    held_weapon *weapon = *link;
    *link = weapon->next;
    remember(game, &weapon->slot, NULL);
    remember(game, &weapon->message, NULL);
    free(weapon);
}

static void forget_instance(bl_instance *instance) {
    bl_peer *game = instance->game;
    for (bl_watch *watch = LIST_FIRST(&instance->watches), *next; watch; watch = next) {
        next = LIST_NEXT(watch, instance_link);
        end_watch(watch);
    }
    while (instance->weapons)
        forget_weapon(game, &instance->weapons);
    if (instance->name)
        bl_table_remove(&game->instances_by_name, instance->name);
    TAILQ_REMOVE(&game->instances, instance, link);
    remember(game, &instance->name, NULL);
    remember(game, &instance->message, NULL);
    free(instance);
}

void bl_game_joined(bl_peer *game) {
    bl_room_tell_editors(game->room, describe_game(game, BL_MESSAGE_GAME_JOINED));
}

void bl_game_left(bl_peer *game) {
    for (bl_instance *instance = TAILQ_FIRST(&game->instances), *next; instance; instance = next) {
        next = TAILQ_NEXT(instance, link);
        forget_instance(instance);
    }
    bl_table_free(&game->instances_by_name);
    remember(game, &game->revision_message, NULL);
    remember(game, &game->rejection_message, NULL);
    bl_room_tell_editors(game->room, describe_game(game, BL_MESSAGE_GAME_LEFT));
}

void bl_game_report_revision(bl_peer *game, const bl_message *message) {
    const bl_buffer *passed = pass_on(game, message);
    remember(game, &game->rejection_message, NULL);
    remember(game, message->type == BL_MESSAGE_APPLIED ? &game->revision_message : &game->rejection_message,
             passed->bytes);
    bl_room_tell_editors(game->room, passed);
}

static bl_instance *create_instance(bl_peer *game, const char *name) {
    bl_instance *instance = calloc(1, sizeof *instance);
    if (instance) {
        instance->game = game;
        TAILQ_INSERT_TAIL(&game->instances, instance, link);
        if (remember(game, &instance->name, name) && bl_table_put(&game->instances_by_name, instance->name, instance))
            return instance;
        forget_instance(instance);
    }
    bl_peer_dismiss(game, BL_CLOSE_INTERNAL, "The server is out of memory.");
    return NULL;
}

/** Adding an instance again changes what is said of it, and keeps its watchers. */
void bl_game_add_instance(bl_peer *game, const bl_message *message) {
    if (!has_room(game))
        return;
    bl_instance *instance = bl_table_get(&game->instances_by_name, message->instance);
    instance = instance ? instance : create_instance(game, message->instance);
    if (!instance)
        return;
    const bl_buffer *passed = pass_on(game, message);
    remember(game, &instance->message, passed->bytes);
    bl_room_tell_editors(game->room, passed);
}

static bl_instance *find_instance(bl_peer *asker, const bl_peer *game, const char *name) {
    bl_instance *instance = bl_table_get(&game->instances_by_name, name);
    if (!instance)
        bl_peer_send_error(asker, "unknown-instance", "The game %s has not added an instance \"%.200s\".", game->id,
                           name);
    return instance;
}

void bl_game_remove_instance(bl_peer *game, const bl_message *message) {
    bl_instance *instance = find_instance(game, game, message->instance);
    if (instance) {
        forget_instance(instance);
        bl_room_tell_editors(game->room, pass_on(game, message));
    }
}

void bl_game_report_frame(bl_peer *game, const bl_message *message) {
    bl_instance *instance = find_instance(game, game, message->instance);
    if (!instance || LIST_EMPTY(&instance->watches))
        return;
    const bl_buffer *passed = pass_on(game, message);
    bl_watch *watch;
    LIST_FOREACH (watch, &instance->watches, instance_link)
        bl_peer_send_frame(watch->editor, passed);
}

static void remember_weapon(bl_instance *instance, const bl_message *message, const char *text) {
    bl_peer *game = instance->game;
    held_weapon **link = &instance->weapons;
    int slots = 0;
    for (; *link && !bl_text_equal((*link)->slot, message->slot); slots++)
        link = &(*link)->next;
    if (*link)
        forget_weapon(game, link);
    held_weapon *weapon =
        message->type == BL_MESSAGE_WEAPON_ATTACHED && slots < MOST_SLOTS ? calloc(1, sizeof *weapon) : NULL;
    if (weapon) {
        weapon->next = *link;
        *link = weapon;
        remember(game, &weapon->slot, message->slot);
        remember(game, &weapon->message, text);
    }
}

/** It needs no instance: equipping a character that doesn't exist is one of the failures. */
void bl_game_report_weapon(bl_peer *game, const bl_message *message) {
    if (message->type == BL_MESSAGE_WEAPON_ATTACHED && !has_room(game))
        return;
    bl_instance *instance = bl_table_get(&game->instances_by_name, message->instance);
    const bl_buffer *passed = pass_on(game, message);
    if (instance && message->type != BL_MESSAGE_WEAPON_FAILED)
        remember_weapon(instance, message, passed->bytes);
    bl_room_tell_editors(game->room, passed);
}

static void retell(bl_peer *editor, const char *remembered) {
    if (remembered)
        bl_peer_send(editor, &(bl_buffer){(char *)remembered, strlen(remembered)});
}

void bl_editor_joined(bl_peer *editor) {
    bl_peer *game;
    TAILQ_FOREACH (game, &editor->room->peers[BL_LIVE_GAME], room_link) {
        editor->allowance += game->remembered_bytes;
        bl_peer_send(editor, describe_game(game, BL_MESSAGE_GAME_JOINED));
        retell(editor, game->revision_message);
        retell(editor, game->rejection_message);
        const bl_instance *instance;
        TAILQ_FOREACH (instance, &game->instances, link) {
            retell(editor, instance->message);
            for (const held_weapon *weapon = instance->weapons; weapon; weapon = weapon->next)
                retell(editor, weapon->message);
        }
    }
}

void bl_editor_left(bl_peer *editor) {
    for (bl_watch *watch = LIST_FIRST(&editor->watches), *next; watch; watch = next) {
        next = LIST_NEXT(watch, editor_link);
        end_watch(watch);
    }
}

static bl_instance *find_named(bl_peer *editor, const bl_message *message) {
    const bl_peer *game;
    TAILQ_FOREACH (game, &editor->room->peers[BL_LIVE_GAME], room_link)
        if (strcmp(game->id, message->game) == 0)
            return find_instance(editor, game, message->instance);
    bl_peer_send_error(editor, "unknown-game", "No game in this project has the id \"%.200s\".", message->game);
    return NULL;
}

static bl_watch *find_watch(const bl_peer *editor, const bl_instance *instance) {
    bl_watch *watch;
    LIST_FOREACH (watch, &instance->watches, instance_link)
        if (watch->editor == editor)
            return watch;
    return NULL;
}

void bl_editor_attach(bl_peer *editor, const bl_message *message) {
    bl_instance *instance = find_named(editor, message);
    if (!instance)
        return;
    bool is_first = LIST_EMPTY(&instance->watches);
    bl_watch *watch = find_watch(editor, instance);
    if (!watch && (watch = malloc(sizeof *watch)) != NULL) {
        *watch = (bl_watch){editor, instance};
        LIST_INSERT_HEAD(&editor->watches, watch, editor_link);
        LIST_INSERT_HEAD(&instance->watches, watch, instance_link);
    }
    if (watch)
        tell_of_watch(watch, BL_MESSAGE_DEBUGGER_ATTACHED, is_first);
    else
        bl_peer_dismiss(editor, BL_CLOSE_INTERNAL, "The server is out of memory.");
}

void bl_editor_detach(bl_peer *editor, const bl_message *message) {
    const bl_instance *instance = find_named(editor, message);
    bl_watch *watch = instance ? find_watch(editor, instance) : NULL;
    if (watch)
        end_watch(watch);
    else if (instance)
        bl_peer_send_error(editor, "not-attached", "This editor is not attached to \"%.200s\".", message->instance);
}

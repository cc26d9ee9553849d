/* Games and instances, as REST shows them. */
#include "live/games.h"
#include "json/writer.h"

#include <string.h>

/** Writes the members of a remembered message, except those in `left_out`. */
static void write_members(bl_buffer *out, const char *text, const char *const *left_out) {
    bl_arena arena = {0};
    bl_json json = {.arena = &arena};
    bl_buffer copy = {0};
    out->failed |= !bl_json_read(&json, text, strlen(text), 0);
    bl_message_copy(&copy, &(bl_message){json.root, text}, left_out);
    out->failed |= copy.failed;
    if (!copy.failed)
        bl_write_raw(out, NULL, copy.bytes + 1, copy.size - 1);
    bl_buffer_free(&copy);
    bl_arena_free(&arena);
}

static void write_part(bl_buffer *out, const char *key, const char *text) {
    bl_write_object(out, key);
    write_members(out, text, (const char *const[]){"type", "game", "instance", NULL});
    bl_write_object_end(out);
}

static void write_game(bl_buffer *out, const bl_peer *game) {
    bl_write_object(out, NULL);
    bl_write_text(out, "id", game->id);
    bl_write_text(out, "name", game->name);
    bl_write_text(out, "channel", game->release ? game->channel : "head");
    bl_game_write_branch(out, game);
    bl_features_write(out, game->features);
    bl_write_optional_text(out, "previewOf", game->owner ? game->owner->id : NULL);
    if (game->revision_message)
        bl_write_integer(out, "applied", game->applied);
    else
        bl_write_text(out, "applied", NULL);
    if (game->rejection_message)
        write_part(out, "rejected", game->rejection_message);
    else
        bl_write_text(out, "rejected", NULL);
    if (game->trial) {
        bl_write_object(out, "trial");
        bl_trial_describe(out, game->trial);
        bl_write_object_end(out);
    }
    bl_write_integer(out, "instances", (int64_t)game->instances_by_name.count);
    bl_write_object_end(out);
}

static void write_instance(bl_buffer *out, const bl_instance *instance) {
    bl_write_object(out, NULL);
    write_members(out, instance->message,
                  (const char *const[]){"type", "game", "weapons", "controls", "watchers", NULL});
    bl_write_array(out, "weapons");
    for (const bl_slot_report *weapon = instance->weapons; weapon; weapon = weapon->next)
        if (weapon->message)
            write_part(out, NULL, weapon->message);
    bl_write_array_end(out);
    if (instance->controls)
        write_part(out, "controls", instance->controls);
    bl_write_array(out, "watchers");
    const bl_watch *watch;
    LIST_FOREACH (watch, &instance->watches, instance_link) {
        bl_write_object(out, NULL);
        bl_write_text(out, "editor", watch->editor->id);
        bl_write_text(out, "name", watch->editor->name);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_object_end(out);
}

static void send_whole(bl_peer *caller, bl_buffer *out) {
    bl_peer_send(caller, out);
    bl_buffer_free(out);
}

static void send_page(bl_peer *caller, bl_buffer *out) {
    bl_write_array_end(out);
    bl_write_text(out, "next", NULL);
    bl_write_object_end(out);
    send_whole(caller, out);
}

static bl_buffer start_page(void) {
    bl_buffer out = {0};
    bl_write_object(&out, NULL);
    bl_write_array(&out, "items");
    return out;
}

void bl_call_list_games(bl_peer *caller, const void *nothing) {
    (void)nothing;
    bl_buffer out = start_page();
    const bl_peer *game;
    TAILQ_FOREACH (game, &caller->room->peers[BL_LIVE_GAME], room_link)
        write_game(&out, game);
    send_page(caller, &out);
}

void bl_call_describe_game(bl_peer *caller, const void *game_name) {
    const bl_peer *game = bl_game_find(caller, game_name);
    if (!game)
        return;
    bl_buffer out = {0};
    write_game(&out, game);
    send_whole(caller, &out);
}

void bl_call_list_instances(bl_peer *caller, const void *game_name) {
    const bl_peer *game = bl_game_find(caller, game_name);
    if (!game)
        return;
    bl_buffer out = start_page();
    const bl_instance *instance;
    TAILQ_FOREACH (instance, &game->instances, link)
        if (instance->message)
            write_instance(&out, instance);
    send_page(caller, &out);
}

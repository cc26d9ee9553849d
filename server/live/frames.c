/* Passing frames on, to each watcher in the form that it asked for. */
#include "live/games.h"
#include "json/writer.h"

#include <stdio.h>

/* A few bytes can stand for a great deal of JSON, by repeating an event or a long name. */
enum { LARGEST_JSON = 4 << 20 };

void bl_instance_forget_layout(bl_instance *instance) {
    bl_peer *game = instance->game;
    if (bl_table_get(&game->instances_by_stream, instance->own_stream) == instance)
        bl_table_remove(&game->instances_by_stream, instance->own_stream);
    bl_peer_remember(game, &instance->layout_message, NULL);
    game->remembered_bytes -= instance->layout_arena.size;
    bl_arena_free(&instance->layout_arena);
    instance->layout_arena = (bl_arena){0};
}

/** Returns what is wrong, or NULL when it is kept or the game has been told that there is no room. */
static const char *keep_layout(bl_instance *instance, const bl_message *message) {
    bl_peer *game = instance->game;
    bl_buffer *out = &game->hub->scratch;
    instance->stream = instance->stream ? instance->stream : ++game->hub->last_stream;
    bl_message_copy(out, message, (const char *const[]){"game", "stream", NULL});
    bl_write_text(out, "game", game->id);
    bl_write_integer(out, "stream", (int64_t)instance->stream);
    bl_write_object_end(out);
    bl_json json = {.arena = &instance->layout_arena};
    if (!out->failed && bl_peer_remember(game, &instance->layout_message, out->bytes) &&
        bl_json_read(&json, instance->layout_message, out->size, 0))
        bl_read_object(&(bl_reader){.json = &json}, json.root, &bl_layout_shape, &instance->layout);
    /* Once it is read, a layout can take forty times its text. */
    bool fits = bl_game_has_room(game, instance->layout_arena.size);
    game->remembered_bytes += instance->layout_arena.size;
    if (!fits) {
        bl_instance_forget_layout(instance);
        return NULL;
    }
    if (json.error_count)
        return "A layout has inputs with a name and a type, nodes with a path and slots, and lists of names.";
    snprintf(instance->own_stream, sizeof instance->own_stream, "%d", message->stream);
    if (bl_table_get(&game->instances_by_stream, instance->own_stream))
        return "Another instance of this game has that stream.";
    return json.root && !json.arena->failed && bl_table_put(&game->instances_by_stream, instance->own_stream, instance)
               ? NULL
               : "There is not enough memory for the layout.";
}

void bl_game_report_layout(bl_peer *game, const bl_message *message) {
    bl_instance *instance = bl_instance_find(game, game, message->instance);
    if (!instance)
        return;
    bl_instance_forget_layout(instance);
    const char *fault = bl_game_has_room(game, message->source->end) ? keep_layout(instance, message) : NULL;
    if (fault) {
        bl_instance_forget_layout(instance);
        bl_peer_send_error(game, "bad-message", "%s", fault);
    }
    bl_watch *watch;
    LIST_FOREACH (watch, &instance->watches, instance_link)
        watch->knows_layout = false;
}

/** Decides whether the watcher gets a frame, and if so first sends it the layout that it lacks. */
static bool admits(bl_watch *watch, bool is_past) {
    const bl_instance *instance = watch->instance;
    if ((is_past ? watch != instance->history_watch : watch->awaits_history) ||
        !bl_peer_admit_frame(watch->editor, is_past))
        return false;
    if (!watch->knows_layout)
        bl_peer_send_text(watch->editor, instance->layout_message);
    watch->knows_layout = true;
    return true;
}

/** The first editor to get a frame puts it in `shared`, at `start`. */
static void send_frame(bl_peer *editor, const bl_buffer *frame, bool is_binary, bl_buffer *shared, size_t start) {
    if (editor->deliver || frame->failed) {
        bl_peer_send(editor, frame);
        return;
    }
    if (shared->size == start)
        bl_websocket_frame_write(shared, frame->bytes, frame->size, is_binary);
    bl_peer_send_shared(editor, shared, start);
}

void bl_game_report_frame(bl_peer *game, const bl_message *message) {
    bl_instance *instance = bl_instance_find(game, game, message->instance);
    if (!instance || LIST_EMPTY(&instance->watches))
        return;
    const bl_buffer *passed = bl_game_pass_on(game, message);
    bl_buffer *shared = &game->hub->shared_frames[0];
    size_t start = shared->size;
    bl_watch *watch;
    LIST_FOREACH (watch, &instance->watches, instance_link)
        if (admits(watch, message->past))
            send_frame(watch->editor, passed, false, shared, start);
}

static void write_form(bl_buffer *out, const bl_watch *watch, const bl_packed_frame *packed) {
    const bl_instance *instance = watch->instance;
    out->limit = LARGEST_JSON;
    if (watch->editor->takes_binary) {
        bl_frame_repack(out, packed, instance->stream, watch->wants_pose);
        return;
    }
    bl_message_start(out, BL_MESSAGE_FRAME);
    bl_write_text(out, "instance", instance->name);
    bl_frame_spell(out, packed, watch->wants_pose);
    bl_write_text(out, "game", instance->game->id);
    bl_write_object_end(out);
}

/** Each form is written once, and only when someone wants it. */
static const char *send_to_watchers(const bl_instance *instance, const bl_packed_frame *packed) {
    bl_buffer *forms = instance->game->hub->frame_forms, *shared = instance->game->hub->shared_frames;
    size_t starts[BL_FRAME_FORMS];
    const char *fault = NULL;
    for (int i = 0; i < BL_FRAME_FORMS; i++) {
        bl_buffer_clear(&forms[i]);
        starts[i] = shared[i].size;
    }
    bl_watch *watch;
    LIST_FOREACH (watch, &instance->watches, instance_link) {
        int which = watch->editor->takes_binary * 2 + watch->wants_pose;
        bl_buffer *form = &forms[which];
        if (!admits(watch, packed->flags & BL_FRAME_IS_PAST))
            continue;
        if (!form->size)
            write_form(form, watch, packed);
        if (form->failed)
            fault = "The frame is too large to pass on.";
        else
            send_frame(watch->editor, form, watch->editor->takes_binary, &shared[which], starts[which]);
    }
    return fault;
}

static const char *take_binary_frame(bl_peer *game, const char *bytes, size_t size, bl_arena *arena) {
    bl_packed_frame packed;
    const char *fault = bl_frame_open(&packed, bytes, size);
    if (fault)
        return fault;
    char stream[24];
    snprintf(stream, sizeof stream, "%llu", (unsigned long long)packed.stream);
    const bl_instance *instance = bl_table_get(&game->instances_by_stream, stream);
    if (!instance)
        return "No \"layout\" has this frame's stream.";
    fault = bl_frame_unpack(&packed, &instance->layout, arena);
    return fault ? fault : send_to_watchers(instance, &packed);
}

void bl_hub_receive_binary(bl_peer *peer, const char *bytes, size_t size) {
    bl_arena arena = {0};
    const char *fault = peer->room && peer->role == BL_LIVE_GAME ? take_binary_frame(peer, bytes, size, &arena)
                                                                 : "Send JSON as a text message, not a binary one.";
    if (fault)
        bl_peer_send_error(peer, "bad-message", "%s", fault);
    bl_arena_free(&arena);
}

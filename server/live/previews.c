/* Previews as the hub sees them: games that an editor starts, and whose messages come from a thread. */
#include "base/number.h"
#include "base/path.h"
#include "live/games.h"
#include "live/preview.h"
#include "wire/queue.h"
#include "json/writer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FOR_AN_EDITOR = 4, ROOM_IN_INBOX = 16 << 20 };

static void deliver(bl_peer *peer, const bl_buffer *message) {
    bl_preview *preview = (bl_preview *)peer;
    bl_monitor_enter(&preview->monitor);
    bool is_added = !message->failed && bl_queue_add(&preview->inbox, message->bytes);
    bl_monitor_notify(&preview->monitor);
    bl_monitor_leave(&preview->monitor);
    if (!is_added)
        bl_peer_close(peer, BL_CLOSE_POLICY, "Too far behind.");
}

static void destroy(bl_preview *preview) {
    bl_thread_join(&preview->thread);
    LIST_REMOVE(preview, link);
    bl_monitor_end(&preview->monitor);
    bl_buffer_free(&preview->inbox);
    bl_buffer_free(&preview->outbox);
    free(preview->path);
    free(preview);
}

/** It leaves at once. Its thread may be in the middle of a load, and is joined once it has stopped. */
static void end(bl_preview *preview) {
    if (preview->has_left)
        return;
    preview->has_left = true;
    bl_hub_remove(&preview->peer);
    bl_monitor_enter(&preview->monitor);
    preview->must_stop = true;
    bl_monitor_notify(&preview->monitor);
    bl_monitor_leave(&preview->monitor);
}

static bl_preview *start(bl_peer *editor, const bl_message *message) {
    bl_hub *hub = editor->hub;
    bl_preview *preview = calloc(1, sizeof *preview);
    if (!preview)
        return NULL;
    *preview = (bl_preview){.peer = {.identity = editor->identity,
                                     .deliver = deliver,
                                     .role = BL_LIVE_GAME,
                                     .owner = editor,
                                     .features = BL_ALL_FEATURES & ~BL_FEATURES_FOR_FILES,
                                     .branch = editor->branch,
                                     .seq = editor->newest,
                                     .newest = editor->newest},
                            .hub = hub,
                            .project = editor->branch.id,
                            .path = strdup(message->path),
                            .seed = (uint64_t)fmin(message->seed, BL_LARGEST_INTEGER),
                            .inbox.limit = ROOM_IN_INBOX + hub->limits.message};
    bl_monitor_start(&preview->monitor);
    LIST_INSERT_HEAD(&hub->previews, preview, link);
    bl_peer *peer = &preview->peer;
    if (asprintf(&peer->name, "Preview of %s", bl_path_name(message->path)) < 0)
        peer->name = NULL;
    if (!peer->name || !preview->path || !bl_thread_start(&preview->thread, bl_preview_run, preview)) {
        free(peer->name);
        destroy(preview);
        return NULL;
    }
    bl_hub_add(hub, peer);
    peer->room = editor->room;
    TAILQ_INSERT_TAIL(&peer->room->peers[BL_LIVE_GAME], peer, room_link);
    bl_game_joined(peer);
    return preview;
}

static bl_preview *find_or_start(bl_peer *editor, const bl_message *message) {
    int all = 0, own = 0;
    bl_preview *preview;
    LIST_FOREACH (preview, &editor->hub->previews, link) {
        bool is_own = !preview->has_left && preview->peer.owner == editor;
        if (is_own && strcmp(preview->path, message->path) == 0)
            return preview;
        all++;
        own += is_own;
    }
    if (own >= MOST_FOR_AN_EDITOR)
        bl_peer_send_error(editor, "limit", "An editor may have %d previews. Stop one first.", MOST_FOR_AN_EDITOR);
    else if (all >= editor->hub->most_previews)
        bl_peer_send_error(editor, "limit", "The server runs at most %d previews (max-previews).",
                           editor->hub->most_previews);
    else if ((preview = start(editor, message)) == NULL)
        bl_peer_send_error(editor, "limit", "The server has no memory or thread for a preview.");
    return preview;
}

void bl_editor_preview(bl_peer *editor, const bl_message *message) {
    const char *fault = bl_path_fault(message->path);
    if (fault)
        bl_peer_send_error(editor, "bad-message", "The path \"%.400s\" %s", message->path, fault);
    bl_preview *preview = !fault && bl_editor_check_files(editor, message) ? find_or_start(editor, message) : NULL;
    if (preview)
        bl_game_ask(&preview->peer, editor, message, NULL);
}

void bl_editor_stop_preview(bl_peer *editor, const bl_message *message) {
    bl_peer *game = bl_game_find(editor, message->game);
    if (!game)
        return;
    if (game->owner != editor) {
        bl_peer_send_error(editor, "wrong-role", "Only the editor that started a preview can stop it.");
        return;
    }
    end((bl_preview *)game);
    bl_buffer *out = &editor->hub->scratch;
    bl_message_start(out, BL_MESSAGE_REPLY);
    bl_write_optional_text(out, "request", message->request);
    bl_write_text(out, "for", bl_message_type_name(message->type));
    bl_write_text(out, "game", message->game);
    bl_write_object_end(out);
    bl_peer_send(editor, out);
}

void bl_editor_end_previews(bl_peer *editor) {
    bl_preview *preview;
    LIST_FOREACH (preview, &editor->hub->previews, link)
        if (preview->peer.owner == editor)
            end(preview);
}

void bl_hub_collect_previews(bl_hub *hub) {
    bl_buffer messages = {0};
    for (bl_preview *preview = LIST_FIRST(&hub->previews), *next; preview; preview = next) {
        next = LIST_NEXT(preview, link);
        bl_buffer_clear(&messages);
        bl_monitor_enter(&preview->monitor);
        bl_buffer_swap(&messages, &preview->outbox);
        bool has_stopped = preview->has_stopped;
        bl_monitor_leave(&preview->monitor);
        for (bl_queued message = {0}; !preview->has_left && !messages.failed && bl_queue_next(&messages, &message);)
            (message.is_binary ? bl_hub_receive_binary : bl_hub_receive)(&preview->peer, message.bytes, message.size);
        /* One that has nothing to run stays only while newer files are on their way to it. */
        bool is_empty = TAILQ_EMPTY(&preview->peer.instances) && !bl_game_is_asked(&preview->peer, BL_MESSAGE_PREVIEW);
        if (has_stopped || messages.failed || preview->peer.close_reason || is_empty)
            end(preview);
        if (has_stopped)
            destroy(preview);
    }
    bl_buffer_free(&messages);
}

void bl_hub_end_previews(bl_hub *hub) {
    for (bl_preview *preview = LIST_FIRST(&hub->previews), *next; preview; preview = next) {
        next = LIST_NEXT(preview, link);
        end(preview);
        destroy(preview);
    }
}

/* Peers coming and going, and which of them may send which message. */
#include "live/hub.h"

#include "json/writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 256, LARGEST_IDLE_BUFFER = 512 << 10 };

/* Who may send a message. What a viewer may do to a game depends on the game: see bl_editor_may_control(). */
enum { GAMES = 1, WRITERS = 2, VIEWERS = 4, EDITORS = WRITERS | VIEWERS };

static const struct {
    unsigned senders;
    void (*handle)(bl_peer *peer, const bl_message *message);
} handlers[BL_MESSAGE_TYPE_COUNT] = {
    [BL_MESSAGE_APPLIED] = {GAMES, bl_game_report_revision},
    [BL_MESSAGE_REJECTED] = {GAMES, bl_game_report_revision},
    [BL_MESSAGE_INSTANCE_ADDED] = {GAMES, bl_game_add_instance},
    [BL_MESSAGE_INSTANCE_REMOVED] = {GAMES, bl_game_remove_instance},
    [BL_MESSAGE_LAYOUT] = {GAMES, bl_game_report_layout},
    [BL_MESSAGE_FRAME] = {GAMES, bl_game_report_frame},
    [BL_MESSAGE_HISTORY] = {GAMES, bl_game_report_history},
    [BL_MESSAGE_HISTORY_END] = {GAMES, bl_game_report_history},
    [BL_MESSAGE_CONTROLS] = {GAMES, bl_game_report_controls},
    [BL_MESSAGE_REPLY] = {GAMES, bl_game_reply},
    [BL_MESSAGE_WEAPON_ATTACHED] = {GAMES, bl_game_report_weapon},
    [BL_MESSAGE_WEAPON_DETACHED] = {GAMES, bl_game_report_weapon},
    [BL_MESSAGE_WEAPON_FAILED] = {GAMES, bl_game_report_weapon},
    [BL_MESSAGE_FACE] = {GAMES | WRITERS, bl_peer_report_face},
    [BL_MESSAGE_PRESENCE] = {EDITORS, bl_editor_report_presence},
    [BL_MESSAGE_ATTACH] = {EDITORS, bl_editor_attach},
    [BL_MESSAGE_DETACH] = {EDITORS, bl_editor_detach},
    [BL_MESSAGE_CONTROL] = {EDITORS, bl_editor_ask},
    [BL_MESSAGE_WHY_NOT] = {EDITORS, bl_editor_ask},
    [BL_MESSAGE_RECORD] = {EDITORS, bl_editor_ask},
    [BL_MESSAGE_SCRIPT] = {EDITORS, bl_editor_ask},
    [BL_MESSAGE_TRY] = {WRITERS, bl_editor_try},
    [BL_MESSAGE_PREVIEW] = {EDITORS, bl_editor_preview},
    [BL_MESSAGE_PREVIEW_STOP] = {EDITORS, bl_editor_stop_preview},
};

static const char *role_name(bl_live_role role) {
    return role == BL_LIVE_GAME ? "game" : "editor";
}

void bl_hub_add(bl_hub *hub, bl_peer *peer) {
    peer->hub = hub;
    snprintf(peer->id, sizeof peer->id, "%08x", (unsigned)hub->next_id++);
    TAILQ_INIT(&peer->instances);
    LIST_INSERT_HEAD(&hub->peers, peer, hub_link);
}

static void leave_room(bl_peer *peer) {
    bl_peer_end_requests(peer);
    /* While the editor is still in the room, so that the last of them doesn't close it. */
    if (peer->role == BL_LIVE_EDITOR)
        bl_editor_end_previews(peer);
    TAILQ_REMOVE(&peer->room->peers[peer->role], peer, room_link);
    if (peer->role == BL_LIVE_GAME) {
        bl_game_left(peer);
    } else {
        bl_editor_end_watches(peer);
        bl_editor_end_trials(peer);
        bl_editor_end_presence(peer);
    }
}

void bl_hub_remove(bl_peer *peer) {
    bl_room *room = peer->room;
    peer->close_reason = "Gone.";
    if (room)
        leave_room(peer);
    if (room && TAILQ_EMPTY(&room->peers[BL_LIVE_GAME]) && TAILQ_EMPTY(&room->peers[BL_LIVE_EDITOR])) {
        LIST_REMOVE(room, link);
        bl_buffer_free(&room->commit);
        free(room);
    }
    bl_peer_stop_pings(peer);
    LIST_REMOVE(peer, hub_link);
    bl_buffer_free(&peer->outbox.frames);
    free(peer->name);
}

static bl_room *find_room(bl_hub *hub, int64_t project) {
    bl_room *room;
    LIST_FOREACH (room, &hub->rooms, link)
        if (room->project == project)
            return room;
    return NULL;
}

static void advance_room(bl_room *room, int64_t seq) {
    bl_peer *peer;
    if (seq <= room->seq)
        return;
    room->seq = seq;
    TAILQ_FOREACH (peer, &room->peers[BL_LIVE_GAME], room_link)
        bl_peer_catch_up(peer);
    TAILQ_FOREACH (peer, &room->peers[BL_LIVE_EDITOR], room_link)
        bl_peer_catch_up(peer);
}

void bl_hub_announce(bl_hub *hub, int64_t project, int64_t seq) {
    bl_room *room = find_room(hub, project);
    if (room)
        advance_room(room, seq);
}

static bl_room *open_room(bl_hub *hub, const bl_project *project) {
    bl_room *room = find_room(hub, project->id);
    if (!room && (room = calloc(1, sizeof *room)) != NULL) {
        room->project = project->id;
        TAILQ_INIT(&room->peers[BL_LIVE_GAME]);
        TAILQ_INIT(&room->peers[BL_LIVE_EDITOR]);
        TAILQ_INIT(&room->present);
        LIST_INSERT_HEAD(&hub->rooms, room, link);
    }
    if (room)
        advance_room(room, project->seq);
    return room;
}

static void welcome(bl_peer *peer, const bl_message *hello) {
    const char *epoch = bl_store_epoch(peer->hub->store);
    int64_t head = peer->release ? peer->seq : peer->room->seq;
    bl_buffer *message = &peer->hub->scratch;
    bl_message_start(message, BL_MESSAGE_WELCOME);
    bl_write_text(message, "id", peer->id);
    bl_write_integer(message, "seq", head);
    bl_write_text(message, "epoch", epoch);
    bl_write_text(message, "role", role_name(peer->role));
    bl_write_text(message, "channel", peer->release ? peer->channel : "head");
    bl_write_object_end(message);
    bl_peer_send(peer, message);
    /* Two releases can go by one seq, so on a channel no `since` proves that a game is up to date. */
    if (hello->since > (peer->release ? -1 : (double)head) || (hello->epoch && strcmp(hello->epoch, epoch) != 0)) {
        bl_peer_send_reset(peer);
    } else {
        peer->seq = hello->since < 0 ? head : (int64_t)hello->since;
        bl_peer_catch_up(peer);
    }
}

static void join(bl_peer *peer, const bl_project *project, const bl_message *hello) {
    bl_role role = peer->identity.role;
    peer->role = role == BL_ROLE_GAME ? BL_LIVE_GAME : role == BL_ROLE_VIEWER ? BL_LIVE_EDITOR : hello->role;
    peer->name = strndup(bl_text_is_blank(hello->name) ? peer->identity.name : hello->name, LONGEST_NAME);
    peer->room = peer->name ? open_room(peer->hub, project) : NULL;
    if (!peer->room) {
        bl_peer_close(peer, BL_CLOSE_INTERNAL, "The server is out of memory.");
        return;
    }
    TAILQ_INSERT_TAIL(&peer->room->peers[peer->role], peer, room_link);
    peer->features = bl_features_of(hello);
    peer->takes_binary = hello->binary;
    welcome(peer, hello);
    if (peer->role == BL_LIVE_GAME) {
        bl_game_joined(peer);
    } else {
        bl_editor_learn_games(peer);
        bl_editor_learn_presence(peer);
    }
}

static void greet(bl_peer *peer, const bl_message *hello) {
    bl_project project;
    bl_db *db = bl_store_begin_read(peer->hub->store);
    bool exists = bl_db_find_project(db, hello->project, &project);
    const char *unknown_channel = exists ? bl_peer_choose_channel(peer, db, project.id, hello) : NULL;
    /* A revocation that came during the handshake found no peer to close. */
    peer->identity.role = bl_peer_role_in(peer, db, exists ? project.id : BL_UNKNOWN_PROJECT);
    if (!bl_store_end_read(db, NULL))
        bl_peer_close(peer, BL_CLOSE_INTERNAL, "The store failed.");
    else if (peer->close_reason)
        return;
    else if (peer->identity.role == BL_ROLE_NONE)
        bl_peer_send_error(peer, "wrong-project", "This token or account has no role in this project.");
    else if (!exists)
        bl_peer_send_error(peer, "unknown-project", "There is no project \"%.200s\".", hello->project);
    else if (unknown_channel)
        bl_peer_send_error(peer, "unknown-channel", "There is no channel \"%.200s\".", unknown_channel);
    else
        join(peer, &project, hello);
}

static void dispatch(bl_peer *peer, const bl_message *message) {
    const char *type = bl_message_type_name(message->type);
    unsigned sender = peer->role == BL_LIVE_GAME ? GAMES : peer->identity.role == BL_ROLE_VIEWER ? VIEWERS : WRITERS;
    if (message->type == BL_MESSAGE_HELLO && !peer->room)
        greet(peer, message);
    else if (message->type == BL_MESSAGE_HELLO)
        bl_peer_send_error(peer, "repeated-hello",
                           "This connection has said hello. Open another to change its project or role.");
    else if (!peer->room)
        bl_peer_send_error(peer, "no-hello", "Send \"hello\" before \"%s\".", type);
    else if (!(handlers[message->type].senders & sender))
        bl_peer_send_error(peer, "wrong-role", "This connection's role is \"%s\", which doesn't send \"%s\".",
                           sender == VIEWERS ? "viewer" : role_name(peer->role), type);
    else
        handlers[message->type].handle(peer, message);
}

void bl_hub_receive(bl_peer *peer, const char *text, size_t size) {
    bl_arena arena = {0};
    bl_json json = {.arena = &arena};
    bl_message message;
    const char *fault = bl_message_read(&json, text, size, &message);
    if (!fault && message.request && strlen(message.request) > BL_LONGEST_REQUEST)
        fault = "\"request\" has at most 128 bytes.";
    peer->answering = &message;
    if (fault)
        bl_peer_send_error(peer, "bad-message", "%s", fault);
    else if (!peer->close_reason)
        dispatch(peer, &message);
    peer->answering = NULL;
    bl_arena_free(&arena);
}

void bl_call_send(bl_peer *caller, const void *request) {
    bl_hub_receive(caller, request, strlen(request));
}

void bl_hub_call(bl_hub *hub, bl_peer *caller, int64_t project, bl_live_work work, const void *argument) {
    bl_room empty = {project}, *room = find_room(hub, project);
    caller->hub = hub;
    caller->room = room ? room : &empty;
    caller->name = caller->identity.name;
    work(caller, argument);
    caller->room = NULL;
}

void bl_hub_end_iteration(bl_hub *hub) {
    for (bl_buffer *shared = hub->shared_frames; shared < hub->shared_frames + BL_FRAME_FORMS; shared++)
        (shared->capacity > LARGEST_IDLE_BUFFER ? bl_buffer_free : bl_buffer_clear)(shared);
}

void bl_hub_free(bl_hub *hub) {
    bl_buffer_free(&hub->scratch);
    for (int i = 0; i < BL_FRAME_FORMS; i++) {
        bl_buffer_free(&hub->frame_forms[i]);
        bl_buffer_free(&hub->shared_frames[i]);
    }
}

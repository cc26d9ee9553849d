/* Peers and rooms coming and going. */
#include "live/hub.h"
#include "live/reads.h"

#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_IDLE_BUFFER = 512 << 10 };

void bl_hub_add(bl_hub *hub, bl_peer *peer) {
    peer->hub = hub;
    snprintf(peer->id, sizeof peer->id, "%08x", (unsigned)hub->next_id++);
    TAILQ_INIT(&peer->instances);
    TAILQ_INIT(&peer->briefings_due);
    /* A game chooses these keys, and could otherwise make every look-up walk them all. */
    peer->instances_by_name.salt = peer->instances_by_stream.salt = (uintptr_t)peer;
    peer->holder = bl_identity_holder(&peer->identity);
    if (bl_identity_is_game(&peer->identity))
        bl_peer_budget_as_game(peer);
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
        bl_editor_end_watches(peer, NULL);
        bl_editor_end_trials(peer);
        bl_editor_end_presence(peer);
    }
    bl_peer_end_briefings(peer);
    if (TAILQ_EMPTY(&peer->room->peers[BL_LIVE_GAME]) && TAILQ_EMPTY(&peer->room->peers[BL_LIVE_EDITOR])) {
        LIST_REMOVE(peer->room, link);
        free(peer->room);
    }
}

void bl_hub_remove(bl_peer *peer) {
    peer->close_reason = "Gone.";
    if (peer->read)
        peer->read->peer = NULL;
    if (peer->room)
        leave_room(peer);
    bl_peer_stop_pings(peer);
    bl_peer_end_budget(peer);
    LIST_REMOVE(peer, hub_link);
    bl_buffer_free(&peer->outbox.frames);
    free(peer->name);
}

bl_room *bl_room_find(bl_hub *hub, int64_t project) {
    bl_room *room;
    LIST_FOREACH (room, &hub->rooms, link)
        if (room->project == project)
            return room;
    return NULL;
}

bl_room *bl_room_open(bl_hub *hub, int64_t project) {
    bl_room *room = bl_room_find(hub, project);
    if (!room && (room = malloc(sizeof *room)) != NULL) {
        *room = (bl_room){project};
        TAILQ_INIT(&room->peers[BL_LIVE_GAME]);
        TAILQ_INIT(&room->peers[BL_LIVE_EDITOR]);
        TAILQ_INIT(&room->present);
        LIST_INSERT_HEAD(&hub->rooms, room, link);
    }
    return room;
}

void bl_hub_call(bl_peer *caller, int64_t project, bl_live_work work, const void *argument) {
    bl_room empty = {project}, *room = bl_room_find(caller->hub, project);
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
    free(hub->tokens_paid_until);
    bl_buffer_free(&hub->scratch);
    for (int i = 0; i < BL_FRAME_FORMS; i++) {
        bl_buffer_free(&hub->frame_forms[i]);
        bl_buffer_free(&hub->shared_frames[i]);
    }
}

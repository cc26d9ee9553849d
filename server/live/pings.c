/*
 * Pinging, and closing those that don't answer. Every connection waits equally long, so two queues stay in order, and
 * no connection needs a timer of its own.
 */
#include "live/hub.h"

/* Connections that were opened together fall due together, and frames must not wait for them all. */
enum { PINGS_PER_ITERATION = 4, PONG_MILLISECONDS = 40000, LONGEST_SLEEP = 1000 };

void bl_peer_stop_pings(bl_peer *peer) {
    if (peer->ping_queue)
        TAILQ_REMOVE(peer->ping_queue, peer, ping_link);
    peer->ping_queue = NULL;
}

static void wait_in(bl_peer *peer, struct bl_peers *queue, uint64_t deadline) {
    bl_peer_stop_pings(peer);
    peer->ping_queue = queue;
    peer->ping_deadline = deadline;
    TAILQ_INSERT_TAIL(queue, peer, ping_link);
}

void bl_peer_note_alive(bl_peer *peer, uint64_t now) {
    wait_in(peer, &peer->hub->awaiting_ping, now + peer->hub->ping_milliseconds);
}

static bl_peer *first_due(const struct bl_peers *queue, uint64_t now) {
    bl_peer *peer = TAILQ_FIRST(queue);
    return peer && peer->ping_deadline <= now ? peer : NULL;
}

uint64_t bl_hub_ping(bl_hub *hub, uint64_t now) {
    bl_peer *peer;
    while ((peer = first_due(&hub->awaiting_pong, now)) != NULL) {
        bl_peer_stop_pings(peer);
        bl_peer_close(peer, BL_CLOSE_POLICY, "A ping was not answered.");
    }
    for (int i = 0; i < PINGS_PER_ITERATION && (peer = first_due(&hub->awaiting_ping, now)) != NULL; i++) {
        wait_in(peer, &hub->awaiting_pong, now + PONG_MILLISECONDS);
        peer->is_owed_ping = true;
        if (!peer->close_reason)
            hub->wake(peer);
    }
    peer = first_due(&hub->awaiting_ping, now + LONGEST_SLEEP);
    return !peer ? LONGEST_SLEEP : peer->ping_deadline > now ? peer->ping_deadline - now : 1;
}

/*
 * A connection lasts no longer than the rights that it was opened with. The thread that changed somebody's rights has
 * the live thread list their connections, checks those against the store, and has the live thread close the ones that
 * fail.
 */
#include "live/thread.h"
#include "support/clock.h"

#include <string.h>

/** A copy of what the check needs of one connection, which may end meanwhile. */
typedef struct connection {
    char id[BL_PEER_ID_SIZE];
    bl_identity identity;
    int64_t project;          /**< 0 before its hello. */
    const char *close_reason; /**< The result, or NULL to keep it. */
} connection;

typedef struct review {
    int64_t token, person;
    const char *session;   /**< When set, only its connections are under review. */
    bl_table *connections; /**< By id. It is in an arena, and so are they. */
    bool has_failed;
} review;

static bool is_under_review(const review *r, const bl_peer *peer) {
    return peer->identity.person == r->person && (r->person || peer->identity.token == r->token) &&
           (!r->session || strcmp(peer->identity.session.hex, r->session) == 0);
}

static void list_connections(bl_peer *caller, const void *argument) {
    const review *r = argument;
    const bl_peer *peer;
    LIST_FOREACH (peer, &caller->hub->peers, hub_link) {
        connection *copy = is_under_review(r, peer) ? bl_arena_take(r->connections->arena, 1, sizeof *copy) : NULL;
        if (!copy)
            continue;
        *copy = (connection){.identity = peer->identity, .project = peer->room ? peer->room->project : 0};
        memcpy(copy->id, peer->id, sizeof copy->id);
        bl_table_put(r->connections, copy->id, copy);
    }
    bl_peer_send_text(caller, "{}");
}

static void check_connections(review *r, bl_store *store) {
    bl_db *db = bl_store_begin_read(store);
    connection *each;
    for (size_t cursor = 0; (each = bl_table_next(r->connections, &cursor)) != NULL;) {
        if (!bl_identity_is_current(db, &each->identity))
            each->close_reason = BL_CREDENTIALS_ENDED;
        else if (each->project && bl_identity_role_in(db, &each->identity, each->project) != each->identity.role)
            each->close_reason = "Your role has changed. Connect again.";
    }
    r->has_failed = !bl_store_end_read(db, NULL) || r->connections->arena->failed;
}

/** When the rights could not be checked, every connection under review is closed. */
static void close_connections(bl_peer *caller, const void *argument) {
    const review *r = argument;
    bl_peer *peer;
    LIST_FOREACH (peer, &caller->hub->peers, hub_link) {
        if (!is_under_review(r, peer))
            continue;
        const connection *checked = bl_table_get(r->connections, peer->id);
        /* A preview that began since it was listed ends with its editor. Any other new peer has yet to say hello. */
        if (r->has_failed)
            bl_peer_close(peer, BL_CLOSE_INTERNAL, BL_STORE_FAILED);
        else if (checked && checked->close_reason)
            bl_peer_close(peer, BL_CLOSE_POLICY, checked->close_reason);
    }
    bl_peer_send_text(caller, "{}");
}

static void run_review(bl_live *live, review r) {
    bl_arena arena = {0};
    r.connections = &(bl_table){&arena};
    /* With this lock, a hello either has joined before the listing, or is read after the rights changed. */
    pthread_mutex_lock(&live->read_order);
    bl_live_run(live, 0, list_connections, &r);
    check_connections(&r, live->hub.store);
    bl_live_run(live, 0, close_connections, &r);
    pthread_mutex_unlock(&live->read_order);
    bl_arena_free(&arena);
}

void bl_live_review(bl_live *live, int64_t token, int64_t person) {
    run_review(live, (review){token, person});
}

void bl_live_review_session(bl_live *live, const bl_identity *identity) {
    run_review(live, (review){identity->token, identity->person, identity->session.hex});
}

void bl_hub_expire(bl_hub *hub) {
    bl_peer *peer;
    int64_t now = bl_now();
    LIST_FOREACH (peer, &hub->peers, hub_link)
        if (peer->identity.expires && peer->identity.expires <= now)
            bl_peer_close(peer, BL_CLOSE_POLICY, BL_CREDENTIALS_ENDED);
}

/* A connection lasts no longer than the rights that it was opened with. */
#include "live/hub.h"
#include "support/clock.h"

static const char ENDED[] = "The token or the session has ended.";

bl_role bl_peer_role_in(bl_peer *peer, bl_db *db, int64_t project) {
    bool is_current = bl_identity_is_current(db, &peer->identity);
    bl_role role = bl_identity_role_in(db, &peer->identity, project);
    if (bl_db_has_failed(db))
        bl_peer_close(peer, BL_CLOSE_INTERNAL, "The store failed.");
    else if (!is_current)
        bl_peer_close(peer, BL_CLOSE_POLICY, ENDED);
    return role;
}

void bl_hub_review(bl_hub *hub, int64_t token, int64_t person) {
    bl_peer *peer;
    bl_db *db = bl_store_begin_read(hub->store);
    LIST_FOREACH (peer, &hub->peers, hub_link) {
        if (peer->identity.person != person || (!person && peer->identity.token != token))
            continue;
        bl_role role = bl_peer_role_in(peer, db, peer->room ? peer->room->project : 0);
        if (peer->room && role != peer->identity.role)
            bl_peer_close(peer, BL_CLOSE_POLICY, "Your role has changed. Connect again.");
    }
    bl_store_end_read(db, NULL);
}

void bl_hub_expire(bl_hub *hub) {
    bl_peer *peer;
    int64_t now = bl_now();
    LIST_FOREACH (peer, &hub->peers, hub_link)
        if (peer->identity.expires && peer->identity.expires <= now)
            bl_peer_close(peer, BL_CLOSE_POLICY, ENDED);
}

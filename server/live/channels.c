/* Games that follow a channel. They hear of no commit, and get a `reset` when the channel moves. */
#include "live/hub.h"
#include "store/releases.h"

#include <stdio.h>

static bool look_up(bl_peer *peer, bl_db *db, int64_t project, const char *name) {
    bl_arena arena = {0};
    bl_channel channel;
    bool exists = bl_db_find_channel(db, project, name, &arena, &channel) && !arena.failed;
    if (exists) {
        snprintf(peer->channel, sizeof peer->channel, "%s", channel.name);
        peer->release = channel.release;
        peer->seq = channel.seq;
    }
    bl_arena_free(&arena);
    return exists;
}

const char *bl_peer_choose_channel(bl_peer *peer, bl_db *db, int64_t project, const bl_message *hello) {
    bool is_bound = peer->identity.role == BL_ROLE_GAME;
    const char *name = is_bound ? peer->identity.channel : hello->channel;
    peer->release = 0;
    if (name && *name && !bl_text_equal(name, "head") && !look_up(peer, db, project, name))
        return name;
    if (!is_bound && (hello->role != BL_LIVE_GAME || peer->identity.role == BL_ROLE_VIEWER))
        peer->release = 0;
    return NULL;
}

void bl_hub_follow_channels(bl_hub *hub, int64_t project) {
    bl_db *db = bl_store_begin_read(hub->store);
    bl_peer *peer;
    LIST_FOREACH (peer, &hub->peers, hub_link) {
        int64_t release = peer->release;
        if (!release || !peer->room || peer->room->project != project)
            continue;
        if (!look_up(peer, db, project, peer->channel))
            bl_peer_close(peer, BL_CLOSE_POLICY, "The channel is not there any more.");
        else if (peer->release != release)
            bl_peer_send_reset(peer);
    }
    bl_store_end_read(db, NULL);
}

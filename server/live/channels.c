/* Games that follow a channel. They hear of no commit, and get a `reset` when the channel moves. */
#include "live/thread.h"
#include "store/releases.h"

#include <stdio.h>

bl_channel_state bl_channel_state_read(bl_db *db, int64_t project, const char *name) {
    bl_arena arena = {0};
    bl_channel channel;
    bl_channel_state state = {0};
    if (bl_db_find_channel(db, project, name, &arena, &channel) && !arena.failed) {
        state = (bl_channel_state){channel.release, bl_db_commit_id(db, project, channel.seq)};
        snprintf(state.name, sizeof state.name, "%s", channel.name);
    }
    bl_arena_free(&arena);
    return state;
}

typedef struct channel_move {
    const char *name;
    bl_channel_state now;
    bool has_failed;
} channel_move;

static void follow(bl_peer *caller, const void *argument) {
    const channel_move *move = argument;
    bl_peer *game;
    TAILQ_FOREACH (game, &caller->room->peers[BL_LIVE_GAME], room_link) {
        if (!(game->loan ? game->loan->home.release : game->release) ||
            !bl_text_equal_ignoring_case(game->channel, move->name))
            continue;
        if (move->has_failed) {
            bl_peer_close(game, BL_CLOSE_INTERNAL, BL_STORE_FAILED);
        } else if (!move->now.release) {
            bl_peer_close(game, BL_CLOSE_POLICY, "The channel is not there any more.");
        } else if (game->loan) {
            game->loan->home.release = move->now.release;
        } else if (game->release != move->now.release) {
            game->release = move->now.release;
            bl_peer_send_reset(game, &move->now.commit);
        }
    }
    bl_peer_send_text(caller, "{}");
}

void bl_live_follow_channel(bl_live *live, int64_t project, const char *name) {
    pthread_mutex_lock(&live->read_order);
    bl_db *db = bl_store_begin_read(live->hub.store);
    channel_move move = {name, bl_channel_state_read(db, project, name)};
    move.has_failed = !bl_store_end_read(db, NULL);
    bl_live_run(live, project, follow, &move);
    pthread_mutex_unlock(&live->read_order);
}

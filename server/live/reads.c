#include "live/reads.h"

#include "live/thread.h"

static void finish(void *context) {
    bl_peer_read *read = context;
    bl_peer *peer = read->peer;
    if (peer)
        peer->read = NULL;
    if (peer && read->has_failed)
        bl_peer_close(peer, BL_CLOSE_INTERNAL, BL_STORE_FAILED);
    read->finish(read, peer && !peer->close_reason ? peer : NULL);
}

static void run(void *context) {
    bl_peer_read *read = context;
    bl_live *live = (bl_live *)read->hub;
    pthread_mutex_lock(&live->read_order);
    bl_db *db = bl_store_begin_read(read->hub->store);
    read->read(read, db);
    read->has_failed = !bl_store_end_read(db, NULL);
    read->job = (bl_job){finish, read};
    /* This can't be refused, since bl_live_stop() waits for the reader first. */
    bl_live_post(live, &read->job);
    pthread_mutex_unlock(&live->read_order);
}

void bl_peer_start_read(bl_peer *peer, bl_peer_read *read) {
    read->hub = peer->hub;
    read->peer = peer;
    read->job = (bl_job){run, read, peer->holder};
    peer->read = read;
    if (bl_workers_add(((bl_live *)peer->hub)->reader, &read->job))
        return;
    bl_peer_close(peer, BL_CLOSE_GOING_AWAY, "The server is stopping.");
    finish(read);
}

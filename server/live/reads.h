/** Reading the store for one peer. The live thread never waits on SQLite, so the reader thread does it. */
#ifndef BL_LIVE_READS_H
#define BL_LIVE_READS_H

#include "live/hub.h"
#include "support/workers.h"

/** The first member of a struct that holds the read's inputs and results. */
struct bl_peer_read {
    /** Runs on the reader thread, so it must touch neither the peer nor the hub's changing state. */
    void (*read)(bl_peer_read *read, bl_db *db);
    /** Runs on the live thread afterwards, and frees the read. `peer` is NULL when it has left or is being closed. */
    void (*finish)(bl_peer_read *read, bl_peer *peer);

    bl_hub *hub;
    bl_peer *peer; /**< NULL once it has left. */
    bool has_failed;
    bl_job job;
};

/** Queues a read for a peer that has none under way. If the store fails, the peer is closed. */
void bl_peer_start_read(bl_peer *peer, bl_peer_read *read);

#endif

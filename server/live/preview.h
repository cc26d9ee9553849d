/** A graph that the server runs as a game: the link library's own characters, on a thread and with no network. */
#ifndef BL_LIVE_PREVIEW_H
#define BL_LIVE_PREVIEW_H

#include "hosts/platform.h"
#include "live/hub.h"

#define BL_PREVIEW_INSTANCE "preview"

struct bl_preview {
    /* The live thread's own. */
    bl_peer peer; /**< First, so that the peer is its preview. */
    bool has_left;
    bl_thread thread;
    LIST_ENTRY(bl_preview) link;

    /* Fixed once the thread runs. */
    bl_hub *hub;
    int64_t project;
    char *path;
    uint64_t seed;

    /* Guarded by the monitor. */
    bl_monitor monitor;
    bl_buffer inbox, outbox; /**< Queues of messages. */
    bool must_stop;
    bool has_stopped; /**< It was told to, or ran out of memory. The thread then only returns. */
};

/** The thread. `context` is the preview. */
void bl_preview_run(void *context);

#endif

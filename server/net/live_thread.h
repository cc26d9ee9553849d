/** The live thread: one event loop, which runs the hub, its timers and every WebSocket. */
#ifndef BL_NET_LIVE_THREAD_H
#define BL_NET_LIVE_THREAD_H

#include "live/live.h"

typedef struct bl_live_thread bl_live_thread;

/** Returns NULL when it can't start. */
bl_live_thread *bl_live_thread_start(bl_live *live);

/** Asks every connection to close, and ends the thread. The functions of live/live.h then do nothing. Takes NULL. */
void bl_live_thread_stop(bl_live_thread *thread);

/**
 * Drops the connections that are left. Call it once the threads that open sockets have ended: libwebsockets closes one
 * of its own descriptors twice, and that number may be another thread's by the second time. Takes NULL.
 */
void bl_live_thread_destroy(bl_live_thread *thread);

#endif

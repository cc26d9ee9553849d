/** The live thread: one event loop, which runs the hub, its timers and every WebSocket. */
#ifndef BL_NET_LIVE_THREAD_H
#define BL_NET_LIVE_THREAD_H

#include "live/live.h"

typedef struct bl_live_thread bl_live_thread;

/** Returns NULL when it can't start. */
bl_live_thread *bl_live_thread_start(bl_live *live);

/** Closes every connection, and frees `thread`, which may be NULL. The functions of live/live.h then do nothing. */
void bl_live_thread_stop(bl_live_thread *thread);

#endif

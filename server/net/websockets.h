/** The sockets of the live stream. It all runs on the live thread, since libwebsockets may be touched from no other. */
#ifndef BL_NET_WEBSOCKETS_H
#define BL_NET_WEBSOCKETS_H

#include "live/hub.h"

#include <uv.h>

typedef struct bl_sockets bl_sockets;

/** A socket whose handshake is done. `release` is called once, when it has been closed. */
typedef struct bl_arrival {
    int socket;
    bl_identity identity;
    void (*release)(void *handle);
    void *handle;
} bl_arrival;

/** Gives the hub its `wake` and its `sockets`. Returns false when it can't; call bl_sockets_close() all the same. */
bool bl_sockets_open(bl_hub *hub, uv_loop_t *loop);

void bl_sockets_adopt(bl_sockets *sockets, const bl_arrival *arrival);

/** For one that is not adopted. It may be called from any thread. */
void bl_arrival_refuse(const bl_arrival *arrival);

/** Says goodbye to every peer, and stops the loop when they have gone or have had their time. */
void bl_sockets_dismiss(bl_sockets *sockets);

/** Runs the loop until it is empty, so its other handles must be closing. Takes NULL. */
void bl_sockets_close(bl_sockets *sockets, uv_loop_t *loop);

#endif

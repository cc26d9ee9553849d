/** The sockets of the live stream. Only bl_sockets_hand_over() may be called off the live thread, since libwebsockets
 * is not thread-safe. */
#ifndef BL_NET_WEBSOCKETS_H
#define BL_NET_WEBSOCKETS_H

#include "live/thread.h"

typedef struct bl_sockets bl_sockets;
struct uv_loop_s;

/** Makes itself the hub's transport. Returns false when it can't; call bl_sockets_close() all the same. */
bool bl_sockets_open(bl_hub *hub, struct uv_loop_s *loop);

/** Gives the live thread a socket whose handshake is done. `release` is called once, when the socket has been closed.
 */
void bl_sockets_hand_over(bl_live *live, int socket, const bl_identity *identity,
                          void (*release)(void *handle, const bl_identity *identity), void *handle);

/** Sends every peer a close frame, and stops the loop when all have gone or half a second has passed. */
void bl_sockets_stop(bl_sockets *sockets);

/** Runs the loop until it is empty, so its other handles must be closing. Takes NULL. */
void bl_sockets_close(bl_sockets *sockets, struct uv_loop_s *loop);

#endif

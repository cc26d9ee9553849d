/**
 * The caps on HTTP connections and on the rate of requests. When the server is full, a new connection takes the place
 * of the oldest that has no authorised request under way, so clients that stall can't keep others out.
 */
#ifndef BL_NET_CONNECTION_LIMITS_H
#define BL_NET_CONNECTION_LIMITS_H

#include "routes/request/request.h"

#include <sys/socket.h>

typedef struct bl_door bl_door;
typedef struct bl_guest bl_guest;

/** `room` is how many connections the descriptors allow. Returns NULL when out of memory. */
bl_door *bl_door_create(const bl_caps *caps, unsigned room);
void bl_door_destroy(bl_door *door);

/** For a new connection. Returns NULL when out of memory, which the functions below take as a guest. */
bl_guest *bl_door_enter(bl_door *door, int socket, const struct sockaddr *from);

/** Call it before the socket is closed. */
void bl_door_leave(bl_door *door, bl_guest *guest);

/** Gives a request its address. Returns false, having replied, when it is over a cap. */
bool bl_door_let_in(bl_door *door, const bl_guest *guest, bl_request *request);

/** A busy guest keeps its place. */
void bl_guest_set_busy(bl_guest *guest, bool is_busy);

#endif

/**
 * Limits on HTTP connections and on the rate of requests. When the server is full, a new connection evicts the oldest
 * one that has no authorised request under way, so clients that stall can't keep others out.
 */
#ifndef BL_NET_CONNECTION_LIMITS_H
#define BL_NET_CONNECTION_LIMITS_H

#include "routes/request/request.h"

#include <sys/socket.h>

typedef struct bl_connection_limits bl_connection_limits;
typedef struct bl_connection_slot bl_connection_slot;

/** `room` is how many connections the descriptors allow. Returns NULL when out of memory. */
bl_connection_limits *bl_connection_limits_create(const bl_caps *caps, unsigned room);
void bl_connection_limits_destroy(bl_connection_limits *limits);

/** Registers a new connection. Returns NULL when out of memory; the functions below accept a NULL slot. */
bl_connection_slot *bl_connection_limits_add(bl_connection_limits *limits, int socket, const struct sockaddr *from);

/** Call it before the socket is closed. */
void bl_connection_limits_remove(bl_connection_limits *limits, bl_connection_slot *slot);

/** Fills in the request's address. Returns false, having replied, when the request is over a limit. */
bool bl_connection_limits_check(bl_connection_limits *limits, const bl_connection_slot *slot, bl_request *request);

/** A busy connection is never evicted. */
void bl_connection_slot_set_busy(bl_connection_slot *slot, bool is_busy);

#endif

/** Sending the captures in the cache to the server, one at a time, also those that an earlier run left. */
#ifndef BL_LINK_NETWORK_UPLOADS_H
#define BL_LINK_NETWORK_UPLOADS_H

#include "link/network/request.h"

typedef struct bl_capture_name {
    char text[128];
} bl_capture_name;

/** Start from all zero. Clear the request once the host has stopped. */
typedef struct bl_uploads {
    enum { BL_UPLOADS_IDLE, BL_UPLOADS_READING, BL_UPLOADS_POSTING } stage;
    bl_capture_name name; /**< They go in the order of their names. */
    bl_host_request request;
} bl_uploads;

/** Does one thing. Returns false when there is nothing to do but wait. */
bool bl_uploads_step(bl_uploads *uploads, bl_network *network);

#endif

/** A link's host for a preview: its socket leads straight to the hub, and it has no requests, cache or jobs. */
#ifndef BL_LIVE_PREVIEW_HOST_H
#define BL_LIVE_PREVIEW_HOST_H

#include "base/buffer.h"

#include <backlot/host.h>

/** Start from all zero. One thread uses it and its link. */
typedef struct bl_preview_host {
    bl_host_socket *socket;
    bl_buffer outbox; /**< A queue of what the link has sent. It fails when the link gives up. */
    bool is_greeted;
    bool takes_all; /**< The link is not held back, however full the outbox is. */
} bl_preview_host;

/** A link that is connected at once. `host` must outlive it. */
bl_link *bl_preview_host_create_link(bl_preview_host *host, bl_link_options options);

/** Has the link send all that it has written, so that what is then added to the outbox comes after that. */
void bl_preview_host_flush(bl_preview_host *host, bl_link *link);

#endif

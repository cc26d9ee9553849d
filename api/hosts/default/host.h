/** The host that bl_link_create() uses: a folder for the cache, and a thread each for the socket, requests and jobs. */
#ifndef BL_HOSTS_DEFAULT_HOST_H
#define BL_HOSTS_DEFAULT_HOST_H

#include "base/memory.h"

#include <backlot/host.h>

/** The `context` of every hook. */
typedef struct bl_default_host {
    bl_arena arena;
    const char *cache;
    struct bl_default_network *network;
} bl_default_host;

/** Sets the hooks of the cache. */
void bl_default_host_add_cache(bl_host *hooks);

/** Starts the threads, and sets their hooks. Also after a failure, end it by `stop` and then bl_default_network_free().
 */
bl_status bl_default_host_add_network(bl_host *hooks, const bl_link_options *options, bl_error *error);
void bl_default_network_free(bl_default_host *host);

#endif

/** A link's requests to the server, side by side, on a thread of their own. */
#ifndef BL_HOSTS_TRANSFERS_H
#define BL_HOSTS_TRANSFERS_H

#include "hosts/address.h"

#include <backlot/host.h>

typedef struct bl_transfers bl_transfers;

/** `address` must outlive it. Returns NULL when out of memory, descriptors or threads. */
bl_transfers *bl_transfers_create(const bl_address *address, bl_allocator allocator);

/** As a bl_host's `start_request`. */
void bl_transfers_start(bl_transfers *transfers, bl_host_request *request, const char *method, const char *target,
                        const void *body, size_t size);

/** Ends the thread, so that no request gets another answer. More may still be started, and get none. Takes NULL. */
void bl_transfers_stop(bl_transfers *transfers);

/** After that. Takes NULL. */
void bl_transfers_destroy(bl_transfers *transfers);

#endif

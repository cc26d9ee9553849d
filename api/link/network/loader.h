/** Turns commits into libraries. It alone makes and destroys them, so a game whose host has jobs pays for neither. */
#ifndef BL_LINK_NETWORK_LOADER_H
#define BL_LINK_NETWORK_LOADER_H

#include "link/network/shared.h"

typedef struct bl_loader bl_loader;

/** Returns NULL when out of memory. */
bl_loader *bl_loader_create(bl_network *network);

/** Does one short thing, and never blocks. Returns false when there is nothing to do until the loader is woken. */
bool bl_loader_step(bl_loader *loader);

/** Once the host has stopped. Frees every revision. Takes NULL. */
void bl_loader_destroy(bl_loader *loader);

#endif

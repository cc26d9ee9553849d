/** The revisions that the loader has made and not yet freed, and their way to the game and into the cache. */
#ifndef BL_LINK_NETWORK_REVISIONS_H
#define BL_LINK_NETWORK_REVISIONS_H

#include "data/files/resource.h"
#include "link/network/mirror.h"
#include "link/network/shared.h"

/** Start from all zero, with the first two set. */
typedef struct bl_revisions {
    bl_network *network;
    const bl_mirror *mirror;
    bl_revision *newest;
    bl_revision *base; /**< The newest without a trial. The next is built from it, so it is kept. */
    bl_cache baked;    /**< The clips so far of the graphs that the game is waiting for. */
} bl_revisions;

/** Adds one at the mirror's commit, with no library yet. It counts as released until it is offered. May be NULL. */
bl_revision *bl_revisions_add(bl_revisions *revisions);

/** Hands the newest to the game, in place of any that it has not yet taken. */
void bl_revisions_offer(bl_revisions *revisions);

/** Bakes some of a graph that the game is waiting for. Returns false when there is none. */
bool bl_revisions_bake(bl_revisions *revisions);

/** Puts the last that the game applied in the cache, and frees those that it has released. */
void bl_revisions_settle(bl_revisions *revisions);

/** Settles them, and frees the rest too. */
void bl_revisions_free(bl_revisions *revisions);

#endif

/**
 * What the link keeps in its host's cache: content by its hash, and the manifest of the last revision that the game
 * took. Whatever is read is checked against its hash, so a damaged cache, or one that two games share, costs only a
 * download.
 */
#ifndef BL_LINK_NETWORK_CACHE_H
#define BL_LINK_NETWORK_CACHE_H

#include "link/network/mirror.h"
#include "link/network/shared.h"

/* The version is in the name, so that builds which share a cache each keep their own. */
#define BL_CACHED_MANIFEST "manifest-1.json"

/** True when the cache has a manifest of a later version. */
bool bl_cache_has_later(bl_network *network);

/** Writes a file in the link's own folder. The game's log hears of a failure, here and below. */
bool bl_cache_write(bl_network *network, const char *name, const bl_buffer *bytes);

/** Keeps what was just downloaded, if there is a cache. */
void bl_cache_keep(bl_network *network, const bl_mirrored *file);

/** Writes the mirror's files as the server's manifest lists them. */
void bl_cache_write_manifest(const bl_mirror *mirror, bl_buffer *out);

/** Makes `manifest` the one to start from, and removes the content that neither it nor the mirror has. */
void bl_cache_settle(bl_network *network, const bl_buffer *manifest, const bl_mirror *mirror);

void bl_cache_remove(bl_network *network, const char *folder, const char *name);

#endif

/**
 * The disk cache: content by its hash, and the manifest of the last revision that the game took. Whatever is read is
 * checked against its hash, so a damaged cache, or one that two games share, costs only a download.
 */
#ifndef BL_LINK_NETWORK_CACHE_H
#define BL_LINK_NETWORK_CACHE_H

#include "link/network/mirror.h"

/* The version is in the name, so that builds which share a cache each keep their own. */
#define BL_CACHED_MANIFEST "manifest-1.json"

/** True when the folder has a manifest of a later version. */
bool bl_cache_has_later(const char *folder);

/** Gives `file` its wanted content, if the cache has it. */
bool bl_cache_supply(const char *folder, bl_mirrored *file, bl_allocator allocator);

/** Keeps what was just downloaded. */
bool bl_cache_keep(const char *folder, const bl_mirrored *file);

/** Writes the mirror's files as the server's manifest lists them. */
void bl_cache_write_manifest(const bl_mirror *mirror, bl_buffer *out);

/** Makes `manifest` the one to start from, and removes the content that neither it nor the mirror has. */
bool bl_cache_settle(const char *folder, const bl_buffer *manifest, const bl_mirror *mirror);

#endif

/** Getting the files that the mirror lacks, several at a time: from the cache if it has them, else from the server. */
#ifndef BL_LINK_NETWORK_DOWNLOADS_H
#define BL_LINK_NETWORK_DOWNLOADS_H

#include "link/network/mirror.h"
#include "link/network/request.h"

enum { BL_PARALLEL_DOWNLOADS = 8 };

typedef struct bl_download {
    bl_mirrored *file; /**< NULL while this place is free. */
    bl_host_request request;
    bool is_from_cache;
    bl_sha256 hash; /**< Of as much of the reply as has been checked. */
} bl_download;

/** Hashes some of the reply. Returns false while there is more. */
bool bl_download_hash(bl_download *download, bl_digest *digest);

/** Tells the game that `what`, of a published release, did not come or came with the wrong hash. */
void bl_download_note_missing(const bl_download *download, const char *what);

/** Start from all zero, with the first two set. The mirror's list of files must not change during a round. */
typedef struct bl_downloads {
    bl_network *network;
    bl_mirror *mirror;
    bool is_offline; /**< Only the cache is asked. */
    bool has_failed; /**< The game has been told why, unless it is offline. */
    size_t cursor;
    bl_download places[BL_PARALLEL_DOWNLOADS];
} bl_downloads;

typedef enum bl_downloads_progress {
    BL_DOWNLOADS_WORKING, /**< Step again. */
    BL_DOWNLOADS_WAITING, /**< The loader will be woken. */
    BL_DOWNLOADS_OVER
} bl_downloads_progress;

/** Starts a round. */
void bl_downloads_start(bl_downloads *downloads, bool is_offline);

/** Does a little of it. */
bl_downloads_progress bl_downloads_step(bl_downloads *downloads);

/** Once the host has stopped. */
void bl_downloads_free(bl_downloads *downloads);

#endif

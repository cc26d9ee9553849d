/** All that the game's side of a link knows of its dealings with the server. Call these on the game's thread. */
#ifndef BL_LINK_NETWORK_NETWORK_H
#define BL_LINK_NETWORK_NETWORK_H

#include "link/network/mailbox.h"

#include <backlot/host.h>

#define BL_CAPTURES_FOLDER "captures"

typedef struct bl_network bl_network;

enum { BL_LARGEST_RECORDING = 16 << 20, BL_REQUEST_ID_SIZE = 32 };

/** The project at one commit. The network owns it, and frees it some time after `is_released` is set. */
typedef struct bl_revision {
    bl_library *library;
    int64_t seq;
    bool is_cached;                   /**< It is from the cache, and the server may have a newer one. */
    bool has_trial;                   /**< Unsaved files lie over the commit's. */
    uint64_t trial;                   /**< Goes up with each trial and each end of one, */
    char request[BL_REQUEST_ID_SIZE]; /**< and this is the request that asked for it, or "". */
    atomic_bool is_applied, is_released;

    /* The network's own. */
    bl_buffer manifest; /**< Until it is in the cache. */
    struct bl_revision *older;
} bl_revision;

/** What has happened since the last poll. Discard both lists. */
typedef struct bl_news {
    bl_revision *revision; /**< The newest, or NULL. Those between are skipped. */
    bl_mail *messages;     /**< For the game, from the present connection. */
    bl_mail *notes;        /**< For its log. */
    bool is_connected;     /**< The server has welcomed it. This is false for at least one poll between two. */
    bool is_refused;       /**< The server turned the game away. */
    bool is_away;          /**< The last attempt to reach it failed. */
} bl_news;

/** Starts to connect, and to read the cache. `host` has a socket, or requests for a published channel. Returns NULL
 * when out of memory. */
bl_network *bl_network_create(const bl_link_options *options, const bl_host *host);

/** Stops the host, and frees every revision. */
void bl_network_destroy(bl_network *network);

/** Also connects again when it is time to, and does a slice of the loading if the host has no jobs. */
bl_news bl_network_poll(bl_network *network);

/**
 * Sends `messages`, a queue, and empties it; or leaves them for the next time, while the socket is behind. When they
 * have failed, the connection is ended and made again.
 */
void bl_network_send(bl_network *network, bl_buffer *messages);

/** Says that a revision was applied or released. */
void bl_network_settle(bl_network *network);

/** From the next revision on, libraries hold this file's bytes. Returns false when out of memory. */
bool bl_network_want_file(bl_network *network, const char *path);

/** Has the loader bake the stubs that are wanted. */
void bl_network_want_graphs(bl_network *network);

/** Says that there are new captures in the cache. */
void bl_network_upload_captures(bl_network *network);

/** True when the next poll has loading to do, so that there is no use in waiting for the host. */
bool bl_network_is_busy(bl_network *network);

#endif

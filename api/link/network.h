/** All that the game's thread knows of the network's. With BACKLOT_NO_LINK there is none, and this does nothing. */
#ifndef BL_LINK_NETWORK_H
#define BL_LINK_NETWORK_H

#include <backlot/link.h>

#include <stdatomic.h>

typedef struct bl_network bl_network;

enum { BL_LARGEST_RECORDING = 16 << 20, BL_REQUEST_SIZE = 32, BL_MOST_NOTES = 4 };

/** The project at one commit. The network owns it, and frees it some time after `is_released` is set. */
typedef struct bl_revision {
    bl_library *library;
    int64_t seq;
    bool is_cached;                /**< It is from the disk, and the server may have a newer one. */
    bool has_trial;                /**< Unsaved files lie over the commit's. */
    uint64_t trial;                /**< Goes up with each trial and each end of one, */
    char request[BL_REQUEST_SIZE]; /**< and this is the request that asked for it, or "". */
    atomic_bool is_applied, is_released;

    /* The network's own. */
    bl_buffer manifest; /**< Until it is in the cache. */
    struct bl_revision *older;
} bl_revision;

typedef struct bl_note {
    char text[640];
} bl_note;

/** What has happened since it was last taken. */
typedef struct bl_news {
    bl_revision *revision;        /**< The newest, or NULL. Those between are skipped. */
    bl_buffer messages;           /**< For the game, from the present connection. A NUL ends each. */
    uint64_t connection;          /**< A new number for each that the server welcomed; 0 while there is none. */
    bool is_refused;              /**< The server turned the game away. */
    bool is_away;                 /**< The last attempt to reach it failed. */
    bl_note notes[BL_MOST_NOTES]; /**< Of more than these, the first few and the newest. */
    int note_count;
} bl_news;

#ifndef BACKLOT_NO_LINK

/** Leaves `*network` NULL when there is no project. Returns false, and says why in `fault`, when it can't start. */
bool bl_network_start(bl_network **network, const bl_link_options *options, bl_note *fault);

/** Frees every revision. Takes NULL. */
void bl_network_stop(bl_network *network);

/** Exchanges `news->messages`, which is empty, for the network's. Returns false rather than wait for its lock. */
bool bl_network_take(bl_network *network, bl_news *news);

/**
 * Takes the messages that were written for `connection`, a queue, and leaves `messages` empty; or leaves
 * them for the next time, while it is busy. When they have failed, the connection is ended and made again.
 */
void bl_network_give(bl_network *network, bl_buffer *messages, uint64_t connection);

/** Says that there are new captures on disk. */
void bl_network_upload_captures(bl_network *network);

/** Sleeps until there may be news, or until bl_clock() reaches `deadline`. */
void bl_network_wait(bl_network *network, double deadline);

#else

#define bl_network_start(network, options, fault) ((void)(network), (void)(fault), true)
#define bl_network_stop(network) ((void)0)
#define bl_network_take(network, news) false
#define bl_network_give(network, messages, connection) ((void)0)
#define bl_network_upload_captures(network) ((void)0)
#define bl_network_wait(network, deadline) ((void)0)

#endif

#endif

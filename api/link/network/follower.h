/** Follows a published channel: polls its pointer, and gets the manifest when that names another. */
#ifndef BL_LINK_NETWORK_FOLLOWER_H
#define BL_LINK_NETWORK_FOLLOWER_H

#include "link/network/downloads.h"

/** Start from all zero, with `network` set, and end by clearing the download's request. */
typedef struct bl_follower {
    bl_network *network;
    bl_download download;
    enum { BL_FOLLOWER_RESTING, BL_FOLLOWER_GETTING_POINTER, BL_FOLLOWER_GETTING_MANIFEST } stage;
    bl_digest taken; /**< The manifest that the loader has. Clear it to be given one again. */

    /* From the last pointer that was read. */
    bl_digest wanted;
    size_t wanted_size;
    double interval; /**< 0 before the first. */
    bl_etag etag;

    unsigned poll_count;
    double next_poll;
    double pause; /**< After the last failure, or 0. */
    uint64_t random;
} bl_follower;

typedef enum bl_follower_news {
    BL_FOLLOWER_WORKING, /**< Step again. */
    BL_FOLLOWER_WAITING, /**< The loader will be woken. */
    BL_FOLLOWER_SAME,    /**< The pointer still names the manifest that was taken. */
    BL_FOLLOWER_NEW      /**< The download's reply is another manifest, whose hash is right. */
} bl_follower_news;

bl_follower_news bl_follower_step(bl_follower *follower);

/** Says whether the release's files could be had. After a failure the next poll comes early, and later each time. */
void bl_follower_end_round(bl_follower *follower, bool has_failed);

#endif

/**
 * Replies that are ready to send again. One is given only for the very same request, credentials included, and only
 * while nothing at all has been written to the store. So no route has to say what its write outdates.
 */
#ifndef BL_NET_REPLY_CACHE_H
#define BL_NET_REPLY_CACHE_H

#include "routes/request/request.h"

typedef struct bl_replies bl_replies;

typedef struct bl_reply_key {
    bl_digest head;   /**< Of the target, the query and every header; "" for a request that is never kept. */
    uint64_t version; /**< The store's, from before the request read it. */
} bl_reply_key;

/** A response is the transport's own form of a reply. Returns NULL when out of memory. */
bl_replies *bl_replies_create(void (*release)(void *response));
void bl_replies_destroy(bl_replies *replies);

/** Returns NULL, or a response and its caller's identity. The response lasts until bl_replies_put_back(). */
void *bl_replies_borrow(bl_replies *replies, const bl_reply_key *key, bl_identity *identity);
void bl_replies_put_back(bl_replies *replies, const bl_reply_key *key);

bool bl_replies_would_keep(const bl_reply_key *key, const bl_reply *reply);

/** Takes the response to such a reply. It must own its body. */
void bl_replies_keep(bl_replies *replies, const bl_reply_key *key, const bl_identity *identity, void *response);

#endif

/**
 * A cache of finished replies. One is reused only for an identical request, credentials included, and only while
 * nothing has been written to the store. So no route has to invalidate anything.
 */
#ifndef BL_NET_REPLY_CACHE_H
#define BL_NET_REPLY_CACHE_H

#include "routes/request/request.h"

typedef struct bl_reply_cache bl_reply_cache;

typedef struct bl_reply_key {
    bl_digest head;   /**< Of the target, the query and every header; "" for a request that is never kept. */
    uint64_t version; /**< The store's, from before the request read it. */
} bl_reply_key;

/** A response is the transport's own form of a reply. Returns NULL when out of memory. */
bl_reply_cache *bl_reply_cache_create(void (*release)(void *response));
void bl_reply_cache_destroy(bl_reply_cache *replies);

/** Returns NULL, or a response and its caller's identity. The response lasts until bl_reply_cache_return(). */
void *bl_reply_cache_borrow(bl_reply_cache *replies, const bl_reply_key *key, bl_identity *identity);
void bl_reply_cache_return(bl_reply_cache *replies, const bl_reply_key *key);

bool bl_reply_cache_accepts(const bl_reply_key *key, const bl_reply *reply);

/** Takes the response to such a reply. It must own its body. */
void bl_reply_cache_put(bl_reply_cache *replies, const bl_reply_key *key, const bl_identity *identity, void *response);

#endif

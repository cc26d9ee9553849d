#include "net/reply_cache.h"

#include "support/clock.h"

#include <stdlib.h>
#include <string.h>

enum { SLOTS = 256, LARGEST_BODY = 64 << 10 };

typedef struct slot {
    pthread_mutex_t lock;
    bl_reply_key key;
    void *response;
    bl_identity identity;
    int64_t expires;
} slot;

struct bl_reply_cache {
    void (*release)(void *response);
    slot slots[SLOTS];
};

bl_reply_cache *bl_reply_cache_create(void (*release)(void *response)) {
    bl_reply_cache *replies = calloc(1, sizeof *replies);
    if (!replies)
        return NULL;
    replies->release = release;
    for (int i = 0; i < SLOTS; i++)
        pthread_mutex_init(&replies->slots[i].lock, NULL);
    return replies;
}

void bl_reply_cache_destroy(bl_reply_cache *replies) {
    for (int i = 0; replies && i < SLOTS; i++) {
        if (replies->slots[i].response)
            replies->release(replies->slots[i].response);
        pthread_mutex_destroy(&replies->slots[i].lock);
    }
    free(replies);
}

static slot *slot_of(bl_reply_cache *replies, const bl_reply_key *key) {
    return &replies->slots[bl_hex_value(key->head.hex[0]) * 16 + bl_hex_value(key->head.hex[1])];
}

static bool is_usable(const bl_reply_key *key) {
    return key->head.hex[0] && key->version % 2 == 0;
}

void *bl_reply_cache_borrow(bl_reply_cache *replies, const bl_reply_key *key, bl_identity *identity) {
    if (!is_usable(key))
        return NULL;
    slot *s = slot_of(replies, key);
    pthread_mutex_lock(&s->lock);
    if (s->key.version == key->version && strcmp(s->key.head.hex, key->head.hex) == 0 && bl_now() < s->expires) {
        *identity = s->identity;
        return s->response;
    }
    pthread_mutex_unlock(&s->lock);
    return NULL;
}

void bl_reply_cache_return(bl_reply_cache *replies, const bl_reply_key *key) {
    pthread_mutex_unlock(&slot_of(replies, key)->lock);
}

bool bl_reply_cache_accepts(const bl_reply_key *key, const bl_reply *reply) {
    return is_usable(key) && reply->is_repeatable && reply->text.size <= LARGEST_BODY;
}

/* A reply that was read across a write has the version from before it, which never comes again. */
void bl_reply_cache_put(bl_reply_cache *replies, const bl_reply_key *key, const bl_identity *identity, void *response) {
    slot *s = slot_of(replies, key);
    pthread_mutex_lock(&s->lock);
    void *replaced = s->response;
    s->key = *key;
    s->response = response;
    s->identity = *identity;
    s->expires = identity->expires ? identity->expires : INT64_MAX;
    pthread_mutex_unlock(&s->lock);
    if (replaced)
        replies->release(replaced);
}

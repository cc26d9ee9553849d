/** SHA-256 by the platform's library, which uses the processor's own instructions for it. */
#ifndef BL_HOSTS_HASHER_H
#define BL_HOSTS_HASHER_H

#include "wire/digest.h"

/** For content that comes in parts. Start from all zero; bl_hasher_finish() releases it. */
typedef struct bl_hasher {
    void *state;
    bool failed;
} bl_hasher;

void bl_hasher_add(bl_hasher *hasher, const void *bytes, size_t size);

/** These give "" when out of memory. */
bl_digest bl_hasher_finish(bl_hasher *hasher);
bl_digest bl_digest_of(const void *bytes, size_t size);

#endif

/** SHA-256 in lower-case hexadecimal, which is how content is named. */
#ifndef BL_WIRE_DIGEST_H
#define BL_WIRE_DIGEST_H

#include <backlot/base.h>

/** "" when it could not be worked out, which only a lack of memory causes. */
typedef struct bl_digest {
    char hex[65];
} bl_digest;

bl_digest bl_digest_of(const void *bytes, size_t size);

/** For content that comes in parts. Start from all zero; bl_hasher_finish() releases it. */
typedef struct bl_hasher {
    struct evp_md_ctx_st *state;
    bool failed;
} bl_hasher;

void bl_hasher_add(bl_hasher *hasher, const void *bytes, size_t size);
bl_digest bl_hasher_finish(bl_hasher *hasher);

bool bl_is_digest(const char *text);

/** Writes two digits a byte, and a NUL. */
void bl_hex_encode(const void *bytes, size_t size, char *hex);

#endif

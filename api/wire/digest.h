/** SHA-256 in lower-case hexadecimal, which is how content is named. */
#ifndef BL_WIRE_DIGEST_H
#define BL_WIRE_DIGEST_H

#include <backlot/base.h>

typedef struct bl_digest {
    char hex[65];
} bl_digest;

bool bl_is_digest(const char *text);

/** Writes two digits a byte, and a NUL. */
void bl_hex_encode(const void *bytes, size_t size, char *hex);

/**
 * FIPS 180-4 in plain C, for a link whose host has no SHA-256 to offer. Programs that link a host use the quicker
 * hosts/hasher.h. Start from all zero.
 */
typedef struct bl_sha256 {
    uint32_t state[8];
    unsigned char block[64];
    uint64_t size; /**< Of all that was added. */
} bl_sha256;

void bl_sha256_add(bl_sha256 *hash, const void *bytes, size_t size);
bl_digest bl_sha256_finish(bl_sha256 *hash);

#endif

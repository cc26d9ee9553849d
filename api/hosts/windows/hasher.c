#include "hosts/hasher.h"

#include <windows.h>

#include <bcrypt.h>

enum { DIGEST_SIZE = 32, LARGEST_PART = 1 << 30 };

static BOOL WINAPI open_provider(INIT_ONCE *once, void *parameter, void **provider) {
    (void)once, (void)parameter;
    return BCRYPT_SUCCESS(BCryptOpenAlgorithmProvider(provider, BCRYPT_SHA256_ALGORITHM, NULL, 0));
}

void bl_hasher_add(bl_hasher *hasher, const void *bytes, size_t size) {
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    void *provider;
    if (!hasher->state && !hasher->failed)
        hasher->failed = !InitOnceExecuteOnce(&once, open_provider, NULL, &provider) ||
                         !BCRYPT_SUCCESS(BCryptCreateHash(provider, &hasher->state, NULL, 0, NULL, 0, 0));
    for (size_t done = 0; done < size && !hasher->failed; done += LARGEST_PART) {
        ULONG part = size - done < LARGEST_PART ? (ULONG)(size - done) : LARGEST_PART;
        hasher->failed = !BCRYPT_SUCCESS(BCryptHashData(hasher->state, (UCHAR *)bytes + done, part, 0));
    }
}

bl_digest bl_hasher_finish(bl_hasher *hasher) {
    bl_digest digest = {""};
    unsigned char bytes[DIGEST_SIZE];
    bl_hasher_add(hasher, "", 0);
    if (!hasher->failed && BCRYPT_SUCCESS(BCryptFinishHash(hasher->state, bytes, sizeof bytes, 0)))
        bl_hex_encode(bytes, sizeof bytes, digest.hex);
    if (hasher->state)
        BCryptDestroyHash(hasher->state);
    *hasher = (bl_hasher){0};
    return digest;
}

#include "hosts/hasher.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

static EVP_MD *fetched;

static void fetch(void) {
    fetched = EVP_MD_fetch(NULL, "SHA256", NULL);
}

/** With EVP_sha256(), OpenSSL looks the method up for each hash, which costs more than hashing a short text. */
static const EVP_MD *sha256(void) {
    static CRYPTO_ONCE once = CRYPTO_ONCE_STATIC_INIT;
    return CRYPTO_THREAD_run_once(&once, fetch) && fetched ? fetched : EVP_sha256();
}

void bl_hasher_add(bl_hasher *hasher, const void *bytes, size_t size) {
    if (!hasher->state && !hasher->failed) {
        hasher->state = EVP_MD_CTX_new();
        hasher->failed = !hasher->state || !EVP_DigestInit_ex(hasher->state, sha256(), NULL);
    }
    hasher->failed = hasher->failed || !EVP_DigestUpdate(hasher->state, bytes, size);
}

bl_digest bl_hasher_finish(bl_hasher *hasher) {
    bl_digest digest = {""};
    unsigned char bytes[SHA256_DIGEST_LENGTH];
    bl_hasher_add(hasher, "", 0);
    if (!hasher->failed && EVP_DigestFinal_ex(hasher->state, bytes, NULL))
        bl_hex_encode(bytes, sizeof bytes, digest.hex);
    EVP_MD_CTX_free(hasher->state);
    *hasher = (bl_hasher){0};
    return digest;
}

#include "wire/digest.h"

#include <string.h>

void bl_hex_encode(const void *bytes, size_t size, char *hex) {
    for (const unsigned char *byte = bytes; size--; byte++) {
        *hex++ = "0123456789abcdef"[*byte >> 4];
        *hex++ = "0123456789abcdef"[*byte & 15];
    }
    *hex = '\0';
}

bool bl_is_digest(const char *text) {
    size_t size = sizeof(bl_digest) - 1;
    return strspn(text, "0123456789abcdef") == size && !text[size];
}

/* The fractions of the square roots of the first 8 primes, and of the cube roots of the first 64. */
static const uint32_t FIRST_STATE[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                        0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
static const uint32_t ROUND_CONSTANTS[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static uint32_t rotate(uint32_t word, int bits) {
    return word >> bits | word << (32 - bits);
}

/** The one-letter names are the standard's. */
static void compress(uint32_t state[8], const unsigned char *block) {
    uint32_t w[64];
    for (int t = 0; t < 16; t++, block += 4)
        w[t] = (uint32_t)block[0] << 24 | (uint32_t)block[1] << 16 | (uint32_t)block[2] << 8 | block[3];
    for (int t = 16; t < 64; t++)
        w[t] = (rotate(w[t - 2], 17) ^ rotate(w[t - 2], 19) ^ w[t - 2] >> 10) + w[t - 7] +
               (rotate(w[t - 15], 7) ^ rotate(w[t - 15], 18) ^ w[t - 15] >> 3) + w[t - 16];
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], f = state[5], g = state[6],
             h = state[7];
    for (int t = 0; t < 64; t++) {
        uint32_t t1 =
            h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + ROUND_CONSTANTS[t] + w[t];
        uint32_t t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + t1, d = c, c = b, b = a, a = t1 + t2;
    }
    const uint32_t results[8] = {a, b, c, d, e, f, g, h};
    for (int i = 0; i < 8; i++)
        state[i] += results[i];
}

void bl_sha256_add(bl_sha256 *hash, const void *bytes, size_t size) {
    if (hash->size == 0)
        memcpy(hash->state, FIRST_STATE, sizeof FIRST_STATE);
    for (size_t done = 0, part; done < size; done += part) {
        size_t held = (size_t)(hash->size % 64);
        part = size - done < 64 - held ? size - done : 64 - held;
        memcpy(hash->block + held, (const char *)bytes + done, part);
        hash->size += part;
        if (held + part == 64)
            compress(hash->state, hash->block);
    }
}

bl_digest bl_sha256_finish(bl_sha256 *hash) {
    /* A 1 bit, zeros up to 8 bytes before the end of a block, and then the length in bits. */
    unsigned char end[72] = {0x80}, bytes[32];
    size_t padding = 64 - (size_t)((hash->size + 8) % 64);
    for (size_t i = 0; i < 8; i++)
        end[padding + i] = (unsigned char)(hash->size * 8 >> (56 - 8 * i));
    bl_sha256_add(hash, end, padding + 8);
    for (int i = 0; i < 32; i++)
        bytes[i] = (unsigned char)(hash->state[i / 4] >> (24 - 8 * (i % 4)));
    bl_digest digest;
    bl_hex_encode(bytes, sizeof bytes, digest.hex);
    return digest;
}

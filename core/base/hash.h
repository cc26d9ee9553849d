/** Hashes of 64 bits, for telling contents apart. They are no defence against an attacker. */
#ifndef BL_BASE_HASH_H
#define BL_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* SplitMix64's finaliser. */
static inline uint64_t bl_hash_mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

static inline uint64_t bl_hash_combine(uint64_t a, uint64_t b) {
    return bl_hash_mix(bl_hash_mix(a + 0x9e3779b97f4a7c15U) + b);
}

static inline uint64_t bl_hash_bytes(uint64_t seed, const void *bytes, size_t size) {
    const unsigned char *at = bytes;
    uint64_t hash = bl_hash_combine(seed, size), word = 0;
    for (size_t i = 0; i < size; i++) {
        word = word << 8 | at[i];
        if (i % 8 == 7 || i + 1 == size)
            hash = bl_hash_combine(hash, word);
    }
    return hash;
}

#endif

/** Whole numbers of up to 8 bytes in binary formats, least significant byte first. */
#ifndef BL_BASE_BYTES_H
#define BL_BASE_BYTES_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t bl_little_endian(const void *bytes, size_t size) {
    uint64_t value = 0;
    while (size--)
        value = value << 8 | ((const uint8_t *)bytes)[size];
    return value;
}

/** It takes NULL, which is what a full buffer gives for room. */
static inline void bl_put_little_endian(void *bytes, size_t size, uint64_t value) {
    for (size_t i = 0; bytes && i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)(value >> 8 * i);
}

#endif

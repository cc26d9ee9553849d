/** Bytes that never change, and last until their last holder lets go, on any thread. */
#ifndef BL_BASE_SHARED_BYTES_H
#define BL_BASE_SHARED_BYTES_H

#include "base/buffer.h"

#include <stdatomic.h>

typedef struct bl_shared_bytes {
    atomic_int holders;
    bl_buffer buffer;
} bl_shared_bytes;

/** `shared` may be NULL. */
static inline void bl_shared_bytes_release(bl_shared_bytes *shared) {
    if (!shared || atomic_fetch_sub(&shared->holders, 1) > 1)
        return;
    bl_buffer buffer = shared->buffer;
    bl_free(&buffer.allocator, shared);
    bl_buffer_free(&buffer);
}

#endif

/** Manifests that were written lately. The games that ask for one at once share the work of it, and its bytes. */
#ifndef BL_PROJECT_MANIFESTS_H
#define BL_PROJECT_MANIFESTS_H

#include "base/buffer.h"
#include "wire/digest.h"

#include <pthread.h>
#include <stdatomic.h>

enum { BL_MANIFEST_SLOTS = 16 };

typedef struct bl_manifest {
    struct bl_manifests *owner;
    bl_digest key;
    atomic_int holders;
    size_t size;
    char bytes[];
} bl_manifest;

typedef struct bl_manifests {
    atomic_size_t size; /**< Of all that are held, be it only by a slow reader. */
    atomic_uint_least64_t written;
    pthread_mutex_t locks[BL_MANIFEST_SLOTS];
    bl_manifest *slots[BL_MANIFEST_SLOTS];
} bl_manifests;

void bl_manifests_start(bl_manifests *manifests);
void bl_manifests_end(bl_manifests *manifests);

/**
 * The manifest with `key`, to be released. If there is none, one caller at a time is asked to `write` it, which gives
 * NULL on a failure. Returns NULL when what was written could not be kept.
 */
bl_manifest *bl_manifests_share(bl_manifests *manifests, bl_digest key, const bl_buffer *(*write)(void *context),
                                void *context);

/** `manifest` may be NULL. */
void bl_manifest_release(bl_manifest *manifest);

#endif

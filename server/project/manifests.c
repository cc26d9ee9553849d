#include "project/manifests.h"

#include "base/text.h"
#include "support/meter.h"

#include <stdlib.h>
#include <string.h>

/* Beyond this a reply has its own copy, which counts against its token's budget. */
enum { MOST_BYTES = 64 << 20 };

void bl_manifests_start(bl_manifests *manifests) {
    for (int i = 0; i < BL_MANIFEST_SLOTS; i++)
        pthread_mutex_init(&manifests->locks[i], NULL);
}

void bl_manifests_end(bl_manifests *manifests) {
    for (int i = 0; i < BL_MANIFEST_SLOTS; i++) {
        bl_manifest_release(manifests->slots[i]);
        pthread_mutex_destroy(&manifests->locks[i]);
    }
}

void bl_manifest_release(bl_manifest *manifest) {
    if (!manifest || atomic_fetch_sub(&manifest->holders, 1) > 1)
        return;
    atomic_fetch_sub(&manifest->owner->size, manifest->size);
    bl_meter *meter = bl_meter_swap(NULL);
    free(manifest);
    bl_meter_swap(meter);
}

static bl_manifest *copy(bl_manifests *manifests, bl_digest key, const bl_buffer *text) {
    bool fits = atomic_fetch_add(&manifests->size, text->size) + text->size <= MOST_BYTES;
    bl_meter *meter = bl_meter_swap(NULL);
    bl_manifest *made = fits ? malloc(sizeof *made + text->size) : NULL;
    bl_meter_swap(meter);
    if (!made) {
        atomic_fetch_sub(&manifests->size, text->size);
        return NULL;
    }
    *made = (bl_manifest){manifests, key, 1, text->size};
    memcpy(made->bytes, text->bytes, text->size);
    return made;
}

/** Frees what no reply is using. A slot that is busy is passed over. */
static void make_room(bl_manifests *manifests, size_t size) {
    for (int i = 0; i < BL_MANIFEST_SLOTS && atomic_load(&manifests->size) + size > MOST_BYTES / 2; i++) {
        if (pthread_mutex_trylock(&manifests->locks[i]) != 0)
            continue;
        if (manifests->slots[i] && atomic_load(&manifests->slots[i]->holders) == 1) {
            bl_manifest_release(manifests->slots[i]);
            manifests->slots[i] = NULL;
        }
        pthread_mutex_unlock(&manifests->locks[i]);
    }
}

bl_manifest *bl_manifests_share(bl_manifests *manifests, bl_digest key, const bl_buffer *(*write)(void *context),
                                void *context) {
    int index = bl_hex_value(key.hex[0]) % BL_MANIFEST_SLOTS;
    bl_manifest **slot = &manifests->slots[index];
    bl_meter_lock(&manifests->locks[index]);
    if (!*slot || strcmp((*slot)->key.hex, key.hex) != 0) {
        bl_manifest_release(*slot);
        atomic_fetch_add(&manifests->written, 1);
        const bl_buffer *text = write(context);
        if (text)
            make_room(manifests, text->size);
        *slot = text ? copy(manifests, key, text) : NULL;
    }
    bl_manifest *found = *slot;
    if (found)
        atomic_fetch_add(&found->holders, 1);
    pthread_mutex_unlock(&manifests->locks[index]);
    return found;
}

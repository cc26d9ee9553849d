#include "data/files/source.h"

#include "base/path.h"
#include "base/text.h"

const char *bl_path_key(bl_arena *arena, const char *path) {
    return bl_text_folded(arena, bl_path_stem(arena, path));
}

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 32);
}

uint64_t bl_listing_fingerprint(const bl_listing *file) {
    uint64_t hash = mix(1, file->version);
    for (const char *at = file->path; *at; at++)
        hash = mix(hash, (unsigned char)*at);
    return hash;
}

static void add_fingerprint(void *sum, const bl_listing *file) {
    *(uint64_t *)sum += bl_listing_fingerprint(file);
}

bool bl_needs_hold(bl_needs needs, const bl_source *source) {
    for (int i = 0; i < needs.count; i++) {
        uint64_t fingerprint = 0;
        source->find(source->context, needs.items[i].key, add_fingerprint, &fingerprint);
        if (fingerprint != needs.items[i].fingerprint)
            return false;
    }
    return true;
}

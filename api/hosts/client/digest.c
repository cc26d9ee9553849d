#include "hosts/hasher.h"

bl_digest bl_digest_of(const void *bytes, size_t size) {
    bl_hasher hasher = {0};
    bl_hasher_add(&hasher, bytes, size);
    return bl_hasher_finish(&hasher);
}

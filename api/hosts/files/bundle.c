#include "data/library/bundle.h"

#include "base/error.h"
#include "hosts/files/files.h"

/** The checksum of its index, which has those of its files; or 0. */
static uint32_t identify(const char *path) {
    unsigned char trailer[BL_BUNDLE_TRAILER_SIZE];
    size_t size = bl_entry_at(path, true).size;
    bool is_read = size >= sizeof trailer && bl_file_read_part(path, size - sizeof trailer, sizeof trailer, trailer);
    return is_read ? bl_bundle_index_crc(trailer) : 0;
}

/** A file may be read long after the load, and a bundle that has since been replaced has other bytes at their offsets.
 */
static bool fetch(void *identity, const char *path, size_t offset, size_t size, void *out) {
    return bl_file_read_part(path, offset, size, out) && identify(path) == (uintptr_t)identity;
}

bl_library *bl_library_load_bundle(const char *path, const bl_library_options *options, bl_bundle_info *info) {
    char name[512];
    snprintf(name, sizeof name, "\"%.400s\"", path);
    bl_entry entry = bl_entry_at(path, true);
    if (entry.type == BL_ENTRY_FILE) {
        void *identity = (void *)(uintptr_t)identify(path); // NOLINT(performance-no-int-to-ptr)
        return bl_bundle_load(&(bl_outside_file){name, entry.size, path, fetch, identity}, options, info);
    }
    bl_error_set(options ? options->error : NULL, BL_STATUS_NOT_FOUND, "%s is not there, or is no file.", name);
    if (info)
        *info = (bl_bundle_info){0};
    return NULL;
}

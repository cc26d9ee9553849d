#include "data/library/bundle.h"

#include "base/error.h"
#include "hosts/files/files.h"

bl_library *bl_library_load_bundle(const char *path, const bl_library_options *options, bl_bundle_info *info) {
    char name[512];
    snprintf(name, sizeof name, "\"%.400s\"", path);
    bl_entry entry = bl_entry_at(path, true);
    if (entry.type == BL_ENTRY_FILE)
        return bl_bundle_load(&(bl_outside_file){name, entry.size, path, bl_file_fetch}, options, info);
    bl_error_set(options ? options->error : NULL, BL_STATUS_NOT_FOUND, "%s is not there, or is no file.", name);
    if (info)
        *info = (bl_bundle_info){0};
    return NULL;
}

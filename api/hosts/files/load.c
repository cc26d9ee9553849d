#include <backlot/folder.h>

#include "base/error.h"
#include "base/limits.h"
#include "data/documents/kind.h"
#include "data/library/library.h"
#include "hosts/files/files.h"
#include "hosts/files/walk.h"

#include <errno.h>
#include <string.h>

/** What may be a document is read at once, and any other file only if a document needs it. */
typedef struct contents {
    bl_file *files;
    int count;
    bl_outside_file *outside;
    int outside_count;
} contents;

/** Reads one byte more than a document may have, so that the reader refuses it in its own words. */
static bool read_file(bl_arena *arena, const bl_found *found, const bl_limits *limits, bl_file *file) {
    size_t size = found->entry.size > limits->document ? limits->document + 1 : found->entry.size;
    char *bytes = bl_arena_take(arena, size, 1);
    *file = (bl_file){found->path, bytes, size};
    return bytes && bl_file_read_part(found->full_path, 0, size, bytes);
}

static bool read_folder(bl_arena *arena, const char *folder, const bl_limits *limits, contents *out) {
    int count;
    const bl_found *all = bl_folder_walk(arena, folder, &count);
    out->files = bl_arena_take(arena, (size_t)count, sizeof *out->files);
    out->outside = bl_arena_take(arena, (size_t)count, sizeof *out->outside);
    if (!all || arena->failed)
        return false;
    for (const bl_found *found = all; found < all + count; found++) {
        errno = found->error;
        if (found->error)
            return false;
        if (found->entry.type != BL_ENTRY_FILE)
            continue;
        if (!bl_path_is_for_games(found->path))
            out->outside[out->outside_count++] =
                (bl_outside_file){found->path, found->entry.size, found->full_path, bl_file_fetch};
        else if (!read_file(arena, found, limits, &out->files[out->count++]))
            return false;
    }
    return true;
}

bl_library *bl_library_load(const char *folder, const bl_library_options *options) {
    bl_library_options given = options ? *options : (bl_library_options){0};
    bl_limits limits = bl_limits_resolve(&given.limits);
    bl_arena arena = {.allocator = given.allocator};
    contents found = {0};
    bool is_read = read_folder(&arena, folder, &limits, &found);
    int cause = is_read || arena.failed ? ENOMEM : errno;
    bl_library *empty = is_read ? bl_library_create(&given) : NULL;
    bl_library *library =
        empty ? bl_library_change_outside(empty, found.files, found.count, found.outside, found.outside_count) : NULL;
    bl_library_destroy(empty);
    bl_arena_free(&arena);
    if (library)
        return library;
    bl_status status = cause == ENOMEM ? BL_STATUS_NO_MEMORY : cause == ENOENT ? BL_STATUS_NOT_FOUND : BL_STATUS_IO;
    bl_error_set(given.error, status, "The folder \"%.400s\" can't be read: %s.", folder, strerror(cause));
    errno = cause;
    return NULL;
}

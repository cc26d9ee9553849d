#include <backlot/folder.h>

#include "base/limits.h"
#include "folder/walk.h"

#include <errno.h>

/** Reads one byte more than a document may have, so that the reader refuses it in its own words. */
static bool read_file(bl_arena *arena, const bl_found *found, const bl_limits *limits, bl_file *file) {
    size_t size = found->entry.size > limits->document ? limits->document + 1 : found->entry.size;
    char *bytes = bl_arena_take(arena, size, 1);
    FILE *stream = bytes ? bl_file_open(found->full_path) : NULL;
    if (!stream)
        return false;
    *file = (bl_file){found->path, bytes, fread(bytes, 1, size, stream)};
    bool is_read = !ferror(stream);
    fclose(stream);
    return is_read;
}

static const bl_file *read_files(bl_arena *arena, const char *folder, const bl_limits *limits, int *count) {
    int found_count;
    const bl_found *found = bl_folder_walk(arena, folder, &found_count);
    bl_file *files = found ? bl_arena_take(arena, (size_t)found_count, sizeof *files) : NULL;
    for (int i = 0; files && i < found_count; i++) {
        errno = found[i].error;
        if (found[i].error)
            return NULL;
        if (found[i].entry.type == BL_ENTRY_FILE && bl_path_may_be_document(found[i].path) &&
            !read_file(arena, &found[i], limits, &files[(*count)++]))
            return NULL;
    }
    return files;
}

bl_library *bl_library_load(const char *folder, const bl_library_options *options) {
    bl_library_options given = options ? *options : (bl_library_options){0};
    bl_limits limits = bl_limits_resolve(&given.limits);
    bl_arena arena = {.allocator = given.allocator};
    int count = 0;
    const bl_file *files = read_files(&arena, folder, &limits, &count);
    int cause = files || arena.failed ? ENOMEM : errno;
    bl_library *empty = files ? bl_library_create(&given) : NULL;
    bl_library *library = empty ? bl_library_change(empty, files, count) : NULL;
    bl_library_destroy(empty);
    bl_arena_free(&arena);
    if (!library)
        errno = cause;
    return library;
}

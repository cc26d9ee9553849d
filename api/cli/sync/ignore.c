#include "cli/sync/ignore.h"

#include "base/path.h"
#include "hosts/files/files.h"

#include <errno.h>

bool bl_ignore_add(bl_arena *arena, FILE *stream, bl_ignore *ignore) {
    bl_buffer bytes = {.limit = BL_LARGEST_IGNORE_FILE};
    bool is_read = bl_stream_read(stream, &bytes) || (!stream && errno == ENOENT);
    int cause = is_read ? ENOMEM : bytes.full ? EFBIG : errno;
    bl_patterns_add(arena, ignore, bl_buffer_text(&bytes), bytes.size);
    bl_buffer_free(&bytes);
    errno = cause;
    return is_read && !arena->failed;
}

bool bl_ignore_read(bl_arena *arena, const char *folder, bl_ignore *ignore) {
    *ignore = (bl_ignore){0};
    bl_patterns_add_usual(arena, ignore);
    return bl_ignore_add(arena, bl_file_open_beneath(folder, BL_IGNORE_FILE), ignore);
}

bool bl_ignore_covers(const bl_ignore *ignore, const char *path) {
    return bl_is_temporary_name(bl_path_name(path)) || bl_patterns_cover(ignore, path);
}

bool bl_ignore_skips(const bl_ignore *ignore, const bl_found *found) {
    const bl_pattern *pattern =
        bl_patterns_match(ignore, found->path, bl_path_name(found->path), found->entry.type == BL_ENTRY_FOLDER);
    /* What went between the listing and the look at it is simply not there. */
    return found->error == ENOENT || (pattern && !pattern->is_exception);
}

static bool skips(void *ignore, const bl_found *found) {
    return bl_ignore_skips(ignore, found);
}

const bl_found *bl_ignore_walk(bl_arena *arena, const char *folder, const bl_ignore *ignore, int *count) {
    return bl_folder_walk_some(arena, folder, skips, (void *)ignore, count);
}

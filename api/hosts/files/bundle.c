#include <backlot/bundle.h>

#include "base/limits.h"
#include "data/documents/kind.h"
#include "data/library/bundle.h"
#include "data/library/library.h"
#include "hosts/files/files.h"

#include <stdlib.h>
#include <string.h>

enum { PART_SIZE = 1 << 20 };

static bool read_bundle(const void *path, size_t offset, size_t size, void *out) {
    return bl_file_read_part(path, offset, size, out);
}

/** A location is "OFFSET:PATH". */
static bool fetch(void *context, const char *location, size_t offset, size_t size, void *out) {
    (void)context;
    char *colon;
    size_t start = (size_t)strtoull(location, &colon, 10);
    return bl_file_read_part(colon + 1, start + offset, size, out);
}

/** Reads the file through `room`, which holds all of it afterwards if it is large enough. */
static bool is_whole(const char *path, const bl_bundled_file *file, char *room, size_t room_size) {
    uint32_t crc = 0;
    for (size_t done = 0, size; done < file->size; done += size) {
        size = file->size - done < room_size ? file->size - done : room_size;
        if (!bl_file_read_part(path, file->offset + done, size, room))
            return false;
        crc = bl_crc32(crc, room, size);
    }
    return crc == file->crc;
}

/** Documents are kept in memory, and any other file is read again only if a document needs it. */
static const char *load(const char *path, const bl_bundle_index *index, const bl_library_options *options,
                        bl_arena *arena, bl_library **library) {
    bl_limits limits = bl_limits_resolve(&options->limits);
    bl_file *files = bl_arena_take(arena, (size_t)index->count, sizeof *files);
    bl_outside_file *outside = bl_arena_take(arena, (size_t)index->count, sizeof *outside);
    char *scratch = bl_arena_take(arena, PART_SIZE, 1);
    int count = 0, outside_count = 0;
    for (int i = 0; i < index->count && !arena->failed; i++) {
        const bl_bundled_file *file = &index->files[i];
        bool is_kept = bl_path_is_for_games(file->path) && (file->kind || file->size <= limits.document);
        char *room = is_kept ? bl_arena_take(arena, file->size, 1) : scratch;
        if (room && !is_whole(path, file, room, is_kept ? file->size : PART_SIZE))
            return bl_arena_print(arena, "is damaged in \"%.100s\"", file->path);
        if (is_kept)
            files[count++] = (bl_file){file->path, room, file->size, bl_kind_named(file->kind)};
        else
            outside[outside_count++] =
                (bl_outside_file){file->path, file->size, bl_arena_print(arena, "%zu:%s", file->offset, path), fetch};
    }
    bl_library *empty = arena->failed ? NULL : bl_library_create(options);
    *library = empty ? bl_library_change_outside(empty, files, count, outside, outside_count) : NULL;
    bl_library_destroy(empty);
    return *library ? NULL : "needs more memory than there is";
}

bl_library *bl_library_load_bundle(const char *path, const bl_library_options *options, bl_bundle_info *info) {
    bl_library_options given = options ? *options : (bl_library_options){0};
    bl_arena arena = {.allocator = given.allocator};
    bl_bundle_info found = {0};
    bl_bundle_index index;
    bl_library *library = NULL;
    bl_entry entry = bl_entry_at(path, true);
    const char *fault = entry.type != BL_ENTRY_FILE
                            ? "is not there, or is no file"
                            : bl_bundle_read_index(&(bl_bundle_source){entry.size, read_bundle, path}, &arena, &index);
    if (!fault) {
        snprintf(found.project, sizeof found.project, "%s", index.project);
        snprintf(found.release, sizeof found.release, "%s", index.release);
        found.seq = index.seq;
        fault = load(path, &index, &given, &arena, &library);
    }
    if (fault)
        snprintf(found.fault, sizeof found.fault, "\"%.400s\" %.200s.", path, fault);
    if (info)
        *info = found;
    bl_arena_free(&arena);
    return library;
}

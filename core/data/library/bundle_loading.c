/* Making a library of a bundle. */
#include "data/library/bundle.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/limits.h"
#include "data/documents/kind.h"

#include <stdio.h>
#include <string.h>

enum { PART_SIZE = 1 << 20 };

/** Reads the file through `room`, which holds all of it afterwards if it is large enough. */
static bool is_whole(const bl_outside_file *bundle, const bl_bundled_file *file, char *room, size_t room_size) {
    uint32_t crc = 0;
    for (size_t done = 0, size; done < file->size; done += size) {
        size = file->size - done < room_size ? file->size - done : room_size;
        if (!bl_outside_file_read(bundle, file->offset + done, size, room))
            return false;
        crc = bl_crc32(crc, room, size);
    }
    return crc == file->crc;
}

/** Documents are kept in memory, and any other file is read again only when it is needed. */
static bl_library *load(const bl_outside_file *bundle, const bl_bundle_index *index, const bl_library_options *options,
                        bl_arena *arena) {
    bl_limits limits = bl_limits_resolve(&options->limits);
    bl_file *files = bl_arena_take(arena, (size_t)index->count, sizeof *files);
    bl_outside_file *outside = bl_arena_take(arena, (size_t)index->count, sizeof *outside);
    char *scratch = bl_arena_take(arena, PART_SIZE, 1);
    int count = 0, outside_count = 0;
    for (int i = 0; i < index->count && !arena->failed; i++) {
        const bl_bundled_file *file = &index->files[i];
        bool is_kept = bl_path_is_for_games(file->path) && (file->kind || file->size <= limits.document);
        char *room = is_kept ? bl_arena_take(arena, file->size, 1) : scratch;
        if (room && !is_whole(bundle, file, room, is_kept ? file->size : PART_SIZE)) {
            bl_error_set(options->error, BL_STATUS_DAMAGED, "%s is damaged in \"%.100s\".", bundle->path, file->path);
            return NULL;
        }
        /* The server has said which files are documents. Any other is none, however much it looks like one. */
        if (is_kept && (bl_kind_named(file->kind) || bl_kind_of_path(file->path))) {
            files[count++] = (bl_file){file->path, room, file->size, bl_kind_named(file->kind)};
            continue;
        }
        bl_outside_file *added = &outside[outside_count++];
        *added = (bl_outside_file){file->path,
                                   file->size,
                                   bundle->location,
                                   bundle->fetch,
                                   bundle->context,
                                   .offset = file->offset,
                                   .is_lasting = bundle->is_lasting};
        if (is_kept && room) {
            added->bytes = room;
            added->version = bl_hash_bytes(file->size, room, file->size);
        }
    }
    bl_library *empty = arena->failed ? NULL : bl_library_create(options);
    bl_library_build *build = empty ? bl_library_build_start(empty, files, count, outside, outside_count) : NULL;
    if (build)
        bl_library_build_accept(build);
    bl_library *library = bl_library_build_finish(build);
    bl_library_destroy(empty);
    if (!library)
        bl_error_set(options->error, BL_STATUS_NO_MEMORY, "%s needs more memory than there is.", bundle->path);
    return library;
}

bl_library *bl_bundle_load(const bl_outside_file *bundle, const bl_library_options *options, bl_bundle_info *info) {
    bl_library_options given = options ? *options : (bl_library_options){0};
    bl_arena arena = {.allocator = given.allocator};
    bl_bundle_info found = {0};
    bl_bundle_index index;
    bl_library *library = NULL;
    if (bl_bundle_read_index(bundle, &arena, &index, given.error) == BL_STATUS_OK) {
        snprintf(found.project, sizeof found.project, "%s", index.project);
        snprintf(found.release, sizeof found.release, "%s", index.release);
        found.seq = index.seq;
        library = load(bundle, &index, &given, &arena);
    }
    if (info)
        *info = found;
    bl_arena_free(&arena);
    return library;
}

static bool copy_part(void *bytes, const char *location, size_t offset, size_t size, void *out) {
    (void)location;
    memcpy(out, (const char *)bytes + offset, size);
    return true;
}

bl_library *bl_library_read_bundle(const void *bytes, size_t size, const bl_library_options *options,
                                   bl_bundle_info *info) {
    return bl_bundle_load(&(bl_outside_file){"What was given", size, "", copy_part, (void *)bytes, .is_lasting = true},
                          options, info);
}

#include "link/network/mirror.h"

#include "base/hash.h"
#include "base/number.h"
#include "base/path.h"
#include "data/documents/kind.h"
#include "link/network/moves.h"

#include <stdio.h>
#include <string.h>

/* Of the files that builds have finished with, such as a rig's with all its meshes, so many bytes stay in hand. */
enum { MOST_SPARE_BYTES = 16 << 20 };

static bool is_same(const bl_digest *a, const bl_digest *b) {
    return strcmp(a->hex, b->hex) == 0;
}

static bl_mirrored *add_file(bl_mirror *mirror, const char *path) {
    size_t size = strlen(path) + 1;
    bl_mirrored *file = bl_allocate(&mirror->files.allocator, 1, sizeof *file + size);
    if (!file)
        return NULL;
    memcpy(file->path, path, size);
    if (bl_table_put(&mirror->files, file->path, file))
        return file;
    bl_free(&mirror->files.allocator, file);
    return NULL;
}

static void drop_bytes(bl_mirrored *file) {
    if (!file->shared)
        bl_buffer_free(&file->bytes);
    bl_shared_bytes_release(file->shared);
    file->shared = NULL;
    file->bytes = (bl_buffer){0};
}

static void free_file(bl_mirror *mirror, bl_mirrored *file) {
    drop_bytes(file);
    bl_free(&mirror->files.allocator, file);
}

static bool want(bl_mirror *mirror, const bl_listed_file *listed) {
    bool is_wanted = listed->sha256 && bl_is_digest(listed->sha256) && !bl_path_fault(listed->path) &&
                     listed->size <= BL_LARGEST_INTEGER;
    bl_mirrored *file = bl_table_get(&mirror->files, listed->path);
    if (!file && is_wanted)
        file = add_file(mirror, listed->path);
    if (!file)
        return !is_wanted;
    file->kind = listed->kind ? bl_kind_named(listed->kind) : NULL;
    file->kind = file->kind && file->kind->is_for_tools ? NULL : file->kind;
    file->size = is_wanted ? (size_t)listed->size : 0;
    snprintf(file->wanted.hex, sizeof file->wanted.hex, "%s", is_wanted ? listed->sha256 : "");
    file->is_ahead &= !is_same(&file->wanted, &file->got);
    return true;
}

bool bl_mirror_update(bl_mirror *mirror, int64_t seq, const bl_listed_file *files, int count, bool is_whole) {
    bl_moves moves;
    bl_moves_start(&moves, mirror, files, count, is_whole);
    bl_mirrored *file;
    for (size_t cursor = 0; is_whole && (file = bl_table_next(&mirror->files, &cursor)) != NULL;) {
        file->wanted.hex[0] = '\0';
        file->is_ahead = file->is_put_off = false;
    }
    mirror->seq = seq;
    bool has_room = true;
    for (int i = 0; i < count && has_room; i++)
        has_room = want(mirror, &files[i]);
    return bl_moves_end(&moves, mirror, is_whole) && has_room;
}

/** True when libraries are to hold its bytes, and not read them from the mirror. */
static bool needs_copy(const bl_mirrored *file) {
    return file->kind || (file->is_for_game && !file->is_put_off);
}

/** True when the last library has it as the next one is to. */
static bool is_held(const bl_mirrored *file) {
    return is_same(&file->wanted, &file->held) && file->kind == file->held_kind &&
           (file->is_copied || !needs_copy(file));
}

bool bl_mirrored_is_ready(const bl_mirrored *file) {
    if (!file->wanted.hex[0] || is_same(&file->wanted, &file->got))
        return true;
    return needs_copy(file) ? is_held(file) : !file->is_needed || (file->is_shed && is_held(file));
}

bool bl_mirror_keep_for_game(bl_mirror *mirror, const char *path) {
    bl_mirrored *file = bl_table_get(&mirror->files, path);
    if (!file || file->is_for_game)
        return false;
    file->is_for_game = true;
    return true;
}

bool bl_mirror_owes_game(const bl_mirror *mirror) {
    const bl_mirrored *file;
    for (size_t cursor = 0; (file = bl_table_next(&mirror->files, &cursor)) != NULL;)
        if (file->is_for_game && file->held.hex[0] && !file->is_copied)
            return true;
    return false;
}

bool bl_mirrored_do_without(bl_mirrored *file) {
    file->is_put_off = true;
    return bl_mirrored_is_ready(file);
}

bool bl_mirror_is_ready(const bl_mirror *mirror) {
    const bl_mirrored *file;
    for (size_t cursor = 0; (file = bl_table_next(&mirror->files, &cursor)) != NULL;)
        if (!bl_mirrored_is_ready(file))
            return false;
    return true;
}

void bl_mirrored_receive(bl_mirrored *file, bl_buffer *bytes, bl_digest digest) {
    drop_bytes(file);
    file->bytes = *bytes;
    *bytes = (bl_buffer){0};
    file->got = digest;
    file->is_shed = false;
    file->is_ahead = !is_same(&file->wanted, &file->got);
}

static void settle(bl_mirror *mirror, bl_mirrored *file) {
    file->held = file->wanted;
    file->held_kind = file->kind;
    file->is_copied = needs_copy(file);
    if (file->is_ahead || (file->is_needed && file->held.hex[0]))
        return;
    file->got.hex[0] = '\0';
    drop_bytes(file);
    if (!file->held.hex[0]) {
        bl_table_remove(&mirror->files, file->path);
        free_file(mirror, file);
    }
}

/** Bytes that a library shares would not be freed, and those of a file that is ahead are yet to be read. */
static void shed_spare_bytes(bl_mirror *mirror) {
    size_t room = MOST_SPARE_BYTES;
    bl_mirrored *file;
    for (size_t cursor = 0; (file = bl_table_next(&mirror->files, &cursor)) != NULL;) {
        if (file->shared || file->is_ahead || file->is_reread)
            continue;
        if (file->bytes.size <= room) {
            room -= file->bytes.size;
        } else {
            file->got.hex[0] = '\0';
            file->is_shed = true;
            drop_bytes(file);
        }
    }
}

static bool fetch(void *context, const char *path, size_t offset, size_t size, void *out) {
    bl_mirror *mirror = context;
    bl_mirrored *file = bl_table_get(&mirror->files, path);
    file->is_needed = true;
    file->is_reread |= file->is_shed;
    file->is_shed = false;
    mirror->needs_more |= !bl_mirrored_is_ready(file);
    if (!bl_mirrored_is_ready(file) || offset + size > file->bytes.size)
        return false;
    memcpy(out, file->bytes.bytes + offset, size);
    return true;
}

static bl_shared_bytes *share(void *context, const char *path) {
    bl_mirrored *file = bl_table_get(&((bl_mirror *)context)->files, path);
    if (!file->shared && (file->shared = bl_allocate(&file->bytes.allocator, 1, sizeof *file->shared)) != NULL)
        *file->shared = (bl_shared_bytes){1, file->bytes};
    if (file->shared)
        atomic_fetch_add(&file->shared->holders, 1);
    return file->shared;
}

static bl_outside_file outside_file(bl_mirror *mirror, const bl_mirrored *file) {
    bool is_copied = needs_copy(file);
    return (bl_outside_file){file->path,
                             is_copied ? file->bytes.size : file->size,
                             file->path,
                             fetch,
                             mirror,
                             .bytes = is_copied ? bl_buffer_text(&file->bytes) : NULL,
                             .is_remote = true,
                             .version = bl_hash_bytes(0, file->wanted.hex, sizeof file->wanted.hex),
                             .share = share};
}

static void forget_changes(bl_mirror *mirror) {
    bl_free(&mirror->files.allocator, mirror->changed);
    mirror->changed = NULL;
    mirror->changed_count = 0;
}

static void describe_changes(const bl_mirror *mirror, bl_library_build *build) {
    bl_library_build_accept(build);
    for (size_t i = 0; i < mirror->changed_count; i++) {
        const bl_mirrored *file = mirror->changed[i];
        if (file->moment)
            bl_library_build_note_move(
                build, file->path,
                (bl_library_move){file->origin ? file->origin->path : NULL, file->moment, file->moment < 0});
    }
}

bl_library_build *bl_mirror_start_build(bl_mirror *mirror, const bl_library *base) {
    bl_arena arena = {.allocator = mirror->files.allocator};
    bl_file *inside = NULL;
    bl_outside_file *outside = NULL;
    int count = 0, outside_count = 0;
    mirror->changed = bl_allocate(&arena.allocator, mirror->files.count + 1, sizeof(bl_mirrored *));
    bl_mirrored *file;
    for (size_t cursor = 0; mirror->changed && (file = bl_table_next(&mirror->files, &cursor)) != NULL;) {
        bool is_there = file->wanted.hex[0];
        if (arena.failed || (is_there && is_held(file)))
            continue;
        mirror->changed[mirror->changed_count++] = file;
        if (is_there && !file->kind) {
            if ((outside = bl_arena_grow(&arena, outside, outside_count, sizeof *outside)) != NULL)
                outside[outside_count++] = outside_file(mirror, file);
        } else if ((inside = bl_arena_grow(&arena, inside, count, sizeof *inside)) != NULL) {
            inside[count++] =
                (bl_file){file->path, is_there ? bl_buffer_text(&file->bytes) : NULL, file->bytes.size, file->kind};
        }
    }
    mirror->needs_more = false;
    bl_library_build *build =
        arena.failed || !mirror->changed ? NULL : bl_library_build_start(base, inside, count, outside, outside_count);
    if (build)
        describe_changes(mirror, build);
    else
        forget_changes(mirror);
    bl_arena_free(&arena);
    return build;
}

bl_library *bl_mirror_end_build(bl_mirror *mirror, bl_library_build *build) {
    bl_library *library = bl_library_build_end(build);
    if (mirror->needs_more) {
        bl_library_destroy(library);
        library = NULL;
    }
    bl_mirrored *file;
    for (size_t cursor = 0; library && (file = bl_table_next(&mirror->files, &cursor)) != NULL;) {
        file->origin = NULL;
        file->moment = 0;
    }
    for (size_t i = 0; library && i < mirror->changed_count; i++)
        settle(mirror, mirror->changed[i]);
    if (library)
        shed_spare_bytes(mirror);
    forget_changes(mirror);
    return library;
}

void bl_mirror_free(bl_mirror *mirror) {
    bl_mirrored *file;
    for (size_t cursor = 0; (file = bl_table_next(&mirror->files, &cursor)) != NULL;)
        free_file(mirror, file);
    bl_table_free(&mirror->files);
    forget_changes(mirror);
}

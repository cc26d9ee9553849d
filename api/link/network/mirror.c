#include "link/network/mirror.h"

#include "base/number.h"
#include "base/path.h"
#include "data/documents/kind.h"
#include "data/library/library.h"

#include <stdio.h>
#include <string.h>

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

static void free_file(bl_mirror *mirror, bl_mirrored *file) {
    bl_buffer_free(&file->bytes);
    bl_free(&mirror->files.allocator, file);
}

static bool want(bl_mirror *mirror, const bl_listed_file *listed) {
    bool is_wanted = listed->sha256 && !bl_path_fault(listed->path) && listed->size <= BL_LARGEST_INTEGER;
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
    bl_mirrored *file;
    for (size_t cursor = 0; is_whole && (file = bl_table_next(&mirror->files, &cursor)) != NULL;) {
        file->wanted.hex[0] = '\0';
        file->is_ahead = false;
    }
    mirror->seq = seq;
    for (int i = 0; i < count; i++)
        if (!want(mirror, &files[i]))
            return false;
    return true;
}

bool bl_mirrored_is_ready(const bl_mirrored *file) {
    return !file->wanted.hex[0] || is_same(&file->wanted, &file->got) ||
           (file->kind ? is_same(&file->wanted, &file->held) : !file->is_needed);
}

bool bl_mirror_is_ready(const bl_mirror *mirror) {
    const bl_mirrored *file;
    for (size_t cursor = 0; (file = bl_table_next(&mirror->files, &cursor)) != NULL;)
        if (!bl_mirrored_is_ready(file))
            return false;
    return true;
}

void bl_mirrored_receive(bl_mirrored *file, bl_buffer *bytes, bool is_there) {
    bl_buffer_free(&file->bytes);
    file->bytes = *bytes;
    *bytes = (bl_buffer){0};
    file->got = is_there ? bl_digest_of(bl_buffer_text(&file->bytes), file->bytes.size) : (bl_digest){""};
    file->is_ahead = !is_same(&file->wanted, &file->got);
}

static void settle(bl_mirror *mirror, bl_mirrored *file) {
    file->held = file->wanted;
    if (file->is_ahead || (file->is_needed && file->held.hex[0]))
        return;
    file->got.hex[0] = '\0';
    bl_buffer_free(&file->bytes);
    if (!file->held.hex[0]) {
        bl_table_remove(&mirror->files, file->path);
        free_file(mirror, file);
    }
}

static bool fetch(void *context, const char *path, size_t offset, size_t size, void *out) {
    bl_mirror *mirror = context;
    bl_mirrored *file = bl_table_get(&mirror->files, path);
    file->is_needed = true;
    mirror->needs_more |= !bl_mirrored_is_ready(file);
    if (!bl_mirrored_is_ready(file) || offset + size > file->bytes.size)
        return false;
    memcpy(out, file->bytes.bytes + offset, size);
    return true;
}

bl_library *bl_mirror_build(bl_mirror *mirror, const bl_library *base) {
    bl_arena arena = {.allocator = mirror->files.allocator};
    bl_file *inside = NULL;
    bl_outside_file *outside = NULL;
    int count = 0, outside_count = 0;
    const bl_mirrored *file;
    for (size_t cursor = 0; !arena.failed && (file = bl_table_next(&mirror->files, &cursor)) != NULL;) {
        bool is_there = file->wanted.hex[0];
        if (is_there && is_same(&file->wanted, &file->held))
            continue;
        if (is_there && !file->kind &&
            (outside = bl_arena_grow(&arena, outside, outside_count, sizeof *outside)) != NULL)
            outside[outside_count++] = (bl_outside_file){file->path, file->size, file->path, fetch, mirror};
        else if ((inside = bl_arena_grow(&arena, inside, count, sizeof *inside)) != NULL)
            inside[count++] =
                (bl_file){file->path, is_there ? bl_buffer_text(&file->bytes) : NULL, file->bytes.size, file->kind};
    }
    mirror->needs_more = false;
    bl_library *library = arena.failed ? NULL : bl_library_change_outside(base, inside, count, outside, outside_count);
    if (mirror->needs_more) {
        bl_library_destroy(library);
        library = NULL;
    }
    for (int i = 0; library && inside && i < count; i++)
        settle(mirror, bl_table_get(&mirror->files, inside[i].path));
    for (int i = 0; library && outside && i < outside_count; i++)
        settle(mirror, bl_table_get(&mirror->files, outside[i].path));
    bl_arena_free(&arena);
    return library;
}

void bl_mirror_free(bl_mirror *mirror) {
    bl_mirrored *file;
    for (size_t cursor = 0; (file = bl_table_next(&mirror->files, &cursor)) != NULL;)
        free_file(mirror, file);
    bl_table_free(&mirror->files);
}

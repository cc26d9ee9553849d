#include "link/network/mirror.h"

#include "base/path.h"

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
    const bl_kind *kind = listed->kind && !bl_path_fault(listed->path) ? bl_kind_named(listed->kind) : NULL;
    bool is_wanted = kind && listed->sha256;
    bl_mirrored *file = bl_table_get(&mirror->files, listed->path);
    if (!file && is_wanted)
        file = add_file(mirror, listed->path);
    if (!file)
        return !is_wanted;
    file->kind = kind;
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
    return !file->wanted.hex[0] || is_same(&file->wanted, &file->held) || is_same(&file->wanted, &file->got);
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
    if (file->is_ahead)
        return;
    file->got.hex[0] = '\0';
    bl_buffer_free(&file->bytes);
    if (!file->held.hex[0]) {
        bl_table_remove(&mirror->files, file->path);
        free_file(mirror, file);
    }
}

bl_library *bl_mirror_build(bl_mirror *mirror, const bl_library *base) {
    bl_file *changes = bl_allocate(&mirror->files.allocator, mirror->files.count + 1, sizeof *changes);
    if (!changes)
        return NULL;
    int count = 0;
    const bl_mirrored *file;
    for (size_t cursor = 0; (file = bl_table_next(&mirror->files, &cursor)) != NULL;)
        if (!file->wanted.hex[0] || !is_same(&file->wanted, &file->held))
            changes[count++] = (bl_file){file->path, file->wanted.hex[0] ? bl_buffer_text(&file->bytes) : NULL,
                                         file->bytes.size, file->kind};
    bl_library *library = bl_library_change(base, changes, count);
    for (int i = 0; library && i < count; i++)
        settle(mirror, bl_table_get(&mirror->files, changes[i].path));
    bl_free(&mirror->files.allocator, changes);
    return library;
}

void bl_mirror_free(bl_mirror *mirror) {
    bl_mirrored *file;
    for (size_t cursor = 0; (file = bl_table_next(&mirror->files, &cursor)) != NULL;)
        free_file(mirror, file);
    bl_table_free(&mirror->files);
}

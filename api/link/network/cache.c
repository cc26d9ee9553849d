#include "link/network/cache.h"

#include "data/documents/kind.h"
#include "hosts/platform.h"
#include "link/disk.h"
#include "json/writer.h"

#include <stdlib.h>
#include <string.h>

static void note_later(void *context, const char *name) {
    static const char start[] = "manifest-";
    *(bool *)context |= bl_text_starts_with(name, start) && strtol(name + sizeof start - 1, NULL, 10) > 1;
}

bool bl_cache_has_later(const char *folder) {
    bool has_later = false;
    bl_folder_list(folder, note_later, &has_later);
    return has_later;
}

bool bl_cache_supply(const char *folder, bl_mirrored *file, bl_allocator allocator) {
    bl_buffer bytes = {.limit = file->size + 1, .allocator = allocator};
    bool is_there = bl_is_digest(file->wanted.hex) && bl_disk_read(folder, file->wanted.hex, &bytes);
    if (is_there)
        bl_mirrored_receive(file, &bytes, true);
    bl_buffer_free(&bytes);
    is_there &= !file->is_ahead;
    file->is_ahead = false;
    return is_there;
}

bool bl_cache_keep(const char *folder, const bl_mirrored *file) {
    return !file->got.hex[0] || bl_disk_write(folder, file->got.hex, &file->bytes);
}

void bl_cache_write_manifest(const bl_mirror *mirror, bl_buffer *out) {
    bl_write_object(out, NULL);
    bl_write_integer(out, "seq", mirror->seq);
    bl_write_array(out, "items");
    const bl_mirrored *file;
    for (size_t cursor = 0; (file = bl_table_next(&mirror->files, &cursor)) != NULL;) {
        if (!file->wanted.hex[0])
            continue;
        bl_write_object(out, NULL);
        bl_write_text(out, "path", file->path);
        bl_write_optional_text(out, "kind", file->kind ? file->kind->name : NULL);
        bl_write_text(out, "sha256", file->wanted.hex);
        bl_write_integer(out, "size", (int64_t)file->size);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_object_end(out);
}

typedef struct sweep {
    const char *folder;
    const bl_buffer *manifest;
    bl_table in_use;
} sweep;

static void remove_unused(void *context, const char *name) {
    const sweep *state = context;
    if (bl_is_digest(name) && !bl_table_get(&state->in_use, name) && !strstr(state->manifest->bytes, name))
        bl_file_remove_beneath(state->folder, name);
}

bool bl_cache_settle(const char *folder, const bl_buffer *manifest, const bl_mirror *mirror) {
    if (!bl_disk_write(folder, BL_CACHED_MANIFEST, manifest))
        return false;
    bl_arena arena = {.allocator = mirror->files.allocator};
    sweep state = {folder, manifest, {.arena = &arena}};
    const bl_mirrored *file;
    for (size_t cursor = 0; (file = bl_table_next(&mirror->files, &cursor)) != NULL;) {
        bl_table_put(&state.in_use, file->wanted.hex, file);
        bl_table_put(&state.in_use, file->got.hex, file);
    }
    if (!arena.failed)
        bl_folder_list(folder, remove_unused, &state);
    bl_arena_free(&arena);
    return true;
}

#include "link/network/cache.h"

#include "data/documents/kind.h"
#include "json/writer.h"

#include <stdlib.h>
#include <string.h>

static void note_later(void *context, const char *name) {
    static const char start[] = "manifest-";
    *(bool *)context |= bl_text_starts_with(name, start) && strtol(name + sizeof start - 1, NULL, 10) > 1;
}

bool bl_cache_has_later(bl_network *network) {
    bool has_later = false;
    network->host.list_cache(network->host.context, network->cache, note_later, &has_later);
    return has_later;
}

bool bl_cache_write(bl_network *network, const char *name, const bl_buffer *bytes) {
    bl_buffer whole_name = {.allocator = network->allocator};
    bl_buffer_print(&whole_name, "%s/%s", network->cache, name);
    bl_error error = {BL_STATUS_NO_MEMORY, "There is not enough memory to write to the cache."};
    bool is_written = !whole_name.failed && network->host.write_cache(network->host.context, whole_name.bytes,
                                                                      bl_buffer_text(bytes), bytes->size, &error);
    if (!is_written)
        bl_network_note(network, "%s", error.message);
    bl_buffer_free(&whole_name);
    return is_written;
}

void bl_cache_remove(bl_network *network, const char *folder, const char *name) {
    bl_buffer whole_name = {.allocator = network->allocator};
    bl_buffer_print(&whole_name, "%s/%s", folder, name);
    if (!whole_name.failed)
        network->host.remove_from_cache(network->host.context, whole_name.bytes);
    bl_buffer_free(&whole_name);
}

void bl_cache_keep(bl_network *network, const bl_mirrored *file) {
    if (network->cache && file->got.hex[0])
        bl_cache_write(network, file->got.hex, &file->bytes);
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
    bl_network *network;
    const bl_buffer *manifest;
    bl_table in_use;
} sweep;

static void remove_unused(void *context, const char *name) {
    const sweep *state = context;
    if (bl_is_digest(name) && !bl_table_get(&state->in_use, name) && !strstr(state->manifest->bytes, name))
        bl_cache_remove(state->network, state->network->cache, name);
}

void bl_cache_settle(bl_network *network, const bl_buffer *manifest, const bl_mirror *mirror) {
    if (!bl_cache_write(network, BL_CACHED_MANIFEST, manifest))
        return;
    bl_arena arena = {.allocator = mirror->files.allocator};
    sweep state = {network, manifest, {.arena = &arena}};
    const bl_mirrored *file;
    for (size_t cursor = 0; (file = bl_table_next(&mirror->files, &cursor)) != NULL;) {
        bl_table_put(&state.in_use, file->wanted.hex, file);
        bl_table_put(&state.in_use, file->got.hex, file);
    }
    if (!arena.failed)
        network->host.list_cache(network->host.context, network->cache, remove_unused, &state);
    bl_arena_free(&arena);
}

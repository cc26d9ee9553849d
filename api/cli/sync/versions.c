/* The content of a file's three versions, and their merge. */
#include "base/limits.h"
#include "cli/sync/sync.h"
#include "hosts/files/files.h"

#include <string.h>

static size_t largest_document(const bl_sync *sync) {
    return bl_limits_resolve(&sync->options->merge.limits).document;
}

static bool read_expected(const bl_sync *sync, const char *path, const char *sha256, bl_buffer *out) {
    return bl_stream_read(bl_file_open_beneath(sync->options->folder, path), out) &&
           strcmp(bl_digest_of(bl_buffer_text(out), out->size).hex, sha256) == 0;
}

bool bl_sync_read_local(bl_sync *sync, const bl_sync_file *file, bl_buffer *out) {
    return read_expected(sync, file->path, file->local.hex, out);
}

void bl_sync_keep_local(bl_sync *sync, const bl_sync_file *file) {
    if (!sync->keeps_state || !file->local.hex[0] || !bl_path_may_merge(file->path) ||
        bl_table_get(&sync->state.copies, file->local.hex))
        return;
    bl_buffer bytes = {.limit = largest_document(sync)};
    if (bl_sync_read_local(sync, file, &bytes))
        bl_state_keep_copy(&sync->state, file->local.hex, bl_buffer_text(&bytes), bytes.size);
    bl_buffer_free(&bytes);
}

/** A version that can't be had has only its digest, and is then taken whole. */
static bl_version load(bl_sync *sync, const char *path, const char *sha256, bool may_merge) {
    bl_version version = {.digest = *sha256 ? sha256 : NULL};
    bl_buffer bytes = {.limit = largest_document(sync)};
    if (version.digest && may_merge && read_expected(sync, path, sha256, &bytes))
        version = (bl_version){bl_arena_copy(sync->arena, bl_buffer_text(&bytes), bytes.size), bytes.size, sha256};
    bl_buffer_free(&bytes);
    return version;
}

static bool fetch(bl_sync *sync, const bl_listed_file *listed, bl_version *version) {
    bl_buffer bytes = {.limit = largest_document(sync)};
    bool is_fetched = bl_remote_fetch(sync->remote, &sync->manifest, listed, NULL, &bytes);
    if (is_fetched)
        *version =
            (bl_version){bl_arena_copy(sync->arena, bl_buffer_text(&bytes), bytes.size), bytes.size, listed->sha256};
    if (is_fetched && sync->keeps_state)
        bl_state_keep_copy(&sync->state, listed->sha256, bl_buffer_text(&bytes), bytes.size);
    bl_buffer_free(&bytes);
    return is_fetched;
}

bool bl_sync_merge(bl_sync *sync, bl_sync_file *file, bl_merge *merge) {
    const bl_listed_file *listed = file->listed;
    bool may_merge = bl_path_may_merge(file->path) && listed && listed->size <= (double)largest_document(sync);
    bl_version base = load(sync, bl_state_copy_path(&sync->state, file->base.sha256), file->base.sha256, may_merge);
    bl_version mine = load(sync, file->path, file->local.hex, may_merge),
               theirs = {.digest = listed ? listed->sha256 : NULL};
    *merge = (bl_merge){0};
    if (may_merge && mine.bytes && !fetch(sync, listed, &theirs))
        return bl_remote_refused_file(sync->remote) && bl_sync_leave_out(sync, file, "%s", sync->remote->fault);
    /* With no base, a merge would bring back all that either side has removed. An unknown one allows no merge. */
    if (!base.digest)
        base.digest = "0";
    bl_merge_options options = sync->options->merge;
    options.path = file->path;
    options.kind = listed ? bl_kind_named(listed->kind) : NULL;
    if (!bl_merge_versions(sync->arena, base, mine, theirs, &options, merge))
        return false;
    if (merge->conflict_count)
        bl_sync_report_conflicts(sync, file, merge);
    return true;
}

/* The content of a file's three versions, and their merge. */
#include "base/limits.h"
#include "cli/sync/sync.h"
#include "hosts/files/files.h"

#include <string.h>

/* Text that does not merge is copied only to recognise a stale save, which is not worth more room than this. */
enum { LARGEST_COMPARED_TEXT = 1 << 20 };

size_t bl_sync_largest_text(const bl_sync *sync) {
    return bl_limits_resolve(&sync->options->merge.limits).document;
}

static bool has_digest(const bl_buffer *bytes, const char *sha256) {
    return !bytes->failed && strcmp(bl_digest_of(bl_buffer_text(bytes), bytes->size).hex, sha256) == 0;
}

bool bl_sync_read_local(bl_sync *sync, const bl_sync_file *file, bl_buffer *out) {
    if (!bl_stream_read(bl_file_open_beneath(sync->options->folder, file->path), out))
        return false;
    if (has_digest(out, file->local.hex))
        return true;
    bl_convert_line_endings(out, file->base.endings);
    return file->base.endings && has_digest(out, file->local.hex);
}

static void keep(bl_sync *sync, const bl_sync_file *file, bool may_merge) {
    if (!sync->keeps_state || !file->local.hex[0] || bl_state_has_copy(&sync->state, file->local.hex))
        return;
    bl_buffer bytes = {.limit = may_merge ? bl_sync_largest_text(sync) : LARGEST_COMPARED_TEXT};
    if (bl_sync_read_local(sync, file, &bytes) && (may_merge || bl_is_plain_text(bl_buffer_text(&bytes), bytes.size)))
        bl_state_keep_copy(&sync->state, file->local.hex, bl_buffer_text(&bytes), bytes.size);
    bl_buffer_free(&bytes);
}

void bl_sync_keep_local(bl_sync *sync, const bl_sync_file *file) {
    if (bl_path_may_merge(file->path))
        keep(sync, file, true);
}

void bl_sync_keep_text(bl_sync *sync, const bl_sync_file *file) {
    keep(sync, file, bl_path_may_merge(file->path));
}

void bl_sync_keep_step(bl_sync *sync, const bl_sync_file *file) {
    const bl_base *base = &file->base;
    if (!*base->sha256 || strcmp(base->sha256, file->local.hex) == 0 || bl_sync_only_follows(sync))
        return;
    bl_sync_keep_text(sync, file);
    if (!bl_state_has_copy(&sync->state, file->local.hex) || bl_state_has_copy(&sync->state, base->sha256))
        return;
    /* The older text has left the folder. If it was pruned too, later saves are judged without it. */
    bl_manifest then = {.query = bl_arena_print(sync->arena, "at=%.0f", base->revision)};
    bl_buffer bytes = {.limit = LARGEST_COMPARED_TEXT};
    if (bl_remote_fetch(sync->remote, &then, &(bl_listed_file){.path = file->path, .sha256 = base->sha256}, NULL,
                        &bytes))
        bl_state_keep_copy(&sync->state, base->sha256, bl_buffer_text(&bytes), bytes.size);
    bl_buffer_free(&bytes);
}

/** Frees `bytes`. */
static bl_version version_of(bl_sync *sync, const char *sha256, bl_buffer *bytes, bool is_read) {
    bl_version version = {.digest = *sha256 ? sha256 : NULL};
    if (is_read)
        version = (bl_version){bl_arena_copy(sync->arena, bl_buffer_text(bytes), bytes->size), bytes->size, sha256};
    bl_buffer_free(bytes);
    return version;
}

bl_version bl_sync_load_local(bl_sync *sync, const bl_sync_file *file) {
    bl_buffer bytes = {.limit = bl_sync_largest_text(sync)};
    return version_of(sync, file->local.hex, &bytes, file->local.hex[0] && bl_sync_read_local(sync, file, &bytes));
}

bl_version bl_sync_load_copy(bl_sync *sync, const char *sha256) {
    bl_buffer bytes = {.limit = bl_sync_largest_text(sync)};
    FILE *stream =
        *sha256 ? bl_file_open_beneath(sync->options->folder, bl_state_copy_path(&sync->state, sha256)) : NULL;
    return version_of(sync, sha256, &bytes, bl_stream_read(stream, &bytes) && has_digest(&bytes, sha256));
}

static bool fetch(bl_sync *sync, const bl_listed_file *listed, bl_version *version) {
    bl_buffer bytes = {.limit = bl_sync_largest_text(sync)};
    bool is_fetched = bl_remote_fetch(sync->remote, &sync->manifest, listed, NULL, &bytes);
    if (is_fetched && sync->keeps_state)
        bl_state_keep_copy(&sync->state, listed->sha256, bl_buffer_text(&bytes), bytes.size);
    *version = version_of(sync, listed->sha256, &bytes, is_fetched);
    return is_fetched;
}

bool bl_sync_merge(bl_sync *sync, bl_sync_file *file, bl_merge *merge) {
    const bl_listed_file *listed = file->listed;
    bl_version base = {.digest = *file->base.sha256 ? file->base.sha256 : NULL};
    bl_version mine = {.digest = file->local.hex[0] ? file->local.hex : NULL};
    bl_version theirs = {.digest = listed ? listed->sha256 : NULL};
    if (bl_path_may_merge(file->path) && listed && listed->size <= (double)bl_sync_largest_text(sync)) {
        base = bl_sync_load_copy(sync, file->base.sha256);
        mine = bl_sync_load_local(sync, file);
    }
    *merge = (bl_merge){0};
    if (listed && mine.bytes && !fetch(sync, listed, &theirs))
        return bl_remote_refused_file(sync->remote) && bl_sync_leave_out(sync, file, "%s", sync->remote->fault);
    /* A merge with no base would bring back what either side has removed. An unknown base makes a conflict. */
    if (!base.digest)
        base.digest = BL_UNKNOWN_BASE;
    bl_merge_options options = sync->options->merge;
    options.path = file->path;
    options.kind = listed ? bl_kind_named(listed->kind) : NULL;
    if (!bl_merge_versions(sync->arena, base, mine, theirs, &options, merge))
        return false;
    for (int i = 0; i < merge->conflict_count && strcmp(base.digest, BL_UNKNOWN_BASE) == 0; i++)
        merge->conflicts[i].message = listed
                                          ? "It differs from the project's, and they have no known version in common."
                                          : "The project does not have it, and may have deleted or renamed it.";
    if (merge->conflict_count)
        bl_sync_report_conflicts(sync, file, merge);
    return true;
}

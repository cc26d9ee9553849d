#include "cli/sync/cache.h"

#include "base/path.h"
#include "intake/names.h"

#include <errno.h>
#include <string.h>

/* Past these a whole pass starts the cache afresh, folds the recent bases into state.json and drops unused copies. */
enum { MOST_CHANGES = 1000, MOST_RECENT = 250, MOST_COPIED_BYTES = 64 << 20 };

/** In `names`, for a name with several spellings. */
static const char AMBIGUOUS[] = "";

void bl_cache_free(bl_sync_cache *cache) {
    bl_table_free(&cache->pending);
    bl_arena_free(&cache->arena);
    *cache = (bl_sync_cache){0};
}

uint64_t bl_found_mark(const bl_found *found) {
    const uint64_t facts[] = {found->entry.type, found->entry.mark, (uint64_t)found->error};
    return bl_mark_of(facts, BL_COUNT(facts));
}

/** Gives `kept` when it says the same, so that a file which stays pending does not make the arena grow. */
static const char *keep_text(bl_sync_cache *cache, const char *kept, const char *text) {
    return !text ? NULL : bl_text_equal(kept, text) ? kept : bl_arena_copy_text(&cache->arena, text);
}

static bl_cached_file *file_at(bl_sync_cache *cache, const char *path) {
    bl_cached_file *file = bl_table_get(&cache->files, path);
    if (!file && (file = bl_arena_take(&cache->arena, 1, sizeof *file)) != NULL) {
        file->base = bl_base_none(bl_arena_copy_text(&cache->arena, path));
        bl_table_put(&cache->files, file->base.path, file);
    }
    return file;
}

static void make_pending(bl_sync_cache *cache, bl_cached_file *file) {
    cache->unchanged_count -= file->is_counted;
    file->is_counted = false;
    cache->allows_partial &= bl_table_put(&cache->pending, file->base.path, file);
}

void bl_cache_note(bl_sync_cache *cache, const char *path) {
    if (!cache->allows_partial || bl_table_get(&cache->pending, path))
        return;
    bl_cached_file *file = ++cache->change_count <= MOST_CHANGES ? file_at(cache, path) : NULL;
    cache->allows_partial = file != NULL;
    if (file)
        make_pending(cache, file);
}

static void set_listed(bl_sync_cache *cache, const bl_listed_file *listed, double revision) {
    bl_cached_file *file = file_at(cache, listed->path);
    if (!file)
        return;
    file->listed = (bl_listed_file){.path = file->base.path,
                                    .kind = keep_text(cache, file->listed.kind, listed->kind),
                                    .sha256 = keep_text(cache, file->listed.sha256, listed->sha256),
                                    .revision = revision,
                                    .size = listed->size,
                                    .is_draft = listed->is_draft};
    if (listed->sha256)
        bl_table_put(&cache->by_digest, file->listed.sha256, file);
}

bool bl_cache_note_commit(bl_sync_cache *cache, const bl_message *commit) {
    bl_manifest *manifest = &cache->manifest;
    if (cache->allows_partial && commit->seq <= (double)manifest->seq)
        return false;
    cache->allows_partial &=
        commit->seq == (double)manifest->seq + 1 && commit->commit && ++cache->change_count <= MOST_CHANGES;
    for (const bl_listed_file *change = commit->changes;
         cache->allows_partial && change < commit->changes + commit->change_count; change++) {
        cache->allows_partial = !change->sha256 || bl_is_digest(change->sha256);
        bl_cache_note(cache, change->path);
        set_listed(cache, change, commit->seq);
    }
    if (cache->allows_partial) {
        manifest->seq++;
        manifest->commit = keep_text(cache, manifest->commit, commit->commit);
    }
    return true;
}

/** A settled file whose mark was too young to trust may have been written again without that changing. */
static bool needs_reading(const bl_cached_file *file, const bl_found *found) {
    return !file || !file->is_on_disk || file->mark != bl_found_mark(found) ||
           (file->is_counted && !*file->base.mark && found->entry.age > BL_TRUSTED_AGE);
}

bool bl_cache_compare(bl_sync_cache *cache, const bl_found *found, int count) {
    bool differs = false;
    int missing_count = 0;
    size_t cursor = 0;
    for (const bl_cached_file *file; (file = bl_table_next(&cache->files, &cursor)) != NULL;)
        missing_count += file->is_on_disk;
    for (int i = 0; i < count; i++) {
        const bl_cached_file *file = bl_table_get(&cache->files, found[i].path);
        missing_count -= file && file->is_on_disk;
        if (bl_is_temporary_name(bl_path_name(found[i].path)) || !needs_reading(file, &found[i]))
            continue;
        bl_cache_note(cache, found[i].path);
        differs = true;
    }
    cache->allows_partial &= !missing_count;
    return differs || missing_count;
}

bool bl_cache_claim_name(bl_sync_cache *cache, bl_arena *scratch, const char *path) {
    bool is_alone = true;
    for (const char *end = path; *end;) {
        end += strcspn(end, "/");
        const char *key = bl_name_folded(scratch, bl_arena_print(scratch, "%.*s", (int)(end - path), path));
        end += *end == '/';
        const char *known = bl_table_get(&cache->names, key);
        size_t size = (size_t)(end - path);
        if (known && strlen(known) == size && strncmp(known, path, size) == 0)
            continue;
        is_alone &= !known;
        if (known != AMBIGUOUS)
            bl_table_put(&cache->names, bl_arena_copy_text(&cache->arena, key),
                         known ? AMBIGUOUS : bl_arena_print(&cache->arena, "%.*s", (int)size, path));
    }
    return is_alone && !scratch->failed && !cache->arena.failed;
}

bool bl_cache_has_folder(const bl_sync_cache *cache, bl_arena *scratch, const char *path) {
    const char *known = bl_table_get(&cache->names, bl_name_folded(scratch, path));
    return known && (known == AMBIGUOUS || known[strlen(known) - 1] == '/');
}

bool bl_cache_has_content(const bl_sync_cache *cache, const char *sha256) {
    const bl_cached_file *file = bl_table_get(&cache->by_digest, sha256);
    return file && bl_text_equal(file->listed.sha256, sha256);
}

static void fill(bl_sync_cache *cache, bl_sync *sync) {
    const bl_table empty = {&cache->arena};
    const bl_manifest *manifest = &sync->manifest;
    bl_cache_free(cache);
    cache->files = cache->recent = cache->by_digest = cache->names = cache->unused_lines = empty;
    cache->filled_at = bl_clock();
    /* A channel's commits are not announced, and a game's manifest is not the one that its commits describe. */
    cache->allows_partial = !bl_sync_only_follows(sync) && manifest->commit;
    cache->manifest =
        (bl_manifest){manifest->seq, keep_text(cache, NULL, manifest->commit), keep_text(cache, NULL, manifest->epoch)};
    for (const bl_listed_file *listed = manifest->files; listed < manifest->files + manifest->count; listed++) {
        const char *in_project = bl_remote_path(sync->remote, listed->path);
        set_listed(cache, listed, listed->revision);
        bl_cache_claim_name(cache, sync->arena, in_project);
        if (in_project != listed->path)
            bl_cache_claim_name(cache, sync->arena, listed->path);
    }
    for (const bl_sync_file *file = sync->files; file < sync->files + sync->count; file++)
        if (!file->listed && (file->found || *file->base.sha256))
            bl_cache_claim_name(cache, sync->arena, file->path);
    size_t cursor = 0;
    for (const char *line; (line = bl_table_next(&sync->unused_lines, &cursor)) != NULL;)
        bl_table_put(&cache->unused_lines, keep_text(cache, NULL, line), cache);
}

static bool is_settled(const bl_sync_file *file) {
    const bl_base *base = &file->base;
    return !file->obstacle && !file->is_passed_over && !bl_changed_here(file) && !bl_changed_there(file) &&
           !(file->listed && (file->listed->is_draft || file->listed->revision != base->revision)) &&
           !*base->accepted && !base->was_undone && !base->is_deletion_held && !base->is_local_only;
}

static void store_file(bl_sync_cache *cache, const bl_sync *sync, const bl_sync_file *file) {
    bl_cached_file *kept = file_at(cache, file->path);
    if (!kept)
        return;
    bl_base base = bl_base_is_worth_keeping(&file->base) ? file->base : bl_base_none(file->path);
    if (bl_base_update(&cache->arena, &kept->base, &base) && sync->is_partial)
        bl_table_put(&cache->recent, kept->base.path, kept);
    kept->is_on_disk = file->found && (file->local.hex[0] || file->obstacle);
    kept->mark = file->found ? bl_found_mark(file->found) : 0;
    cache->has_unused |= file->is_unused;
    if (!is_settled(file) && !file->is_unused) {
        make_pending(cache, kept);
    } else if (file->listed) {
        kept->is_counted = true;
        cache->unchanged_count++;
    }
}

bool bl_cache_store(bl_sync *sync) {
    bl_sync_cache *cache = sync->cache;
    bl_folder_state *state = &sync->state, *kept = &cache->state;
    if (!sync->is_partial)
        fill(cache, sync);
    bl_table_free(&cache->pending);
    cache->pending = (bl_table){0};
    for (int i = 0; i < sync->count; i++)
        store_file(cache, sync, &sync->files[i]);
    state->bases = bl_arena_take(sync->arena, cache->recent.count, sizeof *state->bases);
    state->count = 0;
    size_t cursor = 0;
    for (const bl_cached_file *file; state->bases && (file = bl_table_next(&cache->recent, &cursor)) != NULL;)
        state->bases[state->count++] = file->base;
    errno = ENOMEM;
    if (cache->arena.failed || !bl_state_write_recent(state))
        return false;
    *kept = (bl_folder_state){.epoch = keep_text(cache, kept->epoch, state->epoch),
                              .branch = keep_text(cache, kept->branch, state->branch),
                              .seq = state->seq,
                              .commit = keep_text(cache, kept->commit, state->commit),
                              .git_move = keep_text(cache, kept->git_move, state->git_move),
                              .deletions = state->deletions,
                              .stored = state->stored,
                              .copied_size = state->copied_size};
    cache->allows_partial &= state->count < MOST_RECENT && state->copied_size < MOST_COPIED_BYTES;
    cache->is_filled = true;
    errno = ENOMEM;
    return !cache->arena.failed;
}

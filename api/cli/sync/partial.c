/*
 * A partial pass: the steps of a whole one, on the cache's pending files alone. It gives up, and a whole pass follows,
 * wherever a step would have to see the other files.
 */
#include "base/path.h"
#include "cli/sync/cache.h"
#include "data/documents/examine.h"

#include <errno.h>
#include <string.h>

/* In seconds. Some things change with no notification, such as git's rules above the folder. */
static const double LONGEST_WITHOUT_WHOLE_PASS = 600;

bool bl_partial_is_allowed(const bl_sync_cache *cache) {
    /* The state is ahead until the folder's own last commit has been announced. */
    return cache && cache->is_filled && cache->allows_partial && cache->state.seq <= cache->manifest.seq &&
           bl_clock() < cache->filled_at + LONGEST_WITHOUT_WHOLE_PASS;
}

static bool holds_rules(const char *path) {
    return bl_text_equal_ignoring_case(path, BL_IGNORE_FILE) ||
           bl_text_equal_ignoring_case(bl_path_name(path), ".gitignore");
}

bool bl_partial_load(bl_sync *sync) {
    bl_sync_cache *cache = sync->cache;
    bl_arena *arena = sync->arena;
    bl_folder_state *state = &sync->state;
    bl_manifest *manifest = &sync->manifest;
    bl_listed_file *listed = bl_arena_take(arena, cache->pending.count, sizeof *listed);
    *manifest = cache->manifest;
    manifest->query = bl_arena_print(arena, "at=%lld", (long long)manifest->seq);
    manifest->files = listed;
    manifest->by_path = (bl_table){arena};
    *state = cache->state;
    state->arena = arena;
    state->folder = sync->options->folder;
    state->project = sync->remote->project;
    state->copies = (bl_table){arena};
    state->is_partial = true;
    state->bases = bl_arena_take(arena, cache->pending.count, sizeof *state->bases);
    sync->unchanged_count = cache->unchanged_count;
    size_t cursor = 0;
    for (const bl_cached_file *file; !arena->failed && (file = bl_table_next(&cache->pending, &cursor)) != NULL;) {
        const char *path = file->base.path;
        if (bl_path_fault(path) || holds_rules(path) || !bl_cache_claim_name(cache, arena, path))
            return false;
        state->bases[state->count++] = file->base;
        if (file->listed.sha256) {
            listed[manifest->count] = file->listed;
            bl_table_put(&manifest->by_path, path, &listed[manifest->count++]);
        }
    }
    return !arena->failed && !sync->branch.is_new &&
           strcmp(bl_branch_name(state->branch), bl_branch_name(sync->branch.name)) == 0 && bl_state_is_current(state);
}

/** False unless a walk would find a file there, or nothing. It follows no link to get there. */
static bool look_at(bl_sync *sync, const char *path, bl_found *found) {
    const char *full_path = bl_arena_print(sync->arena, "%s/%s", sync->options->folder, path);
    int start = (int)strlen(sync->options->folder) + 1;
    *found = (bl_found){path, full_path};
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *folder = bl_arena_print(sync->arena, "%.*s", start + (int)(slash - path), full_path);
        bl_entry_type type = bl_entry_at(folder, false).type;
        if (type != BL_ENTRY_FOLDER)
            return type == BL_ENTRY_NONE && errno == ENOENT;
    }
    found->entry = bl_entry_at(full_path, false);
    return found->entry.type == BL_ENTRY_NONE ? errno == ENOENT : found->entry.type != BL_ENTRY_FOLDER;
}

const bl_found *bl_partial_find(bl_sync *sync, int *count) {
    const bl_sync_cache *cache = sync->cache;
    bl_found *found = bl_arena_take(sync->arena, (size_t)sync->state.count, sizeof *found);
    if (!found || sync->continuity != BL_SAME_HISTORY || bl_git_move_is_after(&sync->git, sync->state.git_move))
        return NULL;
    for (const bl_base *base = sync->state.bases; base < sync->state.bases + sync->state.count; base++) {
        const bl_cached_file *file = bl_table_get(&cache->files, base->path);
        bl_found *next = &found[*count];
        if (bl_ignore_covers(&sync->ignore, base->path))
            continue;
        /* A deletion is judged by all the others, and may be half of a rename. */
        if (!look_at(sync, base->path, next) || (!next->entry.type && *base->sha256))
            return NULL;
        if (!next->entry.type)
            continue;
        /* It may now refer to a file that is left out as unused. */
        if (cache->has_unused && bl_path_is_examined(base->path) && file->mark != bl_found_mark(next))
            return NULL;
        ++*count;
    }
    return found;
}

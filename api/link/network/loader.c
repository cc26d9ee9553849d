/* The thread that turns commits into libraries. It alone makes and destroys them, so the game pays for neither. */
#include "link/network/shared.h"

#include "base/limits.h"
#include "base/maths.h"
#include "base/url.h"
#include "link/disk.h"
#include "link/network/cache.h"

#include <errno.h>
#include <math.h>
#include <string.h>

/* In seconds. A file that is ahead is waited for no longer than PATIENCE, in case its download was damaged. */
static const double FIRST_PAUSE = 0.1, LONGEST_PAUSE = 2, PATIENCE = 3, CACHE_PAUSE = 0.25, IDLE = 3600;

typedef struct loader {
    bl_network *network;
    bl_allocator allocator;
    bl_client client;
    bl_mirror mirror;
    bl_buffer commits;
    size_t next_commit;
    bool is_behind;      /**< The mirror is at a commit that the game has not been offered. */
    bool needs_manifest; /**< Commits are then of no use. */
    double deadline;     /**< When the manifest is next fetched, if it is needed or the mirror is still behind. */
    double pause;
    bool is_offline;   /**< It is reading the cache, before it has heard from the server. */
    bl_revision *base; /**< The newest without a trial. The next is built from it. */

    bl_buffer trial, next_trial; /**< The `try` in force, and one that waits for the commits before it. */
    bool has_next_trial;
    uint64_t trial_count;

    bool is_uploading;
    bl_capture_name last_capture;
} loader;

static bool run_out_of_memory(loader *state) {
    bl_network_note(state->network, "There is not enough memory to take an edit.");
    return false;
}

/** Gets what follows /projects/P/. A 404 counts as an answer when `path` is given. */
static bool get(loader *state, const char *route, const char *path, bl_exchange *exchange) {
    bl_buffer target = {.allocator = state->allocator};
    bl_buffer_add(&target, "/projects/");
    bl_percent_encode(&target, state->network->project);
    bl_buffer_add(&target, route);
    bl_percent_encode(&target, path ? path : "");
    bl_buffer_add(&target, "?channel=");
    bl_percent_encode(&target, state->network->channel ? state->network->channel : "head");
    *exchange = (bl_exchange){.target = target.bytes,
                              .reply = {.limit = bl_limits_resolve(&state->network->library_options.limits).file,
                                        .allocator = state->allocator}};
    bool is_answered = target.failed ? run_out_of_memory(state)
                                     : bl_client_send(&state->client, exchange) || (path && exchange->status == 404);
    if (!is_answered && !target.failed)
        bl_network_note(state->network, "%s", exchange->fault);
    bl_buffer_free(&target);
    return is_answered;
}

static bool read_manifest(loader *state, const bl_buffer *text) {
    bl_arena arena = {.allocator = state->allocator};
    bl_json json = {.arena = &arena};
    bl_json_read(&json, bl_buffer_text(text), text->size, 0);
    int count = 0;
    double seq = bl_json_number(json.root, "seq", -1);
    const bl_json_value *items = bl_json_member(json.root, "items");
    const bl_listed_file *files = bl_read_items(&(bl_reader){.json = &json}, items, &bl_listed_file_shape, &count);
    bool is_read = !arena.failed && !json.error_count && items && seq >= 0;
    if (!is_read && !arena.failed)
        bl_network_note(state->network, "The %s manifest can't be read.", state->is_offline ? "cache's" : "server's");
    else if (!is_read || !bl_mirror_update(&state->mirror, (int64_t)seq, files, count, true))
        is_read = run_out_of_memory(state);
    bl_arena_free(&arena);
    return is_read;
}

static bool compare_manifest(loader *state) {
    bl_exchange exchange;
    bool is_read = get(state, "/manifest", NULL, &exchange) && read_manifest(state, &exchange.reply);
    bl_buffer_free(&exchange.reply);
    state->is_behind = true;
    state->needs_manifest = false;
    return is_read;
}

static bool fold_commit(loader *state) {
    const char *text = state->commits.bytes + state->next_commit;
    size_t size = strlen(text);
    state->next_commit += size + 1;
    bl_arena arena = {.allocator = state->allocator};
    bl_message commit;
    bool is_folded = !bl_message_read(&(bl_json){.arena = &arena}, text, size, &commit);
    /* The manifest may have been newer than the stream. */
    if (is_folded && (int64_t)commit.seq > state->mirror.seq) {
        is_folded = bl_mirror_update(&state->mirror, (int64_t)commit.seq, commit.changes, commit.change_count, false);
        state->is_behind = true;
    }
    bl_arena_free(&arena);
    return is_folded || run_out_of_memory(state);
}

static void note_cache_fault(const loader *state) {
    bl_network_note(state->network, "The cache in \"%.400s\" can't be written: %s.", state->network->cache,
                    strerror(errno));
}

static bool download(loader *state, bl_mirrored *file) {
    const char *cache = state->network->cache;
    if (cache && bl_cache_supply(cache, file, state->allocator))
        return true;
    if (state->is_offline)
        return false;
    bl_exchange exchange;
    bool is_answered = get(state, "/files/", file->path, &exchange);
    if (is_answered)
        bl_mirrored_receive(file, &exchange.reply, exchange.status != 404);
    if (is_answered && cache && !bl_cache_keep(cache, file))
        note_cache_fault(state);
    bl_buffer_free(&exchange.reply);
    return is_answered;
}

static bool download_missing(loader *state) {
    bl_mirrored *file;
    for (size_t cursor = 0; (file = bl_table_next(&state->mirror.files, &cursor)) != NULL;)
        if (!bl_mirrored_is_ready(file) && !file->is_ahead && !download(state, file))
            return false;
    return true;
}

/** The cache gets the newest revision that the game took, so that it never starts on one that it refused. */
static bool save_applied(loader *state) {
    bool is_saved = false, is_waiting = false;
    for (bl_revision *revision = state->network->revisions; revision; revision = revision->older) {
        bool has_manifest = revision->manifest.size && !revision->manifest.failed;
        if (has_manifest && !is_saved && atomic_load(&revision->is_applied)) {
            is_saved = true;
            if (!bl_cache_settle(state->network->cache, &revision->manifest, &state->mirror))
                note_cache_fault(state);
        }
        if (is_saved)
            bl_buffer_free(&revision->manifest);
        is_waiting |= has_manifest && !is_saved && !atomic_load(&revision->is_released);
    }
    return is_waiting;
}

static void free_released(loader *state, bool frees_all) {
    for (bl_revision **place = &state->network->revisions; *place;) {
        bl_revision *revision = *place;
        if (frees_all || (revision != state->base && atomic_load(&revision->is_released))) {
            *place = revision->older;
            bl_library_destroy(revision->library);
            bl_buffer_free(&revision->manifest);
            bl_free(&state->allocator, revision);
        } else {
            place = &revision->older;
        }
    }
}

/** `build` is not called without memory to hold its result. The revision counts as released until it is offered. */
static bl_revision *add_revision(loader *state, bl_library *(*build)(loader *state, bl_revision *revision)) {
    bl_revision *revision = bl_allocate(&state->allocator, 1, sizeof *revision);
    if (!revision)
        return NULL;
    *revision = (bl_revision){.seq = state->mirror.seq,
                              .is_cached = state->is_offline,
                              .trial = state->trial_count,
                              .is_released = true,
                              .manifest.allocator = state->allocator,
                              .older = state->network->revisions};
    revision->library = build(state, revision);
    if (revision->library)
        return state->network->revisions = revision;
    bl_free(&state->allocator, revision);
    return NULL;
}

static bl_library *build_base(loader *state, bl_revision *revision) {
    bl_library *empty = state->base ? NULL : bl_library_create(&state->network->library_options);
    const bl_library *old = state->base ? state->base->library : empty;
    bl_library *library = old ? bl_mirror_build(&state->mirror, old) : NULL;
    bl_library_destroy(empty);
    state->base = library ? revision : state->base;
    return library;
}

static bl_library *build_trial(loader *state, bl_revision *revision) {
    bl_arena arena = {.allocator = state->allocator};
    bl_message trial;
    bl_library *library = NULL;
    if (!bl_message_read(&(bl_json){.arena = &arena}, state->trial.bytes, state->trial.size - 1, &trial)) {
        bl_file *files = bl_arena_take(&arena, (size_t)trial.file_count, sizeof *files);
        for (int i = 0; files && i < trial.file_count; i++) {
            const bl_mirrored *saved = bl_table_get(&state->mirror.files, trial.files[i].path);
            files[i] = (bl_file){trial.files[i].path, trial.files[i].text, strlen(trial.files[i].text),
                                 saved ? saved->kind : NULL};
        }
        library = files ? bl_library_change(state->base->library, files, trial.file_count) : NULL;
        revision->has_trial = trial.file_count > 0;
        snprintf(revision->request, sizeof revision->request, "%s", trial.request ? trial.request : "");
    }
    bl_arena_free(&arena);
    if (!state->mirror.needs_more)
        return library;
    bl_library_destroy(library);
    return NULL;
}

static bool offer(loader *state) {
    bl_network *network = state->network;
    bl_revision *revision = add_revision(state, build_base);
    if (revision && state->trial.size)
        revision = add_revision(state, build_trial);
    if (!revision)
        return state->mirror.needs_more || run_out_of_memory(state);
    atomic_store(&revision->is_released, false);
    bl_monitor_enter(&network->monitor);
    if (network->news.revision)
        atomic_store(&network->news.revision->is_released, true);
    network->news.revision = revision;
    bl_monitor_notify(&network->monitor);
    bl_monitor_leave(&network->monitor);
    if (network->cache && !revision->is_cached && !revision->has_trial)
        bl_cache_write_manifest(&state->mirror, &revision->manifest);
    state->is_behind = false;
    state->pause = 0;
    save_applied(state);
    free_released(state, false);
    return true;
}

/** Stops folding commits as soon as the files in hand make a whole revision, so steady editing can't starve the game.
 */
static bool catch_up(loader *state) {
    if (state->needs_manifest && !compare_manifest(state))
        return false;
    while (state->next_commit < state->commits.size && !(state->is_behind && bl_mirror_is_ready(&state->mirror)))
        if (!fold_commit(state))
            return false;
    /* A trial that was committed ends after that commit, so the game never goes back to the old file in between. */
    if (state->has_next_trial && state->next_commit == state->commits.size) {
        bl_buffer_swap(&state->trial, &state->next_trial);
        state->has_next_trial = false;
        state->trial_count++;
        state->is_behind = true;
    }
    /* Each round may show more files to be needed: a graph's model, and then that model's buffers. */
    while (state->is_behind) {
        state->mirror.needs_more = false;
        if (!download_missing(state))
            return false;
        if (!bl_mirror_is_ready(&state->mirror))
            break;
        if (!offer(state))
            return false;
    }
    return true;
}

static void start_from_cache(loader *state) {
    bl_buffer manifest = {.allocator = state->allocator};
    state->is_offline = state->is_behind = true;
    const char *cache = state->network->cache;
    bool has_manifest = bl_disk_read(cache, BL_CACHED_MANIFEST, &manifest);
    if (has_manifest && read_manifest(state, &manifest))
        catch_up(state);
    else if (!has_manifest && bl_cache_has_later(cache))
        bl_network_note(state->network,
                        "The cache in \"%.400s\" is from a later Backlot, so the game can't start on it.", cache);
    state->is_offline = state->is_behind = false;
    bl_buffer_free(&manifest);
}

/** Called inside the monitor. Returns true when there are edits to take. */
static bool take_work(loader *state) {
    bl_network *network = state->network;
    if (network->needs_manifest)
        state->deadline = 0;
    bool is_due = bl_clock() >= state->deadline;
    state->needs_manifest |= network->needs_manifest || (is_due && state->is_behind);
    network->needs_manifest = false;
    if (state->needs_manifest || state->next_commit == state->commits.size) {
        bl_buffer_clear(&state->commits);
        state->next_commit = 0;
        bl_buffer_swap(&state->commits, &network->commits);
        if (network->has_trial_news)
            bl_buffer_swap(&state->next_trial, &network->trial);
        state->has_next_trial |= network->has_trial_news;
        network->has_trial_news = false;
    }
    if (network->has_captures)
        state->last_capture.text[0] = '\0';
    state->is_uploading |= network->has_captures;
    network->has_captures = false;
    return state->needs_manifest ? is_due : state->commits.size > 0 || state->has_next_trial;
}

static void take_edits(loader *state) {
    bool has_failed = !catch_up(state);
    if (has_failed) {
        state->needs_manifest = state->is_behind = true;
        state->pause = bl_clamp(state->pause * 2, FIRST_PAUSE, LONGEST_PAUSE);
    }
    state->deadline = bl_clock() + (has_failed ? state->pause : PATIENCE);
}

/** Does one thing, or waits. Edits come before uploads. Returns false when it is time to stop. */
static bool take_turn(loader *state) {
    bl_network *network = state->network;
    double wake_time = bl_clock() + (save_applied(state) ? CACHE_PAUSE : IDLE);
    bl_monitor_enter(&network->monitor);
    bool is_stopping = network->is_stopping, has_edits = take_work(state);
    if (!is_stopping && !has_edits && !state->is_uploading)
        bl_monitor_wait(&network->monitor, state->is_behind ? fmin(state->deadline, wake_time) : wake_time);
    bl_monitor_leave(&network->monitor);
    if (!is_stopping && has_edits)
        take_edits(state);
    else if (!is_stopping && state->is_uploading)
        state->is_uploading = bl_upload_next_capture(network, &state->client, &state->last_capture);
    return !is_stopping;
}

void bl_loader_run(void *context) {
    bl_network *network = context;
    bl_allocator allocator = network->arena.allocator;
    loader state = {network,
                    allocator,
                    {&network->address, bl_network_is_stopping, network},
                    .mirror.files.allocator = allocator,
                    .commits.allocator = allocator,
                    .trial.allocator = allocator,
                    .next_trial.allocator = allocator};
    if (network->cache)
        start_from_cache(&state);
    while (take_turn(&state))
        continue;
    save_applied(&state);
    free_released(&state, true);
    bl_mirror_free(&state.mirror);
    bl_buffer_free(&state.commits);
    bl_buffer_free(&state.trial);
    bl_buffer_free(&state.next_trial);
    bl_client_close(&state.client);
}

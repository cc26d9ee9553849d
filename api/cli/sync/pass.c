/* One pass: lock the folder, plan, pull, push, and write the folder's state. */
#include "base/path.h"
#include "cli/print.h"
#include "cli/sync/cache.h"
#include "hosts/files/files.h"

#include <errno.h>
#include <string.h>

/* A pass starts again when its commit loses a race with another, and after the server has renamed files for it. */
enum { MOST_ATTEMPTS = 8 };
static const double LOCK_INTERVAL = 0.05, LOCK_NOTICE = 1;

bool bl_sync_fail(bl_sync *sync, const char *format, ...) {
    va_list values;
    va_start(values, format);
    sync->fault = bl_arena_print_list(sync->arena, format, values);
    va_end(values);
    return false;
}

void bl_sync_schedule_pass(bl_sync *sync, double seconds) {
    double time = bl_clock() + seconds;
    if (sync->after && (sync->after->due == 0 || time < sync->after->due))
        sync->after->due = time;
}

static bool open_project(bl_sync *sync) {
    const bl_sync_options *options = sync->options;
    bl_remote *remote = sync->remote;
    if (!bl_sync_choose_branch(sync))
        return false;
    if (sync->is_partial || bl_remote_read_manifest(remote, false, &sync->manifest))
        return true;
    if (bl_text_equal(remote->code, "unknown-branch"))
        return bl_sync_meet_missing_branch(sync);
    if (!bl_text_equal(remote->code, "unknown-project") || !options->pushes || options->is_status)
        return false;
    if (!options->is_dry && !bl_remote_create_project(remote))
        return false;
    bl_print_line(stdout, "%s the project %s.", options->is_dry ? "Would create" : "Created", remote->project);
    sync->manifest.epoch = "";
    return options->is_dry || bl_remote_read_manifest(remote, false, &sync->manifest) ||
           (bl_text_equal(remote->code, "unknown-branch") && bl_sync_meet_missing_branch(sync));
}

/** Only `push` may go on without the lock, in a folder that is read-only. */
static bool lock_folder(bl_sync *sync, FILE **lock) {
    const bl_sync_options *options = sync->options;
    const char *folder = options->folder;
    /* A watch creates the folder only when it starts, so that a folder which is removed later ends it. */
    if (options->pulls && !sync->after && !bl_make_folders(folder))
        return bl_sync_fail(sync, "Can't use the folder %s: %s.", folder, strerror(errno));
    double notice = bl_clock() + LOCK_NOTICE;
    while ((*lock = bl_lock_take(folder, BL_SYNC_FOLDER "/lock")) == NULL && errno == EWOULDBLOCK) {
        if (bl_is_interrupted())
            return false;
        if (notice > 0 && bl_clock() > notice) {
            bl_sync_warn(sync, "Waiting for another backlot to finish with %s.", folder);
            notice = 0;
        }
        bl_sleep(LOCK_INTERVAL);
    }
    sync->keeps_state = *lock != NULL;
    if (!*lock && (options->pulls || (errno != EACCES && errno != EROFS)))
        return bl_sync_fail(sync, "Can't use %s/" BL_SYNC_FOLDER ": %s.", folder, strerror(errno));
    if (!*lock)
        bl_sync_warn(sync, "%s is read-only, so it won't remember this push.", folder);
    else if (!bl_entry_at(bl_arena_print(sync->arena, "%s/" BL_SYNC_FOLDER "/.gitignore", folder), false).type)
        bl_file_write_beneath(folder, BL_SYNC_FOLDER "/.gitignore", "*\n", 2, false);
    return true;
}

static bool read_state(bl_sync *sync) {
    bl_folder_state *state = &sync->state;
    if (sync->is_partial)
        return bl_partial_load(sync) && bl_sync_check_history(sync);
    *state = (bl_folder_state){sync->arena, sync->options->folder, sync->remote->project};
    sync->fault = bl_state_read(state);
    if (state->is_damaged)
        bl_sync_warn(sync, "What %s knew of the project is damaged, so it is compared afresh.", state->folder);
    if (!sync->fault)
        bl_sync_note_switch(sync);
    /* Another pass may have ended since the manifest was read. */
    bool is_ahead = state->epoch && *sync->manifest.epoch &&
                    (state->seq > sync->manifest.seq || strcmp(state->epoch, sync->manifest.epoch) != 0);
    return !sync->fault && (!is_ahead || bl_remote_read_manifest(sync->remote, false, &sync->manifest)) &&
           bl_sync_check_history(sync);
}

static bool write_state(bl_sync *sync) {
    bl_folder_state *state = &sync->state;
    state->epoch = sync->manifest.epoch;
    state->seq = sync->pushed_seq ? sync->pushed_seq : sync->manifest.seq;
    state->commit = sync->pushed_seq ? sync->pushed_commit : sync->manifest.commit;
    state->bases = bl_arena_take(sync->arena, (size_t)sync->count, sizeof *state->bases);
    state->count = 0;
    for (int i = 0; state->bases && i < sync->count; i++)
        if (bl_base_is_worth_keeping(&sync->files[i].base))
            state->bases[state->count++] = sync->files[i].base;
    return ((sync->is_partial || bl_state_write(state)) && (!sync->cache || bl_cache_store(sync))) ||
           bl_sync_fail(sync, "Can't write in %s/" BL_SYNC_FOLDER ": %s.", state->folder, strerror(errno));
}

static bool list_locks(bl_sync *sync) {
    bl_remote *remote = sync->remote;
    for (const char *target = "/locks"; target;) {
        bl_json page;
        if (!bl_remote_ask(remote, "GET", target, NULL, &page))
            return remote->status == 403;
        BL_JSON_EACH (lock, bl_json_member(page.root, "items")) {
            const char *path = bl_json_text(lock, "path"), *owner = bl_json_text(lock, "owner"),
                       *expires = bl_json_text(lock, "expires");
            if (path && owner && expires && !bl_ignore_covers(&sync->ignore, path))
                bl_sync_remark(sync, "locked", path, bl_arena_print(sync->arena, "By %s, until %s.", owner, expires));
        }
        const char *next = bl_json_text(page.root, "next");
        target = next ? bl_arena_print(sync->arena, "/locks?cursor=%s", bl_remote_escape(remote, next)) : NULL;
    }
    return true;
}

static bool run_steps(bl_sync *sync) {
    const bl_sync_options *options = sync->options;
    FILE *lock = NULL;
    /* This comes first, so that a mistyped folder does not create a project. */
    if (!options->pulls && bl_entry_at(options->folder, true).type != BL_ENTRY_FOLDER)
        return bl_sync_fail(sync, "There is no folder %s.", options->folder);
    bool is_planned =
        open_project(sync) && (options->is_dry || lock_folder(sync, &lock)) && read_state(sync) && bl_sync_plan(sync);
    sync->needs_another_attempt = is_planned && !bl_sync_is_on_chosen_branch(sync);
    is_planned = is_planned && !sync->needs_another_attempt && (!sync->keeps_state || bl_sync_remember_branch(sync));
    if (sync->needs_another_attempt)
        bl_sync_fail(sync, "The branch of %s keeps changing.", options->folder);
    bool is_done = is_planned && (!options->pulls || bl_sync_pull(sync)) && (!options->pushes || bl_sync_push(sync));
    if (is_planned && sync->keeps_state)
        is_done &= write_state(sync);
    if (lock)
        fclose(lock);
    if (is_done && options->is_dry && options->pushes && *sync->manifest.epoch)
        is_done = list_locks(sync);
    return is_done && !sync->arena->failed;
}

static int finish(bl_sync *sync, bool is_done, bool *is_fatal) {
    const bl_remote *remote = sync->remote;
    *is_fatal = !is_done;
    if (is_done) {
        bl_sync_summarise(sync);
        return sync->left_out_count && !sync->options->is_status ? BL_EXIT_FAILED : BL_EXIT_DONE;
    }
    if (sync->after && sync->waits) {
        *is_fatal = false;
        bl_sync_warn(sync, "%s", sync->fault);
        return BL_EXIT_FAILED;
    }
    if (sync->fault || sync->arena->failed)
        return bl_complain("%s", sync->arena->failed ? "There is not enough memory." : sync->fault);
    int status = remote->status;
    if (sync->after && (bl_is_interrupted() || !status || status == 412 || status == 429 || status >= 500)) {
        *is_fatal = false;
        if (!bl_is_interrupted())
            bl_sync_warn(sync, "%s Trying again.", remote->fault);
        bl_sync_schedule_pass(sync, 2);
        return BL_EXIT_FAILED;
    }
    return status == 412 ? bl_complain("Nothing was pushed, as the project keeps changing: %s", remote->fault)
                         : bl_remote_complain(remote);
}

int bl_sync_run(const bl_sync_options *options, bl_remote *remote, const bl_sync_memory *before, bl_sync_memory *after,
                bool *is_fatal) {
    /* The remote's arena holds its address. Each attempt gets a new one, so that a watch does not grow. */
    bl_arena lasting = remote->arena;
    bl_arena own = {0};
    bl_table printed = {&own};
    bl_sync last = {0};
    int status = -1;
    bl_sync_cache *cache = after ? after->cache : NULL;
    /* Attempt 0 is a partial pass. Whatever stops that, a whole one deals with it or reports it. */
    for (int tries = bl_partial_is_allowed(cache) ? 0 : 1; status < 0; tries++) {
        remote->arena = (bl_arena){0};
        bl_sync sync = {options,
                        remote,
                        &remote->arena,
                        before,
                        after,
                        after ? &after->printed : &printed,
                        cache,
                        tries == 0,
                        .unused_lines = {&remote->arena},
                        .moved_count = {last.moved_count[BL_PULL], last.moved_count[BL_PUSH]},
                        .kept_count = last.kept_count};
        remote->client.on_progress = bl_progress_update;
        remote->client.context = &sync.progress;
        bool is_done = run_steps(&sync);
        bl_progress_end(&sync.progress);
        bool starts_again = is_done || sync.fault ? sync.needs_another_attempt : remote->status == 412;
        starts_again |= sync.is_partial && !is_done;
        if (after) {
            after->was_whole = !sync.is_partial;
            cache->is_filled &= is_done;
        }
        if (!starts_again || tries == MOST_ATTEMPTS)
            status = finish(&sync, is_done, is_fatal);
        last = sync;
        remote->client.on_progress = NULL;
        remote->client.context = NULL;
        remote->spellings = NULL;
        remote->branch = NULL;
        bl_buffer_free(&sync.items);
        bl_arena_free(&remote->arena);
    }
    remote->arena = lasting;
    bl_arena_free(&own);
    fflush(stdout);
    return status;
}

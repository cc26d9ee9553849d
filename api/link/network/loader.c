/* The thread that turns commits into libraries. It alone makes and destroys them, so the game pays for neither. */
#include "link/network/shared.h"

#include "base/limits.h"
#include "base/maths.h"
#include "base/url.h"
#include "client/http.h"
#include "link/network/mirror.h"

#include <string.h>

/* In seconds. A file that is ahead is waited for no longer than PATIENCE, in case its download was damaged. */
static const double FIRST_PAUSE = 0.1, LONGEST_PAUSE = 2, PATIENCE = 3, IDLE = 3600;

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
    const cJSON *items = bl_json_member(json.root, "items");
    const bl_listed_file *files = bl_read_items(&(bl_reader){.json = &json}, items, &bl_listed_file_shape, &count);
    bool is_read = !arena.failed && !json.error_count && items && seq >= 0;
    if (!is_read && !arena.failed)
        bl_network_note(state->network, "The server's manifest can't be read.");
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

static bool download_missing(loader *state) {
    bool is_going = true;
    bl_mirrored *file;
    for (size_t cursor = 0; is_going && (file = bl_table_next(&state->mirror.files, &cursor)) != NULL;) {
        if (bl_mirrored_is_ready(file) || file->is_ahead)
            continue;
        bl_exchange exchange;
        is_going = get(state, "/files/", file->path, &exchange);
        if (is_going)
            bl_mirrored_receive(file, &exchange.reply, exchange.status != 404);
        bl_buffer_free(&exchange.reply);
    }
    return is_going;
}

/** The newest stays in any case: the next is built from it. */
static void free_released(loader *state, bool frees_all) {
    bl_revision **place = &state->network->revisions;
    if (*place && !frees_all)
        place = &(*place)->older;
    while (*place) {
        bl_revision *revision = *place;
        if (frees_all || atomic_load(&revision->is_released)) {
            *place = revision->older;
            bl_library_destroy(revision->library);
            bl_free(&state->allocator, revision);
        } else {
            place = &revision->older;
        }
    }
}

static bool offer(loader *state) {
    bl_network *network = state->network;
    bl_revision *revision = bl_allocate(&state->allocator, 1, sizeof *revision);
    bl_library *empty = network->revisions ? NULL : bl_library_create(&network->library_options);
    const bl_library *base = network->revisions ? network->revisions->library : empty;
    bl_library *library = revision && base ? bl_mirror_build(&state->mirror, base) : NULL;
    bl_library_destroy(empty);
    if (!library) {
        bl_free(&state->allocator, revision);
        return state->mirror.needs_more || run_out_of_memory(state);
    }
    *revision = (bl_revision){library, state->mirror.seq, .older = network->revisions};
    network->revisions = revision;
    bl_monitor_enter(&network->monitor);
    if (network->news.revision)
        atomic_store(&network->news.revision->is_released, true);
    network->news.revision = revision;
    bl_monitor_notify(&network->monitor);
    bl_monitor_leave(&network->monitor);
    state->is_behind = false;
    state->pause = 0;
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

/** Called inside the monitor. Returns true when there is something to do. */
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
    }
    return state->needs_manifest ? is_due : state->commits.size > 0;
}

static bool wait_for_work(loader *state) {
    bl_network *network = state->network;
    bl_monitor_enter(&network->monitor);
    while (!network->is_stopping && !take_work(state))
        bl_monitor_wait(&network->monitor, state->is_behind ? state->deadline : bl_clock() + IDLE);
    bool is_stopping = network->is_stopping;
    bl_monitor_leave(&network->monitor);
    return !is_stopping;
}

void bl_loader_run(void *context) {
    bl_network *network = context;
    bl_allocator allocator = network->arena.allocator;
    loader state = {network,
                    allocator,
                    {&network->address, bl_network_is_stopping, network},
                    .mirror.files.allocator = allocator,
                    .commits.allocator = allocator};
    while (wait_for_work(&state)) {
        bool has_failed = !catch_up(&state);
        if (has_failed) {
            state.needs_manifest = state.is_behind = true;
            state.pause = bl_clamp(state.pause * 2, FIRST_PAUSE, LONGEST_PAUSE);
        }
        state.deadline = bl_clock() + (has_failed ? state.pause : PATIENCE);
    }
    free_released(&state, true);
    bl_mirror_free(&state.mirror);
    bl_buffer_free(&state.commits);
    bl_client_close(&state.client);
}

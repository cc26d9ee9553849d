/* One preview's thread: it reads the project, and steps one character 60 times a second. */
#include "animation/graphs/graph.h"
#include "data/library/library.h"
#include "kinds/kinds.h"
#include "live/preview.h"
#include "live/preview_host.h"
#include "wire/queue.h"
#include "json/writer.h"

#include <math.h>
#include <string.h>

enum { ROOM_IN_OUTBOX = 1 << 20 };

static const double STEP = 1.0 / 60;

typedef struct runner {
    bl_preview *preview;
    bl_meter meter;
    bl_preview_host host;
    bl_link *link;
    bl_character *character;
    bl_buffer accepted; /**< The last `preview` that could be run. */
    bl_buffer wanted;   /**< A newer one, not yet loaded. */
    bool is_stale;      /**< The project has changed. */

    bl_arena arena;
    bl_table digests; /**< By path, of what the running library has. */
    bl_db *db;        /**< During a load. */
    bl_project_state at;
} runner;

/** What differs between the running library and the project with the unsaved files laid over it. */
typedef struct difference {
    runner *state;
    bl_arena *scratch;
    bl_arena arena; /**< Holds `digests`. */
    bl_table digests;
    bl_file *inside;
    bl_outside_file *outside;
    int inside_count, outside_count;
} difference;

static bool fetch(void *context, const char *path, size_t offset, size_t size, void *out) {
    const runner *state = context;
    bl_arena scratch = {0};
    bl_stored_file file;
    bool is_read = bl_db_find_file(state->db, state->at, path, &scratch, &file) &&
                   bl_db_read_part(state->db, &file.content, offset, size, out);
    bl_arena_free(&scratch);
    return is_read;
}

/** Returns the kept path when the library lacks this content there, and else NULL. */
static const char *note_file(difference *changes, const char *path, const char *digest) {
    const char *kept = bl_arena_print(&changes->arena, "%s", path);
    bl_table_put(&changes->digests, kept, bl_arena_print(&changes->arena, "%s", digest));
    return bl_text_equal(bl_table_get(&changes->state->digests, path), digest) ? NULL : kept;
}

static void add_inside(difference *changes, bl_file file) {
    changes->inside = bl_arena_grow(changes->scratch, changes->inside, changes->inside_count, sizeof file);
    if (changes->inside)
        changes->inside[changes->inside_count++] = file;
}

/** Only the graph and the weapons are documents here. Any other file is read when one of them needs it. */
static bool add_stored(void *context, const bl_stored_file *file) {
    difference *changes = context;
    const char *path =
        bl_table_get(&changes->digests, file->path) ? NULL : note_file(changes, file->path, file->content.digest.hex);
    if (path && (bl_text_equal(file->kind, bl_weapons_kind.name) ||
                 (file->kind && strcmp(path, changes->state->preview->path) == 0))) {
        char *bytes = bl_arena_take(changes->scratch, file->content.size, 1);
        changes->scratch->failed |=
            !bytes || !bl_db_read_part(changes->state->db, &file->content, 0, file->content.size, bytes);
        add_inside(changes, (bl_file){path, bytes, file->content.size, bl_kind_named(file->kind)});
    } else if (path) {
        changes->outside =
            bl_arena_grow(changes->scratch, changes->outside, changes->outside_count, sizeof *changes->outside);
        if (changes->outside)
            changes->outside[changes->outside_count++] =
                (bl_outside_file){path, file->content.size, path, fetch, changes->state};
    }
    return !changes->scratch->failed;
}

static bl_library *build(difference *changes, const bl_message *request) {
    runner *state = changes->state;
    for (const bl_unsaved_file *file = request->files; file && file < request->files + request->file_count; file++) {
        size_t size = strlen(file->text);
        if (note_file(changes, file->path, bl_digest_of(file->text, size).hex))
            add_inside(changes, (bl_file){file->path, file->text, size});
    }
    int64_t project = state->preview->project;
    state->db = bl_store_begin_read(state->preview->hub->store);
    state->at =
        (bl_project_state){project, bl_db_project_seq(state->db, project), .is_head = true, .hides_invalid = true};
    bl_db_list_files(state->db, state->at, &(bl_file_filter){0}, add_stored, changes);
    for (size_t i = 0; i < state->digests.capacity; i++) {
        const char *path = state->digests.entries[i].key;
        if (path && !bl_table_get(&changes->digests, path))
            add_inside(changes, (bl_file){path});
    }
    bl_library *library =
        changes->scratch->failed || changes->arena.failed
            ? NULL
            : bl_library_change_outside(bl_link_library(state->link), changes->inside, changes->inside_count,
                                        changes->outside, changes->outside_count);
    if (bl_store_end_read(state->db, NULL))
        return library;
    bl_library_destroy(library);
    return NULL;
}

static void add_character(runner *state) {
    const char *path = state->preview->path;
    state->character = bl_character_create(
        state->link, &(bl_character_options){.id = BL_PREVIEW_INSTANCE,
                                             .graph = path,
                                             .seed = state->preview->seed,
                                             .model = bl_library_graph(bl_link_library(state->link), path)->rig_path});
    state->host.outbox.failed |= !state->character;
}

static const char *check_for_graph(void *context, const bl_library *library) {
    const runner *state = context;
    return bl_document_graph(bl_library_document(library, state->preview->path)) ? NULL
                                                                                 : "There is no graph at this path.";
}

/** Returns NULL when the request's files now run, and else why not, until the next load. */
static const char *load(runner *state, const bl_message *request, bl_arena *scratch) {
    difference changes = {state, scratch};
    changes.digests.arena = &changes.arena;
    state->meter.refusal = BL_METER_NOT_REFUSED;
    bl_library *library = build(&changes, request);
    if (state->meter.refusal) {
        bl_library_destroy(library);
        bl_arena_free(&changes.arena);
        return state->meter.refusal == BL_METER_TOO_LARGE
                   ? "This needs more memory than one preview may take, half of max-previews-mib."
                   : "Other previews have the memory that this one needs (max-previews-mib).";
    }
    if (!library || bl_link_use_library(state->link, library, state->at.seq) != BL_STATUS_OK) {
        bl_arena_free(&changes.arena);
        return library ? bl_link_error(state->link)->message : "The project could not be read.";
    }
    bl_arena_free(&state->arena);
    state->arena = changes.arena;
    state->digests = changes.digests;
    state->digests.arena = &state->arena;
    if (!state->character)
        add_character(state);
    return NULL;
}

static void reload(runner *state) {
    bool is_asked = state->wanted.size > 0;
    const bl_buffer *text = is_asked ? &state->wanted : &state->accepted;
    bl_arena scratch = {0};
    bl_message request;
    const char *fault = bl_message_read(&(bl_json){.arena = &scratch}, bl_buffer_text(text), text->size, &request);
    fault = fault ? fault : load(state, &request, &scratch);
    /* A load that was refused memory has used up the budget until its files are freed, and must still be answered. */
    bl_meter_hurry(true);
    bl_preview_host_flush(&state->host, state->link);
    bl_buffer *out = &state->host.outbox;
    if (is_asked) {
        bl_queue_start(out, BL_MESSAGE_REPLY);
        bl_write_optional_text(out, "request", request.request);
        bl_write_optional_text(out, "refusal", fault);
        bl_write_text(out, "instance", BL_PREVIEW_INSTANCE);
        bl_queue_end(out);
    } else if (fault) {
        bl_queue_start(out, BL_MESSAGE_REJECTED);
        bl_write_integer(out, "seq", state->at.seq);
        bl_write_text(out, "reason", fault);
        bl_queue_end(out);
    }
    if (is_asked && !fault)
        bl_buffer_swap(&state->accepted, &state->wanted);
    state->is_stale &= is_asked && fault;
    bl_buffer_clear(&state->wanted);
    bl_arena_free(&scratch);
    bl_meter_hurry(false);
    state->meter.refusal = BL_METER_NOT_REFUSED;
}

static void hear(runner *state, const bl_queued *queued) {
    bl_arena arena = {0};
    bl_json json = {.arena = &arena};
    bl_message message;
    if (bl_message_read(&json, queued->bytes, queued->size, &message)) {
        state->host.outbox.failed = true;
    } else if (message.type == BL_MESSAGE_PREVIEW) {
        bl_buffer_clear(&state->wanted);
        bl_buffer_append(&state->wanted, queued->bytes, queued->size);
    } else if (message.type == BL_MESSAGE_COMMIT || message.type == BL_MESSAGE_RESET) {
        state->is_stale = true;
    } else {
        /* A request may name what only the files before it have. */
        if (state->wanted.size)
            reload(state);
        bl_host_socket_received(state->host.socket, queued->bytes, queued->size);
        bl_link_poll(state->link);
    }
    bl_arena_free(&arena);
}

/** Hands over what was written, and waits for messages until `deadline`. Returns false when it is time to stop. */
static bool exchange(runner *state, bl_buffer *inbox, double deadline) {
    bl_preview *preview = state->preview;
    bl_buffer *outbox = &state->host.outbox;
    bool has_failed = outbox->failed;
    bl_buffer_clear(inbox);
    bl_monitor_enter(&preview->monitor);
    if (!has_failed && outbox->size && preview->outbox.size < ROOM_IN_OUTBOX) {
        bl_meter_swap(NULL); /* The live thread frees this. */
        bl_buffer_append(&preview->outbox, outbox->bytes, outbox->size);
        bl_meter_swap(&state->meter);
        bl_buffer_clear(outbox);
        preview->hub->notify(preview->hub);
    }
    if (!preview->must_stop && !preview->inbox.size)
        bl_monitor_wait(&preview->monitor, deadline);
    bl_buffer_swap(inbox, &preview->inbox);
    bool goes_on = !preview->must_stop && !has_failed;
    bl_monitor_leave(&preview->monitor);
    return goes_on;
}

static void run(runner *state) {
    bl_buffer inbox = {0};
    for (double due = bl_clock(); exchange(state, &inbox, due);) {
        for (bl_queued message = {0}; bl_queue_next(&inbox, &message);)
            hear(state, &message);
        if (state->wanted.size || (state->is_stale && state->character))
            reload(state);
        double now = bl_clock();
        if (now < due)
            continue;
        /* One that falls behind runs slow, and doesn't race to catch up. */
        due = fmax(due + STEP, now);
        if (state->character)
            bl_character_update(state->character, STEP);
        bl_link_poll(state->link);
    }
    bl_buffer_free(&inbox);
}

void bl_preview_run(void *context) {
    bl_preview *preview = context;
    runner state = {preview};
    bl_meter_start(&state.meter, &preview->hub->budgets->previews);
    state.link = bl_preview_host_create_link(&state.host, (bl_link_options){.name = "Preview",
                                                                            .check_edit = check_for_graph,
                                                                            .context = &state,
                                                                            .limits = preview->hub->limits});
    if (state.link)
        run(&state);
    bl_link_destroy(state.link);
    bl_buffer_free(&state.host.outbox);
    bl_buffer_free(&state.accepted);
    bl_buffer_free(&state.wanted);
    bl_arena_free(&state.arena);
    bl_meter_stop(&state.meter);
    bl_monitor_enter(&preview->monitor);
    preview->has_stopped = true;
    bl_monitor_leave(&preview->monitor);
    preview->hub->notify(preview->hub);
}

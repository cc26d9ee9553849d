/* Runs a pass whenever either side changes. The server announces its commits, and monitor.c follows the folder. */
#include "cli/print.h"
#include "cli/sync/monitor.h"
#include "hosts/socket.h"
#include "json/writer.h"

#include <errno.h>
#include <string.h>

/* In seconds. While the live connection is down, a pass runs every DISCONNECTED_INTERVAL. */
static const double TICK = 0.1, GLANCE_INTERVAL = 1, DISCONNECTED_INTERVAL = 5;

typedef struct watch {
    bl_sync_options *options;
    bl_remote *remote;
    bl_socket *socket;
    bool is_connected, was_refused, needs_pass;
    bl_sync_memory memories[2], *memory;
    bl_sync_cache cache;
    bl_folder_monitor monitor;
    uint64_t rules_mark; /**< Of the ignore file, before the last pass. */
    double passed_at, next_glance;
    double rests_until; /**< The folder's changes wait for this, so that a busy folder does not take all the time. */
} watch;

static void ask_for_whole_pass(watch *w) {
    w->needs_pass = true;
    w->cache.allows_partial = false;
}

static void on_open(void *context) {
    const watch *w = context;
    bl_buffer hello = {0};
    bl_message_start(&hello, BL_MESSAGE_HELLO);
    bl_write_text(&hello, "role", "editor");
    bl_write_text(&hello, "project", w->remote->project);
    bl_write_optional_text(&hello, "branch", w->memory->branch);
    bl_write_text(&hello, "name", "backlot sync");
    bl_write_object_end(&hello);
    bl_socket_send(w->socket, bl_buffer_text(&hello), hello.size);
    bl_buffer_free(&hello);
}

static void take_message(watch *w, const bl_message *message) {
    const bl_manifest *known = &w->cache.manifest;
    w->is_connected |= message->type == BL_MESSAGE_WELCOME;
    w->was_refused |= message->type == BL_MESSAGE_ERROR;
    if (message->type == BL_MESSAGE_COMMIT && w->cache.is_filled)
        w->needs_pass |= bl_cache_note_commit(&w->cache, message);
    else if (message->type == BL_MESSAGE_COMMIT || message->type == BL_MESSAGE_RESET ||
             (message->type == BL_MESSAGE_WELCOME &&
              !(bl_partial_is_allowed(&w->cache) && bl_text_equal(message->commit, known->commit) &&
                bl_text_equal(message->epoch, known->epoch))))
        ask_for_whole_pass(w);
}

static void on_message(void *context, const char *text, size_t size) {
    watch *w = context;
    bl_arena arena = {0};
    bl_json json = {&arena};
    bl_message message;
    if (!bl_message_read(&json, text, size, &message))
        take_message(w, &message);
    else if (arena.failed || bl_text_equal(bl_json_text(json.root, "type"), "commit"))
        ask_for_whole_pass(w);
    bl_arena_free(&arena);
}

static void on_close(void *context, const char *reason, bool is_refused) {
    watch *w = context;
    (void)reason;
    /* Run a pass, which will report why the server is gone or refuses the token. */
    if (w->is_connected || is_refused)
        ask_for_whole_pass(w);
    w->is_connected = false;
}

/** Looks at the few things that the monitor does not: the folder itself, its branch, and an ignored ignore file. */
static void glance(watch *w) {
    bl_arena arena = {0};
    const char *folder = w->options->folder;
    uint64_t rules_mark = bl_entry_at(bl_arena_print(&arena, "%s/" BL_IGNORE_FILE, folder), false).mark;
    if (rules_mark != w->rules_mark || bl_entry_at(folder, true).type != BL_ENTRY_FOLDER ||
        !bl_text_equal(bl_branch_choose(&arena, w->options, w->remote->project).name, w->memory->branch))
        ask_for_whole_pass(w);
    w->rules_mark = rules_mark;
    w->next_glance = bl_clock() + GLANCE_INTERVAL;
    bl_arena_free(&arena);
}

static bool needs_pass(watch *w) {
    /* A pass that was cut short has asked for the next, or waits for the server. */
    if (w->cache.is_filled)
        bl_folder_monitor_run(&w->monitor);
    double now = bl_clock(), due = w->memory->due;
    if (w->cache.is_filled && now >= w->next_glance)
        glance(w);
    return w->needs_pass || (due > 0 && now >= due) ||
           (!w->is_connected && now > w->passed_at + DISCONNECTED_INTERVAL) ||
           (w->monitor.has_changed && now >= w->rests_until);
}

/** A connection hears of one branch. Returns false when out of memory. */
static bool connect_afresh(watch *w) {
    bl_socket_destroy(w->socket);
    w->is_connected = false;
    w->socket = bl_socket_create(&(bl_socket_options){&w->remote->address, on_open, on_message, on_close, w});
    if (!w->socket)
        bl_complain("There is not enough memory.");
    return w->socket != NULL;
}

static bool run_pass(watch *w) {
    bl_sync_memory *before = w->memory, *after = &w->memories[before == w->memories];
    bool is_fatal = false;
    *after = (bl_sync_memory){.printed = {&after->arena}, .missing = {&after->arena}, .cache = &w->cache};
    glance(w);
    /* Otherwise the cache may lack a commit, or one end of a move. */
    w->cache.allows_partial &= w->is_connected && !w->monitor.needs_scan;
    w->needs_pass = w->monitor.has_changed = false;
    bl_sync_run(w->options, w->remote, before, after, &is_fatal);
    /* A hello that names a branch which is not there yet is refused, and the connection then hears nothing. */
    bool must_connect = !w->socket || !bl_text_equal(before->branch, after->branch) || w->was_refused;
    w->was_refused = false;
    /* From here on another command may move the folder, and the watch goes along. */
    if (after->has_kept_choice) {
        w->options->branch = NULL;
        w->options->follows_git = false;
    }
    bl_arena_free(&before->arena);
    w->memory = after;
    w->passed_at = bl_clock();
    w->rests_until = w->passed_at + TICK;
    if (after->was_whole && w->cache.is_filled) {
        bl_folder_monitor_scan(&w->monitor);
        w->rests_until = w->monitor.next_poll;
    }
    return !is_fatal && (!must_connect || connect_afresh(w));
}

int bl_sync_watch(const bl_sync_options *options, bl_remote *remote) {
    bl_sync_options own = *options;
    watch w = {&own, remote};
    w.memory = w.memories;
    w.monitor = (bl_folder_monitor){options->folder, &w.cache};
    if (options->pulls && !bl_make_folders(options->folder))
        return bl_complain("Can't use the folder %s: %s.", options->folder, strerror(errno));
    bool is_going = run_pass(&w);
    if (is_going) {
        bl_print_line(stdout, "Watching %s and %s. Ctrl+C stops.", options->folder, remote->project);
        fflush(stdout);
    }
    while (is_going && !bl_is_interrupted()) {
        bl_socket_run(w.socket, TICK);
        if (!bl_is_interrupted() && needs_pass(&w))
            is_going = run_pass(&w);
    }
    bl_socket_destroy(w.socket);
    bl_folder_monitor_end(&w.monitor);
    bl_cache_free(&w.cache);
    bl_arena_free(&w.memory->arena);
    return is_going ? BL_EXIT_DONE : BL_EXIT_FAILED;
}

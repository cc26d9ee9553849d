/*
 * Runs a pass whenever either side changes. The server announces its commits. The folder is polled, which works alike
 * on network shares, in containers and under editors that replace files.
 */
#include "cli/print.h"
#include "cli/sync/sync.h"
#include "hosts/socket.h"
#include "json/writer.h"

#include <errno.h>
#include <math.h>
#include <string.h>

/* Polling takes at most a twentieth of the time. While the live connection is down, a pass runs every 5 s. */
static const double POLL_INTERVAL = 0.15, POLL_SHARE = 20, DISCONNECTED_INTERVAL = 5;

typedef struct watch {
    bl_sync_options *options;
    bl_remote *remote;
    bl_socket *socket;
    bool is_connected, was_refused, project_has_changed;
    bl_sync_memory memories[2], *memory;
    double passed_at, next_poll;
} watch;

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

static void on_message(void *context, const char *text, size_t size) {
    watch *w = context;
    bl_arena arena = {0};
    bl_json json = {&arena};
    bl_json_read(&json, text, size, 0);
    const char *type = bl_json_text(json.root, "type");
    w->is_connected |= bl_text_equal(type, "welcome");
    w->was_refused |= bl_text_equal(type, "error");
    w->project_has_changed |=
        bl_text_equal(type, "welcome") || bl_text_equal(type, "commit") || bl_text_equal(type, "reset");
    bl_arena_free(&arena);
}

static void on_close(void *context, const char *reason, bool is_refused) {
    watch *w = context;
    (void)reason;
    /* Run a pass, which will report why the server is gone or refuses the token. */
    w->project_has_changed |= w->is_connected || is_refused;
    w->is_connected = false;
}

static bool folder_has_changed(watch *w) {
    double start = bl_clock();
    if (start < w->next_poll)
        return false;
    bl_arena arena = {0};
    bl_ignore ignore;
    int count = 0;
    const char *folder = w->options->folder;
    const bl_found *found =
        bl_ignore_read(&arena, folder, &ignore) ? bl_ignore_walk(&arena, folder, &ignore, &count) : NULL;
    const char *branch = bl_branch_choose(&arena, w->options, w->remote->project).name;
    bool has_changed =
        !found || bl_folder_mark(found, count) != w->memory->mark || !bl_text_equal(branch, w->memory->branch);
    bl_arena_free(&arena);
    w->next_poll = start + fmax(POLL_INTERVAL, (bl_clock() - start) * POLL_SHARE);
    return has_changed;
}

static bool needs_pass(watch *w) {
    double now = bl_clock(), due = w->memory->due;
    return w->project_has_changed || (due > 0 && now >= due) ||
           (!w->is_connected && now > w->passed_at + DISCONNECTED_INTERVAL) ||
           (w->memory->has_mark && folder_has_changed(w));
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
    *after = (bl_sync_memory){.printed = {&after->arena}, .missing = {&after->arena}};
    w->project_has_changed = false;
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
    return !is_fatal && (!must_connect || connect_afresh(w));
}

int bl_sync_watch(const bl_sync_options *options, bl_remote *remote) {
    bl_sync_options own = *options;
    watch w = {&own, remote};
    w.memory = w.memories;
    if (options->pulls && !bl_make_folders(options->folder))
        return bl_complain("Can't use the folder %s: %s.", options->folder, strerror(errno));
    bool is_going = run_pass(&w);
    if (is_going) {
        bl_print_line(stdout, "Watching %s and %s. Ctrl+C stops.", options->folder, remote->project);
        fflush(stdout);
    }
    while (is_going && !bl_is_interrupted()) {
        bl_socket_run(w.socket, POLL_INTERVAL / 2);
        if (!bl_is_interrupted() && needs_pass(&w))
            is_going = run_pass(&w);
    }
    bl_socket_destroy(w.socket);
    bl_arena_free(&w.memory->arena);
    return is_going ? BL_EXIT_DONE : BL_EXIT_FAILED;
}

/* `backlot debug`: joins the live stream as an editor, and keeps one instance attached. */
#include "base/number.h"
#include "cli/commands.h"
#include "cli/debug/console.h"
#include "cli/debug/dashboard.h"
#include "cli/print.h"
#include "cli/remote.h"
#include "hosts/platform.h"
#include "hosts/socket.h"
#include "json/writer.h"

#include <math.h>

#define SECONDS_A_PICTURE 0.04
/* After this long without news of a sort, no more is taken to be on its way. */
#define QUIET_SECONDS 0.25
/* How long --do waits for an instance, unless --seconds bounds the run. */
#define PATIENCE_SECONDS 10

typedef struct debugger {
    bl_remote *remote;
    bl_socket *socket;
    bl_debug_model model;
    bl_debug_log log;
    bl_dashboard dashboard;
    bl_console console;
    bool has_script; /**< From --do. A command that fails ends the run. */
    bool ends_with_script;
    bool awaits_history; /**< Commands wait, so that their answers come after it. */
    bool has_dashboard, prints_json;
    bool said_waiting, said_lost;
    double frame_time;   /**< When the last frame came. */
    double settled_time; /**< When the instances that are being listed should all have come; 0 if none are. */
    double absent_time;  /**< Since when commands have waited for an instance; 0 if they do not. */
    const char *fault;   /**< Ends the run. */
    bool is_done;
} debugger;

static void write_line(void *context, bl_log_tone tone, const char *line) {
    const debugger *d = context;
    if (!d->prints_json)
        bl_print_line(stdout, "%s", line);
    else if (tone == BL_LOG_FAULT && d->console.has_failed)
        bl_print_line(stderr, "%s", line);
}

/** Ends and frees `message`. */
static void send_message(debugger *d, bl_buffer *message) {
    bl_write_object_end(message);
    d->model.failed |= message->failed;
    if (!message->failed)
        bl_socket_send(d->socket, message->bytes, message->size);
    bl_buffer_free(message);
}

static void send_about(debugger *d, bl_message_type type, const bl_debug_instance *instance) {
    bl_buffer message = {0};
    bl_message_start(&message, type);
    bl_write_text(&message, "game", instance->game->id);
    bl_write_text(&message, "instance", instance->name);
    send_message(d, &message);
}

static void watch(debugger *d, const bl_debug_instance *instance, bool is_picked) {
    const bl_debug_instance *before = d->model.watched;
    if (!instance || instance == before)
        return;
    if (before)
        send_about(d, BL_MESSAGE_DETACH, before);
    send_about(d, BL_MESSAGE_ATTACH, instance);
    bl_debug_watch(&d->model, instance, is_picked);
    bl_log_watch(&d->log);
    d->awaits_history = instance->game->features & BL_FEATURE_HISTORY;
    d->said_waiting = false;
}

static void on_open(void *context) {
    debugger *d = context;
    bl_buffer hello = {0};
    bl_message_start(&hello, BL_MESSAGE_HELLO);
    bl_write_text(&hello, "role", "editor");
    bl_write_text(&hello, "project", d->model.project);
    bl_write_optional_text(&hello, "branch", d->remote->branch);
    send_message(d, &hello);
}

static void take_message(debugger *d, const bl_message *message, bl_arena *arena) {
    bl_debug_model *model = &d->model;
    if (message->type == BL_MESSAGE_FRAME) {
        bool is_watched = model->watched && bl_debug_find_instance(model, message) == model->watched;
        bl_debug_apply(model, message, arena);
        if (is_watched)
            bl_log_frame(&d->log);
        d->frame_time = bl_clock();
        return;
    }
    if (message->type == BL_MESSAGE_ERROR && !model->is_connected)
        d->fault = bl_arena_print(&d->remote->arena, "%s", message->message);
    if (message->type == BL_MESSAGE_WELCOME && bl_text_equal(bl_json_text(message->source, "role"), "game"))
        d->fault = "A token with the role \"game\" can't debug. It needs \"viewer\", \"editor\" or \"admin\".";
    if (d->fault || bl_console_hear(&d->console, message))
        return;
    if (message->type == BL_MESSAGE_WELCOME && d->console.preview)
        bl_console_start_preview(&d->console, NULL);
    if (message->type == BL_MESSAGE_HISTORY_END && bl_debug_find_instance(model, message) == model->watched)
        d->awaits_history = false;
    if (message->type == BL_MESSAGE_GAME_LEFT || message->type == BL_MESSAGE_INSTANCE_REMOVED)
        bl_log_flush(&d->log);
    bl_log_message(&d->log, message);
    bl_debug_apply(model, message, arena);
    watch(d, bl_debug_choose(model, false), false);
    d->said_lost = false;
    if (d->settled_time == 0)
        d->settled_time = bl_clock() + QUIET_SECONDS;
}

static void on_message(void *context, const char *text, size_t size) {
    debugger *d = context;
    bl_arena arena = {0};
    bl_message message;
    const char *copy = bl_arena_copy(&arena, text, size);
    if (d->prints_json)
        bl_print_json(stdout, text, size);
    /* What can't be read is passed over, as a newer server has more types. */
    if (copy && !d->fault && !bl_message_read(&(bl_json){&arena}, copy, size, &message))
        take_message(d, &message, &arena);
    bl_arena_free(&arena);
}

static void on_close(void *context, const char *reason, bool is_refused) {
    debugger *d = context;
    bl_log_flush(&d->log);
    bl_debug_disconnect(&d->model);
    bl_console_disconnect(&d->console);
    if (is_refused)
        d->fault = bl_arena_print(&d->remote->arena, "%s", reason);
    else if (!d->said_lost && d->prints_json)
        bl_complain("%s Trying again.", reason);
    else if (!d->said_lost)
        bl_log_say(&d->log, BL_LOG_FAULT, "server", "%s Trying again.", reason);
    d->said_lost = true;
    d->said_waiting = false;
    d->settled_time = 0;
}

static void settle(debugger *d) {
    d->settled_time = 0;
    watch(d, bl_debug_choose(&d->model, true), false);
    if (!d->model.watched && !d->said_waiting) {
        bl_log_watch(&d->log);
        d->said_waiting = true;
    }
}

static void act(debugger *d, bl_debug_action action) {
    if (action == BL_ACTION_QUIT)
        d->is_done = true;
    else if (action == BL_ACTION_NEXT || action == BL_ACTION_PREVIOUS)
        watch(d, bl_debug_neighbour(&d->model, action == BL_ACTION_NEXT), true);
    else if (action == BL_ACTION_COMMAND)
        bl_console_add(&d->console, bl_buffer_text(&d->dashboard.prompt));
    else if (d->model.watched)
        bl_console_add(&d->console, action == BL_ACTION_STEP      ? "step"
                                    : action == BL_ACTION_WHY     ? "why"
                                    : d->model.watched->is_paused ? "resume"
                                                                  : "pause");
}

static void run_commands(debugger *d) {
    bl_console *console = &d->console;
    if (d->model.watched && !d->awaits_history)
        bl_console_run(console);
    /* With no preview there is nothing to wait for. */
    if (console->has_failed && (d->has_script || (console->preview && !d->model.watched && !d->has_dashboard)))
        d->is_done = true;
    else
        console->has_failed = false;
    d->is_done |= console->wants_to_quit || (d->ends_with_script && bl_console_is_idle(console));
}

/** The instance may never have come, or have left, or the server may have gone. */
static void give_up_if_absent(debugger *d, double now) {
    const bl_console *console = &d->console;
    if (!d->ends_with_script || d->model.watched || console->request[0] || now < console->wake_time)
        d->absent_time = 0;
    else if (d->absent_time == 0)
        d->absent_time = now;
    if (d->absent_time == 0 || now < d->absent_time + PATIENCE_SECONDS)
        return;
    bl_buffer awaited = {0};
    bl_debug_write_awaited(&d->model, &awaited);
    d->fault = bl_arena_print(&d->remote->arena, "Gave up after waiting %d s for %s. --seconds sets another limit.",
                              PATIENCE_SECONDS, d->model.is_connected ? bl_buffer_text(&awaited) : "the server");
    bl_buffer_free(&awaited);
}

static void update(debugger *d) {
    double now = bl_clock();
    if (d->settled_time > 0 && now >= d->settled_time)
        settle(d);
    if (now - d->frame_time > QUIET_SECONDS)
        bl_log_flush(&d->log);
    for (bl_debug_action action; d->has_dashboard && (action = bl_dashboard_action(&d->dashboard)) != BL_ACTION_NONE;)
        act(d, action);
    run_commands(d);
    if (!d->is_done)
        give_up_if_absent(d, now);
    if (d->has_dashboard)
        bl_dashboard_draw(&d->dashboard, &d->model);
    /* A reader such as `head` has had enough. */
    d->is_done |= fflush(stdout) != 0 || ferror(stdout) || bl_is_interrupted();
    if (d->model.failed)
        d->fault = "There is not enough memory.";
}

static void follow(debugger *d, double seconds) {
    for (double now = bl_clock(), end = now + seconds, due = now; !d->is_done && !d->fault && now < end;) {
        if (now >= due) {
            update(d);
            due = now + SECONDS_A_PICTURE;
        }
        bl_socket_run(d->socket, fmin(due, end) - now);
        now = bl_clock();
    }
    bl_log_flush(&d->log);
}

static int debug_project(const bl_arguments *arguments, bl_remote *remote) {
    const char *limit = bl_argument(arguments, "seconds");
    double seconds = INFINITY;
    if (limit && (!bl_number_parse(limit, &seconds) || seconds <= 0))
        return bl_usage_error(arguments, "--seconds takes a number above 0.");
    /* A mistake in the options ends it at once. Only a server that was there is waited for. */
    if (!bl_remote_find_project(remote))
        return bl_remote_complain(remote);
    debugger d = {remote, .prints_json = bl_argument(arguments, "json") != NULL};
    d.model = (bl_debug_model){remote->project, arguments->operand_count > 0 ? arguments->operands[0] : NULL,
                               arguments->operand_count > 1 ? arguments->operands[1] : NULL};
    d.socket = bl_socket_create(&(bl_socket_options){&remote->address, on_open, on_message, on_close, &d});
    if (!d.socket)
        return bl_complain("There is not enough memory, or no free file descriptor.");
    const char *script = bl_argument(arguments, "do");
    d.console = (bl_console){remote, d.socket, &d.model, &d.log, bl_argument(arguments, "preview")};
    d.model.wants_own_preview = d.console.preview != NULL;
    d.has_script = script != NULL;
    d.ends_with_script = script && !limit;
    if (script)
        bl_console_add(&d.console, script);
    d.has_dashboard = !d.prints_json && !script && bl_dashboard_open(&d.dashboard);
    d.log = d.has_dashboard ? (bl_debug_log){&d.model, bl_dashboard_add_line, &d.dashboard}
                            : (bl_debug_log){&d.model, write_line, &d};
    follow(&d, seconds);
    if (script && !d.fault && !d.console.has_failed && !d.console.wants_to_quit && !bl_console_is_idle(&d.console))
        d.fault = "It ended before the commands had all run.";
    bl_buffer_free(&d.console.waiting);
    if (d.has_dashboard)
        bl_dashboard_close(&d.dashboard);
    bl_socket_destroy(d.socket);
    bl_log_free(&d.log);
    bl_debug_model_free(&d.model);
    return d.fault ? bl_complain("%s", d.fault) : d.console.has_failed ? BL_EXIT_FAILED : BL_EXIT_DONE;
}

static int run(const bl_arguments *arguments) {
    return bl_remote_run(arguments, debug_project);
}

static const bl_option options[] = {
    BL_REMOTE_OPTIONS,
    {"json", NULL, "Prints each message from the server as one line of JSON."},
    {"seconds", "S", "Ends after this long."},
    {"do", "COMMANDS", "Runs these, parted by \";\", and ends unless --seconds is given. `help` lists them."},
    {"preview", "PATH", "Has the server run the project's graph at this path, and watches that."},
};

const bl_command bl_debug_command = {
    .name = "debug",
    .operands = "[GAME [INSTANCE]]",
    .most_operands = 2,
    .summary = "Shows and controls a running character: its history, inputs, states, events and weapons.",
    .details =
        "GAME is an id or a name; with none, it takes the first. It is a dashboard on a terminal, and else a log.",
    .options = options,
    .option_count = BL_COUNT(options),
    .run = run,
};

#include "cli/debug/console.h"

#include "base/number.h"
#include "base/url.h"
#include "hosts/files/files.h"
#include "intake/decode.h"
#include "json/writer.h"

#include <errno.h>
#include <string.h>

enum { LARGEST_FILE = 16 << 20 };

/** One command that is being run. */
typedef struct line {
    bl_console *console;
    const bl_debug_instance *instance;
    const struct command *command;
    const char *rest; /**< What has not been read of it. */
    bl_arena arena;
    bl_buffer out;
} line;

typedef struct command {
    const char *name, *operands, *help;
    bool (*run)(line *in); /**< Returns false when the operands are wrong. */
    const char *action;
} command;

#define FAIL(console, ...)                                                                                             \
    ((console)->has_failed = true, bl_log_say((console)->log, BL_LOG_FAULT, "failed", __VA_ARGS__))

/** A word, or text in double quotes; NULL at the end. */
static const char *take_word(line *in) {
    bool is_quoted = *in->rest == '"';
    const char *start = in->rest + is_quoted;
    size_t size = strcspn(start, is_quoted ? "\"" : " \t");
    in->rest = start + size + (is_quoted && start[size]);
    in->rest += strspn(in->rest, " \t");
    return size ? bl_arena_copy(&in->arena, start, size) : NULL;
}

static bool take_number(line *in, double *number) {
    const char *word = take_word(in);
    *number = bl_text_equal(word, "true");
    return word && (*number == 1 || strcmp(word, "false") == 0 || bl_number_parse(word, number));
}

static void start_request(bl_console *console, bl_buffer *out, bl_message_type type) {
    bl_message_start(out, type);
    snprintf(console->request, sizeof console->request, "%u", ++console->request_count);
    bl_write_text(out, "request", console->request);
}

static void send_request(bl_console *console, bl_buffer *out) {
    bl_write_object_end(out);
    if (out->failed)
        bl_socket_drop(console->socket, "There is not enough memory.");
    else
        bl_socket_send(console->socket, out->bytes, out->size);
}

static bl_buffer *start_about(line *in, bl_message_type type) {
    start_request(in->console, &in->out, type);
    bl_write_text(&in->out, "game", in->instance->game->id);
    if (type != BL_MESSAGE_SCRIPT && type != BL_MESSAGE_TRY)
        bl_write_text(&in->out, "instance", in->instance->name);
    return &in->out;
}

static bool finish(line *in) {
    if (!*in->rest)
        send_request(in->console, &in->out);
    return !*in->rest;
}

static void start_control(line *in, const char *action) {
    bl_write_text(start_about(in, BL_MESSAGE_CONTROL), "action", action);
}

/** Ends a control with a number, if one is left. */
static bool finish_with_value(line *in) {
    double value;
    if (*in->rest) {
        if (!take_number(in, &value))
            return false;
        bl_write_number(&in->out, "value", value);
    }
    return finish(in);
}

static bool run_plain(line *in) {
    start_control(in, in->command->action);
    return finish_with_value(in);
}

static bool run_named(line *in) {
    const char *name = take_word(in);
    start_control(in, in->command->action);
    bl_write_optional_text(&in->out, "name", name);
    double target[3];
    if (strcmp(in->command->action, "ik") == 0) {
        if (!take_number(in, &target[0]) || !take_number(in, &target[1]) || !take_number(in, &target[2]))
            return false;
        bl_write_numbers(&in->out, "target", target, 3);
    }
    return name && finish_with_value(in);
}

static const char *take_breakpoint(line *in) {
    const char *word = take_word(in);
    return bl_text_equal(word, "state")   ? "breakOnState"
           : bl_text_equal(word, "event") ? "breakOnEvent"
           : bl_text_equal(word, "when")  ? "breakWhen"
                                          : NULL;
}

static bool send_with_rest(line *in, const char *action, bool clears) {
    if (!action)
        return false;
    start_control(in, action);
    bl_write_optional_text(&in->out, "name", *in->rest ? in->rest : NULL);
    bl_write_flag(&in->out, "clear", clears);
    in->rest = "";
    return finish(in);
}

static bool run_break(line *in) {
    return send_with_rest(in, take_breakpoint(in), false);
}

static bool run_clear(line *in) {
    const char *word = take_word(in);
    bool is_held =
        word && bl_names_find(bl_names_of((const char *const[]){"input", "state", "set", "ik", NULL}), word) >= 0;
    return send_with_rest(in, is_held ? word : bl_text_equal(word, "break") ? take_breakpoint(in) : NULL, true);
}

static bool run_why(line *in) {
    bl_buffer *out = start_about(in, BL_MESSAGE_WHY_NOT);
    double step;
    if (!bl_text_starts_with(in->rest, "at "))
        bl_write_optional_text(out, "to", take_word(in));
    if (*in->rest) {
        if (!bl_text_equal(take_word(in), "at") || !take_number(in, &step))
            return false;
        bl_write_number(out, "step", step);
    }
    return finish(in);
}

/** POSTs to a route of the watched game, and logs the commit that it made. */
static void post(line *in, const char *route, const char *query, const char *done) {
    bl_console *console = in->console;
    bl_buffer target = {0};
    bl_buffer_add(&target, "/projects/");
    bl_percent_encode(&target, console->remote->project);
    bl_buffer_add(&target, "/games/");
    bl_percent_encode(&target, in->instance->game->id);
    bl_buffer_add(&target, route);
    bl_percent_encode(&target, query);
    bl_exchange exchange = {"POST", bl_buffer_text(&target), "application/json", .body = in->out.bytes,
                            .body_size = in->out.size};
    bl_json answer = {.arena = &in->arena};
    if (bl_client_send(&console->remote->client, &exchange) &&
        bl_json_read(&answer, bl_buffer_text(&exchange.reply), exchange.reply.size, 0))
        bl_log_say(console->log, BL_LOG_NOTABLE, "saved", "%s, in revision %.0f", done,
                   bl_json_number(answer.root, "seq", 0));
    else
        FAIL(console, "%s", exchange.fault);
    bl_buffer_free(&exchange.reply);
    bl_buffer_free(&target);
}

static bool run_save(line *in) {
    const char *path = take_word(in);
    if (!path)
        return false;
    if (!bl_text_ends_with_ignoring_case(path, ".recording"))
        path = bl_arena_print(&in->arena, "%s.recording", path);
    bl_write_object(&in->out, NULL);
    bl_write_text(&in->out, "instance", in->instance->name);
    bl_write_text(&in->out, "path", path);
    bl_write_optional_text(&in->out, "note", *in->rest ? in->rest : NULL);
    bl_write_object_end(&in->out);
    post(in, "/recording", "", path);
    return true;
}

static bool run_commit(line *in) {
    post(in, "/trial/commit?message=", in->rest, "the edit that was tried");
    return true;
}

static void write_files(bl_buffer *out, const bl_unsaved_file *file) {
    bl_write_array(out, "files");
    if (file) {
        bl_write_object(out, NULL);
        bl_write_text(out, "path", file->path);
        bl_write_text(out, "text", file->text);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
}

void bl_console_start_preview(bl_console *console, const bl_unsaved_file *file) {
    bl_buffer out = {0};
    start_request(console, &out, BL_MESSAGE_PREVIEW);
    bl_write_text(&out, "path", console->preview);
    write_files(&out, file);
    send_request(console, &out);
    bl_buffer_free(&out);
}

static bool send_trial(line *in, const bl_unsaved_file *file) {
    if (in->console->preview && in->instance->game->is_own_preview) {
        bl_console_start_preview(in->console, file);
        return true;
    }
    write_files(start_about(in, BL_MESSAGE_TRY), file);
    return finish(in);
}

static bool run_try(line *in) {
    const char *name = take_word(in), *path = take_word(in);
    if (!name || *in->rest)
        return false;
    if (!path)
        path = in->instance->path && bl_text_ends_with_ignoring_case(name, ".graph") ? in->instance->path : name;
    bl_arena arena = {0};
    bl_buffer bytes = {.limit = LARGEST_FILE};
    bool is_read = bl_stream_read(bl_file_open(name), &bytes);
    /* A message is UTF-8, and what is tried may be committed. */
    const char *text = bl_buffer_text(&bytes);
    size_t size = bytes.size;
    if (!is_read)
        FAIL(in->console, "\"%s\" can't be read: %s.", name, strerror(errno));
    else if (bl_decode(&arena, &text, &size, NULL) || strlen(text) != size)
        FAIL(in->console, "\"%s\" is not text in UTF-8 or UTF-16. `backlot recode` converts it.", name);
    else
        send_trial(in, &(bl_unsaved_file){NULL, path, text});
    bl_buffer_free(&bytes);
    bl_arena_free(&arena);
    return true;
}

static bool run_drop(line *in) {
    return !*in->rest && send_trial(in, NULL);
}

static bool run_wait(line *in) {
    double seconds = 0;
    bool awaits_pause = !*in->rest;
    if (!awaits_pause && (!take_number(in, &seconds) || *in->rest))
        return false;
    in->console->awaits_pause = awaits_pause;
    in->console->wake_time = bl_clock() + seconds;
    return true;
}

static bool run_games(line *in) {
    for (const bl_debug_game *game = in->console->model->games; game; game = game->next) {
        const char *runs = game->applied < 0 ? "" : bl_arena_print(&in->arena, ", runs revision %.0f", game->applied);
        const char *refused =
            game->reason ? bl_arena_print(&in->arena, ", refused %.0f: %s", game->rejected, game->reason) : "";
        bl_log_say(in->console->log, BL_LOG_PLAIN, "game", "%s (%s), instances: %zu%s%s", game->name, game->id,
                   game->instances_by_name.count, runs, refused);
    }
    return true;
}

static bool run_quit(line *in) {
    return in->console->wants_to_quit = true;
}

static bool run_help(line *in);

static const command commands[] = {
    {"pause", "", "Stops this instance. The game goes on.", run_plain, "pause"},
    {"resume", "", "Lets it run again.", run_plain, "resume"},
    {"step", "[N]", "Lets N updates through, and pauses.", run_plain, "step"},
    {"scale", "FACTOR", "Multiplies its time.", run_plain, "timeScale"},
    {"input", "NAME VALUE", "Holds an input, or fires a trigger.", run_named, "input"},
    {"state", "PATH", "Goes to a state and stays there.", run_named, "state"},
    {"set", "NAME", "Holds an animation set.", run_named, "set"},
    {"ik", "CHAIN X Y Z [WEIGHT]", "Holds an IK target.", run_named, "ik"},
    {"break", "state|event|when WHAT", "Pauses on a state, an event or a condition.", run_break},
    {"clear", "CONTROL [NAME]", "Undoes one: `clear input speed`, `clear break event`.", run_clear},
    {"reset", "", "Undoes them all.", run_plain, "reset"},
    {"why", "[STATE] [at STEP]", "Says what blocked the ways into a state, or all ways out.", run_why},
    {"save", "PATH [NOTE]", "Saves the history as a recording in the project.", run_save},
    {"try", "FILE [PATH]", "Has this game alone run a local file.", run_try},
    {"commit", "[MESSAGE]", "Commits the file that is being tried.", run_commit},
    {"drop", "", "Drops it.", run_drop},
    {"wait", "[SECONDS]", "Waits that long, or until the instance pauses.", run_wait},
    {"games", "", "Lists the games and their revisions.", run_games},
    {"help", "", "Lists these. A line such as hero.weapon = \"sword\" is a weapon statement.", run_help},
    {"quit", "", "Ends, undoing every control.", run_quit},
};

static bool run_help(line *in) {
    for (const command *each = commands; each < commands + BL_COUNT(commands); each++)
        bl_log_say(in->console->log, BL_LOG_PLAIN, each->name, "%-22s %s", each->operands, each->help);
    return true;
}

static void run_line(line *in) {
    const char *whole = in->rest, *name = take_word(in);
    int index = name && *in->rest != '=' ? bl_names_find(BL_NAMES(commands, BL_COUNT(commands), name), name) : -1;
    in->command = index < 0 ? NULL : &commands[index];
    if (!in->command && strchr(whole, '=')) {
        bl_write_text(start_about(in, BL_MESSAGE_SCRIPT), "text", whole);
        send_request(in->console, &in->out);
    } else if (!in->command) {
        FAIL(in->console, "There is no command \"%s\". `help` lists them.", whole);
    } else if (!in->command->run(in)) {
        in->console->request[0] = '\0';
        FAIL(in->console, "Usage: %s %s", in->command->name, in->command->operands);
    }
}

void bl_console_add(bl_console *console, const char *text) {
    if (console->awaits_pause || bl_clock() < console->wake_time)
        bl_buffer_clear(&console->waiting);
    console->awaits_pause = false;
    console->wake_time = 0;
    bool is_quoted = false;
    for (; *text; text++) {
        is_quoted = *text != '\n' && is_quoted != (*text == '"');
        bl_buffer_add_byte(&console->waiting, (char)(*text == '\r' || (*text == ';' && !is_quoted) ? '\n' : *text));
    }
    bl_buffer_add_byte(&console->waiting, '\n');
}

static bool is_waiting(const bl_console *console) {
    return console->request[0] || console->awaits_pause || bl_clock() < console->wake_time;
}

bool bl_console_is_idle(const bl_console *console) {
    return !is_waiting(console) && !console->waiting.size;
}

void bl_console_run(bl_console *console) {
    const bl_debug_instance *instance = console->model->watched;
    console->awaits_pause &= !instance->is_paused;
    while (console->waiting.size && !is_waiting(console) && !console->has_failed && !console->wants_to_quit) {
        const char *text = console->waiting.bytes;
        size_t start = strspn(text, " \t"), size = strcspn(text, "\n"), end = size;
        while (end > start && strchr(" \t", text[end - 1]))
            end--;
        line in = {console, instance};
        in.rest = bl_arena_print(&in.arena, "%.*s", (int)(end - start), text + start);
        bl_buffer_consume(&console->waiting, size + (text[size] != '\0'));
        if (*in.rest)
            run_line(&in);
        bl_buffer_free(&in.out);
        bl_arena_free(&in.arena);
    }
    if (console->has_failed)
        bl_buffer_clear(&console->waiting);
}

static void say_answers(bl_console *console, const bl_json_value *reply) {
    const bl_json_value *answers = bl_json_member(reply, "answers");
    double step = bl_json_number(reply, "step", 0);
    BL_JSON_EACH (answer, answers) {
        const char *sentence = bl_json_text(answer, "sentence");
        bl_log_say(console->log, BL_LOG_NOTABLE, "why", "step %.0f: %s", step, sentence ? sentence : "");
    }
    if (answers && !bl_json_first(answers))
        bl_log_say(console->log, BL_LOG_NOTABLE, "why", "step %.0f: there is no such way.", step);
}

bool bl_console_hear(bl_console *console, const bl_message *message) {
    if (!console->request[0] || !bl_text_equal(message->request, console->request))
        return false;
    console->request[0] = '\0';
    const bl_json_value *reply = message->source;
    const char *reason = bl_json_text(reply, "reason");
    if (message->type == BL_MESSAGE_ERROR)
        FAIL(console, "%s", message->message);
    else if (bl_json_is(bl_json_member(reply, "done"), BL_JSON_FALSE))
        FAIL(console, "column %.0f: %s", bl_json_number(reply, "column", 0), reason ? reason : "");
    else
        say_answers(console, reply);
    return true;
}

void bl_console_disconnect(bl_console *console) {
    if (console->request[0])
        FAIL(console, "The connection ended before the answer came.");
    console->request[0] = '\0';
}

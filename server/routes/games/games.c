/* Running games over REST. The live thread knows them, so each handler calls on it and waits. */
#include "routes/games/games.h"
#include "base/number.h"
#include "routes/content/writes.h"
#include "wire/message.h"
#include "json/writer.h"

#include <string.h>

/** Returns false, having replied, when the answer is an `error`. The answer's text is in the request's arena. */
static bool call(bl_request *request, bl_live_work work, const void *argument, bl_json *answer) {
    static const struct {
        const char *code;
        int status;
    } statuses[] = {{"bad-message", 400}, {"wrong-role", 403}, {"unknown-game", 404}, {"unknown-instance", 404},
                    {"limit", 413},       {"refused", 422},    {"busy", 503},         {"no-answer", 504}};
    bl_buffer text = {0};
    *answer = (bl_json){.arena = &request->arena};
    if (!bl_request_end_read(request))
        return false;
    bool is_answered =
        bl_live_call(request->server->live, &request->identity, request->project.main, work, argument, &text);
    const char *kept = is_answered ? bl_arena_copy(&request->arena, text.bytes, text.size) : NULL;
    bool is_read = kept && bl_json_read(answer, kept, text.size, 0);
    bl_buffer_free(&text);
    if (!is_read)
        return bl_reply_problem(request, 503, "unavailable", "The server is stopping, or is out of memory.");
    if (!bl_text_equal(bl_json_text(answer->root, "type"), "error"))
        return true;
    const char *code = bl_json_text(answer->root, "code");
    int status = 409;
    for (int i = 0; i < BL_COUNT(statuses); i++)
        status = bl_text_equal(code, statuses[i].code) ? statuses[i].status : status;
    return bl_reply_problem(request, status, code, "%s", bl_json_text(answer->root, "message"));
}

static void show(bl_request *request, bl_live_work work) {
    bl_json answer = {0};
    if (call(request, work, request->name, &answer))
        bl_buffer_append(bl_reply_json(request, 200), answer.text, answer.size);
}

void bl_list_games(bl_request *request) {
    show(request, bl_call_list_games);
}

void bl_get_game(bl_request *request) {
    show(request, bl_call_describe_game);
}

void bl_list_instances(bl_request *request) {
    show(request, bl_call_list_instances);
}

static void copy_members(bl_buffer *out, const bl_json *json, bl_names left_out) {
    BL_JSON_EACH (member, json->root) {
        if (bl_names_find(left_out, member->key) < 0)
            bl_write_raw(out, NULL, json->text + member->key_start, member->end - member->key_start);
    }
}

/** Sends the game a request with the members of `fields`, as an editor would. */
static bool ask(bl_request *request, bl_message_type type, const bl_json *fields, bl_json *answer) {
    bl_buffer message = {0};
    bl_message_start(&message, type);
    bl_write_text(&message, "game", request->name);
    copy_members(&message, fields, bl_names_of((const char *const[]){"path", NULL}));
    bl_write_object_end(&message);
    bool is_answered =
        message.failed ? bl_reply_no_memory(request) : call(request, bl_call_send, message.bytes, answer);
    bl_buffer_free(&message);
    return is_answered;
}

typedef struct form {
    const bl_json_value *source;
    const char *path, *note;
} form;

#define INSTANCE                                                                                                       \
    { "instance", BL_TEXT, BL_NOT_KEPT, .rules = BL_REQUIRED }
#define STEP(name)                                                                                                     \
    { name, BL_NUMBER, BL_NOT_KEPT, .rules = BL_NOT_NEGATIVE }

static const bl_field why_not_fields[] = {INSTANCE, STEP("step"), {"to", BL_TEXT, BL_NOT_KEPT}};
static const bl_field script_fields[] = {{"text", BL_TEXT, BL_NOT_KEPT, .rules = BL_REQUIRED}};
static const bl_field trial_fields[] = {{"files", BL_ANY, BL_NOT_KEPT, .rules = BL_REQUIRED}};
static const bl_field recording_fields[] = {
    INSTANCE,
    STEP("first"),
    STEP("last"),
    {"path", BL_TEXT, BL_AT(form, path), .rules = BL_REQUIRED},
    {"note", BL_TEXT, BL_AT(form, note)},
};

static void relay(bl_request *request, bl_message_type type, bl_shape shape) {
    bl_reader reader;
    bl_json answer = {0};
    if (!bl_body_read(request, &reader, &shape, &(form){0}) || !ask(request, type, reader.json, &answer))
        return;
    if (type == BL_MESSAGE_TRY) {
        request->reply.status = 204;
        return;
    }
    bl_buffer *out = bl_reply_json(request, 200);
    bl_write_object(out, NULL);
    copy_members(out, &answer, bl_names_of((const char *const[]){"type", "for", "game", NULL}));
    bl_write_object_end(out);
}

void bl_post_why_not(bl_request *request) {
    relay(request, BL_MESSAGE_WHY_NOT, (bl_shape){"question", BL_FIELDS(form, why_not_fields)});
}

void bl_post_script(bl_request *request) {
    relay(request, BL_MESSAGE_SCRIPT, (bl_shape){"script", BL_FIELDS(form, script_fields)});
}

void bl_put_trial(bl_request *request) {
    relay(request, BL_MESSAGE_TRY, (bl_shape){"trial", BL_FIELDS(form, trial_fields)});
}

static bool ask_with(bl_request *request, bl_message_type type, const char *fields, bl_json *answer) {
    bl_json json = {.arena = &request->arena};
    return bl_json_read(&json, fields, strlen(fields), 0) ? ask(request, type, &json, answer)
                                                          : bl_reply_no_memory(request);
}

void bl_delete_trial(bl_request *request) {
    if (ask_with(request, BL_MESSAGE_TRY, "{\"files\":[]}", &(bl_json){0}))
        request->reply.status = 204;
}

typedef struct loan_form {
    const bl_json_value *source;
    const char *branch;
} loan_form;

static const bl_field loan_fields[] = {{"branch", BL_TEXT, BL_AT(loan_form, branch), .rules = BL_REQUIRED}};

static bool audit_loan(bl_request *request, bl_db *db, void *branch) {
    bl_request_audit(request, db, "branch.lent", request->project_name, "%s to the game %.200s.",
                     ((const bl_project *)branch)->branch, request->name);
    request->reply.status = 204;
    return true;
}

void bl_put_game_branch(bl_request *request) {
    bl_reader reader;
    loan_form wanted;
    bl_project branch;
    bl_secret pass;
    if (!bl_body_read(request, &reader, &(bl_shape){"loan", BL_FIELDS(loan_form, loan_fields)}, &wanted) ||
        !bl_request_find_branch(request, bl_request_db(request), wanted.branch, &branch))
        return;
    if (!bl_secret_create(&pass)) {
        bl_reply_no_memory(request);
        return;
    }
    if (!call(request, bl_call_lend_branch, &(bl_lending){request->name, &branch, &pass}, &(bl_json){0}) ||
        !bl_request_transact(request, audit_loan, &branch))
        return;
    /* A deletion since the look-up may have found no loan to end. */
    if (!bl_request_find_branch(request, bl_request_db(request), wanted.branch, &(bl_project){0}) &&
        bl_request_end_read(request))
        bl_live_end_branch(request->server->live, &branch);
}

void bl_delete_game_branch(bl_request *request) {
    if (call(request, bl_call_lend_branch, &(bl_lending){request->name}, &(bl_json){0}))
        request->reply.status = 204;
}

static bool write_step(bl_request *request, bl_buffer *out, const char *name) {
    const char *given = bl_request_query(request, name);
    int64_t step;
    if (given && !bl_integer_parse(given, &step))
        return bl_reply_problem(request, 400, "bad-query", "\"%s\" is the number of a step.", name);
    if (given)
        bl_write_integer(out, name, step);
    return true;
}

/** Returns NULL, having replied, when the game sent none. */
static const char *recording_in(bl_request *request, const bl_json *answer) {
    const char *text = bl_json_text(answer->root, "text");
    if (!text)
        bl_reply_problem(request, 502, "bad-answer", "The game's reply has no \"text\".");
    return text;
}

void bl_get_game_recording(bl_request *request) {
    bl_buffer fields = {0};
    bl_json answer = {0};
    bl_write_object(&fields, NULL);
    bl_write_optional_text(&fields, "instance", bl_request_query(request, "instance"));
    bl_write_optional_text(&fields, "note", bl_request_query(request, "note"));
    bool is_sound = write_step(request, &fields, "first") && write_step(request, &fields, "last");
    bl_write_object_end(&fields);
    const char *text = is_sound && ask_with(request, BL_MESSAGE_RECORD, bl_buffer_text(&fields), &answer)
                           ? recording_in(request, &answer)
                           : NULL;
    if (text)
        bl_buffer_add(bl_reply_json(request, 200), text);
    bl_buffer_free(&fields);
}

void bl_post_game_recording(bl_request *request) {
    bl_reader reader;
    bl_json answer = {0};
    form wanted;
    if (!bl_body_read(request, &reader, &(bl_shape){"recording", BL_FIELDS(form, recording_fields)}, &wanted) ||
        !bl_request_check_path(request, wanted.path))
        return;
    if (!bl_text_ends_with_ignoring_case(wanted.path, ".recording")) {
        bl_reply_problem(request, 400, "bad-path", "A recording's path ends in \".recording\".");
        return;
    }
    const char *text = ask(request, BL_MESSAGE_RECORD, reader.json, &answer) ? recording_in(request, &answer) : NULL;
    if (!text)
        return;
    bl_change change = {wanted.path, .content = bl_content_of(text, strlen(text)), .if_revision = BL_NO_FILE};
    bl_request_commit_and_reply(
        request,
        &(bl_commit_request){.message = wanted.note ? wanted.note : "", .changes = &change, .change_count = 1});
}

/** A file whose editor named no revision must be as it was when it was first tried. */
static bl_change change_of(bl_request *request, const bl_json_value *file) {
    const char *text = bl_json_text(file, "text");
    double revision = bl_json_number(file, "ifRevision", -1);
    bl_change change = {bl_json_text(file, "path"), .content = bl_content_of(text, strlen(text)),
                        .if_revision = revision < BL_LARGEST_INTEGER ? (int64_t)revision : INT64_MAX};
    bl_project_state then = {request->project.id, (int64_t)bl_json_number(file, "since", 0)};
    bl_stored_file before;
    if (revision < 0)
        change.if_revision = bl_db_find_file(bl_request_db(request), then, change.path, &request->arena, &before)
                                 ? before.revision
                                 : BL_NO_FILE;
    return change;
}

void bl_commit_trial(bl_request *request) {
    bl_json trial;
    if (!call(request, bl_call_read_trial, request->name, &trial))
        return;
    uint64_t number = (uint64_t)bl_json_number(trial.root, "number", 0);
    if (!number) {
        bl_reply_problem(request, 409, "no-trial", "This game is trying no edit.");
        return;
    }
    if ((int64_t)bl_json_number(trial.root, "branch", 0) != request->project.id) {
        bl_reply_problem(request, 409, "wrong-branch",
                         "These edits were not made on \"%s\". Name their branch with ?branch=.",
                         request->project.branch);
        return;
    }
    const bl_json_value *files = bl_json_member(trial.root, "files");
    const char *message = bl_request_query(request, "message");
    bl_commit_request commit = {.message = message ? message : ""};
    commit.changes = bl_arena_take(&request->arena, (size_t)bl_json_count(files), sizeof *commit.changes);
    if (!commit.changes)
        return;
    BL_JSON_EACH (file, files)
        commit.changes[commit.change_count++] = change_of(request, file);
    bl_buffer ignored = {0};
    if (bl_request_commit_and_reply(request, &commit))
        bl_live_call(request->server->live, &request->identity, request->project.main, bl_call_end_trial, &number,
                     &ignored);
    bl_buffer_free(&ignored);
}

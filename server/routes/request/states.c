/* Which state of a project a request means: a branch, and a commit, a release or a channel. */
#include "base/number.h"
#include "routes/request/request.h"
#include "store/branches.h"
#include "store/releases.h"

#include <string.h>

static bool refuse_branch(bl_request *request, const char *name) {
    return bl_reply_problem(request, 404, "unknown-branch", "There is no branch \"%.100s\".", name);
}

bool bl_request_find_branch(bl_request *request, bl_db *db, const char *name, bl_project *branch) {
    return bl_db_find_branch(db, &request->project, name, branch) || refuse_branch(request, name);
}

static bool enter_by_pass(bl_request *request, const char *name) {
    const char *pass = bl_request_query(request, "pass");
    bl_project lent;
    request->has_pass = pass && bl_db_find_branch(bl_request_db(request), &request->project, name, &lent) &&
                        bl_live_pass_opens(request->server->live, pass, lent.id);
    if (request->has_pass)
        request->project = lent;
    return request->has_pass;
}

bool bl_request_enter_branch(bl_request *request) {
    const char *own = request->identity.branch[0] ? request->identity.branch : BL_MAIN;
    const char *name = bl_request_query(request, "branch");
    name = name ? name : own;
    bool is_game = request->identity.role == BL_ROLE_GAME;
    if (is_game && enter_by_pass(request, name))
        return true;
    /* Whether or not there is such a branch, so that a game does not learn which there are. */
    if (is_game && (strcmp(name, own) != 0 || bl_request_query(request, "pass")))
        return bl_reply_problem(request, 403, "wrong-branch", "A game's token reads only its branch, \"%s\".", own);
    return strcmp(name, BL_MAIN) == 0 ||
           bl_request_find_branch(request, bl_request_db(request), name, &request->project);
}

bool bl_request_check_unpruned(bl_request *request, bl_db *db, int64_t seq) {
    int64_t oldest = bl_db_project_oldest(db, request->project.id);
    return seq >= oldest ||
           bl_reply_problem(request, 404, "pruned", "History before commit %lld has been pruned.", (long long)oldest);
}

/* History is put back only while the server is stopped, so what is true here stays true for the request's write. */
bool bl_request_check_known(bl_request *request) {
    const char *known = bl_request_query(request, "known");
    if (known && bl_commit_id_seq(known) < 0)
        return bl_reply_problem(request, 400, "bad-parameter", "\"known\" is a commit's id, as a manifest gives it.");
    return !known || bl_db_has_commit(bl_request_db(request), request->project.id, known) ||
           bl_reply_problem(request, 412, "other-history",
                            "The commit %s is not in this project's history, so the server may have been put back "
                            "to an earlier state. Read the project again.",
                            known);
}

static bool find_state(bl_request *request, const char *name, bl_project_state *state) {
    bl_db *db = bl_request_db(request);
    int64_t project = request->project.id, head = bl_db_project_seq(db, project);
    *state = (bl_project_state){project, head, true};
    if (head < 0)
        return refuse_branch(request, request->project.branch);
    if (!name || strcmp(name, "head") == 0)
        return true;
    if (bl_integer_parse(name, &state->seq) && state->seq >= 0 && state->seq <= head) {
        state->is_head = state->seq == head;
        return state->is_head || bl_request_check_unpruned(request, db, state->seq);
    }
    bl_channel channel;
    bl_release release;
    if (bl_db_find_channel(db, project, name, &request->arena, &channel))
        release = (bl_release){channel.release, channel.release_name, channel.seq};
    else if (!bl_db_find_release(db, project, name, &request->arena, &release))
        return bl_reply_problem(
            request, 404, "unknown-moment",
            "There is no commit, release or channel \"%.80s\". The commits are \"head\" and 0 to %lld.", name,
            (long long)head);
    *state = bl_state_of_release(request->project.main, &release);
    return true;
}

/** A game always reads its own channel. It may name that by the channel, its current release or its current seq. */
static bool find_own_channel(bl_request *request, const char *name, bl_project_state *state) {
    const char *channel = request->identity.channel[0] && !request->has_pass ? request->identity.channel : "head";
    int64_t seq;
    if (!find_state(request, channel, state))
        return false;
    if (state->release && bl_text_equal_ignoring_case(state->release_name, channel))
        return bl_reply_problem(request, 404, "unknown-moment", "There is no channel \"%s\".", channel);
    state->hides_invalid = true;
    return !name || bl_text_equal_ignoring_case(name, channel) || (bl_integer_parse(name, &seq) && seq == state->seq) ||
           (state->release && bl_text_equal_ignoring_case(name, state->release_name)) ||
           bl_reply_problem(request, 403, "wrong-channel",
                            "A game's token reads only its channel, \"%s\", which is at %lld.", channel,
                            (long long)state->seq);
}

bool bl_request_find_state(bl_request *request, const char *name, bl_project_state *state) {
    return (request->identity.role == BL_ROLE_GAME ? find_own_channel : find_state)(request, name, state);
}

bool bl_request_state(bl_request *request, bl_project_state *state) {
    const char *at = bl_request_query(request, "at");
    const char *channel = request->identity.role == BL_ROLE_GAME ? NULL : bl_request_query(request, "channel");
    if (!bl_request_find_state(request, at ? at : channel, state))
        return false;
    state->hides_invalid |= channel != NULL;
    return true;
}

const char *bl_read_state_name(bl_reader *reader, const bl_json_value *value) {
    if (bl_json_is(value, BL_JSON_NUMBER))
        return bl_arena_print(reader->json->arena, "%.17g", value->number);
    if (bl_json_is(value, BL_JSON_STRING))
        return value->text;
    if (value && !bl_json_is(value, BL_JSON_NULL))
        bl_fault(reader, "wrong-type", value, "\"%s\" is a seq, a release or a channel.", value->key);
    return NULL;
}

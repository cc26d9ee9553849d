#include "http/request.h"

#include "base/number.h"
#include "base/url.h"
#include "store/team.h"

#include <string.h>

void bl_request_free(bl_request *request) {
    bl_body_free(&request->body);
    bl_buffer_free(&request->reply.text);
    bl_arena_free(&request->arena);
}

const char *bl_request_header(const bl_request *request, const char *name) {
    return request->find_header(request->transport, name);
}

const char *bl_request_query(bl_request *request, const char *name) {
    const char *value = request->find_query(request->transport, name);
    return value ? bl_percent_decode(&request->arena, value, strlen(value)) : NULL;
}

bl_db *bl_request_db(bl_request *request) {
    if (!request->db)
        request->db = bl_store_begin_read(request->server->store);
    request->arena.failed |= !request->db;
    return request->db;
}

bool bl_request_end_read(bl_request *request) {
    bl_db *db = request->db;
    bl_store_fault fault;
    request->db = NULL;
    return !db || bl_store_end_read(db, &fault) || bl_reply_fault(request, &fault);
}

typedef struct transaction {
    bl_request *request;
    bool (*work)(bl_db *db, void *context);
    void *context;
    bool is_kept;
} transaction;

static bool transact(bl_db *db, void *context) {
    transaction *t = context;
    t->is_kept = t->work(db, t->context) && !t->request->arena.failed && !t->request->reply.text.failed;
    return t->is_kept;
}

bool bl_request_transact(bl_request *request, bool (*work)(bl_db *db, void *context), void *context) {
    transaction t = {request, work, context};
    bl_store_fault fault;
    if (!bl_request_end_read(request) || request->arena.failed)
        return false;
    return bl_store_write(request->server->store, transact, &t, &fault) ? t.is_kept : bl_reply_fault(request, &fault);
}

typedef struct errand {
    bl_request *request;
    bl_request_work work;
    void *context;
} errand;

static bool run_errand(bl_db *db, void *context) {
    const errand *e = context;
    return e->work(e->request, db, e->context);
}

bool bl_request_perform(bl_request *request, bl_request_work work, void *context) {
    return bl_request_transact(request, run_errand, &(errand){request, work, context});
}

bool bl_request_check_unpruned(bl_request *request, bl_db *db, int64_t seq) {
    int64_t oldest = bl_db_project_oldest(db, request->project.id);
    return seq >= oldest ||
           bl_reply_problem(request, 404, "pruned", "History before commit %lld has been pruned.", (long long)oldest);
}

static bool find_moment(bl_request *request, const char *name, bl_moment *moment) {
    bl_db *db = bl_request_db(request);
    int64_t project = request->project.id, head = bl_db_project_seq(db, project);
    *moment = (bl_moment){project, head, true};
    if (!name || strcmp(name, "head") == 0)
        return true;
    if (bl_integer_parse(name, &moment->seq) && moment->seq >= 0 && moment->seq <= head) {
        moment->is_head = moment->seq == head;
        return moment->is_head || bl_request_check_unpruned(request, db, moment->seq);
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
    *moment = bl_moment_of_release(project, &release);
    return true;
}

/** A game may call its channel by any name that it has just now, and is given the channel whichever it uses. */
static bool find_own_channel(bl_request *request, const char *name, bl_moment *moment) {
    const char *channel = request->identity.channel[0] ? request->identity.channel : "head";
    int64_t seq;
    if (!find_moment(request, channel, moment))
        return false;
    if (moment->release && bl_text_equal_ignoring_case(moment->release_name, channel))
        return bl_reply_problem(request, 404, "unknown-moment", "There is no channel \"%s\".", channel);
    moment->hides_drafts = true;
    return !name || bl_text_equal_ignoring_case(name, channel) ||
           (bl_integer_parse(name, &seq) && seq == moment->seq) ||
           (moment->release && bl_text_equal_ignoring_case(name, moment->release_name)) ||
           bl_reply_problem(request, 403, "wrong-channel",
                            "A game's token reads only its channel, \"%s\", which is at %lld.", channel,
                            (long long)moment->seq);
}

bool bl_request_find_moment(bl_request *request, const char *name, bl_moment *moment) {
    return (request->identity.role == BL_ROLE_GAME ? find_own_channel : find_moment)(request, name, moment);
}

bool bl_request_moment(bl_request *request, bl_moment *moment) {
    const char *at = bl_request_query(request, "at");
    const char *channel = request->identity.role == BL_ROLE_GAME ? NULL : bl_request_query(request, "channel");
    if (!bl_request_find_moment(request, at ? at : channel, moment))
        return false;
    moment->hides_drafts |= channel != NULL;
    return true;
}

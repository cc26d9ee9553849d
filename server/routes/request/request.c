#include "routes/request/request.h"

#include "base/path.h"
#include "base/url.h"

#include <string.h>

void bl_request_free(bl_request *request) {
    bl_manifest_release(request->manifest);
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

bool bl_request_asks_for(bl_request *request, const char *name) {
    return bl_text_equal(bl_request_query(request, name), "true");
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
    bl_request_work work;
    void *context;
    bool is_kept;
} transaction;

static bool transact(bl_db *db, void *context) {
    transaction *t = context;
    t->is_kept = t->work(t->request, db, t->context) && !t->request->arena.failed && !t->request->reply.text.failed;
    return t->is_kept;
}

bool bl_request_transact(bl_request *request, bl_request_work work, void *context) {
    transaction t = {request, work, context};
    bl_store_fault fault;
    if (!bl_request_end_read(request) || request->arena.failed)
        return false;
    if (!bl_store_write(request->server->store, transact, &t, &fault))
        return bl_reply_fault(request, &fault);
    if (t.is_kept && request->changed)
        bl_live_announce_change(request->server->live, request->project.main, request->changed);
    return t.is_kept;
}

bool bl_request_check_path(bl_request *request, const char *path) {
    const char *fault = bl_path_fault(path);
    return !fault || bl_reply_problem(request, 400, "bad-path", "The path \"%.200s\" %s.", path, fault);
}

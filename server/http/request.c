#include "http/request.h"

#include "base/number.h"
#include "base/url.h"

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

bool bl_request_moment(bl_request *request, bl_moment *moment) {
    const char *at = bl_request_query(request, "at");
    int64_t head = bl_db_project_seq(bl_request_db(request), request->project.id);
    *moment = (bl_moment){request->project.id, head, true};
    if (!at || strcmp(at, "head") == 0)
        return true;
    bool is_seq = bl_integer_parse(at, &moment->seq) && moment->seq >= 0;
    moment->is_head = is_seq && moment->seq == head;
    if (request->identity.role == BL_ROLE_GAME && !moment->is_head)
        return bl_reply_problem(request, 403, "wrong-channel",
                                "A game's token reads only its channel, \"head\", which is at %lld.", (long long)head);
    if (!is_seq || moment->seq > head)
        return bl_reply_problem(request, 404, "unknown-moment",
                                "There is no commit \"%.80s\". \"at\" takes \"head\", or a seq from 0 to %lld.", at,
                                (long long)head);
    return true;
}

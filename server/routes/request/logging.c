/* What a request leaves in the audit log, the request log and the metrics. */
#include "routes/request/request.h"
#include "support/clock.h"
#include "support/log.h"

#include <string.h>

/** A proxy adds its client's address at the end. The client can forge what comes before that. */
const char *bl_request_address(bl_request *request) {
    const char *chain = request->server->auth.is_behind_proxy ? bl_request_header(request, "X-Forwarded-For") : NULL;
    if (!chain)
        return request->address[0] ? request->address : NULL;
    const char *last = strrchr(chain, ',');
    last = last ? last + 1 : chain;
    last += strspn(last, " ");
    size_t size = strspn(last, "0123456789abcdefABCDEF.:");
    return size && size < sizeof request->address ? bl_arena_copy(&request->arena, last, size) : NULL;
}

void bl_request_audit(bl_request *request, bl_db *db, const char *action, const char *project, const char *format,
                      ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *detail = bl_arena_print_list(&request->arena, format, arguments);
    va_end(arguments);
    bl_db_add_audit(
        db, &(bl_audit_entry){0, 0, request->identity.name, bl_request_address(request), action, project, detail});
}

void bl_request_record(bl_request *request, int64_t started) {
    int64_t nanoseconds = bl_nanoseconds() - started, microseconds = nanoseconds / 1000;
    bool is_read = strcmp(request->method, "GET") == 0 || strcmp(request->method, "HEAD") == 0;
    bl_metrics_count_request(&request->server->metrics, is_read, request->reply.status, nanoseconds);
    if (!bl_log_takes(BL_LOG_DEBUG))
        return;
    /* The query is left out, since it may hold a ticket. */
    const char *address = bl_request_address(request);
    bl_log_event(BL_LOG_DEBUG, "request",
                 BL_LOG_FIELDS({"method", request->method}, {"path", request->target},
                               {"status", .number = request->reply.status}, {"microseconds", .number = microseconds},
                               {"actor", request->identity.name}, {"address", address ? address : ""}));
}

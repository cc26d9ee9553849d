#include "routes/router.h"

#include "base/url.h"
#include "routes/administration/administration.h"
#include "routes/games/games.h"
#include "routes/request/credentials.h"
#include "routes/request/origins.h"
#include "routes/table.h"

#include <string.h>

typedef struct span {
    const char *start;
    size_t size;
} span;

typedef struct match {
    span project, name, rest;
    const bl_kind *kind;
} match;

static const bl_kind *kind_in(span part) {
    const bl_kind *kind;
    for (int i = 0; (kind = bl_kind_at(i)) != NULL; i++)
        if (strlen(kind->name) == part.size && memcmp(kind->name, part.start, part.size) == 0)
            break;
    return kind;
}

static bool matches(const char *pattern, const char *target, match *found) {
    *found = (match){0};
    for (; *pattern; pattern++) {
        if (*pattern != '{') {
            if (*pattern != *target++)
                return false;
            continue;
        }
        char which = pattern[1];
        span part = {target, which == 'r' ? strlen(target) : strcspn(target, "/")};
        if (which == 'k')
            found->kind = kind_in(part);
        else
            *(which == 'p' ? &found->project : which == 'n' ? &found->name : &found->rest) = part;
        if (part.size == 0 || (which == 'k' && !found->kind))
            return false;
        target += part.size;
        pattern = strchr(pattern, '}');
    }
    return !*target;
}

static const char *decode(bl_request *request, span part) {
    return part.start ? bl_percent_decode(&request->arena, part.start, part.size) : NULL;
}

static void find_route(bl_request *request) {
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    match found;
    for (const bl_route *route = bl_routes; route < bl_routes + bl_route_count; route++) {
        if (strcmp(route->method, method) == 0 && matches(route->pattern, request->target, &found)) {
            request->route = route;
            request->kind = found.kind;
            request->project_name = decode(request, found.project);
            request->name = decode(request, found.name);
            request->rest = decode(request, found.rest);
            return;
        }
    }
}

static bool refuse_route(bl_request *request) {
    const char *allowed = "";
    match found;
    for (const bl_route *route = bl_routes; route < bl_routes + bl_route_count; route++)
        if (matches(route->pattern, request->target, &found))
            allowed = bl_arena_print(&request->arena, "%s%s%s", allowed, *allowed ? ", " : "", route->method);
    if (!*allowed)
        return bl_reply_problem(request, 404, "unknown-route",
                                "There is no route %.200s. See " BL_ROUTE_PREFIX "/openapi.yaml.", request->target);
    bl_reply_problem(request, 405, "wrong-method", "This route takes %s.", allowed);
    bl_reply_header(request, "Allow", allowed);
    return false;
}

static bool refuse_role(bl_request *request) {
    const char *needed = "";
    for (int role = BL_ROLE_ADMIN; bl_role_names[role]; role++)
        if ((request->route->roles >> role) & 1U)
            needed = bl_arena_print(&request->arena, "%s%s\"%s\"", needed, *needed ? " or " : "", bl_role_names[role]);
    const char *role = bl_role_names[request->identity.role];
    return bl_reply_problem(request, 403, "wrong-role", "This needs the role %s%s, and yours is %s.", needed,
                            request->project_name ? "" : " for every project", role ? role : "none");
}

static bool authorise(bl_request *request) {
    bl_identity *identity = &request->identity;
    bool exists = true;
    if (request->project_name) {
        bl_db *db = bl_request_db(request);
        exists = bl_db_find_project(db, request->project_name, &request->project);
        identity->role = bl_identity_role_in(db, identity, exists ? request->project.id : BL_UNKNOWN_PROJECT);
        if (identity->role == BL_ROLE_NONE)
            return bl_reply_problem(request, 403, "wrong-project", "%s",
                                    identity->person ? "You have no role in this project."
                                                     : "This token is for another project.");
    }
    if (!((request->route->roles >> identity->role) & 1U))
        return refuse_role(request);
    if (!exists)
        return bl_reply_problem(request, 404, "unknown-project", "There is no project \"%.200s\".",
                                request->project_name);
    return !request->project_name || (bl_request_enter_branch(request) && bl_request_check_known(request));
}

static bool identify(bl_request *request) {
    return bl_request_identify(request, request->route && request->route->handle == bl_get_live);
}

/** BACKLOT_METRICS_TOKEN opens /metrics and nothing else. */
static bool has_metrics_token(const bl_request *request) {
    return request->route && request->route->handle == bl_get_metrics &&
           bl_auth_is_metrics_token(&request->server->auth, bl_request_bearer(request));
}

bool bl_request_admit(bl_request *request) {
    if (bl_request_answer_preflight(request))
        return false;
    find_route(request);
    bool is_open = request->route ? request->route->roles == BL_OPEN_ROUTE
                                  : !bl_text_starts_with(request->target, BL_ROUTE_PREFIX "/");
    is_open |= has_metrics_token(request);
    bool admitted =
        (is_open || identify(request)) && (request->route ? is_open || authorise(request) : refuse_route(request));
    if (request->arena.failed)
        admitted = bl_reply_no_memory(request);
    /* No read stays open while a body arrives or a worker is awaited. */
    return bl_request_end_read(request) && admitted;
}

void bl_request_run(bl_request *request) {
    if (!request->may_have_lost_rights || request->route->roles == BL_OPEN_ROUTE ||
        (identify(request) && authorise(request)))
        request->route->handle(request);
    bl_request_end_read(request);
    /* A pass can end with no write to the store. */
    request->reply.is_repeatable &= !request->has_pass;
    if (request->needs_worker && !request->is_on_worker)
        return;
    if (request->arena.failed || request->reply.text.failed || !request->reply.status)
        bl_reply_no_memory(request);
}

/* CORS, for the origins in --allow-origin. They send tokens: a cookie is never allowed across origins. */
#include "routes/request/origins.h"

#include <string.h>
#include <strings.h>

static const char *next_origin(const char *at) {
    at += strcspn(at, ", ");
    return at + strspn(at, ", ");
}

const char *bl_origins_find_fault(const char *origins) {
    for (const char *at = origins; at && *at; at = next_origin(at)) {
        size_t scheme = bl_text_starts_with(at, "https://") ? 8 : bl_text_starts_with(at, "http://") ? 7 : 0;
        size_t size = strcspn(at, ", ");
        if (!scheme || size == scheme || scheme + strcspn(at + scheme, ", /*?#@") != size)
            return at;
    }
    return NULL;
}

static const char *listed_origin(const bl_request *request) {
    const char *origin = bl_request_header(request, "Origin");
    for (const char *at = request->server->auth.origins; origin && at && *at; at = next_origin(at))
        if (strcspn(at, ", ") == strlen(origin) && strncasecmp(at, origin, strlen(origin)) == 0)
            return origin;
    return NULL;
}

bool bl_request_answer_preflight(bl_request *request) {
    if (strcmp(request->method, "OPTIONS") != 0 || !bl_request_header(request, "Access-Control-Request-Method"))
        return false;
    if (!listed_origin(request)) {
        bl_reply_problem(request, 403, "wrong-origin", "This origin is not in the server's --allow-origin.");
        return true;
    }
    request->reply.status = 204;
    bl_reply_header(request, "Access-Control-Allow-Methods", "GET, PUT, POST, PATCH, DELETE");
    bl_reply_header(request, "Access-Control-Allow-Headers", "Authorization, *");
    bl_reply_header(request, "Access-Control-Max-Age", "600");
    return true;
}

void bl_reply_add_cors(bl_request *request) {
    const bl_reply *reply = &request->reply;
    if (!request->server->auth.origins || reply->upgrades)
        return;
    for (int i = 0; i < reply->header_count; i++)
        if (strcmp(reply->headers[i][0], "Access-Control-Allow-Origin") == 0)
            return;
    bl_reply_header(request, "Vary", "Origin");
    const char *origin = listed_origin(request);
    if (origin) {
        bl_reply_header(request, "Access-Control-Allow-Origin", origin);
        bl_reply_header(request, "Access-Control-Expose-Headers", "*");
    }
}

#include "routes/request/credentials.h"

#include <string.h>
#include <strings.h>

static const char *session_key(bl_request *request) {
    static const char start[] = BL_SESSION_COOKIE "=";
    for (const char *at = bl_request_header(request, "Cookie"); at && *at; at += strcspn(at, ";")) {
        at += strspn(at, "; ");
        if (bl_text_starts_with(at, start))
            return bl_arena_copy(&request->arena, at + strlen(start), strcspn(at, ";") - strlen(start));
    }
    return NULL;
}

bool bl_request_check_origin(bl_request *request) {
    const char *origin = bl_request_header(request, "Origin"), *host = bl_request_header(request, "Host");
    const char *authority = origin ? strstr(origin, "://") : NULL;
    return (authority && host && strcasecmp(authority + 3, host) == 0) ||
           bl_reply_problem(request, 403, "wrong-origin",
                            "A session works only from this server's own pages. Send a token.");
}

bool bl_reply_bad_token(bl_request *request) {
    return bl_reply_problem(request, 401, "bad-token",
                            "This token is not known here. It may have expired, or been revoked.");
}

const char *bl_request_bearer(const bl_request *request) {
    static const char scheme[] = "Bearer ";
    const char *header = bl_request_header(request, "Authorization");
    if (!header || strncasecmp(header, scheme, strlen(scheme)) != 0)
        return NULL;
    return header + strlen(scheme) + strspn(header + strlen(scheme), " ");
}

bool bl_request_is_secure(const bl_request *request) {
    return request->server->has_tls || bl_text_equal(bl_request_header(request, "X-Forwarded-Proto"), "https");
}

bool bl_request_identify(bl_request *request, bool is_live) {
    bl_auth *auth = &request->server->auth;
    const char *token = bl_request_bearer(request);
    if (token)
        return bl_auth_by_token(auth, bl_request_db(request), token, &request->identity) || bl_reply_bad_token(request);
    const char *ticket = is_live ? bl_request_query(request, "ticket") : NULL;
    if (ticket)
        return bl_auth_by_ticket(auth, bl_request_db(request), ticket, &request->identity) ||
               bl_reply_problem(request, 401, "bad-ticket", "A ticket works once, within %d seconds. Ask for another.",
                                BL_TICKET_SECONDS);
    const char *key = session_key(request);
    if (!key)
        return bl_reply_problem(request, 401, "no-token",
                                "Send a token, as the header \"Authorization: Bearer TOKEN\".");
    if (!bl_auth_by_session(auth, bl_request_db(request), key, &request->identity))
        return bl_reply_problem(request, 401, "bad-token", "This session has ended. Sign in again.");
    /* A browser sends the cookie whichever page asks, and SameSite does not tell one port of a host from another. */
    return !request->route || (strcmp(request->route->method, "GET") == 0 && !is_live) ||
           bl_request_check_origin(request);
}

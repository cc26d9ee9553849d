/* Reading credentials from a request. */
#include "routes/request/credentials.h"

#include "routes/content/content.h"
#include "support/log.h"
#include "json/writer.h"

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
    return request->server->certificate || bl_text_equal(bl_request_header(request, "X-Forwarded-Proto"), "https");
}

bool bl_request_identify(bl_request *request) {
    bl_auth *auth = &request->server->auth;
    const char *token = bl_request_bearer(request);
    if (token)
        return bl_auth_by_token(auth, bl_request_db(request), token, &request->identity) || bl_reply_bad_token(request);
    bool is_live = request->route && request->route->handle == bl_get_live;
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

bool bl_request_needs_account(bl_request *request) {
    return (request->identity.person && !request->identity.token) ||
           bl_reply_problem(request, 409, "no-account", "This is for people who have signed in with a password.");
}

void bl_post_ticket(bl_request *request) {
    bl_secret ticket;
    if (!bl_auth_add_ticket(&request->server->auth, &request->identity, &ticket))
        return;
    bl_buffer *out = bl_reply_json(request, 201);
    bl_write_object(out, NULL);
    bl_write_text(out, "ticket", ticket.text);
    bl_write_text(out, "expires", bl_time_describe(bl_now() + (int64_t)BL_TICKET_SECONDS * 1000).text);
    bl_write_object_end(out);
}

void bl_check_name_length(bl_reader *reader, const char *key, const char *text) {
    if (text && bl_utf8_count(text, strlen(text)) > BL_LONGEST_NAME)
        bl_fault(reader, "limit", bl_field_place(reader->json->root, key), "A %s has at most %d characters.", key,
                 BL_LONGEST_NAME);
}

int64_t bl_request_named_project(bl_request *request, bl_reader *reader, const char *name) {
    bl_project project;
    if (!name)
        return 0;
    bl_db *db = bl_request_db(request);
    if (bl_db_find_project(db, name, &project) &&
        bl_identity_role_in(db, &request->identity, project.id) != BL_ROLE_NONE)
        return project.id;
    bl_fault(reader, "unknown-project", bl_field_place(reader->json->root, "project"), "There is no project \"%.80s\".",
             name);
    return 0;
}

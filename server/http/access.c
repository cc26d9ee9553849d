/* Credentials: reading them from a request, and the routes for sessions and tokens. */
#include "base/number.h"
#include "http/handlers.h"
#include "log.h"
#include "json/writer.h"

#include <string.h>
#include <strings.h>

enum { SESSION_SECONDS = 30 * 24 * 60 * 60 };

static const char *session_key(bl_request *request) {
    static const char start[] = BL_SESSION_COOKIE "=";
    for (const char *at = bl_request_header(request, "Cookie"); at && *at; at += strcspn(at, ";")) {
        at += strspn(at, "; ");
        if (bl_text_starts_with(at, start))
            return bl_arena_copy(&request->arena, at + strlen(start), strcspn(at, ";") - strlen(start));
    }
    return NULL;
}

static bool is_own_origin(const bl_request *request) {
    const char *origin = bl_request_header(request, "Origin"), *host = bl_request_header(request, "Host");
    const char *authority = origin ? strstr(origin, "://") : NULL;
    return authority && host && strcasecmp(authority + 3, host) == 0;
}

static bool refuse_origin(bl_request *request) {
    return bl_reply_problem(request, 403, "wrong-origin",
                            "A session works only from this server's own pages. Send a token.");
}

bool bl_request_identify(bl_request *request) {
    static const char scheme[] = "Bearer ";
    const bl_auth *auth = &request->server->auth;
    const char *header = bl_request_header(request, "Authorization");
    if (header && strncasecmp(header, scheme, strlen(scheme)) == 0) {
        const char *token = header + strlen(scheme);
        return bl_auth_by_token(auth, bl_request_db(request), token + strspn(token, " "), &request->identity) ||
               bl_reply_problem(request, 401, "bad-token", "This token is not known here. It may have been revoked.");
    }
    const char *key = session_key(request);
    if (!key)
        return bl_reply_problem(request, 401, "no-token",
                                "Send a token, as the header \"Authorization: Bearer TOKEN\".");
    if (!bl_auth_by_session(auth, bl_request_db(request), key, &request->identity))
        return bl_reply_problem(request, 401, "bad-token", "This session has ended. Sign in again.");
    /* A browser sends the cookie whichever page asks, and SameSite does not tell one port of a host from another. */
    bool only_reads =
        request->route && strcmp(request->route->method, "GET") == 0 && !bl_request_header(request, "Upgrade");
    return only_reads || !request->route || is_own_origin(request) || refuse_origin(request);
}

void bl_get_session(bl_request *request) {
    bl_buffer *out = bl_reply_json(request, 200);
    bl_write_object(out, NULL);
    bl_write_text(out, "name", request->identity.name);
    bl_write_text(out, "role", bl_role_names[request->identity.role]);
    bl_write_object_end(out);
}

static void set_cookie(bl_request *request, const char *key, int seconds) {
    const char *origin = bl_request_header(request, "Origin");
    bl_reply_header(request, "Set-Cookie",
                    bl_arena_print(&request->arena,
                                   BL_SESSION_COOKIE "=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Strict%s", key,
                                   seconds, origin && bl_text_starts_with(origin, "https:") ? "; Secure" : ""));
}

typedef struct sign_in {
    const cJSON *source;
    const char *token;
    bl_digest key_hash;
} sign_in;

static const bl_field sign_in_fields[] = {{"token", BL_TEXT, BL_AT(sign_in, token), .rules = BL_REQUIRED}};
static const bl_shape sign_in_shape = {"sign-in", BL_FIELDS(sign_in, sign_in_fields)};

static bool add_session(bl_db *db, void *context) {
    const sign_in *form = context;
    bl_digest token_hash = bl_secret_hash(form->token);
    bl_db_add_session(db, &form->key_hash, &token_hash, bl_now() + (int64_t)SESSION_SECONDS * 1000);
    return true;
}

void bl_post_session(bl_request *request) {
    bl_reader reader;
    sign_in form;
    bl_secret key;
    bl_store_fault fault;
    if (bl_request_header(request, "Origin") && !is_own_origin(request)) {
        refuse_origin(request);
    } else if (!bl_body_read(request, &reader, &sign_in_shape, &form)) {
        return;
    } else if (!bl_auth_by_token(&request->server->auth, bl_request_db(request), form.token, &request->identity)) {
        bl_reply_problem(request, 401, "bad-token", "This token is not known here. It may have been revoked.");
    } else if (bl_request_end_read(request) && bl_secret_create(&key)) {
        form.key_hash = bl_secret_hash(key.text);
        if (!bl_store_write(request->server->store, add_session, &form, &fault)) {
            bl_reply_fault(request, &fault);
            return;
        }
        bl_get_session(request);
        set_cookie(request, key.text, SESSION_SECONDS);
    }
}

static bool remove_session(bl_db *db, void *hash) {
    bl_db_remove_session(db, hash);
    return true;
}

void bl_delete_session(bl_request *request) {
    const char *key = session_key(request);
    bl_digest hash = bl_secret_hash(key ? key : "");
    bl_store_fault fault;
    if (!bl_store_write(request->server->store, remove_session, &hash, &fault)) {
        bl_reply_fault(request, &fault);
        return;
    }
    request->reply.status = 204;
    set_cookie(request, "", 0);
}

static void write_token(bl_buffer *out, const bl_token *token, const char *secret) {
    bl_write_object(out, NULL);
    bl_write_integer(out, "id", token->id);
    bl_write_text(out, "name", token->name);
    bl_write_text(out, "role", token->role);
    bl_write_text(out, "project", token->project_name);
    bl_write_text(out, "created", bl_time_describe(token->created).text);
    bl_write_optional_text(out, "token", secret);
    bl_write_object_end(out);
}

static bool list_token(void *context, const bl_token *token) {
    bl_page *page = context;
    if (!bl_page_admit(page, bl_arena_print(&page->request->arena, "%lld", (long long)token->id)))
        return false;
    write_token(page->out, token, NULL);
    return true;
}

void bl_list_tokens(bl_request *request) {
    bl_page page;
    int64_t from;
    if (!bl_page_start(request, &page, false) || !bl_page_from_number(&page, 0, &from))
        return;
    bl_db_list_tokens(bl_request_db(request), from, list_token, &page);
    bl_page_end(&page);
    bl_write_object_end(page.out);
}

typedef struct token_form {
    const cJSON *source;
    const char *name;
    bl_role role;
    const char *project;
} token_form;

static const bl_field token_fields[] = {
    {"name", BL_TEXT, BL_AT(token_form, name), .rules = BL_REQUIRED},
    {"role", BL_CHOICE, BL_AT(token_form, role), .rules = BL_REQUIRED, .choices = bl_role_names},
    {"project", BL_TEXT, BL_AT(token_form, project)},
};
static const bl_shape token_shape = {"token", BL_FIELDS(token_form, token_fields)};

void bl_post_token(bl_request *request) {
    bl_reader reader;
    token_form form;
    bl_project project = {0};
    if (!bl_body_read(request, &reader, &token_shape, &form))
        return;
    const cJSON *project_place = bl_field_place(form.source, "project");
    if (bl_utf8_count(form.name, strlen(form.name)) > BL_LONGEST_NAME)
        bl_fault(&reader, "limit", bl_field_place(form.source, "name"), "A name has at most %d characters.",
                 BL_LONGEST_NAME);
    if (form.project && form.role == BL_ROLE_ADMIN)
        bl_fault(&reader, "conflicting-keys", project_place,
                 "An administrator's token is for every project. Leave this out.");
    else if (form.project && !bl_db_find_project(bl_request_db(request), form.project, &project))
        bl_fault(&reader, "unknown-project", project_place, "There is no project \"%.80s\".", form.project);
    if (!bl_body_is_sound(request, &reader) || !bl_request_end_read(request))
        return;
    bl_token token = {0, form.name, bl_role_names[form.role], project.id, form.project};
    bl_secret secret;
    bl_store_fault fault;
    if (bl_auth_add_token(request->server->store, &token, &secret, &fault))
        write_token(bl_reply_json(request, 201), &token, secret.text);
    else
        bl_reply_fault(request, &fault);
}

/** Sets the id to 0 when there is no such token. */
static bool remove_token(bl_db *db, void *context) {
    int64_t *id = context;
    *id = bl_db_remove_token(db, *id) ? *id : 0;
    return true;
}

void bl_delete_token(bl_request *request) {
    int64_t id = 0;
    bl_store_fault fault;
    if (bl_integer_parse(request->name, &id) && !bl_store_write(request->server->store, remove_token, &id, &fault)) {
        bl_reply_fault(request, &fault);
    } else if (!id) {
        bl_reply_problem(request, 404, "unknown-token", "No token has the id \"%.80s\".", request->name);
    } else {
        bl_live_revoke(request->server->live, id);
        request->reply.status = 204;
    }
}

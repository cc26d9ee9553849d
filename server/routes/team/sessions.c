/* Signing in and out, and passwords. Nothing is hashed inside a read or a write. */
#include "routes/request/credentials.h"
#include "routes/team/accounts.h"
#include "routes/team/team.h"
#include "support/clock.h"
#include "json/writer.h"

#include <stdio.h>
#include <string.h>

enum { SESSION_SECONDS = 30 * 24 * 60 * 60 };

typedef struct sign_in {
    const bl_json_value *source;
    const char *token;
    const char *name;
    const char *password;
    const char *invitation;
    const char *current;

    bl_guesser guesser;
    bl_person person; /**< As it was when the password was checked. */
    bl_password_hash new_password;
    bl_secret key;
} sign_in;

static const bl_field sign_in_fields[] = {
    {"token", BL_TEXT, BL_AT(sign_in, token)},
    {"name", BL_TEXT, BL_AT(sign_in, name)},
    {"password", BL_TEXT, BL_AT(sign_in, password)},
    {"invitation", BL_TEXT, BL_AT(sign_in, invitation)},
};
static const bl_shape sign_in_shape = {"sign-in", BL_FIELDS(sign_in, sign_in_fields)};

static const bl_field change_fields[] = {
    {"current", BL_TEXT, BL_AT(sign_in, current), .rules = BL_REQUIRED},
    {"password", BL_TEXT, BL_AT(sign_in, password), .rules = BL_REQUIRED},
};
static const bl_shape change_shape = {"change of password", BL_FIELDS(sign_in, change_fields)};

void bl_get_session(bl_request *request) {
    const bl_identity *identity = &request->identity;
    bl_buffer *out = bl_reply_json(request, 200);
    bl_write_object(out, NULL);
    bl_write_text(out, "name", identity->name);
    bl_write_text(out, "role", bl_role_names[identity->role]);
    if (identity->person && !identity->token)
        bl_write_flag(out, "account", true);
    bl_write_object_end(out);
}

static void set_cookie(bl_request *request, const char *key, int seconds) {
    const char *origin = bl_request_header(request, "Origin");
    bool is_secure = bl_request_is_secure(request) || (origin && bl_text_starts_with(origin, "https:"));
    bl_reply_header(request, "Set-Cookie",
                    bl_arena_print(&request->arena,
                                   BL_SESSION_COOKIE "=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Strict%s", key,
                                   seconds, is_secure ? "; Secure" : ""));
}

static void admit(bl_request *request, bl_db *db, const bl_person *person) {
    bl_guesser guesser = bl_guesser_of(&request->arena, person->name, bl_request_address(request));
    request->identity = bl_identity_of_person(person);
    bl_db_note_sign_in(db, person->id);
    bl_guesser_admit(db, &guesser, person->id);
}

static bool start_session(bl_request *request, bl_db *db, void *context) {
    const sign_in *form = context;
    bl_session session = {.expires = bl_now() + (int64_t)SESSION_SECONDS * 1000};
    if (form->token) {
        session.token_hash = bl_secret_hash(form->token);
    } else {
        admit(request, db, &form->person);
        session.person = form->person.id;
    }
    bl_db_add_session(db, &form->key.hash, &session);
    bl_request_audit(request, db, "session.started", NULL, form->token ? "With a token." : "With a password.");
    bl_get_session(request);
    set_cookie(request, form->key.text, SESSION_SECONDS);
    return true;
}

/* Passwords. A name that has no account gets the same replies, after the same work. */

static bool count_guess(bl_request *request, bl_db *db, void *context) {
    sign_in *form = context;
    bl_db_find_person(db, form->name, &form->person);
    int wait = bl_guesser_try(db, &form->guesser, form->person.id);
    if (wait) {
        bl_reply_problem(request, 429, "too-many-attempts", "There were too many wrong passwords. Try again in %d s.",
                         wait);
        bl_reply_header(request, "Retry-After", bl_arena_print(&request->arena, "%d", wait));
        return false;
    }
    return true;
}

static bool refuse_password(bl_request *request, const sign_in *form) {
    /* A 401 would tell a page that its session has ended. */
    return form->current ? bl_reply_problem(request, 403, "bad-password", "The current password is wrong.")
                         : bl_reply_problem(request, 401, "bad-password", "The name or the password is wrong.");
}

static bool note_wrong_password(bl_request *request, bl_db *db, void *context) {
    const sign_in *form = context;
    snprintf(request->identity.name, sizeof request->identity.name, "%s", form->person.name);
    bl_request_audit(request, db, "session.refused", NULL, form->person.id ? "Wrong password." : "Unknown name.");
    refuse_password(request, form);
    return true;
}

static bool check_password(bl_request *request, sign_in *form, const char *password) {
    form->guesser = bl_guesser_of(&request->arena, form->name, bl_request_address(request));
    if (!bl_request_transact(request, count_guess, form))
        return false;
    if (bl_password_matches(password, &form->person.password, request->server->auth.password_cost))
        return true;
    bl_request_transact(request, note_wrong_password, form);
    return false;
}

/** The account may have been removed, or its password changed, while that was being checked. */
static bool password_still_holds(bl_request *request, bl_db *db, sign_in *form) {
    bl_password_hash checked = form->person.password;
    return (bl_db_read_person(db, form->person.id, &form->person) &&
            strcmp(form->person.password.text, checked.text) == 0) ||
           refuse_password(request, form);
}

static bool start_password_session(bl_request *request, bl_db *db, void *form) {
    return password_still_holds(request, db, form) && start_session(request, db, form);
}

static void check_new_password(bl_reader *reader, const sign_in *form) {
    if (!bl_password_is_usable(form->password))
        bl_fault(reader, "unusable-password", bl_field_place(form->source, "password"),
                 "A password has %d to %d characters.", BL_SHORTEST_PASSWORD, BL_LONGEST_PASSWORD);
}

static bool hash_new_password(bl_request *request, sign_in *form) {
    return bl_password_hash_new(form->password, request->server->auth.password_cost, &form->new_password) ||
           bl_reply_no_memory(request);
}

/* Invitations. */

static void check_new_name(bl_reader *reader, const char *name) {
    bool is_usable = name[strspn(name, ".")] && !bl_is_space(name[0]) && !bl_is_space(name[strlen(name) - 1]);
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        is_usable &= *at >= ' ' && *at != 0x7f;
    bl_check_name_length(reader, "name", name);
    if (!is_usable)
        bl_fault(reader, "unusable-name", bl_field_place(reader->json->root, "name"),
                 "A name is more than dots, has no control character, and doesn't start or end with a space.");
}

static bool find_invitation(bl_request *request, bl_db *db, const sign_in *form, bl_invitation *invitation) {
    bl_digest hash = bl_secret_hash(form->invitation);
    return bl_db_find_invitation(db, &hash, invitation) ||
           bl_reply_problem(request, 401, "bad-invitation",
                            "This link was used or withdrawn, or has expired. Ask for another.");
}

static bool use_invitation(bl_request *request, bl_db *db, void *context) {
    sign_in *form = context;
    bl_invitation invitation;
    if (!find_invitation(request, db, form, &invitation))
        return false;
    const char *project = invitation.project ? bl_arena_print(&request->arena, "%s", invitation.project_name) : NULL;
    if (invitation.person) {
        bl_db_read_person(db, invitation.person, &form->person);
        bl_db_set_password(db, invitation.person, &form->new_password, &form->key.hash);
        bl_db_end_delegations(db, invitation.person);
    } else {
        form->person = (bl_person){.role = project ? BL_ROLE_NONE : invitation.role, .password = form->new_password};
        snprintf(form->person.name, sizeof form->person.name, "%s", form->name);
        if (!bl_db_add_person(db, &form->person))
            return bl_reply_problem(request, 409, "exists", "The name \"%s\" is taken. Choose another.", form->name);
        bl_db_set_role(db, form->person.id, invitation.project, invitation.role);
    }
    bl_db_remove_invitation(db, invitation.id);
    request->identity = bl_identity_of_person(&form->person);
    bl_request_audit(request, db, invitation.person ? "password.reset" : "person.joined", project,
                     "With invitation %lld.%s", (long long)invitation.id,
                     invitation.person ? " Their sessions, tokens and invitations ended." : "");
    return start_session(request, db, form);
}

static void accept_invitation(bl_request *request, bl_reader *reader, sign_in *form) {
    bl_invitation invitation;
    check_new_name(reader, form->name);
    check_new_password(reader, form);
    if (find_invitation(request, bl_request_db(request), form, &invitation) && bl_body_is_valid(request, reader) &&
        bl_request_end_read(request) && hash_new_password(request, form) &&
        bl_request_transact(request, use_invitation, form) && invitation.person)
        bl_live_review(request->server->live, 0, invitation.person);
}

/* The routes. */

static const bl_field check_fields[] = {{"invitation", BL_TEXT, BL_AT(sign_in, invitation), .rules = BL_REQUIRED}};
static const bl_shape check_shape = {"check of an invitation", BL_FIELDS(sign_in, check_fields)};

void bl_check_invitation(bl_request *request) {
    bl_reader reader;
    sign_in form = {0};
    if (bl_body_read(request, &reader, &check_shape, &form) &&
        find_invitation(request, bl_request_db(request), &form, &(bl_invitation){0}))
        request->reply.status = 204;
}

void bl_post_session(bl_request *request) {
    bl_reader reader;
    sign_in form = {0};
    if ((bl_request_header(request, "Origin") && !bl_request_check_origin(request)) ||
        !bl_body_read(request, &reader, &sign_in_shape, &form))
        return;
    if (form.token ? form.name || form.password || form.invitation : !form.name || !form.password) {
        bl_fault(&reader, "conflicting-keys", form.source, "Send either \"token\", or \"name\" and \"password\".");
        bl_body_is_valid(request, &reader);
    } else if (!bl_secret_create(&form.key)) {
        bl_reply_no_memory(request);
    } else if (form.invitation) {
        accept_invitation(request, &reader, &form);
    } else if (!form.token) {
        if (check_password(request, &form, form.password))
            bl_request_transact(request, start_password_session, &form);
    } else if (!bl_auth_by_token(&request->server->auth, bl_request_db(request), form.token, &request->identity)) {
        bl_reply_bad_token(request);
    } else if (request->identity.ceiling == BL_ROLE_GAME) {
        /* The token is public, and each session costs a row and an entry of the audit log, which is kept for good. */
        bl_reply_problem(request, 403, "wrong-role", "A game's token can't sign in. Send it with each request.");
    } else {
        bl_request_transact(request, start_session, &form);
    }
}

static const bl_field login_fields[] = {
    {"name", BL_TEXT, BL_AT(sign_in, name), .rules = BL_REQUIRED},
    {"password", BL_TEXT, BL_AT(sign_in, password), .rules = BL_REQUIRED},
};
static const bl_shape login_shape = {"login", BL_FIELDS(sign_in, login_fields)};

static bool log_in(bl_request *request, bl_db *db, void *context) {
    sign_in *form = context;
    if (!password_still_holds(request, db, form))
        return false;
    admit(request, db, &form->person);
    return bl_add_login_token(request, db);
}

void bl_post_login(bl_request *request) {
    bl_reader reader;
    sign_in form = {0};
    if ((!bl_request_header(request, "Origin") || bl_request_check_origin(request)) &&
        bl_body_read(request, &reader, &login_shape, &form) && check_password(request, &form, form.password))
        bl_request_transact(request, log_in, &form);
}

static bool end_session(bl_request *request, bl_db *db, void *context) {
    (void)context;
    bl_db_remove_session(db, &request->identity.session);
    bl_request_audit(request, db, "session.ended", NULL, "Signed out.");
    return true;
}

void bl_delete_session(bl_request *request) {
    const bl_identity *identity = &request->identity;
    if (identity->session.hex[0]) {
        if (!bl_request_transact(request, end_session, NULL))
            return;
        bl_live_review_session(request->server->live, identity);
    }
    request->reply.status = 204;
    set_cookie(request, "", 0);
}

static bool change_password(bl_request *request, bl_db *db, void *context) {
    sign_in *form = context;
    if (!password_still_holds(request, db, form))
        return false;
    bl_db_set_password(db, form->person.id, &form->new_password, &request->identity.session);
    bl_guesser_admit(db, &form->guesser, form->person.id);
    bl_request_audit(request, db, "password.changed", NULL, "Their other sessions ended.");
    request->reply.status = 204;
    return true;
}

void bl_put_password(bl_request *request) {
    bl_reader reader;
    sign_in form = {0};
    if (!bl_request_needs_account(request) || !bl_body_read(request, &reader, &change_shape, &form))
        return;
    form.name = request->identity.name;
    check_new_password(&reader, &form);
    if (bl_body_is_valid(request, &reader) && check_password(request, &form, form.current) &&
        hash_new_password(request, &form) && bl_request_transact(request, change_password, &form))
        bl_live_review(request->server->live, 0, form.person.id);
}

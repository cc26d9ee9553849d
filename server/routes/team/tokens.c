/* Tokens: all of them for administrators, and each person's own. */
#include "base/number.h"
#include "routes/team/accounts.h"
#include "routes/team/team.h"
#include "store/branches.h"
#include "store/releases.h"
#include "support/clock.h"
#include "json/writer.h"

/** A stored game's token may lack the project or the channel that a new one must name. */
static const char *warning_about(const bl_token *token) {
    if (token->role != BL_ROLE_GAME || (token->project && token->channel))
        return NULL;
    return token->channel   ? "It reads this channel in every project."
           : token->project ? "It reads the project's unreleased files."
                            : "It reads the unreleased files of every project.";
}

static void write_token(bl_buffer *out, const bl_token *token, const char *secret) {
    bl_write_object(out, NULL);
    bl_write_integer(out, "id", token->id);
    bl_write_text(out, "name", token->name);
    bl_write_text(out, "role", bl_role_names[token->role]);
    bl_write_text(out, "project", token->project_name);
    bl_write_text(out, "created", bl_time_describe(token->created).text);
    if (token->expires)
        bl_write_text(out, "expires", bl_time_describe(token->expires).text);
    bl_write_optional_text(out, "channel", token->channel || token->role != BL_ROLE_GAME ? token->channel : "head");
    bl_write_optional_text(out, "branch", token->branch);
    bl_write_optional_text(out, "warning", warning_about(token));
    bl_write_optional_text(out, "person", token->person_name);
    bl_write_optional_text(out, "token", secret);
    bl_write_object_end(out);
}

static void audit_token(bl_request *request, bl_db *db, const char *action, const bl_token *token) {
    bl_request_audit(request, db, action, token->project_name, "Token %lld, \"%s\", %s.", (long long)token->id,
                     token->name, bl_role_names[token->role]);
}

static bool list_token(void *context, const bl_token *token) {
    bl_page *page = context;
    if (!bl_page_admit_number(page, token->id))
        return false;
    write_token(page->out, token, NULL);
    return true;
}

static void list_tokens(bl_request *request, int64_t person) {
    bl_page page;
    int64_t from;
    if (!bl_page_start(request, &page, false) || !bl_page_from_number(&page, 0, &from))
        return;
    bl_db_list_tokens(bl_request_db(request), person, from, list_token, &page);
    bl_page_end(&page);
    bl_write_object_end(page.out);
}

typedef struct token_form {
    const bl_json_value *source;
    const char *name;
    bl_role role;
    const char *project;
    const char *channel, *branch;
    int expires_in;
} token_form;

static const bl_field token_fields[] = {
    {"name", BL_TEXT, BL_AT(token_form, name), .rules = BL_REQUIRED},
    {"role", BL_CHOICE, BL_AT(token_form, role), .rules = BL_REQUIRED, .choices = bl_role_names},
    {"project", BL_TEXT, BL_AT(token_form, project)},
    {"channel", BL_TEXT, BL_AT(token_form, channel)},
    {"branch", BL_TEXT, BL_AT(token_form, branch)},
    {"expiresIn", BL_INTEGER, BL_AT(token_form, expires_in), .rules = BL_POSITIVE},
};
static const bl_shape token_shape = {"token", BL_FIELDS(token_form, token_fields)};

static void keep_best_role(void *context, const char *project, bl_role role) {
    (void)project;
    bl_role *best = context;
    *best = role < *best ? role : *best;
}

/** Each use is bounded by the person's role anyway. This refuses a token that could never do what its role says. */
static void check_own_role(bl_request *request, bl_reader *reader, const bl_token *token) {
    bl_db *db = bl_request_db(request);
    bl_role best = bl_identity_role_in(db, &request->identity, token->project);
    if (!token->project)
        bl_db_list_roles(db, token->person, keep_best_role, &best);
    if (bl_role_within(token->role, best) != token->role)
        bl_fault(reader, "wrong-role", bl_field_place(reader->json->root, "role"),
                 "A token with the role \"%s\" may do more than you may.", bl_role_names[token->role]);
}

/** Whoever has a copy of the game has its token, so what it reads is never left to a default. */
static void check_game_token(bl_request *request, bl_reader *reader, const bl_token *token) {
    const bl_json_value *root = reader->json->root;
    if (!token->project_name)
        bl_fault(reader, "missing", root, "A game's token needs \"project\", the only one that it may read.");
    if (!token->channel)
        bl_fault(reader, "missing", root,
                 "A game's token needs \"channel\", the only one that it may read. \"head\" gives it unreleased "
                 "files, so name that only for a build that stays in the team.");
    else if (token->project && !bl_text_equal(token->channel, "head") &&
             !bl_db_find_channel(bl_request_db(request), token->project, token->channel, &request->arena,
                                 &(bl_channel){0}))
        bl_fault(reader, "unknown-channel", bl_field_place(root, "channel"),
                 "There is no channel \"%.80s\". Promote a release to it first.", token->channel);
}

static void check_branch(bl_request *request, bl_reader *reader, const bl_token *token) {
    const bl_json_value *place = bl_field_place(reader->json->root, "branch");
    bl_db *db = bl_request_db(request);
    bl_project project;
    if (token->role != BL_ROLE_GAME || !bl_text_equal(token->channel, "head"))
        bl_fault(reader, "conflicting-keys", place,
                 "Only a game's token for the channel \"head\" is bound to a branch.");
    else if (bl_db_read_branch(db, token->project, &project) &&
             !bl_db_find_branch(db, &project, token->branch, &project))
        bl_fault(reader, "unknown-branch", place, "There is no branch \"%.100s\".", token->branch);
}

static bool add_token(bl_request *request, bl_db *db, void *token) {
    bl_secret secret;
    if (!bl_secret_create(&secret))
        return bl_reply_no_memory(request);
    bl_db_add_token(db, &secret.hash, token);
    audit_token(request, db, "token.created", token);
    write_token(bl_reply_json(request, 201), token, secret.text);
    return true;
}

bool bl_add_login_token(bl_request *request, bl_db *db) {
    enum { DAYS = 90 };
    const bl_identity *identity = &request->identity;
    bl_token token = {.name = "Command line",
                      .role = identity->role < BL_ROLE_VIEWER ? identity->role : BL_ROLE_VIEWER,
                      .expires = bl_now() + (int64_t)DAYS * 24 * 60 * 60 * 1000,
                      .person = identity->person,
                      .person_name = identity->name};
    bl_db_list_roles(db, token.person, keep_best_role, &token.role);
    return add_token(request, db, &token);
}

static void post_token(bl_request *request, int64_t person) {
    bl_reader reader;
    token_form form;
    if (!bl_body_read(request, &reader, &token_shape, &form))
        return;
    bl_token token = {
        .name = form.name,
        .role = form.role,
        .project_name = form.project,
        .expires = form.expires_in ? bl_now() + (int64_t)form.expires_in * 1000 : 0,
        .channel = form.channel,
        .branch = bl_text_equal(form.branch, BL_MAIN) ? NULL : form.branch,
        .person = person,
        .person_name = person ? request->identity.name : NULL,
    };
    bl_check_name_length(&reader, "name", form.name);
    if (form.project && form.role == BL_ROLE_ADMIN)
        bl_fault(&reader, "conflicting-keys", bl_field_place(form.source, "project"),
                 "An administrator's token is for every project. Leave this out.");
    else
        token.project = bl_request_named_project(request, &reader, form.project);
    if (form.role == BL_ROLE_GAME)
        check_game_token(request, &reader, &token);
    else if (form.channel)
        bl_fault(&reader, "conflicting-keys", bl_field_place(form.source, "channel"),
                 "Only a game's token is bound to a channel. Leave this out.");
    if (token.branch)
        check_branch(request, &reader, &token);
    if (person)
        check_own_role(request, &reader, &token);
    if (bl_body_is_valid(request, &reader))
        bl_request_transact(request, add_token, &token);
}

typedef struct revocation {
    bl_request *request;
    bl_db *db;
    int64_t owner;
    int64_t id;
    bool was_found;
    int64_t person;
} revocation;

static bool note_revocation(void *context, const bl_token *token) {
    revocation *r = context;
    r->was_found = token->id == r->id;
    r->person = token->person;
    if (r->was_found)
        audit_token(r->request, r->db, "token.revoked", token);
    return false;
}

static bool remove_token(bl_request *request, bl_db *db, void *context) {
    revocation *r = context;
    r->db = db;
    if (r->id || bl_integer_parse(request->name, &r->id))
        bl_db_list_tokens(db, r->owner, r->id, note_revocation, r);
    if (!r->was_found)
        return bl_reply_problem(request, 404, "unknown-token", "No token has the id \"%.80s\".",
                                request->name ? request->name : "");
    bool had_admin = bl_db_has_admin(db);
    bl_db_remove_token(db, r->id);
    if (had_admin && !bl_db_has_admin(db) && !request->server->auth.admin_hash.hex[0])
        return bl_reply_problem(request, 409, "last-admin",
                                "This would leave no administrator. Invite one, or make another token, first.");
    request->reply.status = 204;
    return true;
}

/** With 0 for `id`, the route names the token. */
static void delete_token(bl_request *request, int64_t owner, int64_t id) {
    revocation r = {.request = request, .owner = owner, .id = id};
    if (bl_request_transact(request, remove_token, &r))
        bl_live_review(request->server->live, r.id, r.person);
}

void bl_list_tokens(bl_request *request) {
    list_tokens(request, 0);
}

void bl_post_token(bl_request *request) {
    post_token(request, 0);
}

void bl_delete_token(bl_request *request) {
    delete_token(request, 0, 0);
}

void bl_list_own_tokens(bl_request *request) {
    if (bl_request_needs_account(request))
        list_tokens(request, request->identity.person);
}

void bl_post_own_token(bl_request *request) {
    if (bl_request_needs_account(request))
        post_token(request, request->identity.person);
}

void bl_delete_own_token(bl_request *request) {
    if (bl_request_needs_account(request))
        delete_token(request, request->identity.person, 0);
}

void bl_delete_login(bl_request *request) {
    const bl_identity *identity = &request->identity;
    if (identity->token && identity->person)
        delete_token(request, identity->person, identity->token);
    else
        bl_reply_problem(request, 409, "no-login", "Only a person's own token can revoke itself.");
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

/* Making and withdrawing invitations. sessions.c accepts them. */
#include "base/number.h"
#include "base/url.h"
#include "routes/request/credentials.h"
#include "routes/team/accounts.h"
#include "routes/team/team.h"
#include "support/clock.h"
#include "json/writer.h"

enum { USUAL_SECONDS = 7 * 24 * 60 * 60 };

/** Leaves the object open. */
static void write_invitation(bl_buffer *out, const bl_invitation *invitation) {
    bl_write_object(out, NULL);
    bl_write_integer(out, "id", invitation->id);
    bl_write_text(out, "role", bl_role_names[invitation->role]);
    bl_write_text(out, "project", invitation->project_name);
    bl_write_text(out, "person", invitation->person_name);
    bl_write_text(out, "note", invitation->note);
    bl_write_text(out, "author", invitation->author);
    bl_write_text(out, "expires", bl_time_describe(invitation->expires).text);
}

static bool list_invitation(void *context, const bl_invitation *invitation) {
    bl_page *page = context;
    if (!bl_page_admit_number(page, invitation->id))
        return false;
    write_invitation(page->out, invitation);
    bl_write_object_end(page->out);
    return true;
}

void bl_list_invitations(bl_request *request) {
    bl_page page;
    int64_t from;
    if (!bl_page_start(request, &page, false) || !bl_page_from_number(&page, 0, &from))
        return;
    bl_db_list_invitations(bl_request_db(request), from, list_invitation, &page);
    bl_page_end(&page);
    bl_write_object_end(page.out);
}

typedef struct invitation_form {
    const bl_json_value *source;
    bl_role role;
    const char *project;
    const char *person;
    const char *note;
    int expires_in;
} invitation_form;

static const bl_field invitation_fields[] = {
    {"role", BL_CHOICE, BL_AT(invitation_form, role), .fallback = BL_ROLE_NONE, .choices = bl_person_role_names},
    {"project", BL_TEXT, BL_AT(invitation_form, project)},
    {"person", BL_TEXT, BL_AT(invitation_form, person)},
    {"note", BL_TEXT, BL_AT(invitation_form, note), .fallback_text = ""},
    {"expiresIn", BL_INTEGER, BL_AT(invitation_form, expires_in), .rules = BL_POSITIVE, .fallback = USUAL_SECONDS},
};
static const bl_shape invitation_shape = {"invitation", BL_FIELDS(invitation_form, invitation_fields)};

/** The secret is in the fragment, which a browser sends to no server and so to no log. */
static void write_link(bl_request *request, bl_buffer *out, const char *secret, const char *name) {
    const char *host = bl_request_header(request, "Host"), *origin = bl_request_header(request, "Origin");
    bool is_secure = bl_request_is_secure(request) ||
                     (origin && request->identity.session.hex[0] && bl_text_starts_with(origin, "https:"));
    bl_buffer link = {0};
    bl_buffer_print(&link, "%s://%s/#invitation=%s", is_secure ? "https" : "http", host ? host : "localhost", secret);
    if (name) {
        bl_buffer_add(&link, "&name=");
        bl_percent_encode(&link, name);
    }
    request->arena.failed |= link.failed;
    bl_write_text(out, "link", bl_buffer_text(&link));
    bl_buffer_free(&link);
}

static bool add_invitation(bl_request *request, bl_db *db, void *context) {
    bl_invitation *invitation = context;
    bl_secret secret;
    bl_person person;
    if (invitation->person && !bl_db_read_person(db, invitation->person, &person))
        return bl_reply_problem(request, 422, "unknown-person", "That account has just been removed.");
    if (!bl_secret_create(&secret))
        return bl_reply_no_memory(request);
    bl_db_add_invitation(db, &secret.hash, bl_identity_owner(&request->identity), invitation);
    bl_request_audit(request, db, "invitation.created", invitation->project_name, "Invitation %lld, %s %s.",
                     (long long)invitation->id, invitation->person ? "for the password of" : "as",
                     invitation->person ? invitation->person_name : bl_role_names[invitation->role]);
    bl_buffer *out = bl_reply_json(request, 201);
    write_invitation(out, invitation);
    bl_write_text(out, "invitation", secret.text);
    write_link(request, out, secret.text, invitation->person_name);
    bl_write_object_end(out);
    return true;
}

void bl_post_invitation(bl_request *request) {
    bl_reader reader;
    invitation_form form;
    bl_person person = {0};
    if (!bl_body_read(request, &reader, &invitation_shape, &form))
        return;
    if (form.person ? form.role != BL_ROLE_NONE || form.project : form.role == BL_ROLE_NONE)
        bl_fault(&reader, "conflicting-keys", form.source,
                 "Send either \"role\", to invite somebody, or \"person\", to let them set a new password.");
    else if (form.person && !bl_db_find_person(bl_request_db(request), form.person, &person))
        bl_fault(&reader, "unknown-person", bl_field_place(form.source, "person"), "Nobody has the name \"%.200s\".",
                 form.person);
    bl_check_name_length(&reader, "note", form.note);
    bl_invitation invitation = {
        .role = form.role,
        .project = bl_request_named_project(request, &reader, form.project),
        .person = person.id,
        .expires = bl_now() + (int64_t)form.expires_in * 1000,
        .project_name = form.project,
        .person_name = person.id ? person.name : NULL,
        .note = form.note,
        .author = request->identity.name,
    };
    if (bl_body_is_valid(request, &reader))
        bl_request_transact(request, add_invitation, &invitation);
}

static bool remove_invitation(bl_request *request, bl_db *db, void *context) {
    (void)context;
    int64_t id;
    if (!bl_integer_parse(request->name, &id) || !bl_db_remove_invitation(db, id))
        return bl_reply_problem(request, 404, "unknown-invitation", "No invitation has the id \"%.80s\".",
                                request->name);
    bl_request_audit(request, db, "invitation.withdrawn", NULL, "Invitation %lld.", (long long)id);
    request->reply.status = 204;
    return true;
}

void bl_delete_invitation(bl_request *request) {
    bl_request_transact(request, remove_invitation, NULL);
}

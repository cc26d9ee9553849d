/* Accounts and their roles: for every project, or as members of one. */
#include "routes/team/accounts.h"
#include "routes/team/team.h"
#include "support/clock.h"
#include "json/writer.h"

static void write_role(void *out, const char *project, bl_role role) {
    bl_write_text(out, project, bl_role_names[role]);
}

static void write_person(bl_buffer *out, bl_db *db, const bl_person *person) {
    bl_write_object(out, NULL);
    bl_write_text(out, "name", person->name);
    bl_write_text(out, "role", bl_role_names[person->role]);
    bl_write_object(out, "projects");
    bl_db_list_roles(db, person->id, write_role, out);
    bl_write_object_end(out);
    bl_write_text(out, "created", bl_time_describe(person->created).text);
    bl_write_text(out, "lastSignIn", bl_time_describe(person->last_sign_in).text);
    bl_write_object_end(out);
}

static void write_member(bl_buffer *out, bl_db *db, const bl_person *person, int64_t project) {
    bool is_inherited;
    bl_role role = bl_person_role_in(db, person->id, project, &is_inherited);
    bl_write_object(out, NULL);
    bl_write_text(out, "name", person->name);
    bl_write_text(out, "role", bl_role_names[role]);
    bl_write_flag(out, "inherited", is_inherited);
    bl_write_object_end(out);
}

static bool list_person(void *context, const bl_person *person) {
    bl_page *page = context;
    if (!bl_page_admit(page, person->name))
        return false;
    write_person(page->out, bl_request_db(page->request), person);
    return true;
}

static bool list_member(void *context, const bl_person *person) {
    bl_page *page = context;
    bl_db *db = bl_request_db(page->request);
    bool is_inherited;
    if (bl_person_role_in(db, person->id, page->request->project.id, &is_inherited) == BL_ROLE_NONE)
        return true;
    if (!bl_page_admit(page, person->name))
        return false;
    write_member(page->out, db, person, page->request->project.id);
    return true;
}

static void list(bl_request *request, bool (*visit)(void *context, const bl_person *person)) {
    bl_page page;
    if (!bl_page_start(request, &page, false))
        return;
    bl_db_list_people(bl_request_db(request), page.from, visit, &page);
    bl_page_end(&page);
    bl_write_object_end(page.out);
}

void bl_list_people(bl_request *request) {
    list(request, list_person);
}

void bl_list_members(bl_request *request) {
    list(request, list_member);
}

typedef struct role_form {
    const bl_json_value *source;
    bl_role role;
    bl_person person;
} role_form;

static const bl_field member_fields[] = {
    {"role", BL_CHOICE, BL_AT(role_form, role), .rules = BL_REQUIRED, .choices = bl_person_role_names}};
static const bl_shape member_shape = {"member", BL_FIELDS(role_form, member_fields)};

static bool find_person(bl_request *request, bl_db *db, bl_person *person) {
    return bl_db_find_person(db, request->name, person) ||
           bl_reply_problem(request, 404, "unknown-person", "Nobody has the name \"%.200s\".", request->name);
}

/** Call it after the change. A token that is nobody's own may remove the last such account, since it remains itself. */
static bool leaves_an_admin(bl_request *request, bl_db *db) {
    return !request->identity.person || bl_db_has_admin_account(db) ||
           bl_reply_problem(request, 409, "last-admin",
                            "This would leave no administrator. Give somebody else that role first.");
}

/** Wherever the person may no longer approve. */
static void withdraw_approvals(bl_db *db, int64_t person) {
    bl_owner_id owner = bl_owner_id_of(person, 0);
    for (int64_t project = 0; (project = bl_db_next_approved_project(db, owner, project)) != 0;)
        if (bl_person_role_in(db, person, project, &(bool){false}) > BL_ROLE_EDITOR)
            bl_db_remove_approvals_by(db, owner, project);
}

/** In the request's project, or for every project when it has none. */
static bool set_role(bl_request *request, bl_db *db, void *context) {
    role_form *form = context;
    int64_t project = request->project.id;
    if (!find_person(request, db, &form->person))
        return false;
    bl_role before = bl_db_own_role(db, form->person.id, project);
    bl_db_set_role(db, form->person.id, project, form->role);
    withdraw_approvals(db, form->person.id);
    if (!project && !leaves_an_admin(request, db))
        return false;
    if (before != form->role)
        bl_request_audit(request, db, "role.changed", request->project_name, "%s: from %s to %s.", form->person.name,
                         before == BL_ROLE_NONE ? "none" : bl_role_names[before],
                         form->role == BL_ROLE_NONE ? "none" : bl_role_names[form->role]);
    if (!project) {
        form->person.role = form->role;
        write_person(bl_reply_json(request, 200), db, &form->person);
    } else if (form->role != BL_ROLE_NONE) {
        write_member(bl_reply_json(request, 200), db, &form->person, project);
    } else {
        request->reply.status = 204;
    }
    return true;
}

static bool remove_person(bl_request *request, bl_db *db, void *context) {
    role_form *form = context;
    if (!find_person(request, db, &form->person))
        return false;
    bl_db_remove_person(db, form->person.id);
    bl_request_audit(request, db, "person.removed", NULL, "%s", form->person.name);
    request->reply.status = 204;
    return leaves_an_admin(request, db);
}

static void change(bl_request *request, bl_request_work work, role_form *form) {
    if (bl_request_transact(request, work, form))
        bl_live_review(request->server->live, 0, form->person.id);
}

void bl_patch_person(bl_request *request) {
    bl_json json;
    if (!bl_body_read_json(request, &json))
        return;
    /* The field tables have no null, which here takes the role away. */
    const bl_json_value *role = bl_json_member(json.root, "role");
    if (bl_json_is(role, BL_JSON_NULL) && json.root->first == role && !role->next)
        change(request, set_role, &(role_form){.role = BL_ROLE_NONE});
    else
        bl_put_member(request);
}

void bl_delete_person(bl_request *request) {
    change(request, remove_person, &(role_form){0});
}

void bl_put_member(bl_request *request) {
    bl_reader reader;
    role_form form;
    if (bl_body_read(request, &reader, &member_shape, &form))
        change(request, set_role, &form);
}

void bl_delete_member(bl_request *request) {
    change(request, set_role, &(role_form){.role = BL_ROLE_NONE});
}

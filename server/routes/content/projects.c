#include "routes/content/content.h"
#include "support/clock.h"
#include "json/writer.h"

#include <string.h>

static void write_project(bl_buffer *out, const bl_project *project, bl_role role) {
    bl_write_object(out, NULL);
    bl_write_text(out, "id", project->name);
    bl_write_integer(out, "seq", project->seq);
    bl_write_text(out, "created", bl_time_describe(project->created).text);
    if (project->oldest)
        bl_write_integer(out, "oldest", project->oldest);
    bl_write_text(out, "role", bl_role_names[role]);
    bl_write_object_end(out);
}

static bool list_project(void *context, const bl_project *project) {
    bl_page *page = context;
    bl_role role = bl_identity_role_in(bl_request_db(page->request), &page->request->identity, project->id);
    if (role == BL_ROLE_NONE)
        return true;
    if (!bl_page_admit(page, project->name))
        return false;
    write_project(page->out, project, role);
    return true;
}

void bl_list_projects(bl_request *request) {
    bl_page page;
    if (!bl_page_start(request, &page, false))
        return;
    bl_db_list_projects(bl_request_db(request), page.from, list_project, &page);
    bl_page_end(&page);
    bl_write_object_end(page.out);
}

void bl_get_project(bl_request *request) {
    bl_project_state own;
    if (!bl_request_find_state(request, NULL, &own))
        return;
    request->project.seq = own.seq;
    request->project.oldest = bl_db_project_oldest(bl_request_db(request), request->project.id);
    write_project(bl_reply_json(request, 200), &request->project, request->identity.role);
}

typedef struct project_form {
    const bl_json_value *source;
    const char *id;
} project_form;

static const bl_field project_fields[] = {{"id", BL_TEXT, BL_AT(project_form, id), .rules = BL_REQUIRED}};
static const bl_shape project_shape = {"project", BL_FIELDS(project_form, project_fields)};

static bool is_project_id(const char *id) {
    size_t size = strspn(id, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.");
    return !id[size] && size <= BL_LONGEST_NAME && !strchr("_-.", id[0]);
}

static bool add_project(bl_request *request, bl_db *db, void *context) {
    const project_form *form = context;
    bl_project added;
    if (!bl_db_add_project(db, form->id, &added))
        return bl_reply_problem(request, 409, "exists",
                                "There is a project \"%s\" already, in this or another letter case.", form->id);
    bl_request_audit(request, db, "project.created", form->id, "%s", form->id);
    write_project(bl_reply_json(request, 201), &added, request->identity.role);
    bl_reply_header(request, "Location", bl_arena_print(&request->arena, "/api/v1/projects/%s", form->id));
    return true;
}

void bl_post_project(bl_request *request) {
    bl_reader reader;
    project_form form;
    if (request->identity.project) {
        bl_reply_problem(request, 403, "wrong-project", "This token is for one project, so it can't create another.");
        return;
    }
    if (!bl_body_read(request, &reader, &project_shape, &form))
        return;
    if (!is_project_id(form.id))
        bl_fault(&reader, "unusable-name", bl_field_place(form.source, "id"),
                 "A project's id has up to %d of a-z, A-Z, 0-9, \"_\", \"-\" and \".\", and starts with a letter or a "
                 "digit.",
                 BL_LONGEST_NAME);
    if (bl_body_is_valid(request, &reader))
        bl_request_transact(request, add_project, &form);
}

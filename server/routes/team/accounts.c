#include "routes/team/accounts.h"

#include <string.h>

const char *const bl_person_role_names[] = {"admin", "editor", "viewer", NULL};

bool bl_request_needs_account(bl_request *request) {
    return (request->identity.person && !request->identity.token) ||
           bl_reply_problem(request, 409, "no-account", "This is for people who have signed in with a password.");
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

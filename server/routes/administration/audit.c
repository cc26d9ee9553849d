#include "routes/request/credentials.h"
#include "support/log.h"
#include "json/writer.h"

#include <string.h>

/** A proxy adds its client's address at the end. The client can forge what comes before that. */
const char *bl_request_address(bl_request *request) {
    const char *chain = request->server->auth.is_behind_proxy ? bl_request_header(request, "X-Forwarded-For") : NULL;
    if (!chain)
        return request->address[0] ? request->address : NULL;
    const char *last = strrchr(chain, ',');
    last = last ? last + 1 : chain;
    last += strspn(last, " ");
    size_t size = strspn(last, "0123456789abcdefABCDEF.:");
    return size && size < sizeof request->address ? bl_arena_copy(&request->arena, last, size) : NULL;
}

void bl_request_audit(bl_request *request, bl_db *db, const char *action, const char *project, const char *format,
                      ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *detail = bl_arena_print_list(&request->arena, format, arguments);
    va_end(arguments);
    bl_db_add_audit(
        db, &(bl_audit_entry){0, 0, request->identity.name, bl_request_address(request), action, project, detail});
}

static bool list_entry(void *context, const bl_audit_entry *entry) {
    bl_page *page = context;
    if (!bl_page_admit_number(page, entry->id))
        return false;
    bl_write_object(page->out, NULL);
    bl_write_integer(page->out, "id", entry->id);
    bl_write_text(page->out, "time", bl_time_describe(entry->time).text);
    bl_write_text(page->out, "actor", entry->actor);
    bl_write_text(page->out, "address", entry->address);
    bl_write_text(page->out, "action", entry->action);
    bl_write_text(page->out, "project", entry->project);
    bl_write_text(page->out, "detail", entry->detail);
    bl_write_object_end(page->out);
    return true;
}

void bl_list_audit(bl_request *request) {
    bl_page page;
    bl_audit_entry like = {.actor = bl_request_query(request, "actor"),
                           .action = bl_request_query(request, "action"),
                           .project = bl_request_query(request, "project")};
    if (!bl_page_start(request, &page, false) || !bl_page_from_number(&page, INT64_MAX, &like.id))
        return;
    bl_db_list_audit(bl_request_db(request), &like, list_entry, &page);
    bl_page_end(&page);
    bl_write_object_end(page.out);
}

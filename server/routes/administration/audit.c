#include "routes/administration/administration.h"
#include "support/clock.h"
#include "json/writer.h"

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

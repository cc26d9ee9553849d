#include "support/clock.h"
#include "webhooks/webhooks.h"
#include "json/writer.h"

const char *const bl_event_names[] = {"commit", "release",  "channel",    "capture",
                                      "branch", "proposal", "protection", NULL};

void bl_payload_start(bl_buffer *out, const char *type, const char *project, const char *author) {
    bl_write_object(out, NULL);
    bl_write_integer(out, "version", 1);
    bl_write_text(out, "type", type);
    bl_write_text(out, "timestamp", bl_time_describe(bl_now()).text);
    bl_write_text(out, "project", project);
    bl_write_text(out, "author", author);
}

bool bl_webhook_event_start(bl_webhook_event *event, bl_db *db) {
    const char *project = bl_db_project_with_webhooks(db, event->project, 1 << event->type);
    if (project)
        bl_payload_start(&event->payload, bl_event_names[event->type], project, event->author);
    return project != NULL;
}

bool bl_webhook_event_queue(bl_webhook_event *event, bl_db *db, bl_webhooks *webhooks) {
    bl_write_object_end(&event->payload);
    bool is_whole = !event->payload.failed;
    if (is_whole)
        bl_db_add_deliveries(db, event->project, 1 << event->type, bl_event_names[event->type], event->payload.bytes);
    bl_buffer_free(&event->payload);
    bl_webhooks_wake(webhooks);
    return is_whole;
}

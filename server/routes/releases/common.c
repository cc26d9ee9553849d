#include "routes/releases/common.h"

#include "json/writer.h"

#include <string.h>

bool bl_request_find_release(bl_request *request, const char *name, bl_release *release) {
    bl_db *db = bl_request_db(request);
    bl_channel channel;
    if (bl_db_find_channel(db, request->project.id, name, &request->arena, &channel))
        name = channel.release_name;
    if (bl_db_find_release(db, request->project.id, name, &request->arena, release))
        return true;
    bl_reply_problem(request, 404, "unknown-release", "There is no release or channel \"%.80s\".", name);
    return false;
}

const char *bl_release_name_fault(const char *name) {
    size_t size = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.");
    if (name[size] || size > BL_LONGEST_NAME || strchr("_-.", name[0]))
        return "A name has up to 64 of a-z, A-Z, 0-9, \"_\", \"-\" and \".\", and starts with a letter or a digit.";
    if (!name[strspn(name, "0123456789")] || bl_text_equal_ignoring_case(name, "head"))
        return "A whole number and \"head\" already name commits. Choose a name such as \"v12\".";
    return NULL;
}

bool bl_request_report(bl_request *request, bl_db *db, bl_event_type type, const char *action, const char *channel,
                       const char *release, int64_t seq) {
    bl_webhook_event event = {type, request->project.id, request->identity.name};
    if (!bl_webhook_event_start(&event, db))
        return true;
    bl_write_object(&event.payload, "data");
    bl_write_text(&event.payload, "action", action);
    bl_write_optional_text(&event.payload, "channel", channel);
    bl_write_optional_text(&event.payload, "release", release);
    if (release)
        bl_write_integer(&event.payload, "seq", seq);
    bl_write_object_end(&event.payload);
    return bl_webhook_event_queue(&event, db, request->server->webhooks) || bl_reply_no_memory(request);
}

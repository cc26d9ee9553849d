/* What main and the channels require. The write path itself keeps main protected: see commits/commit.c. */
#include "store/protection.h"
#include "routes/releases/common.h"
#include "routes/releases/releases.h"
#include "json/writer.h"

#include <string.h>

enum { MOST_APPROVALS = 10 };

typedef struct mover_list {
    bl_buffer *out;
    bool is_in_channel;
} mover_list;

static void list_mover(void *context, const char *channel, const char *name) {
    mover_list *list = context;
    if (name) {
        bl_write_text(list->out, NULL, name);
        return;
    }
    if (list->is_in_channel)
        bl_write_array_end(list->out);
    bl_write_array(list->out, channel);
    list->is_in_channel = true;
}

static void write_protection(bl_buffer *out, const char *key, bl_db *db, int64_t project) {
    bl_protection protection = bl_db_protection(db, project);
    mover_list movers = {out};
    bl_write_object(out, key);
    bl_write_flag(out, "proposals", protection.requires_proposal);
    bl_write_integer(out, "approvals", protection.approvals);
    bl_write_flag(out, "checks", protection.requires_checks);
    bl_write_object(out, "channels");
    bl_db_list_movers(db, project, NULL, list_mover, &movers);
    if (movers.is_in_channel)
        bl_write_array_end(out);
    bl_write_object_end(out);
    bl_write_object_end(out);
}

void bl_get_protection(bl_request *request) {
    write_protection(bl_reply_json(request, 200), NULL, bl_request_db(request), request->project.main);
}

typedef struct protection_form {
    const bl_json_value *source;
    bl_protection main;
    const bl_json_value *channels;
} protection_form;

static const bl_field protection_fields[] = {
    {"proposals", BL_FLAG, BL_AT(protection_form, main.requires_proposal)},
    {"approvals", BL_INTEGER, BL_AT(protection_form, main.approvals), .rules = BL_NOT_NEGATIVE},
    {"checks", BL_FLAG, BL_AT(protection_form, main.requires_checks)},
    {"channels", BL_OPEN, BL_AT(protection_form, channels)},
};
static const bl_shape protection_shape = {"protection", BL_FIELDS(protection_form, protection_fields)};

static bool report(bl_request *request, bl_db *db) {
    bl_buffer *reply = bl_reply_json(request, 200);
    write_protection(reply, NULL, db, request->project.main);
    bl_request_audit(request, db, "protection.changed", request->project_name, "%s", bl_buffer_text(reply));
    bl_webhook_event event = {BL_EVENT_PROTECTION, request->project.main, request->identity.name};
    if (!bl_webhook_event_start(&event, db))
        return true;
    write_protection(&event.payload, "data", db, request->project.main);
    return bl_webhook_event_queue(&event, db, request->server->webhooks) || bl_reply_no_memory(request);
}

static bool protect(bl_request *request, bl_db *db, void *context) {
    const protection_form *form = context;
    int64_t project = request->project.main;
    bl_db_reset_protection(db, project, form->main);
    BL_JSON_EACH (channel, form->channels) {
        bl_db_protect_channel(db, project, channel->key);
        BL_JSON_EACH (name, channel)
            if (!bl_db_add_mover(db, project, channel->key, name->text))
                return bl_reply_problem(request, 404, "unknown-person",
                                        "There is no person \"%.200s\", and no token of that name that may write.",
                                        name->text);
    }
    request->changed = "protection";
    return report(request, db);
}

static void check_channel(bl_reader *reader, const bl_json_value *channel) {
    const char *fault = bl_release_name_fault(channel->key);
    bool has_names = bl_json_is(channel, BL_JSON_ARRAY);
    BL_JSON_EACH (name, channel)
        has_names &= bl_json_is(name, BL_JSON_STRING);
    if (fault)
        bl_fault(reader, "unusable-name", channel, "%s", fault);
    else if (!has_names)
        bl_fault(reader, "wrong-type", channel, "A channel has a list of the names of those who may move it.");
}

void bl_put_protection(bl_request *request) {
    bl_reader reader;
    protection_form form;
    if (!bl_body_read(request, &reader, &protection_shape, &form))
        return;
    if (form.main.approvals > MOST_APPROVALS)
        bl_fault(&reader, "out-of-range", bl_field_place(form.source, "approvals"),
                 "At most %d approvals can be required.", MOST_APPROVALS);
    if (!form.main.requires_proposal && (form.main.approvals || form.main.requires_checks))
        bl_fault(&reader, "missing", form.source, "Approvals and checks are a proposal's. Set \"proposals\" to true.");
    BL_JSON_EACH (channel, form.channels)
        check_channel(&reader, channel);
    if (bl_body_is_valid(request, &reader))
        bl_request_transact(request, protect, &form);
}

static void add_mover(void *context, const char *channel, const char *name) {
    (void)channel;
    bl_buffer *names = context;
    if (name)
        bl_buffer_print(names, "%s%s", names->size ? ", " : "", name);
}

bool bl_request_check_mover(bl_request *request, bl_db *db) {
    if (bl_db_may_move(db, request->project.main, request->name, bl_identity_owner(&request->identity)))
        return true;
    bl_buffer names = {0};
    bl_db_list_movers(db, request->project.main, request->name, add_mover, &names);
    bl_reply_problem(request, 403, "protected", "The channel \"%s\" is protected, and may be moved by: %s.",
                     request->name,
                     names.size ? bl_buffer_text(&names) : "nobody, until an administrator names someone");
    bl_buffer_free(&names);
    return false;
}

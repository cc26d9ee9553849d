/* Taking captures in. A game's token may send them, and it is public once the game ships. So nothing here reads the
 * project's files, which a reply could then give away, and what is stored is capped. */
#include "data/documents/document.h"
#include "kinds/kinds.h"
#include "routes/games/games.h"
#include "store/captures.h"
#include "support/clock.h"
#include "json/writer.h"

#include <string.h>

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

enum { LONGEST_ID = 64, LONGEST_INSTANCE = 1024 };

typedef struct recording_form {
    const bl_json_value *source;
    const char *instance;
    const bl_json_value *recording;
    bl_captured_recording checked;
} recording_form;

typedef struct capture_form {
    const bl_json_value *source;
    const char *version, *id, *note;
    recording_form *recordings;
    int recording_count;
} capture_form;

static const bl_field recording_fields[] = {
    {"instance", BL_TEXT, BL_AT(recording_form, instance), .rules = BL_REQUIRED},
    {"recording", BL_OPEN, BL_AT(recording_form, recording), .rules = BL_REQUIRED},
};
static const bl_shape recording_shape = {"recording", BL_FIELDS(recording_form, recording_fields)};

static const bl_field capture_fields[] = {
    {"schemaVersion", BL_TEXT, BL_AT(capture_form, version), .rules = BL_REQUIRED},
    {"id", BL_TEXT, BL_AT(capture_form, id), .rules = BL_REQUIRED},
    {"note", BL_TEXT, BL_AT(capture_form, note), .fallback_text = ""},
    {"recordings", BL_LIST, BL_LIST_AT(capture_form, recordings, recording_count), .rules = BL_REQUIRED,
     .shape = &recording_shape},
};
static const bl_shape capture_shape = {"capture", BL_FIELDS(capture_form, capture_fields)};

static bool check_recording(bl_request *request, const bl_json *body, recording_form *form) {
    const bl_json_value *value = form->recording;
    form->checked = (bl_captured_recording){form->instance, bl_json_text(value, "graph"), bl_json_text(value, "game"),
                                            value->end - value->start, body->text + value->start};
    bl_document_options options = {"capture.recording", &bl_recordings_kind, request->server->limits};
    bl_document *document = bl_document_read(form->checked.bytes, form->checked.size, &options);
    bool is_valid = document ? bl_document_is_valid(document) ||
                                   bl_reply_diagnostics(request, 422, "invalid-document", &document->json)
                             : bl_reply_no_memory(request);
    bl_document_destroy(document);
    return is_valid;
}

static bool is_within_caps(bl_request *request, bl_db *db) {
    bl_capture_usage usage = bl_db_capture_usage(db, request->project.id);
    const bl_caps *caps = &request->server->caps;
    return (usage.recordings <= caps->captures && usage.bytes <= caps->capture_mebibytes << 20) ||
           bl_reply_problem(request, 413, "limit",
                            "The project has no room for captures beyond %lld recordings (max-captures) or %lld MiB "
                            "(max-captures-mib). Delete old ones.",
                            (long long)caps->captures, (long long)caps->capture_mebibytes);
}

static bool queue_event(bl_request *request, bl_db *db, const char *id) {
    bl_webhook_event event = {BL_EVENT_CAPTURE, request->project.id, request->identity.name};
    if (!bl_webhook_event_start(&event, db))
        return true;
    bl_write_object(&event.payload, "data");
    bl_write_text(&event.payload, "id", id);
    bl_write_object_end(&event.payload);
    return bl_webhook_event_queue(&event, db, request->server->webhooks) || bl_reply_no_memory(request);
}

/** A large capture comes in several parts, and a game that missed the answer sends a part again. */
static bool add_part(bl_request *request, bl_db *db, void *context) {
    const capture_form *form = context;
    bl_capture capture = {0, form->id, request->identity.name, bl_now(), .note = form->note};
    bool is_new = !bl_db_find_capture(db, request->project.id, form->id, &request->arena, &capture);
    if (is_new)
        bl_db_add_capture(db, request->project.id, &capture);
    int added = 0;
    for (int i = 0; i < form->recording_count; i++) {
        const bl_captured_recording *sent = &form->recordings[i].checked;
        bl_captured_recording kept;
        if (!bl_db_find_captured_recording(db, capture.id, sent->instance, &request->arena, &kept)) {
            bl_db_add_captured_recording(db, capture.id, sent);
            added++;
        } else if (kept.size != sent->size || memcmp(kept.bytes, sent->bytes, sent->size) != 0) {
            return bl_reply_problem(request, 412, "exists", "This capture has another recording of \"%.200s\".",
                                    sent->instance);
        }
    }
    bl_buffer *out = bl_reply_json(request, added ? 201 : 200);
    bl_write_object(out, NULL);
    bl_write_text(out, "id", form->id);
    bl_write_integer(out, "added", added);
    bl_write_object_end(out);
    return added && is_within_caps(request, db) && (!is_new || queue_event(request, db, form->id));
}

void bl_post_capture(bl_request *request) {
    bl_reader reader;
    capture_form form;
    if (!bl_body_read(request, &reader, &capture_shape, &form))
        return;
    bl_check_schema_version(&reader, form.version, BL_ERROR);
    if (strlen(form.id) > LONGEST_ID || form.id[strspn(form.id, PLAIN)])
        bl_fault(&reader, "bad-value", bl_field_place(form.source, "id"),
                 "An id has up to %d letters, digits, \"-\" and \"_\".", LONGEST_ID);
    for (int i = 0; i < form.recording_count; i++)
        if (strlen(form.recordings[i].instance) > LONGEST_INSTANCE)
            bl_fault(&reader, "limit", bl_field_place(form.recordings[i].source, "instance"),
                     "An instance's name has at most %d bytes.", LONGEST_INSTANCE);
    bool is_valid = bl_body_is_valid(request, &reader) && bl_request_end_read(request);
    for (int i = 0; i < form.recording_count && is_valid; i++)
        is_valid = check_recording(request, reader.json, &form.recordings[i]);
    if (is_valid)
        bl_request_transact(request, add_part, &form);
}

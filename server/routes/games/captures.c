/* Reading captures, deleting them and keeping one as a test. capture_uploads.c takes them in. */
#include "store/captures.h"
#include "kinds/kinds.h"
#include "kinds/recordings/recordings.h"
#include "routes/content/documents.h"
#include "routes/content/writes.h"
#include "routes/games/games.h"
#include "support/clock.h"
#include "json/patch.h"
#include "json/writer.h"

static bool list_recording(void *out, const bl_captured_recording *recording) {
    bl_write_object(out, NULL);
    bl_write_text(out, "instance", recording->instance);
    bl_write_text(out, "graph", recording->graph);
    bl_write_text(out, "game", recording->game);
    bl_write_integer(out, "size", (int64_t)recording->size);
    bl_write_object_end(out);
    return true;
}

static void write_capture(bl_buffer *out, bl_db *db, const bl_capture *capture) {
    bl_write_object(out, NULL);
    bl_write_text(out, "id", capture->name);
    bl_write_text(out, "note", capture->note);
    bl_write_text(out, "sender", capture->sender);
    bl_write_text(out, "time", bl_time_describe(capture->time).text);
    bl_write_integer(out, "size", capture->size);
    bl_write_array(out, "recordings");
    bl_db_list_captured_recordings(db, capture->id, list_recording, out);
    bl_write_array_end(out);
    bl_write_object_end(out);
}

static bool list_capture(void *context, const bl_capture *capture) {
    bl_page *page = context;
    if (!bl_page_admit_number(page, capture->id))
        return false;
    write_capture(page->out, bl_request_db(page->request), capture);
    return true;
}

void bl_list_captures(bl_request *request) {
    bl_page page;
    int64_t newest;
    if (!bl_page_start(request, &page, false) || !bl_page_from_number(&page, INT64_MAX, &newest))
        return;
    bl_db_list_captures(bl_request_db(request), request->project.id, newest, list_capture, &page);
    bl_page_end(&page);
    bl_write_object_end(page.out);
}

static bool find_capture(bl_request *request, bl_capture *capture) {
    if (bl_db_find_capture(bl_request_db(request), request->project.id, request->name, &request->arena, capture))
        return true;
    bl_reply_problem(request, 404, "unknown-capture", "There is no capture \"%.80s\".", request->name);
    return false;
}

void bl_get_capture(bl_request *request) {
    bl_capture capture;
    if (find_capture(request, &capture))
        write_capture(bl_reply_json(request, 200), bl_request_db(request), &capture);
}

static bool find_recording(bl_request *request, const char *instance, bl_captured_recording *recording) {
    bl_capture capture;
    if (!find_capture(request, &capture))
        return false;
    if (bl_db_find_captured_recording(bl_request_db(request), capture.id, instance, &request->arena, recording))
        return true;
    bl_reply_problem(request, 404, "unknown-instance", "This capture has no recording of \"%.200s\".", instance);
    return false;
}

/* The instance is in the query, since a game may call a character "..", which a path can't hold. */
void bl_get_captured_recording(bl_request *request) {
    const char *instance = bl_request_query(request, "instance");
    bl_captured_recording recording;
    if (!instance)
        bl_reply_problem(request, 400, "bad-parameter", "Name the character with \"?instance=\".");
    else if (find_recording(request, instance, &recording))
        bl_buffer_append(bl_reply_json(request, 200), recording.bytes, recording.size);
}

typedef struct removal {
    bl_capture capture;
    bool has_older; /**< There may be older ones to remove. */
} removal;

/** A few at a time, so that other writes get their turn. The named one goes last, so that a request that failed can be
 * repeated. */
static bool remove_some(bl_request *request, bl_db *db, void *context) {
    enum { CAPTURES_PER_WRITE = 32 };
    removal *r = context;
    for (int i = 0; i < CAPTURES_PER_WRITE && r->has_older; i++)
        r->has_older = bl_db_remove_older_capture(db, request->project.id, &r->capture);
    if (!r->has_older)
        bl_db_remove_capture(db, r->capture.id);
    request->reply.status = 204;
    return true;
}

void bl_delete_capture(bl_request *request) {
    removal r = {.has_older = bl_request_asks_for(request, "older")};
    if (find_capture(request, &r.capture))
        while (bl_request_transact(request, remove_some, &r) && r.has_older)
            continue;
}

typedef struct test_form {
    const bl_json_value *source;
    const char *instance, *path, *graph, *note;
} test_form;

static const bl_field test_fields[] = {
    {"instance", BL_TEXT, BL_AT(test_form, instance), .rules = BL_REQUIRED},
    {"path", BL_TEXT, BL_AT(test_form, path), .rules = BL_REQUIRED},
    {"graph", BL_TEXT, BL_AT(test_form, graph)},
    {"note", BL_TEXT, BL_AT(test_form, note)},
};
static const bl_shape test_shape = {"test", BL_FIELDS(test_form, test_fields)};

/** A test ships in releases, so it loses what the player wrote and the names that their game sent. */
static bool write_test(bl_request *request, const bl_captured_recording *recording, const test_form *form,
                       bl_buffer *out) {
    bl_buffer changes = {0};
    bl_write_object(&changes, NULL);
    bl_write_text(&changes, "note", form->note);
    bl_write_text(&changes, "game", NULL);
    bl_write_text(&changes, "instance", NULL);
    bl_write_optional_text(&changes, "graph", form->graph);
    bl_write_object_end(&changes);
    const bl_limits *limits = &request->server->limits;
    bl_json text = {.arena = &request->arena}, patch = {.arena = &request->arena};
    bool is_written = false;
    if (changes.failed || !bl_json_read(&patch, changes.bytes, changes.size, limits->nesting))
        bl_reply_no_memory(request);
    else if (!bl_json_read_within(&text, recording->bytes, recording->size, limits))
        bl_reply_diagnostics(request, 409, "invalid-document", &text);
    else
        is_written = bl_request_apply_patch(request, &text, &patch, BL_MERGE_PATCH, out);
    bl_buffer_free(&changes);
    return is_written;
}

void bl_keep_capture(bl_request *request) {
    bl_reader reader;
    test_form form;
    bl_captured_recording recording;
    if (!bl_body_read(request, &reader, &test_shape, &form))
        return;
    if (!bl_path_is_test(form.path))
        bl_fault(&reader, "unusable-name", bl_field_place(form.source, "path"),
                 "A test's path ends in \".recording\", and is not under \"captures/\".");
    bl_buffer text = {0};
    if (bl_body_is_valid(request, &reader) && find_recording(request, form.instance, &recording) &&
        write_test(request, &recording, &form, &text)) {
        bl_change change = {form.path, .content = bl_content_of(text.bytes, text.size), .if_revision = BL_NO_FILE};
        const char *message = bl_arena_print(&request->arena, "Keep the capture %s as a test", request->name);
        bl_request_commit_and_reply(request,
                                    &(bl_commit_request){.message = message, .changes = &change, .change_count = 1});
    }
    bl_buffer_free(&text);
}

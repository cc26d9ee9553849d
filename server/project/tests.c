#include "project/tests.h"

#include "kinds/kinds.h"
#include "store/captures.h"

#include <string.h>

typedef struct run {
    bl_view *view;
    const bl_test_choice *choice;
    bl_suite suite;
    const bl_capture *capture; /**< The one that is being run. */
} run;

static bool is_stopping(void *projects) {
    return atomic_load(((bl_project_context *)projects)->is_stopping);
}

bl_suite bl_suite_for(const bl_view *view, bl_project_context *projects) {
    return (bl_suite){view->arena, view->limits, {is_stopping, projects}};
}

static bool uses(const bl_document *document, const char *path) {
    for (int i = 0; document && i < document->reference_count; i++)
        if (strcmp(document->references[i].target, path) == 0)
            return true;
    return false;
}

/** Destroys `document`. */
static bool test_document(run *r, const char *path, bl_document *document) {
    const bl_test_choice *choice = r->choice;
    bl_test_result result = {BL_TEST_PASSED};
    if (!choice->graph || uses(document, choice->graph))
        result = bl_suite_run(&r->suite, path, document);
    if (result.outcome != BL_TEST_PASSED && choice->on_failure)
        choice->on_failure(choice->context, path, result.sentence);
    bl_document_destroy(document);
    return !r->suite.is_cancelled && !r->suite.arena->failed;
}

static bool test_file(void *context, const bl_stored_file *file) {
    run *r = context;
    return (!r->choice->with_captures && !bl_path_is_test(file->path)) ||
           test_document(r, file->path, bl_view_read(r->view, file->path, &bl_recordings_kind));
}

static bool test_laid_file(void *context, const bl_stored_file *file) {
    const run *r = context;
    return !bl_table_get(&r->view->changed, file->path) || test_file(context, file);
}

static bool test_captured_recording(void *context, const bl_captured_recording *listed) {
    run *r = context;
    bl_arena scratch = {0};
    bl_captured_recording recording;
    const char *path = bl_arena_print(&scratch, "captures/%s/%s.recording", r->capture->name, listed->instance);
    bool is_going = true;
    if ((!r->choice->prefix || bl_text_starts_with(path, r->choice->prefix)) &&
        bl_db_find_captured_recording(r->view->db, r->capture->id, listed->instance, &scratch, &recording)) {
        bl_document_options options = {path, &bl_recordings_kind, r->view->limits};
        is_going =
            test_document(r, path, bl_document_read_among(recording.bytes, recording.size, &options, &r->view->source));
    }
    r->suite.arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
    return is_going;
}

static bool test_capture(void *context, const bl_capture *capture) {
    run *r = context;
    r->capture = capture;
    bl_db_list_captured_recordings(r->view->db, capture->id, test_captured_recording, r);
    return !r->suite.is_cancelled && !r->suite.arena->failed;
}

bl_suite bl_view_test(bl_view *view, bl_project_context *projects, const bl_test_choice *choice) {
    run r = {view, choice, bl_suite_for(view, projects)};
    bl_file_filter filter = {.prefix = choice->prefix, .kind = bl_recordings_kind.name};
    bl_db_list_files(view->db, view->at, &filter, test_file, &r);
    if (choice->laid_over)
        bl_db_list_files(view->db, *choice->laid_over, &filter, test_laid_file, &r);
    if (choice->with_captures)
        bl_db_list_captures(view->db, view->at.project, INT64_MAX, test_capture, &r);
    return r.suite;
}

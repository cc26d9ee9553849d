#include "project/tests.h"

#include "kinds/kinds.h"
#include "store/captures.h"

#include <string.h>

typedef struct run {
    bl_view *view;
    const bl_test_choice *choice;
    bl_suite suite;
    const bl_capture *capture; /**< The one that is being run. */
    bl_files verdicts;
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

/** Runs a recording of a view, and gives why it does not pass, or "". */
static const void *read_verdict(bl_opening *opening) {
    bl_view *view = opening->files->source->context;
    bl_document *document = bl_view_read(view, opening->file->path, &bl_recordings_kind);
    bl_suite suite = bl_suite_for(view, view->projects);
    suite.arena = opening->arena;
    bl_test_result result = bl_suite_run(&suite, opening->file->path, document);
    atomic_fetch_add(&view->projects->examined, 1);
    if (document)
        bl_files_inherit(opening->files, document->files.needs);
    opening->files->is_incomplete |=
        !document || document->files.is_incomplete || suite.is_cancelled || bl_db_has_failed(view->db);
    bl_suite_free(&suite);
    bl_document_destroy(document);
    return result.outcome == BL_TEST_PASSED ? "" : result.sentence;
}

static const bl_format verdict_format = {"recording's verdict", read_verdict, .is_text = true};

static bool recall_verdict(run *r, const char *path) {
    const char *fault = "It can't be read.";
    const bl_listing *file = bl_files_at(&r->verdicts, path);
    const char *verdict = file ? bl_files_open(&r->verdicts, file, &verdict_format, NULL, &fault) : NULL;
    if (!verdict || *verdict)
        r->choice->on_failure(r->choice->context, path, verdict ? verdict : fault);
    r->suite.is_cancelled |= is_stopping(r->view->projects);
    return !r->suite.is_cancelled && !r->suite.arena->failed;
}

static bool test_file(void *context, const bl_stored_file *file) {
    run *r = context;
    if (!r->choice->with_captures && !bl_path_is_test(file->path))
        return true;
    return r->choice->wants_only_failures
               ? recall_verdict(r, file->path)
               : test_document(r, file->path, bl_view_read(r->view, file->path, &bl_recordings_kind));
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
    run r = {view, choice, bl_suite_for(view, projects), .verdicts = bl_view_files(view)};
    bl_file_filter filter = {.prefix = choice->prefix, .kind = bl_recordings_kind.name};
    bl_db_list_files(view->db, view->at, &filter, test_file, &r);
    if (choice->laid_over)
        bl_db_list_files(view->db, *choice->laid_over, &filter, test_laid_file, &r);
    if (choice->with_captures)
        bl_db_list_captures(view->db, view->at.project, INT64_MAX, test_capture, &r);
    bl_files_let_go(&r.verdicts);
    return r.suite;
}

#include "project/tests.h"

#include "kinds/kinds.h"

#include <string.h>

typedef struct run {
    bl_view *view;
    const bl_test_choice *choice;
    bl_suite suite;
} run;

static bool is_stopping(void *projects) {
    return atomic_load(((bl_project_context *)projects)->is_stopping);
}

static bool uses(const bl_document *document, const char *path) {
    for (int i = 0; document && i < document->reference_count; i++)
        if (strcmp(document->references[i].target, path) == 0)
            return true;
    return false;
}

static bool test_file(void *context, const bl_stored_file *file) {
    run *r = context;
    const bl_test_choice *choice = r->choice;
    if (!choice->with_captures && !bl_path_is_test(file->path))
        return true;
    bl_document *document = bl_view_read(r->view, file->path, &bl_recordings_kind);
    bl_test_result result = {BL_TEST_PASSED};
    if (!choice->graph || uses(document, choice->graph))
        result = bl_suite_run(&r->suite, file->path, document);
    if (result.outcome != BL_TEST_PASSED && choice->on_failure)
        choice->on_failure(choice->context, file->path, result.sentence);
    bl_document_destroy(document);
    return !r->suite.is_cancelled && !r->suite.arena->failed;
}

bl_suite bl_view_test(bl_view *view, bl_project_context *projects, const bl_test_choice *choice) {
    run r = {view, choice, {view->arena, view->limits, {is_stopping, projects}}};
    bl_file_filter filter = {.prefix = choice->prefix, .kind = bl_recordings_kind.name};
    bl_db_list_files(view->db, view->at, &filter, test_file, &r);
    return r.suite;
}

#include "project/checks.h"

#include "kinds/kinds.h"
#include "project/tests.h"
#include "json/writer.h"

enum { MOST_LISTED = 1000 };

typedef struct checking {
    bl_project_context *projects;
    bl_view view;
    bl_checks result;
} checking;

bool bl_diagnostic_stops_release(const bl_diagnostic *diagnostic) {
    return diagnostic->severity == BL_ERROR || diagnostic->leaves_out || bl_diagnostic_breaks_reference(diagnostic);
}

static void note(checking *c, const char *path, bl_diagnostic diagnostic) {
    if (!c->result.count)
        c->result.first =
            bl_arena_print(c->view.arena, "%s:%d:%d: %s", path, diagnostic.line, diagnostic.column, diagnostic.message);
    if (c->result.count++ < MOST_LISTED)
        bl_diagnostics_write(&c->result.diagnostics, &(bl_json){.diagnostics = &diagnostic, .diagnostic_count = 1},
                             path);
}

static bool check_file(void *context, const bl_stored_file *file) {
    checking *c = context;
    /* Recordings are run instead, which finds their faults too. */
    if (!bl_path_is_examined(file->path) || bl_kind_of_path(file->path) == &bl_recordings_kind ||
        file->content.size > c->projects->limits.document)
        return true;
    bl_examined examined = bl_view_examine(&c->view, file->path);
    c->view.arena->failed |= !examined.document || atomic_load(c->projects->is_stopping);
    for (int i = 0; examined.document && i < examined.json->diagnostic_count; i++)
        if (bl_diagnostic_stops_release(&examined.json->diagnostics[i]))
            note(c, file->path, examined.json->diagnostics[i]);
    bl_document_destroy(examined.document);
    return !c->view.arena->failed;
}

static void note_failure(void *context, const char *path, const char *sentence) {
    note(context, path, (bl_diagnostic){BL_ERROR, "recording-fails", sentence, .pointer = "", .line = 1, .column = 1});
}

bl_checks bl_release_check(bl_project_context *projects, bl_db *db, bl_project_state release, bl_arena *arena) {
    checking c = {projects};
    bl_view_start(&c.view, projects, db, release, arena);
    bl_write_array(&c.result.diagnostics, NULL);
    bl_db_list_files(db, release, &(bl_file_filter){0}, check_file, &c);
    bl_suite suite = bl_view_test(&c.view, projects, &(bl_test_choice){.on_failure = note_failure, .context = &c});
    arena->failed |= suite.is_cancelled;
    bl_suite_free(&suite);
    bl_write_array_end(&c.result.diagnostics);
    arena->failed |= c.result.diagnostics.failed;
    return c.result;
}

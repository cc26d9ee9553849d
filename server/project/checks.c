#include "project/checks.h"

#include "base/path.h"
#include "kinds/kinds.h"
#include "project/problem_index.h"
#include "project/shipping.h"
#include "project/tests.h"
#include "store/releases.h"
#include "json/writer.h"

enum { MOST_LISTED = 1000 };

typedef struct checking {
    bl_project_context *projects;
    bl_view view;
    bl_checks result;
    bl_shipping shipping;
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

static void check_file(checking *c, const char *path) {
    bl_stored_file file;
    /* Recordings are run instead, which finds their faults too. */
    if (bl_kind_of_path(path) == &bl_recordings_kind ||
        !bl_db_find_file(c->view.db, c->view.at, path, c->view.arena, &file))
        return;
    bl_examined examined = bl_view_check(&c->view, path);
    c->view.arena->failed |= !examined.document || atomic_load(c->projects->is_stopping);
    /* backlot.json gave it no kind, and `ship` has left that out, so here it is taken for what it looks like. */
    bool is_mistaken = examined.document && examined.document->kind && !file.kind && !bl_path_is_side_file(path);
    for (int i = 0; examined.document && !is_mistaken && i < examined.json->diagnostic_count; i++)
        if (bl_diagnostic_stops_release(&examined.json->diagnostics[i]))
            note(c, path, examined.json->diagnostics[i]);
    bl_document_destroy(examined.document);
}

/** The problem index knows which files have such a fault, and only those are read. */
static void check_files(checking *c) {
    bl_arena *arena = c->view.arena;
    bl_problem_index *index = bl_problem_index_open(c->projects, c->view.db, c->view.at);
    bl_indexed_files files = index ? bl_problem_index_problems(index, arena) : (bl_indexed_files){0};
    arena->failed |= !index;
    for (int i = 0; i < files.count && !arena->failed; i++)
        if (files.items[i]->stops_release)
            check_file(c, files.items[i]->path);
    bl_problem_index_close(index);
}

static void note_failure(void *context, const char *path, const char *sentence) {
    note(context, path, (bl_diagnostic){BL_ERROR, "recording-fails", sentence, .pointer = "", .line = 1, .column = 1});
}

static bool lay_unshipped_file(void *context, const bl_stored_file *file) {
    checking *c = context;
    bl_arena *arena = c->view.arena;
    if (!bl_shipping_takes(&c->shipping, file->path) &&
        !bl_db_find_file(c->view.db, c->view.at, file->path, arena, &(bl_stored_file){0}))
        bl_view_change(&c->view, bl_arena_copy_text(arena, file->path), &file->content,
                       bl_arena_copy_text(arena, file->name));
    return !arena->failed;
}

static bool note_found(void *is_found, const bl_stored_file *file) {
    (void)file;
    *(bool *)is_found = true;
    return false;
}

static bool has_recordings(const bl_view *view, bl_project_state at) {
    bool is_found = false;
    bl_db_list_files(view->db, at, &(bl_file_filter){.kind = bl_recordings_kind.name}, note_found, &is_found);
    return is_found;
}

/**
 * Recordings that don't ship still test the release, so what `ship` left out is laid over the view. It comes from the
 * commit of the release, or of a hotfix's first base, which `source` gets. Returns false when there is none to lay.
 */
static bool lay_unshipped_files(checking *c, bl_project_state *source) {
    bl_view *view = &c->view;
    *source = (bl_project_state){view->at.project, view->at.seq, .hides_invalid = true};
    bl_release release = {.base = view->at.release_name};
    while (release.base && bl_db_find_release(view->db, view->at.project, release.base, view->arena, &release))
        source->seq = release.seq;
    if (!view->at.release || source->seq < bl_db_project_oldest(view->db, view->at.project))
        return false;
    bl_shipping_start(&c->shipping, c->projects, view->db, *source, view->arena);
    bool narrows =
        bl_shipping_narrows(&c->shipping) && (has_recordings(view, view->at) || has_recordings(view, *source));
    if (narrows)
        bl_db_list_files(view->db, *source, &(bl_file_filter){0}, lay_unshipped_file, c);
    bl_shipping_end(&c->shipping);
    return narrows;
}

bl_checks bl_release_check(bl_project_context *projects, bl_db *db, bl_project_state release, bl_arena *arena) {
    checking c = {projects};
    bl_view_start(&c.view, projects, db, release, arena);
    bl_write_array(&c.result.diagnostics, NULL);
    check_files(&c);
    bl_project_state source;
    bl_test_choice choice = {.on_failure = note_failure, .context = &c, .wants_only_failures = true};
    choice.laid_over = lay_unshipped_files(&c, &source) ? &source : NULL;
    bl_suite suite = bl_view_test(&c.view, projects, &choice);
    arena->failed |= suite.is_cancelled;
    bl_suite_free(&suite);
    bl_write_array_end(&c.result.diagnostics);
    arena->failed |= c.result.diagnostics.failed;
    return c.result;
}

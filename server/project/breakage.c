#include "project/breakage.h"

#include "project/problem_index.h"

enum { MOST_OF_A_FILE = 20 };

static void report_errors(bl_json *report, const char *path, const bl_json *json) {
    int count = 0;
    for (int i = 0; i < json->diagnostic_count && count < MOST_OF_A_FILE; i++) {
        const bl_diagnostic *error = &json->diagnostics[i];
        if (error->severity != BL_ERROR)
            continue;
        bl_report(report, BL_WARNING, "breaks", NULL, "This breaks %s:%d:%d: %s", path, error->line, error->column,
                  error->message);
        count++;
    }
    if (json->error_count > count)
        bl_report(report, BL_WARNING, "breaks", NULL, "This breaks %s in %d more places.", path,
                  json->error_count - count);
}

void bl_view_report_breakage(bl_project_context *projects, bl_view *after, const bl_document *document,
                             bl_json *report) {
    if (!document->kind || !document->kind->governs_others || !bl_document_is_valid(document))
        return;
    bl_problem_index *index = bl_problem_index_open(projects, after->db, after->at);
    after->arena->failed |= !index;
    if (!index)
        return;
    /* The paths are copied, so that the index is not held while the files are checked. */
    bl_indexed_files found = bl_problem_index_dependents(index, document->path, after->arena);
    const char **paths = bl_arena_take(after->arena, (size_t)found.count, sizeof *paths);
    for (int i = 0; paths && i < found.count; i++)
        paths[i] = bl_arena_copy_text(after->arena, found.items[i]->path);
    bl_problem_index_close(index);
    for (int i = 0; paths && i < found.count; i++) {
        bl_examined file =
            bl_table_get(&after->changed, paths[i]) ? (bl_examined){0} : bl_view_examine(after, paths[i]);
        if (file.document && file.document->kind && file.document->kind->is_declared)
            report_errors(report, paths[i], file.json);
        bl_document_destroy(file.document);
    }
    bl_diagnostics_finish(report);
}

#include "project/review.h"

#include "base/path.h"
#include "kinds/kinds.h"
#include "project/checks.h"
#include "project/problem_index.h"
#include "project/tests.h"
#include "json/writer.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 1000 };

typedef struct reviewing {
    bl_project_context *projects;
    bl_arena *arena;
    bl_view before, after;
    bl_table changes;  /**< The pairs, by path. */
    bl_table affected; /**< The paths whose problems may differ. */
    bl_table known;    /**< How often the project had each problem before, by key_of(). */
    int problem_count, recording_count;
    bl_review result;
} reviewing;

static bool is_there(const bl_stored_file *file) {
    return file->content.digest.hex[0] != '\0';
}

static void note_fault(reviewing *r, const char *path, const char *message) {
    if (!r->result.fault_count++)
        r->result.first_fault = bl_arena_print(r->arena, "%s: %s", path, message);
}

/* Problems. */

static void add_affected(reviewing *r, const char *path) {
    /* Recordings are run instead, which finds their faults too. */
    if (!bl_path_is_examined(path) || bl_kind_of_path(path) == &bl_recordings_kind || bl_table_get(&r->affected, path))
        return;
    const char *kept = bl_arena_print(r->arena, "%s", path);
    bl_table_put(&r->affected, kept, kept);
}

static void find_affected(reviewing *r, bl_file_pairs changes) {
    bl_problem_index *index = bl_problem_index_open(r->projects, r->before.db, r->before.at);
    r->arena->failed |= !index;
    for (const bl_file_pair *pair = changes.items; index && pair < changes.items + changes.count; pair++) {
        const char *name = is_there(&pair->newer) ? bl_view_name_of(&r->after, pair->path, &pair->newer.content) : NULL;
        const char *keys[] = {bl_path_key(r->arena, pair->path), bl_name_key(r->arena, pair->path, pair->older.name),
                              bl_name_key(r->arena, pair->path, name)};
        add_affected(r, pair->path);
        for (int key = 0; key < BL_COUNT(keys); key++) {
            bl_indexed_files files = bl_problem_index_needing(index, keys[key], r->arena);
            for (int i = 0; i < files.count; i++)
                add_affected(r, files.items[i]->path);
        }
    }
    bl_problem_index_close(index);
}

/** A problem is the same on another line. Files that come or go share their keys, so a rename brings none. */
static const char *key_of(reviewing *r, const char *path, const bl_diagnostic *diagnostic) {
    const bl_file_pair *pair = bl_table_get(&r->changes, path);
    bool stays = !pair || (is_there(&pair->older) && is_there(&pair->newer));
    return bl_arena_print(r->arena, "%s\n%s\n%s", stays ? path : "", diagnostic->code, diagnostic->message);
}

static void count_known(reviewing *r, const char *path, bl_diagnostic *diagnostic) {
    const char *key = key_of(r, path, diagnostic);
    int *count = bl_table_get(&r->known, key);
    if (!count && (count = bl_arena_take(r->arena, 1, sizeof *count)) != NULL)
        bl_table_put(&r->known, key, count);
    if (count)
        ++*count;
}

static void note_if_new(reviewing *r, const char *path, bl_diagnostic *diagnostic) {
    int *known = bl_table_get(&r->known, key_of(r, path, diagnostic));
    if (known && (*known)-- > 0)
        return;
    if (bl_diagnostic_stops_release(diagnostic))
        note_fault(r, path, diagnostic->message);
    if (r->problem_count++ < MOST_LISTED)
        bl_diagnostics_write(&r->result.problems, &(bl_json){.diagnostics = diagnostic, .diagnostic_count = 1}, path);
}

static void examine(reviewing *r, bl_view *view, const char *path,
                    void (*visit)(reviewing *r, const char *path, bl_diagnostic *diagnostic)) {
    r->arena->failed |= atomic_load(r->projects->is_stopping);
    bl_examined file = r->arena->failed ? (bl_examined){0} : bl_view_check(view, path);
    r->arena->failed |= file.document && file.document->files.is_incomplete;
    for (int i = 0; file.document && i < file.json->diagnostic_count; i++)
        visit(r, path, &file.json->diagnostics[i]);
    bl_document_destroy(file.document);
}

static int by_text(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void compare_problems(reviewing *r, bl_file_pairs changes) {
    find_affected(r, changes);
    size_t count = (size_t)r->affected.count, cursor = 0;
    const char **paths = bl_arena_take(r->arena, count + 1, sizeof *paths);
    if (!paths)
        return;
    for (size_t i = 0; i < count; i++)
        paths[i] = bl_table_next(&r->affected, &cursor);
    qsort((void *)paths, count, sizeof *paths, by_text);
    for (size_t i = 0; i < count; i++)
        examine(r, &r->before, paths[i], count_known);
    for (size_t i = 0; i < count; i++)
        examine(r, &r->after, paths[i], note_if_new);
    bl_diagnostic flagged = {BL_ERROR,      "unreadable", "It can't be read, so games would not get this revision.",
                             .pointer = "", .line = 1,    .column = 1};
    for (const bl_file_pair *pair = changes.items; pair < changes.items + changes.count; pair++)
        if (pair->newer.is_invalid && !pair->newer.kind && !pair->older.is_invalid)
            note_if_new(r, pair->path, &flagged);
}

/* Recordings. */

/** Runs one version of a recording on one version of the project. */
static bl_test_result run(reviewing *r, bl_view *view, const char *path, const bl_content *content) {
    bl_suite suite = bl_suite_for(view, r->projects);
    bl_buffer bytes = {0};
    bl_document *document = NULL;
    if (content->size <= view->limits.document && bl_db_read_content(view->db, content, &bytes))
        document =
            bl_document_read_among(bl_buffer_text(&bytes), bytes.size,
                                   &(bl_document_options){path, &bl_recordings_kind, view->limits}, &view->source);
    bl_test_result result = bl_suite_run(&suite, path, document);
    r->arena->failed |= suite.is_cancelled;
    bl_suite_free(&suite);
    bl_document_destroy(document);
    bl_buffer_free(&bytes);
    return result;
}

static void note_recording(reviewing *r, const char *path, const char *outcome, const char *sentence) {
    if (strcmp(outcome, "fails") == 0)
        note_fault(r, path, sentence);
    if (r->recording_count++ >= MOST_LISTED)
        return;
    bl_buffer *out = &r->result.recordings;
    bl_write_object(out, NULL);
    bl_write_text(out, "path", path);
    bl_write_text(out, "outcome", outcome);
    bl_write_text(out, "sentence", sentence);
    bl_write_object_end(out);
}

/** The recording as it was is run too, so that a change of behaviour shows also where its author has accepted it. */
static bool compare_recording(void *context, const bl_stored_file *file) {
    reviewing *r = context;
    if (!bl_path_is_test(file->path))
        return true;
    const bl_file_pair *pair = bl_table_get(&r->changes, file->path);
    bool is_deleted = pair && !is_there(&pair->newer);
    bl_test_result old = run(r, &r->after, file->path, &file->content);
    bl_test_result now = pair && !is_deleted ? run(r, &r->after, file->path, &pair->newer.content) : old;
    if (old.outcome == BL_TEST_PASSED && now.outcome == BL_TEST_PASSED)
        return !r->arena->failed;
    bl_test_result before = run(r, &r->before, file->path, &file->content);
    if (!is_deleted && now.outcome != BL_TEST_PASSED && before.outcome == BL_TEST_PASSED)
        note_recording(r, file->path, "fails", now.sentence);
    else if (old.outcome != BL_TEST_PASSED && !bl_text_equal(old.sentence, before.sentence))
        note_recording(r, file->path,
                       is_deleted                      ? "deleted"
                       : now.outcome == BL_TEST_PASSED ? "accepted"
                                                       : "still-fails",
                       old.sentence);
    return !r->arena->failed;
}

static void compare_recordings(reviewing *r, bl_file_pairs changes) {
    bl_file_filter filter = {.kind = bl_recordings_kind.name};
    bl_db_list_files(r->before.db, r->before.at, &filter, compare_recording, r);
    for (const bl_file_pair *pair = changes.items; pair < changes.items + changes.count && !r->arena->failed; pair++) {
        if (is_there(&pair->older) || !bl_text_equal(pair->newer.kind, filter.kind) || !bl_path_is_test(pair->path))
            continue;
        bl_test_result added = run(r, &r->after, pair->path, &pair->newer.content);
        if (added.outcome != BL_TEST_PASSED)
            note_recording(r, pair->path, "fails", added.sentence);
    }
}

bl_review bl_review_changes(bl_project_context *projects, bl_db *db, bl_project_state before, bl_file_pairs changes,
                            bl_arena *arena) {
    reviewing r = {projects, arena, .changes = {arena}, .affected = {arena}, .known = {arena}};
    bl_view_start(&r.before, projects, db, before, arena);
    bl_view_start(&r.after, projects, db, before, arena);
    for (const bl_file_pair *pair = changes.items; pair < changes.items + changes.count; pair++) {
        const bl_content *content = is_there(&pair->newer) ? &pair->newer.content : NULL;
        bl_table_put(&r.changes, pair->path, pair);
        bl_view_change(&r.after, pair->path, content, content ? bl_view_name_of(&r.after, pair->path, content) : NULL);
    }
    bl_write_array(&r.result.problems, NULL);
    bl_write_array(&r.result.recordings, NULL);
    if (changes.count) {
        compare_problems(&r, changes);
        compare_recordings(&r, changes);
    }
    bl_write_array_end(&r.result.problems);
    bl_write_array_end(&r.result.recordings);
    arena->failed |= r.result.problems.failed || r.result.recordings.failed;
    return r.result;
}

void bl_review_free(bl_review *review) {
    bl_buffer_free(&review->problems);
    bl_buffer_free(&review->recordings);
}

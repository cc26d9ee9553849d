#include "commits/merge_checks.h"

#include "base/path.h"
#include "data/documents/document.h"
#include "data/merge/faults.h"
#include "project/view.h"

#include <string.h>

enum { MERGED, MINE, THEIRS, VERSIONS };

void bl_view_lay_over(bl_view *view, const bl_change *changes, int count) {
    for (const bl_change *change = changes; change < changes + count; change++) {
        bl_content content = change->content;
        bool is_there = !change->deletes && (content.bytes || content.file || content.blob ||
                                             bl_db_find_content(view->db, view->at.project, &content));
        bl_view_change(view, change->path, is_there ? &content : NULL,
                       is_there ? bl_view_name_of(view, change->path, &content) : NULL);
    }
}

/** The writer saw the project at this commit or later. */
static int64_t newest_base(const bl_change *as_sent, int count) {
    int64_t seq = 0;
    for (int i = 0; i < count; i++)
        seq = as_sent[i].if_revision > seq ? as_sent[i].if_revision : seq;
    return seq;
}

static const char *find_new_fault(bl_arena *arena, bl_document *const *documents) {
    const bl_document *mine = documents[MINE], *theirs = documents[THEIRS];
    const bl_diagnostic *fault =
        bl_new_fault(arena, &documents[MERGED]->side, mine ? &mine->side : NULL, theirs ? &theirs->side : NULL);
    if (!fault)
        fault = bl_new_fault(arena, &documents[MERGED]->json, mine ? &mine->json : NULL, theirs ? &theirs->json : NULL);
    return fault ? bl_arena_print(arena, "%s", fault->message) : NULL;
}

const char *bl_merge_check_file(bl_view *merged, bl_view *mine, bl_view *theirs, const char *path) {
    bl_view *views[VERSIONS] = {merged, mine, theirs};
    bl_arena *arena = merged->arena;
    bl_document *documents[VERSIONS] = {bl_view_examine(merged, path).document};
    /* Most merges have no fault at all, and then the two sides need not be read. */
    const char *fault = documents[MERGED] ? find_new_fault(arena, documents) : NULL;
    for (int side = THEIRS; fault && side >= MINE; side--) {
        documents[side] = bl_view_examine(views[side], path).document;
        fault = find_new_fault(arena, documents);
    }
    for (int i = 0; i < VERSIONS; i++)
        bl_document_destroy(documents[i]);
    return fault;
}

const char *bl_pair_key(bl_arena *arena, const char *path) {
    return bl_path_is_side_file(path) || !bl_path_may_have_side_file(path) ? path : bl_side_path(arena, path);
}

const char **bl_merge_check(bl_project_context *projects, bl_db *db, const bl_commit_request *request,
                            const bl_change *as_sent) {
    bl_arena *arena = request->arena;
    int count = request->change_count;
    const char **faults = bl_arena_take(arena, (size_t)count + 1, sizeof *faults);
    bl_table stale = {arena};
    for (int i = 0; i < count; i++)
        if (as_sent[i].if_revision != request->changes[i].if_revision && bl_path_may_merge(as_sent[i].path))
            bl_table_claim(&stale, bl_pair_key(arena, as_sent[i].path), &as_sent[i]);
    if (!faults || !stale.count)
        return faults;
    bl_view views[VERSIONS];
    bl_project_state head = {request->project, .is_head = true}, seen = {request->project, newest_base(as_sent, count)};
    for (int i = 0; i < VERSIONS; i++)
        bl_view_start(&views[i], projects, db, i == MINE ? seen : head, arena);
    bl_view_lay_over(&views[MERGED], request->changes, count);
    bl_view_lay_over(&views[MINE], as_sent, count);
    for (int i = 0; i < count; i++) {
        const bl_change *change = &request->changes[i];
        if (!change->deletes && change->if_revision != BL_ANY_REVISION &&
            strcmp(change->content.digest.hex, change->before.content.digest.hex) != 0 &&
            bl_table_get(&stale, bl_pair_key(arena, change->path)))
            faults[i] = bl_merge_check_file(&views[MERGED], &views[MINE], &views[THEIRS], change->path);
    }
    return faults;
}

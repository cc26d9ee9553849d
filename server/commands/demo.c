#include "commands/demo.h"
#include "support/embedded.h"

#include <stdio.h>

static bool find_or_add(bl_db *db, void *project) {
    return bl_db_find_project(db, "demo", project) || bl_db_add_project(db, "demo", project);
}

bool bl_demo_add(bl_committer *committer, bl_store_fault *fault) {
    bl_project project = {0};
    if (!bl_store_write(committer->store, find_or_add, &project, fault))
        return false;
    if (project.seq > 0 || !project.id)
        return true;
    bl_arena arena = {0};
    bl_commit_request request = {&arena, project.id, "Backlot", "Add the demo"};
    for (const bl_embedded_file *file = bl_embedded_demo; file->path && !arena.failed; file++) {
        request.changes = bl_arena_grow(&arena, request.changes, request.change_count, sizeof *request.changes);
        if (request.changes)
            request.changes[request.change_count++] =
                (bl_change){file->path, .content = bl_content_of(file->bytes, file->size)};
    }
    bool added = !arena.failed && bl_commit_changes(committer, &request) == BL_COMMITTED;
    if (!added)
        snprintf(fault->message, sizeof fault->message, "The demo can't be added: %.400s",
                 request.reason ? request.reason : request.fault.message);
    bl_arena_free(&arena);
    return added;
}

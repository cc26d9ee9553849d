/* Refusing to delete a file that others use. */
#include "commits/merge_checks.h"
#include "data/files/conversions.h"
#include "routes/content/references.h"

#include <string.h>

enum { MOST_USERS_NAMED = 1000 };

void bl_commit_note_user(bl_commit_request *commit, const char *path) {
    for (int i = 0; i < commit->user_count; i++)
        if (strcmp(commit->users[i], path) == 0)
            return;
    const char **users = commit->user_count < MOST_USERS_NAMED
                             ? bl_arena_grow(commit->arena, commit->users, commit->user_count, sizeof *users)
                             : NULL;
    if (users) {
        users[commit->user_count++] = bl_arena_print(commit->arena, "%s", path);
        commit->users = users;
    }
}

/** A file that only moved may still be found, by its stem or its id. */
static bool would_lose_a_use(bl_view *after, const bl_indexed_file *user) {
    bl_examined file = bl_view_check(after, user->path);
    int count = 0;
    for (int i = 0; file.document && i < file.document->reference_count; i++)
        count += bl_examined_uses(file, &file.document->references[i]);
    bl_document_destroy(file.document);
    return count < user->use_count;
}

/** A refusal names `deleted`, which is `path` or the file that it goes with. */
static void find_users(const bl_problem_index *index, bl_view *after, const char *path, const char *deleted,
                       bl_commit_request *commit) {
    bl_indexed_files others = bl_problem_index_dependents(index, path, commit->arena);
    for (int i = 0; i < others.count; i++) {
        const bl_indexed_file *user = others.items[i];
        bool uses_it = false;
        for (int k = 0; k < user->use_count; k++)
            uses_it |= bl_use_refers_to(user, &user->uses[k], path);
        if (!uses_it || bl_table_get(&after->changed, user->path) || !would_lose_a_use(after, user))
            continue;
        if (!commit->user_count)
            commit->reason = bl_arena_print(commit->arena,
                                            "\"%s\" is used by \"%s\". Change what uses it first, or send ?force=true.",
                                            deleted, user->path);
        bl_commit_note_user(commit, user->path);
    }
}

/** The path of the conversion that the commit will delete with this source, or NULL. */
static const char *conversion_lost_with(bl_view *after, bl_project_state head, const char *source, bl_arena *arena) {
    const char *path = bl_gltf_path(arena, source);
    bl_stored_file file;
    return bl_path_is_converted(source) && !bl_table_get(&after->changed, path) &&
                   bl_db_find_file(after->db, head, path, arena, &file) &&
                   bl_stored_conversion_source(after->db, &file.content).hex[0]
               ? path
               : NULL;
}

bl_commit_outcome bl_request_guard_deletions(bl_request *request, bl_commit_request *commit) {
    const bl_change *end = commit->changes + commit->change_count;
    bool deletes = false;
    for (const bl_change *change = commit->changes; change < end; change++)
        deletes |= change->deletes;
    if (!deletes || commit->is_forced || bl_request_asks_for(request, "force"))
        return BL_COMMITTED;
    bl_project_state head = {commit->project, .is_head = true};
    bl_view after;
    bl_view_start(&after, &request->server->projects, bl_request_db(request), head, commit->arena);
    bl_view_lay_over(&after, commit->changes, commit->change_count);
    bl_problem_index *index = bl_problem_index_open(&request->server->projects, after.db, head);
    if (!index) {
        commit->fault = (bl_store_fault){.happened = true, .message = "the project's references could not be read"};
        return BL_COMMIT_FAILED;
    }
    for (const bl_change *change = commit->changes; change < end; change++) {
        if (!change->deletes)
            continue;
        find_users(index, &after, change->path, change->path, commit);
        const char *conversion = conversion_lost_with(&after, head, change->path, commit->arena);
        if (conversion) {
            bl_view_change(&after, conversion, NULL, NULL);
            find_users(index, &after, conversion, change->path, commit);
        }
    }
    bl_problem_index_close(index);
    return commit->user_count ? BL_COMMIT_IN_USE : BL_COMMITTED;
}

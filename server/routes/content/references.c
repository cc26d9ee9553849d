/* What uses a file, and the refusal to delete one that is in use. */
#include "project/problem_index.h"
#include "routes/content/content.h"
#include "json/writer.h"

#include <string.h>

enum { MOST_USERS_NAMED = 1000 };

bl_problem_index *bl_request_problem_index(bl_request *request, bl_project_state at) {
    bl_problem_index *index = bl_problem_index_open(request->server, bl_request_db(request), at);
    if (!index && bl_request_end_read(request))
        bl_reply_no_memory(request);
    return index;
}

static bool is_use_of(const bl_indexed_file *user, const bl_use *use, const char *path) {
    return strcmp(use->target, path) == 0 && strcmp(user->path, path) != 0;
}

static void write_use(bl_buffer *out, const char *path, const char *pointer) {
    bl_write_object(out, NULL);
    bl_write_text(out, "path", path);
    bl_write_text(out, "pointer", pointer);
    bl_write_object_end(out);
}

static void write_references(bl_request *request, const bl_problem_index *index, const char *path) {
    bl_buffer *out = bl_reply_json(request, 200);
    bl_write_object(out, NULL);
    bl_write_array(out, "usedBy");
    bl_indexed_files others = bl_problem_index_dependents(index, path, &request->arena);
    for (int i = 0; i < others.count; i++)
        for (const bl_use *use = others.items[i]->uses; use < others.items[i]->uses + others.items[i]->use_count; use++)
            if (is_use_of(others.items[i], use, path))
                write_use(out, others.items[i]->path, use->pointer);
    bl_write_array_end(out);
    bl_write_array(out, "uses");
    const bl_indexed_file *own = bl_problem_index_find(index, path);
    for (int i = 0; own && i < own->use_count; i++)
        if (strcmp(own->uses[i].target, path) != 0)
            write_use(out, own->uses[i].target, own->uses[i].pointer);
    bl_write_array_end(out);
    bl_write_object_end(out);
}

void bl_get_references(bl_request *request) {
    bl_project_state at;
    bl_stored_file file;
    if (!bl_request_check_path(request, request->rest) || !bl_request_state(request, &at))
        return;
    if (!bl_db_find_file(bl_request_db(request), at, request->rest, &request->arena, &file)) {
        bl_reply_problem(request, 404, "unknown-file", "There is no file \"%s\".", request->rest);
        return;
    }
    bl_problem_index *index = bl_request_problem_index(request, at);
    if (index)
        write_references(request, index, request->rest);
    bl_problem_index_close(index);
}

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
    bl_examined file = bl_view_examine(after, user->path);
    int count = 0;
    for (int i = 0; file.document && i < file.document->reference_count; i++)
        count += bl_examined_uses(file, &file.document->references[i]);
    bl_document_destroy(file.document);
    return count < user->use_count;
}

static void find_users(const bl_problem_index *index, bl_view *after, const char *path, bl_commit_request *commit) {
    bl_indexed_files others = bl_problem_index_dependents(index, path, commit->arena);
    for (int i = 0; i < others.count; i++) {
        const bl_indexed_file *user = others.items[i];
        bool uses_it = false;
        for (int k = 0; k < user->use_count; k++)
            uses_it |= is_use_of(user, &user->uses[k], path);
        if (!uses_it || bl_table_get(&after->changed, user->path) || !would_lose_a_use(after, user))
            continue;
        if (!commit->user_count)
            commit->reason = bl_arena_print(commit->arena,
                                            "\"%s\" is used by \"%s\". Change what uses it first, or send ?force=true.",
                                            path, user->path);
        bl_commit_note_user(commit, user->path);
    }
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
    bl_view_start(&after, request->server, bl_request_db(request), head, commit->arena);
    for (const bl_change *change = commit->changes; change < end; change++) {
        bl_content content = change->content;
        bool is_there = !change->deletes &&
                        (content.bytes || content.file || bl_db_find_content(after.db, commit->project, &content));
        bl_view_change(&after, change->path, is_there ? &content : NULL,
                       is_there ? bl_view_name_of(&after, change->path, &content) : NULL);
    }
    bl_problem_index *index = bl_problem_index_open(request->server, after.db, head);
    if (!index) {
        commit->fault = (bl_store_fault){.happened = true, .message = "the project's references could not be read"};
        return BL_COMMIT_FAILED;
    }
    for (const bl_change *change = commit->changes; change < end; change++)
        if (change->deletes)
            find_users(index, &after, change->path, commit);
    bl_problem_index_close(index);
    return commit->user_count ? BL_COMMIT_IN_USE : BL_COMMITTED;
}

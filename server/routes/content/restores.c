/* Bringing back what was, as a new commit. History is never rewritten. */
#include "data/documents/references.h"
#include "project/renames.h"
#include "project/versions.h"
#include "routes/content/content.h"
#include "routes/content/writes.h"

typedef struct restore_form {
    const bl_json_value *source;
    const bl_json_value *at;
    const char **paths;
    int path_count;
    int undo;
    const char *message;
} restore_form;

static const bl_field restore_fields[] = {
    {"at", BL_ANY, BL_AT(restore_form, at)},
    {"paths", BL_TEXTS, BL_LIST_AT(restore_form, paths, path_count)},
    {"undo", BL_INTEGER, BL_AT(restore_form, undo), .rules = BL_POSITIVE},
    {"message", BL_TEXT, BL_AT(restore_form, message)},
};
static const bl_shape restore_shape = {"restore", BL_FIELDS(restore_form, restore_fields)};

static void add_change(bl_commit_request *commit, const char *path, const bl_stored_file *wanted, int64_t if_revision) {
    bl_change *changes = bl_arena_grow(commit->arena, commit->changes, commit->change_count, sizeof *changes);
    if (!changes)
        return;
    changes[commit->change_count++] = bl_change_to(path, wanted, if_revision);
    commit->changes = changes;
}

/** With `undoes`, each change is as if made at `from`, so that a merge keeps what came after. */
static void add_differences(bl_request *request, bl_commit_request *commit, bl_project_state from, bl_project_state to,
                            const char *path, bool undoes) {
    bl_file_pairs pairs = bl_states_compare(bl_request_db(request), &request->arena, from, to, path);
    for (const bl_file_pair *pair = pairs.items; pair && pair < pairs.items + pairs.count; pair++)
        add_change(commit, pair->path, &pair->newer, undoes ? pair->older.revision : BL_ANY_REVISION);
}

static bool plan_undo(bl_request *request, const restore_form *form, bl_commit_request *commit) {
    bl_project_state after, before;
    if (!bl_request_find_state(request, bl_arena_print(commit->arena, "%d", form->undo), &after) ||
        !bl_request_find_state(request, bl_arena_print(commit->arena, "%d", form->undo - 1), &before))
        return false;
    for (int i = 0; i < (form->path_count ? form->path_count : 1); i++)
        add_differences(request, commit, after, before, form->path_count ? form->paths[i] : NULL, true);
    commit->merges = true;
    commit->message = bl_arena_print(commit->arena, "Undo commit %d", form->undo);
    return true;
}

static bool is_gone(bl_request *request, const char *path) {
    bl_project_state head = {request->project.id, .is_head = true};
    return !bl_db_find_file(bl_request_db(request), head, path, &request->arena, &(bl_stored_file){0});
}

/** A deleted document comes back with the side file that it had at `at`, or else just before its deletion. */
static void plan_side_file(bl_request *request, const restore_form *form, const char *path, const bl_project_state *at,
                           bl_commit_request *commit) {
    bl_db *db = bl_request_db(request);
    const char *side_path = bl_side_path(commit->arena, path);
    if (bl_names_find((bl_names){form->paths, form->path_count, sizeof *form->paths}, side_path) >= 0 ||
        !is_gone(request, side_path))
        return;
    int64_t project = request->project.id, deletion = bl_last_commit(db, project, INT64_MAX, path, commit->arena).seq;
    bl_stored_file side;
    if (bl_db_find_file(db, at ? *at : (bl_project_state){project, deletion - 1}, side_path, commit->arena, &side))
        add_change(commit, side_path, &side, BL_NO_FILE);
}

/** With no `at`, a file that is gone comes back as it last was. */
static bool plan_path(bl_request *request, const restore_form *form, const char *path, const bl_project_state *at,
                      bl_commit_request *commit) {
    bl_db *db = bl_request_db(request);
    int64_t project = request->project.id, last = bl_db_last_revision(db, project, path);
    bl_stored_file wanted;
    if (!last)
        return bl_reply_problem(request, 404, "unknown-file", "There has never been a file \"%s\".", path);
    bl_db_find_file(db, at ? *at : (bl_project_state){project, last}, path, commit->arena, &wanted);
    if (at || is_gone(request, path))
        add_change(commit, path, &wanted, at ? BL_ANY_REVISION : BL_NO_FILE);
    if (wanted.kind && bl_path_may_have_side_file(path) && is_gone(request, path))
        plan_side_file(request, form, path, at, commit);
    return true;
}

static bool plan_restore(bl_request *request, const restore_form *form, const char *name, bl_commit_request *commit) {
    bl_project_state head, at;
    if (!bl_request_find_state(request, NULL, &head) || !bl_request_find_state(request, name, &at))
        return false;
    for (int i = 0; i < form->path_count; i++)
        if (!plan_path(request, form, form->paths[i], name ? &at : NULL, commit))
            return false;
    if (!form->path_count)
        add_differences(request, commit, head, at, NULL, false);
    const char *what = form->path_count == 1 ? form->paths[0]
                       : form->path_count    ? bl_counted(commit->arena, form->path_count, "file")
                                             : "the project";
    commit->message = bl_arena_print(commit->arena, "Restore %s%s%s", what, name ? " as at " : "", name ? name : "");
    return true;
}

void bl_post_restore(bl_request *request) {
    bl_reader reader;
    restore_form form;
    if (!bl_body_read(request, &reader, &restore_shape, &form))
        return;
    const char *at = bl_read_state_name(&reader, form.at);
    const bl_json_value *paths = bl_json_given(form.source, "paths");
    if (paths && !form.path_count)
        bl_fault(&reader, "missing", paths, "\"paths\" is empty. List some, or leave it out to mean every file.");
    else if (form.undo ? at != NULL : !at && !paths)
        bl_fault(&reader, "missing", form.source, "Give \"at\", \"undo\" or \"paths\", and not both of the first two.");
    if (!bl_body_is_valid(request, &reader))
        return;
    for (int i = 0; i < form.path_count; i++)
        if (!bl_request_check_path(request, form.paths[i]))
            return;
    bl_commit_request commit = {&request->arena, .changes = bl_arena_take(&request->arena, 0, sizeof(bl_change))};
    if (!(form.undo ? plan_undo(request, &form, &commit) : plan_restore(request, &form, at, &commit)) ||
        request->arena.failed)
        return;
    commit.message = form.message ? form.message : commit.message;
    commit.is_restore = true;
    commit.is_whole_state = !form.undo && !form.path_count;
    bl_request_commit_and_reply(request, &commit);
}

/* Which branch a folder is on, and what becomes of its bases when that changes. */
#include "base/path.h"
#include "cli/print.h"
#include "cli/sync/sync.h"
#include "hosts/files/files.h"
#include "json/writer.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum { CHOICE_VERSION = 1, LARGEST_CHOICE = 8 << 10 };

static const double DETACHED_INTERVAL = 1; /* seconds */

static const char *choice_path(bl_arena *arena, const char *project) {
    return bl_arena_print(arena, BL_SYNC_FOLDER "/projects/%s/branch.json", project);
}

const char *bl_branch_name(const char *branch) {
    return branch ? branch : "main";
}

/** A choice that can't be read is a fault, since a guess could send the folder's work to the wrong branch. */
static bl_branch_choice read_choice(bl_arena *arena, const char *folder, const char *project) {
    const char *path = choice_path(arena, project);
    bl_buffer bytes = {.limit = LARGEST_CHOICE};
    bool is_missing = !bl_stream_read(bl_file_open_beneath(folder, path), &bytes) && !bytes.size &&
                      !bl_entry_at(bl_arena_print(arena, "%s/%s", folder, path), false).type;
    const char *text = bl_arena_print(arena, "%s", bl_buffer_text(&bytes));
    bl_buffer_free(&bytes);
    bl_json json = {arena};
    if (is_missing)
        return (bl_branch_choice){0};
    if (!bl_json_read(&json, text, strlen(text), 0) || bl_json_number(json.root, "version", 0) != CHOICE_VERSION)
        return (bl_branch_choice){
            .fault = bl_arena_print(arena, "Can't read %s/%s. Name the branch with --branch.", folder, path)};
    return (bl_branch_choice){bl_json_text(json.root, "branch"),
                              bl_json_is(bl_json_member(json.root, "followsGit"), BL_JSON_TRUE)};
}

bl_branch_choice bl_branch_choose(bl_arena *arena, const bl_sync_options *options, const char *project) {
    if (options->branch)
        return (bl_branch_choice){options->branch, .is_new = true};
    bl_branch_choice choice = options->follows_git ? (bl_branch_choice){.follows_git = true, .is_new = true}
                                                   : read_choice(arena, options->folder, project);
    if (!choice.follows_git)
        return choice;
    choice.name = bl_git_find_branch(arena, options->folder);
    if (!choice.name)
        choice.fault = bl_arena_print(
            arena, "%s follows git, which is on no branch there. Check one out, or name a branch with --branch.",
            options->folder);
    return choice;
}

bool bl_sync_choose_branch(bl_sync *sync) {
    sync->branch = bl_branch_choose(sync->arena, sync->options, sync->remote->project);
    sync->remote->branch = sync->branch.name;
    sync->fault = sync->branch.fault;
    /* As during a rebase. */
    sync->waits = sync->fault && sync->branch.follows_git;
    if (sync->waits)
        bl_sync_schedule_pass(sync, DETACHED_INTERVAL);
    if (sync->after)
        sync->after->branch = bl_arena_copy_text(&sync->after->arena, sync->branch.name);
    return !sync->fault;
}

bool bl_sync_is_on_chosen_branch(bl_sync *sync) {
    bl_branch_choice now = bl_branch_choose(sync->arena, sync->options, sync->remote->project);
    return !now.fault && strcmp(bl_branch_name(now.name), bl_branch_name(sync->branch.name)) == 0;
}

bool bl_sync_remember_branch(bl_sync *sync) {
    const bl_branch_choice *choice = &sync->branch;
    if (!choice->is_new)
        return true;
    const char *folder = sync->options->folder, *path = choice_path(sync->arena, sync->remote->project);
    bl_buffer out = {0};
    bl_write_object(&out, NULL);
    bl_write_integer(&out, "version", CHOICE_VERSION);
    if (choice->follows_git)
        bl_write_flag(&out, "followsGit", true);
    else
        bl_write_text(&out, "branch", choice->name);
    bl_write_object_end(&out);
    bool is_stored = !out.failed && bl_file_write_beneath(folder, path, out.bytes, out.size, true);
    int cause = errno;
    bl_buffer_free(&out);
    if (is_stored && sync->after)
        sync->after->has_kept_choice = true;
    return is_stored || bl_sync_fail(sync, "Can't write %s/%s: %s.", folder, path, strerror(cause));
}

static bool has_git_moved(const bl_sync *sync, const bl_folder_state *state) {
    return bl_git_move_is_after(&sync->git, state->git_move);
}

bool bl_sync_meet_missing_branch(bl_sync *sync) {
    const bl_sync_options *options = sync->options;
    bl_remote *remote = sync->remote;
    const char *name = sync->branch.name;
    if (!sync->branch.follows_git)
        return bl_sync_fail(sync, "%s %s", remote->fault,
                            options->branch ? "`backlot branch create` makes one."
                                            : "It may have been merged and deleted. To go on, add --branch main.");
    bl_folder_state state = {sync->arena, options->folder, remote->project};
    sync->fault = bl_state_read(&state);
    if (sync->fault)
        return false;
    bool was_deleted = bl_text_equal(state.branch, name);
    if (!options->pushes || options->is_dry || was_deleted) {
        sync->waits = true;
        return bl_sync_fail(sync, "git is on %s, and the project has no such branch. %s", name,
                            was_deleted ? "It was deleted, so check out another, or run `backlot branch create`."
                                        : "`sync` or `push` makes it.");
    }
    /* A branch that git made without changing a file starts where the folder is. */
    sync->git = bl_git_find_last_move(sync->arena, options->folder);
    const char *from = has_git_moved(sync, &state) ? NULL : state.branch;
    bool is_made = bl_remote_create_branch(remote, name, from);
    if (!is_made && from && bl_text_equal(remote->code, "unknown-branch"))
        is_made = bl_remote_create_branch(remote, name, from = NULL);
    if (is_made)
        bl_print_line(stdout, "Created the branch %s from %s.", name, bl_branch_name(from));
    return (is_made || bl_text_equal(remote->code, "exists")) &&
           bl_remote_read_manifest(remote, false, &sync->manifest);
}

void bl_sync_note_switch(bl_sync *sync) {
    bl_folder_state *state = &sync->state;
    bl_remote *remote = sync->remote;
    const char *old = bl_branch_name(state->branch), *now = bl_branch_name(sync->branch.name);
    sync->is_switching = !bl_sync_is_first(sync) && strcmp(old, now) != 0;
    state->branch = strcmp(now, bl_branch_name(NULL)) == 0 ? NULL : now;
    if (!sync->is_switching)
        return;
    remote->branch = old;
    sync->has_lost_old_branch = !bl_remote_read_project(remote, state->commit, &(bl_remote_project){0});
    remote->branch = sync->branch.name;
    if (!sync->options->prints_json)
        bl_print_line(stdout, "%s from the branch %s to %s.", sync->options->is_dry ? "Would switch" : "Switching", old,
                      now);
}

/*
 * A base still tells the folder's own edits from what it was given, so those are carried over. But its revisions were
 * the other branch's, and nothing that was pulled there can be undone here.
 */
bool bl_sync_carry_base(bl_sync *sync, bl_sync_file *file) {
    bl_base old = file->base, *base = &file->base;
    bool git_chose =
        sync->branch.follows_git && has_git_moved(sync, &sync->state) && !file->obstacle && bl_changed_here(file);
    *base = bl_base_none(file->path);
    base->endings = old.endings;
    /* A file that a checkout took away is pulled if this branch has it. */
    if (*old.sha256 && !(git_chose && !file->local.hex[0])) {
        base->sha256 = old.sha256;
        base->mark = old.mark;
        base->is_deletion_held = old.is_deletion_held;
        base->revision = bl_changed_there(file) ? fmin(old.revision, 1) : file->listed->revision;
        base->is_local_only = bl_changed_there(file) && (old.is_local_only || sync->has_lost_old_branch);
    }
    /* A version that git brought, and that this branch once had, is only out of date. */
    int64_t revision = 0;
    if (git_chose && file->local.hex[0] && strcmp(file->local.hex, bl_remote_digest(file)) != 0 &&
        !bl_sync_find_local_revision(sync, file, BL_ALL_REVISIONS, &revision))
        return false;
    if (revision) {
        bl_base_advance(sync->arena, base, file->local.hex, (double)revision);
        base->earlier = "";
        bl_sync_keep_local(sync, file);
    }
    return true;
}

/* What the project's history says of a file, and finding a common base again after the server has lost commits. */
#include "cli/sync/sync.h"

#include <math.h>
#include <string.h>

enum { FEWEST_FOR_WHOLE_HISTORY = 20 };

static bl_continuity guess_continuity(const bl_sync *sync) {
    /* A channel's seq goes down whenever it is rolled back. */
    bool went_back = sync->manifest.seq < sync->state.seq && !sync->manifest.release;
    return went_back ? BL_OTHER_HISTORY : BL_UNVERIFIED_HISTORY;
}

bool bl_sync_check_history(bl_sync *sync) {
    const bl_manifest *manifest = &sync->manifest;
    bl_remote *remote = sync->remote;
    /* State of version 1 has no commit id, and an older server gives none. */
    const char *known = manifest->commit && !sync->is_switching ? sync->state.commit : NULL;
    sync->continuity = known || sync->is_switching || bl_sync_is_first(sync) ? BL_SAME_HISTORY : guess_continuity(sync);
    /* A dry run has no epoch for a project that it would create. */
    if (!*manifest->epoch) {
        sync->continuity = bl_sync_is_first(sync) ? BL_SAME_HISTORY : BL_OTHER_HISTORY;
    } else if (!bl_remote_read_project(remote, known, &sync->project)) {
        if (!bl_text_equal(remote->code, "other-history") || !bl_remote_read_project(remote, NULL, &sync->project))
            return false;
        sync->continuity = BL_OTHER_HISTORY;
    }
    if (sync->continuity == BL_OTHER_HISTORY && !bl_sync_only_follows(sync))
        bl_sync_warn(sync, "The project was restored to an earlier state, or is on another server. What only this "
                           "folder has is kept.");
    return true;
}

static bool is_new_path(const bl_sync_file *file) {
    return file->local.hex[0] && !file->listed && file->base.revision == 0;
}

bool bl_sync_rule_out_new_paths(bl_sync *sync) {
    int count = 0;
    for (int i = 0; i < sync->count; i++)
        count += is_new_path(&sync->files[i]);
    if (count < FEWEST_FOR_WHOLE_HISTORY + sync->manifest.seq / BL_COMMITS_PER_PAGE || !sync->manifest.seq ||
        bl_sync_only_follows(sync))
        return true;
    bl_table deleted = {sync->arena};
    if (!bl_remote_list_deleted(sync->remote, &deleted))
        return bl_text_equal(sync->remote->code, "pruned");
    for (bl_sync_file *file = sync->files; file < sync->files + sync->count; file++)
        file->history.is_complete |=
            is_new_path(file) && !bl_table_get(&deleted, bl_remote_path(sync->remote, file->path));
    return true;
}

/** Finds the newest revision that has either digest. `other` may be "". Gives NULL when there is none. */
static bool search(bl_sync *sync, bl_sync_file *file, const char *sha256, const char *other, bl_search_depth depth,
                   const bl_path_revision **found) {
    bl_path_history *history = &file->history;
    history->is_complete |= !sync->manifest.seq || sync->project.is_game;
    *found = NULL;
    for (int i = 0;; i++) {
        if (i == history->count && !history->is_complete && (depth == BL_ALL_REVISIONS || i == 0) &&
            !bl_remote_read_history(sync->remote, file->path, history))
            return sync->remote->status == 403;
        if (i == history->count)
            return true;
        const char *digest = history->items[i].digest.hex;
        if (*digest && (strcmp(digest, sha256) == 0 || strcmp(digest, other) == 0)) {
            *found = &history->items[i];
            return true;
        }
    }
}

bool bl_sync_find_local_revision(bl_sync *sync, bl_sync_file *file, bl_search_depth depth, int64_t *revision) {
    const bl_path_revision *found;
    if (!search(sync, file, file->local.hex, file->flipped.hex, depth, &found))
        return false;
    if (found && strcmp(found->digest.hex, file->local.hex) != 0)
        bl_sync_use_flipped(file);
    *revision = found ? found->seq : 0;
    return true;
}

bool bl_sync_server_has_local(bl_sync *sync, bl_sync_file *file, bool *has_it) {
    const bl_path_revision *found = NULL;
    *has_it =
        !bl_changed_here(file) && !file->base.is_local_only && file->base.revision >= (double)sync->project.oldest;
    if (!*has_it && !search(sync, file, file->local.hex, "", BL_ALL_REVISIONS, &found))
        return false;
    *has_it |= found != NULL;
    return true;
}

/** True when the project's version is one that the folder had before its base: the same content and revision. */
static bool project_is_behind(const bl_sync_file *file) {
    double revision = file->listed ? bl_base_find_earlier(&file->base, file->listed->sha256) : -1;
    return revision == 0 || (file->listed && revision == file->listed->revision);
}

/** Moves the base back, so that the folder's version counts as a local change. */
static void rewind_base(bl_sync *sync, bl_sync_file *file, const char *sha256, double revision) {
    bl_base lost = file->base;
    bool is_untouched = !bl_changed_here(file);
    bl_base_advance(sync->arena, &file->base, sha256, revision);
    file->base.pulls = lost.pulls;
    file->base.was_undone = lost.was_undone;
    file->base.was_added_by_pull = lost.was_added_by_pull;
    if (is_untouched)
        bl_sync_accept_local(sync, file);
}

/** The project has another version than the base. Is that a later one, or is the base lost? */
static bool repair_differing_base(bl_sync *sync, bl_sync_file *file) {
    bl_base *base = &file->base;
    const bl_path_revision *found = NULL;
    if (*base->sha256 && !bl_sync_only_follows(sync) && !search(sync, file, base->sha256, "", BL_ALL_REVISIONS, &found))
        return false;
    bool may_be_pruned = base->revision < (double)sync->project.oldest;
    /* The same content at a lower revision proves nothing: the lost commits may have gone back to it. */
    if (found && (double)found->seq >= base->revision) {
        base->revision = (double)found->seq;
    } else if (bl_sync_only_follows(sync) ||
               (sync->continuity == BL_UNVERIFIED_HISTORY && (may_be_pruned || base->is_local_only))) {
        /* The base stays, so a pull replaces the file, and keeps a copy of it. */
        base->is_local_only = true;
    } else if (project_is_behind(file)) {
        rewind_base(sync, file, file->listed->sha256, file->listed->revision);
    } else if (!*base->sha256 || (!file->listed && !file->history.count && !may_be_pruned)) {
        rewind_base(sync, file, "", 0);
    } else {
        rewind_base(sync, file, BL_UNKNOWN_BASE, (double)sync->manifest.seq);
    }
    return true;
}

bool bl_sync_repair_base(bl_sync *sync, bl_sync_file *file) {
    bl_base *base = &file->base;
    if (!*base->sha256 && base->revision == 0)
        return true;
    if (!bl_changed_there(file))
        base->revision = file->listed ? file->listed->revision : base->revision;
    else if (strcmp(file->local.hex, bl_remote_digest(file)) != 0 && !repair_differing_base(sync, file))
        return false;
    /* The numbers of lost commits will be used again. */
    base->revision = fmin(base->revision, (double)sync->manifest.seq);
    base->foreign_revision = fmin(base->foreign_revision, base->revision);
    return true;
}

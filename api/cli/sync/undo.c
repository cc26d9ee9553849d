/*
 * Finding local changes that take back other people's work. A stash, a checkout of an older commit and a save from an
 * editor that did not reload the file all look like ordinary edits, so each is a conflict until it is confirmed.
 */
#include "base/hash.h"
#include "cli/sync/sync.h"
#include "data/files/conversions.h"

#include <stdlib.h>
#include <string.h>

static const double LONGEST_CHECKOUT = 300; /* seconds */

typedef struct check {
    bl_sync *sync;
    bool git_has_moved; /**< Since the last pass that left nothing to decide. */
} check;

typedef struct undoing {
    const char *message; /**< NULL when the change undoes nothing. */
    bl_digest origin;    /**< The older base that a document was edited from, when the edit itself can be merged. */
    bool is_in_content;  /**< It was found by comparing contents, so a further edit can mend it. */
} undoing;

static const char *local_version(const bl_sync_file *file) {
    return file->local.hex[0] ? file->local.hex : "deleted";
}

void bl_sync_accept_local(bl_sync *sync, bl_sync_file *file) {
    file->base.accepted = bl_arena_print(sync->arena, "%s", local_version(file));
}

/** True when the file was last written shortly before git logged its move. */
static bool git_wrote(const check *c, const bl_sync_file *file) {
    double lead = file->found ? file->found->entry.age - c->sync->git.age : -1;
    return c->git_has_moved && lead >= 0 && lead < LONGEST_CHECKOUT;
}

/** A hash for each line of a text, sorted. */
typedef struct line_hashes {
    uint64_t *items;
    size_t count;
} line_hashes;

static int by_value(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static line_hashes hash_lines(bl_arena *arena, bl_version text) {
    size_t most = 1;
    for (size_t i = 0; i < text.size; i++)
        most += text.bytes[i] == '\n';
    line_hashes lines = {bl_arena_take(arena, most, sizeof *lines.items)};
    for (size_t start = 0, end; lines.items && start < text.size; start = end + 1) {
        for (end = start; end < text.size && text.bytes[end] != '\n';)
            end++;
        size_t size = end - start - (end > start && text.bytes[end - 1] == '\r');
        lines.items[lines.count++] = bl_hash_bytes(0, text.bytes + start, size);
    }
    if (lines.items)
        qsort(lines.items, lines.count, sizeof *lines.items, by_value);
    return lines;
}

/** How many lines only one of the two has. */
static size_t distance(line_hashes a, line_hashes b) {
    size_t shared = 0;
    for (size_t i = 0, k = 0; i < a.count && k < b.count;) {
        int order = by_value(&a.items[i], &b.items[k]);
        shared += order == 0;
        i += order <= 0;
        k += order >= 0;
    }
    return a.count + b.count - 2 * shared;
}

/**
 * True when `version` takes back some of the change from `before` to `after`. Text that is as close to one as to the
 * other, as when the changed line was edited again, gives `when_unsure`.
 */
static bool undoes(bl_sync *sync, const bl_sync_file *file, const bl_version step[2], bl_version version,
                   bool when_unsure) {
    bl_version before = step[0], after = step[1];
    bl_arena arena = {0};
    bool is_stale;
    if (bl_path_may_merge(file->path)) {
        /* Merging the change into the version alters that only where it has an old value back. */
        bl_merge_options options = {file->path, .limits = sync->options->merge.limits, .prefer = BL_THEIRS};
        bl_merge merge;
        is_stale = bl_merge_versions(&arena, before, after, version, &options, &merge) && merge.whole != BL_THEIRS;
    } else {
        line_hashes lines = hash_lines(&arena, version);
        size_t to_before = distance(lines, hash_lines(&arena, before)),
               to_after = distance(lines, hash_lines(&arena, after));
        is_stale = to_before == to_after ? when_unsure : to_before < to_after;
    }
    sync->arena->failed |= arena.failed;
    bl_arena_free(&arena);
    return is_stale;
}

/** Finds an edit that was made on top of an older version, and so matches no revision. */
static undoing find_stale_save(const check *c, const bl_sync_file *file) {
    bl_sync *sync = c->sync;
    bl_version base = *file->base.pulls ? bl_sync_load_copy(sync, file->base.sha256) : (bl_version){0};
    bl_version local = base.bytes ? bl_sync_load_local(sync, file) : (bl_version){0};
    for (int i = 0; i < bl_base_pull_count(&file->base); i++) {
        bl_pull_step digests = bl_base_pull_at(&file->base, i);
        bl_version step[] = {bl_sync_load_copy(sync, digests.before.hex), bl_sync_load_copy(sync, digests.after.hex)};
        bool can_compare = local.bytes && step[0].bytes && step[1].bytes;
        if (!can_compare && c->git_has_moved)
            return (undoing){
                "It was changed after a git checkout, reset or stash, and may lack a change that was pulled."};
        /* If the base lacks the change too, somebody has taken it back already. */
        if (can_compare && undoes(sync, file, step, local, c->git_has_moved) && !undoes(sync, file, step, base, false))
            return (undoing){"It undoes a change that was pulled, as if it was saved from an older copy.",
                             bl_path_may_merge(file->path) ? digests.before : (bl_digest){""}, true};
    }
    return (undoing){0};
}

static const char *judge_deletion(const check *c, const bl_sync_file *file) {
    /* A conversion always comes by a pull, and the server makes it again if its source stays. */
    if (file->base.was_added_by_pull && bl_source_path(c->sync->arena, file->path))
        return NULL;
    return c->sync->options->allows_deletions ? NULL
           : file->base.was_added_by_pull     ? "Somebody else added it, and deleting it undoes that pull."
           : c->git_has_moved                 ? "It is gone after a git checkout, reset or stash."
           : file->base.was_undone            ? "It was deleted after it had gone back to an older version."
                                              : NULL;
}

/** The last revision with the folder's version, or -1. The server is asked only when the folder may not remember. */
static bool find_past_revision(const check *c, bl_sync_file *file, double *revision) {
    const bl_base *base = &file->base;
    /* The project may have had a new path while it was ignored here, or between two passes. */
    bool is_unseen = base->revision == 0 && !bl_sync_is_first(c->sync) && (!file->renamed_from || c->git_has_moved);
    int64_t found = 0;
    *revision = bl_base_find_earlier(base, file->local.hex);
    if (*revision >= 0 || !(is_unseen || base->foreign_revision > 0))
        return true;
    if (!bl_sync_find_local_revision(c->sync, file, c->git_has_moved ? BL_ALL_REVISIONS : BL_RECENT_REVISIONS, &found))
        return false;
    *revision = found ? (double)found : -1;
    return true;
}

static bool judge_content(const check *c, bl_sync_file *file, undoing *verdict) {
    const bl_base *base = &file->base;
    double revision;
    if (!find_past_revision(c, file, &revision))
        return false;
    bool is_old = revision >= 0, they_deleted = base->revision > 0 ? base->foreign_revision >= base->revision : is_old;
    if (!*base->sha256 && they_deleted)
        verdict->message = "Somebody else deleted or renamed it, and this brings it back.";
    else if (is_old && revision < base->foreign_revision)
        verdict->message = "It is back at an older version, which undoes somebody else's change.";
    else if (git_wrote(c, file) && (is_old || *base->sha256))
        verdict->message = "A git checkout, reset or stash has put another version in its place.";
    else
        *verdict = find_stale_save(c, file);
    if (!verdict->message && base->was_undone)
        verdict->message = "It was changed again after it had gone back to an older version.";
    return true;
}

/** Takes the older version as the base. The project's is then the only change, which a pull brings back. */
static void give_up(bl_sync *sync, bl_sync_file *file, const char *older) {
    bl_base_advance(sync->arena, &file->base, older,
                    file->base.revision > 0 ? file->base.revision : (double)sync->manifest.seq);
    file->base.is_local_only = true;
}

static void unpair(bl_sync_file *file) {
    if (file->renamed_to)
        file->renamed_to->renamed_from = NULL;
    if (file->renamed_from)
        file->renamed_from->renamed_to = NULL;
    file->renamed_to = file->renamed_from = NULL;
}

/** Applies the side that the options choose. With none it reports the conflict, and sets `is_open`. */
static bool settle(bl_sync *sync, bl_sync_file *file, const undoing *verdict, bool *is_open) {
    bl_merge_options options = sync->options->merge;
    options.path = file->path;
    options.prefer = sync->options->is_forced ? BL_THEIRS : options.prefer;
    bl_version mine = {.digest = file->local.hex[0] ? file->local.hex : NULL},
               theirs = {.digest = file->listed ? file->listed->sha256 : NULL};
    bl_merge merge;
    if (!bl_merge_versions(sync->arena, (bl_version){.digest = BL_UNKNOWN_BASE}, mine, theirs, &options, &merge))
        return false;
    file->base.was_undone = merge.conflict_count && (file->base.was_undone || !verdict->is_in_content);
    if (merge.conflict_count) {
        merge.conflicts->reason = "undone";
        merge.conflicts->message = verdict->message;
        merge.conflicts->base = NULL;
        bl_sync_report_conflicts(sync, file, &merge);
        *is_open = true;
    } else if (merge.whole == BL_MINE) {
        bl_sync_accept_local(sync, file);
    } else {
        give_up(sync, file, verdict->origin.hex[0] ? verdict->origin.hex : file->local.hex);
        if (file->renamed_from)
            give_up(sync, file->renamed_from, "");
        unpair(file);
    }
    return true;
}

static bool needs_check(const bl_sync_file *file) {
    if (file->obstacle || !bl_changed_here(file) || strcmp(file->base.accepted, local_version(file)) == 0)
        return false;
    /* A rename that the folder made is judged by its new name. */
    if (file->renamed_to && !file->local.hex[0])
        return false;
    /* When both sides changed a file that does not merge, it is a conflict anyway. */
    bool may_merge = file->listed && file->local.hex[0] && *file->base.sha256 && bl_path_may_merge(file->path) &&
                     strcmp(file->base.sha256, BL_UNKNOWN_BASE) != 0;
    return !bl_changed_there(file) || may_merge || file->renamed_to;
}

bool bl_sync_check_undoing(bl_sync *sync) {
    check c = {sync, !bl_sync_is_first(sync) && bl_git_move_is_after(&sync->git, sync->state.git_move)};
    bool is_skipped = bl_sync_only_follows(sync) || (sync->options->is_forced && sync->options->pushes);
    bool is_open = false;
    for (bl_sync_file *file = sync->files; !is_skipped && file < sync->files + sync->count; file++) {
        if (!file->obstacle && !bl_changed_here(file)) {
            file->base.accepted = "";
            file->base.was_undone = false;
        }
        if (!needs_check(file))
            continue;
        undoing verdict = {0};
        if (file->is_passed_over)
            is_open = true;
        else if (!file->local.hex[0])
            verdict.message = judge_deletion(&c, file);
        else if (!judge_content(&c, file, &verdict))
            return false;
        if (verdict.message && !settle(sync, file, &verdict, &is_open))
            return false;
    }
    if (bl_sync_is_first(sync) || (c.git_has_moved && !is_open))
        sync->state.git_move = sync->git.id;
    return true;
}

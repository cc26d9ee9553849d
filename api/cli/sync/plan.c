/* Working out what each side has done since the folder and the project were last in step. */
#include "base/path.h"
#include "cli/local.h"
#include "cli/sync/screening.h"
#include "cli/sync/spelling.h"
#include "cli/sync/sync.h"
#include "hosts/files/files.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A watch sends a file only once it has not been written for this many seconds. */
static const double SMALL_FILE_REST = 0.1, LARGE_FILE_REST = 1;
static const double GIT_POLL_INTERVAL = 0.3;
enum { LARGEST_SMALL_FILE = 1 << 20 };

static bl_sync_file *file_at(bl_sync *sync, const char *path) {
    bl_sync_file *file = bl_table_get(&sync->by_path, path);
    if (file)
        return file;
    file = &sync->files[sync->count++];
    *file = (bl_sync_file){path, bl_base_none(path)};
    bl_table_put(&sync->by_path, path, file);
    return file;
}

static int by_path(const void *left, const void *right) {
    return strcmp(((const bl_sync_file *)left)->path, ((const bl_sync_file *)right)->path);
}

/** What the walk found has been through the ignore rules already. */
static bool is_wanted(const bl_sync *sync, const char *path) {
    return bl_table_get(&sync->by_path, path) || !bl_ignore_covers(&sync->ignore, path);
}

static bool list_files(bl_sync *sync, const bl_found *found, int count) {
    const bl_manifest *manifest = &sync->manifest;
    sync->by_path = (bl_table){sync->arena};
    sync->files = bl_arena_take(sync->arena, (size_t)count + (size_t)manifest->count + (size_t)sync->state.count,
                                sizeof *sync->files);
    if (!sync->files)
        return false;
    for (int i = 0; found && i < count; i++) {
        if (!bl_is_temporary_name(bl_path_name(found[i].path)))
            file_at(sync, found[i].path)->found = &found[i];
        else if (sync->keeps_state)
            bl_remove_if_abandoned(sync->options->folder, found[i].path);
    }
    for (int i = 0; i < manifest->count; i++)
        if (is_wanted(sync, manifest->files[i].path))
            file_at(sync, manifest->files[i].path)->listed = &manifest->files[i];
    for (int i = 0; i < sync->state.count; i++)
        if (is_wanted(sync, sync->state.bases[i].path))
            file_at(sync, sync->state.bases[i].path)->base = sync->state.bases[i];
    qsort(sync->files, (size_t)sync->count, sizeof *sync->files, by_path);
    for (int i = 0; i < sync->count; i++)
        bl_table_put(&sync->by_path, sync->files[i].path, &sync->files[i]);
    return !sync->arena->failed;
}

static const char *obstacle_of(bl_sync *sync, const bl_found *found) {
    if (!found || (!found->error && found->entry.type == BL_ENTRY_FILE))
        return NULL;
    return found->error ? bl_arena_print(sync->arena, "can't be read: %s", strerror(found->error))
           : found->entry.type == BL_ENTRY_LINK ? "is a symbolic link"
                                                : "is no ordinary file";
}

/** A file beneath a link or an unreadable folder can't be seen, and must not be taken for deleted. */
static void find_obstacle(bl_sync *sync, bl_sync_file *file) {
    const char *fault = bl_path_fault(file->path), *own = obstacle_of(sync, file->found);
    if (fault || own)
        file->obstacle = bl_arena_print(sync->arena, fault ? "Its path %s." : "It %s.", fault ? fault : own);
    for (const char *slash = strchr(file->path, '/'); slash && !file->found && !file->obstacle;
         slash = strchr(slash + 1, '/')) {
        const bl_sync_file *above =
            bl_table_get(&sync->by_path, bl_arena_print(sync->arena, "%.*s", (int)(slash - file->path), file->path));
        const char *other = above ? obstacle_of(sync, above->found) : NULL;
        if (other)
            file->obstacle = bl_arena_print(sync->arena, "Its folder %s %s.", above->path, other);
    }
}

static void hash_local(bl_sync *sync, bl_sync_file *file) {
    const bl_entry *entry = &file->found->entry;
    const char *mark = bl_arena_print(sync->arena, "%016llx", (unsigned long long)entry->mark);
    double rest = entry->size > LARGEST_SMALL_FILE ? LARGE_FILE_REST : SMALL_FILE_REST;
    /* `push --force` sends the bytes on disk, whatever their line endings. */
    bool converts = !(sync->options->is_forced && sync->options->pushes);
    if (!converts && file->base.endings) {
        file->base.endings = BL_ENDINGS_AS_THEY_ARE;
    } else if (strcmp(file->base.mark, mark) == 0) {
        snprintf(file->local.hex, sizeof file->local.hex, "%s", file->base.sha256);
        return;
    }
    file->base.mark = "";
    if (!bl_local_hash(bl_file_open_beneath(sync->options->folder, file->path), &file->local)) {
        file->is_passed_over = errno == ENOENT;
        if (errno == EBUSY) /* Closing the file changes nothing that a watch would see. */
            bl_sync_schedule_pass(sync, 2);
        file->obstacle = bl_arena_print(sync->arena, "It can't be read: %s.", strerror(errno));
        return;
    }
    if (converts)
        bl_sync_match_endings(sync, file);
    if (!bl_changed_here(file)) {
        file->base.mark = entry->age > BL_TRUSTED_AGE ? mark : "";
    } else if (sync->after && fabs(entry->age) < rest) {
        file->is_passed_over = true;
        bl_sync_schedule_pass(sync, rest - entry->age);
    }
}

static bool hash_folder(bl_sync *sync) {
    double size = 0;
    for (int i = 0; i < sync->count; i++)
        size += sync->files[i].found ? (double)sync->files[i].found->entry.size : 0;
    bl_progress_start(&sync->progress, "Reading", sync->count, size);
    for (bl_sync_file *file = sync->files; file < sync->files + sync->count && !bl_is_interrupted(); file++) {
        find_obstacle(sync, file);
        if (file->found && !file->obstacle)
            hash_local(sync, file);
        bl_progress_step(&sync->progress, file->found ? (double)file->found->entry.size : 0);
    }
    bl_progress_end(&sync->progress);
    return !bl_is_interrupted();
}

static void take_local_as_base(bl_sync *sync, bl_sync_file *file, int64_t revision) {
    bl_sync_keep_step(sync, file);
    bl_base_take_foreign(sync->arena, &file->base, file->local.hex, (double)revision);
    bl_sync_keep_local(sync, file);
}

/** The folder may have got a later revision in another way: through git, or in a pass that was killed. */
static bool find_base(bl_sync *sync, bl_sync_file *file) {
    int64_t revision;
    if (strcmp(file->local.hex, bl_remote_digest(file)) == 0) {
        sync->unchanged_count += file->listed != NULL;
        if (file->listed || *file->base.sha256)
            take_local_as_base(sync, file, file->listed ? (int64_t)file->listed->revision : sync->manifest.seq);
    } else if (file->local.hex[0] && bl_changed_here(file) && bl_changed_there(file)) {
        if (!bl_sync_find_local_revision(sync, file, BL_ALL_REVISIONS, &revision))
            return false;
        if ((double)revision > file->base.revision)
            take_local_as_base(sync, file, revision);
    }
    return true;
}

/**
 * On a first pass, a file that the project lacks is either new, or left in an older checkout after the project deleted
 * or renamed it. `may_be_pruned` says that history can't tell which.
 */
static bool find_base_of_unlisted(bl_sync *sync, bl_sync_file *file, bool may_be_pruned) {
    int64_t revision;
    if (!bl_sync_find_local_revision(sync, file, BL_ALL_REVISIONS, &revision))
        return false;
    if (revision)
        take_local_as_base(sync, file, revision);
    else if ((file->history.count || may_be_pruned) && !sync->options->is_forced)
        bl_base_advance(sync->arena, &file->base, BL_UNKNOWN_BASE, (double)sync->manifest.seq);
    return true;
}

static bool find_bases(bl_sync *sync) {
    bl_sync_file *end = sync->files + sync->count;
    bool is_checkout = false;
    for (const bl_sync_file *file = sync->files; file < end; file++)
        is_checkout |= file->listed && file->local.hex[0];
    for (bl_sync_file *file = sync->files; file < end; file++) {
        if (sync->is_switching && !bl_sync_carry_base(sync, file))
            return false;
        if (sync->continuity != BL_SAME_HISTORY && !bl_sync_repair_base(sync, file))
            return false;
        if (file->obstacle)
            continue;
        bool is_unlisted = bl_sync_is_first(sync) && file->local.hex[0] && !file->listed && !bl_sync_only_follows(sync);
        if (is_unlisted ? !find_base_of_unlisted(sync, file, is_checkout && sync->project.oldest)
                        : !find_base(sync, file))
            return false;
    }
    return true;
}

/** Has a watch leave local changes alone until it can tell whether a checkout made them. */
static void wait_for_git(bl_sync *sync) {
    for (bl_sync_file *file = sync->files; file < sync->files + sync->count; file++) {
        if (file->obstacle || !bl_changed_here(file))
            continue;
        file->is_passed_over = true;
        bl_sync_schedule_pass(sync, GIT_POLL_INTERVAL);
    }
}

static bool list_all_files(bl_sync *sync) {
    const char *folder = sync->options->folder;
    int count = 0;
    const bl_found *found = bl_ignore_walk(sync->arena, folder, &sync->ignore, &count);
    bool would_be_made = !found && errno == ENOENT && sync->options->is_dry && !sync->options->is_status;
    if (!found && !would_be_made)
        return bl_sync_fail(sync, "Can't read the folder %s: %s.", folder, strerror(errno));
    sync->was_empty = count == 0;
    bl_sync_respell(sync, found, count);
    return list_files(sync, found, count);
}

static bool list_pending_files(bl_sync *sync) {
    int count = 0;
    const bl_found *found = bl_partial_find(sync, &count);
    return found && list_files(sync, found, count);
}

bool bl_sync_plan(bl_sync *sync) {
    /* Before the files, so that the files of any checkout that this finds are seen too. */
    sync->git = bl_git_find_last_move(sync->arena, sync->options->folder);
    bl_screening *screening = bl_screening_start(sync);
    if (!screening || !(sync->is_partial ? list_pending_files(sync) : list_all_files(sync)) ||
        !bl_screen_listed_files(screening) || !hash_folder(sync) || !bl_sync_rule_out_new_paths(sync) ||
        !find_bases(sync))
        return false;
    if (!sync->options->is_forced)
        bl_sync_pair_renames(sync);
    if (sync->after && sync->git.is_busy)
        wait_for_git(sync);
    if (sync->after)
        bl_sync_delay_deletions(sync);
    if (!bl_sync_check_undoing(sync) || !bl_screen_changes(screening))
        return false;
    bl_sync_guard_deletions(sync);
    return !sync->arena->failed;
}

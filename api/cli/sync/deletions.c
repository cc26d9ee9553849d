/* Telling deletions that the user meant from a runaway script, an unmounted disk or an editor that saves by renaming.
 */
#include "cli/sync/sync.h"
#include "data/files/conversions.h"

#include <math.h>
#include <string.h>
#include <time.h>

enum {
    MANY_FILES = 20,       /**< This many deletions are held in a project of any size. */
    FEWEST_FOR_HALF = 3,   /**< This many are held when they are over half of the files. */
    FEWEST_EMPTIED = 2,    /**< This many when they leave a folder there and empty, as unmounting does. */
    FEWEST_WITH_FOLDER = 5 /**< This many when their folder is gone too. */
};
/* In seconds. Deletions with shorter gaps than RUN_GAP between them are counted together. */
static const double DELETION_DELAY = 1.5, RUN_GAP = 600;

static bool is_missing(const bl_sync_file *file) {
    return !file->found && !file->obstacle && !file->renamed_to && *file->base.sha256;
}

void bl_sync_delay_deletions(bl_sync *sync) {
    bl_arena *arena = &sync->after->arena;
    bl_sync_file *end = sync->files + sync->count;
    double now = bl_clock(), latest = -INFINITY;
    for (const bl_sync_file *file = sync->files; file < end; file++) {
        double *since = is_missing(file) ? bl_arena_take(arena, 1, sizeof *since) : NULL;
        if (!since)
            continue;
        const double *earlier = bl_table_get(&sync->before->missing, file->path);
        *since = earlier ? *earlier : now;
        latest = fmax(latest, *since);
        bl_table_put(&sync->after->missing, bl_arena_print(arena, "%s", file->path), since);
    }
    if (now >= latest + DELETION_DELAY)
        return;
    for (bl_sync_file *file = sync->files; file < end; file++)
        file->is_passed_over |= is_missing(file);
    bl_sync_schedule_pass(sync, latest + DELETION_DELAY - now);
}

/** The files beneath one folder, at any depth. */
typedef struct tally {
    int deleted, present;
} tally;

typedef struct guard {
    bl_sync *sync;
    bl_table new_content; /**< The digests of the folder's new files. */
    bl_table folders;     /**< A tally for each path. */
} guard;

/** Content that is still in the folder has only moved, even when copies of it keep it from being paired as a rename. */
static bool is_deleted(const guard *g, const bl_sync_file *file) {
    return !file->obstacle && !file->local.hex[0] && *file->base.sha256 && file->listed && !file->renamed_to &&
           !bl_table_get(&g->new_content, file->base.sha256);
}

static const char *folder_up_to(const guard *g, const char *path, const char *slash) {
    return bl_arena_print(g->sync->arena, "%.*s", (int)(slash - path), path);
}

static void add_to_folders(guard *g, const bl_sync_file *file) {
    for (const char *slash = strchr(file->path, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *folder = folder_up_to(g, file->path, slash);
        tally *counts = bl_table_get(&g->folders, folder);
        if (!counts && (counts = bl_arena_take(g->sync->arena, 1, sizeof *counts)) != NULL)
            bl_table_put(&g->folders, folder, counts);
        if (counts) {
            counts->deleted += is_deleted(g, file);
            counts->present += file->found != NULL;
        }
    }
}

/** Why the deletion of a file is held because all of a folder went with it; or NULL. */
static const char *folder_reason(const guard *g, const bl_sync_file *file) {
    bl_arena *arena = g->sync->arena;
    for (const char *slash = strchr(file->path, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *folder = folder_up_to(g, file->path, slash);
        const tally *counts = bl_table_get(&g->folders, folder);
        if (!counts || counts->present || counts->deleted < FEWEST_EMPTIED)
            continue;
        const char *full_path = bl_arena_print(arena, "%s/%s", g->sync->options->folder, folder);
        if (counts->deleted >= FEWEST_WITH_FOLDER || bl_entry_at(full_path, false).type == BL_ENTRY_FOLDER)
            return bl_arena_print(arena, "All of %s/ is gone, as when a disk is not mounted.", folder);
    }
    return NULL;
}

/** Why all deletions are held; or NULL. Both counts include the files that the current run has deleted already. */
static const char *general_reason(int deleted, int known) {
    if (deleted * 2 > known && deleted >= (deleted == known ? FEWEST_EMPTIED : FEWEST_FOR_HALF))
        return "Most of the folder is gone.";
    return deleted >= MANY_FILES ? "Many files were deleted in a short time." : NULL;
}

void bl_sync_guard_deletions(bl_sync *sync) {
    guard g = {sync, {sync->arena}, {sync->arena}};
    bl_deletion_run *run = &sync->state.deletions;
    bl_sync_file *end = sync->files + sync->count;
    if (sync->options->allows_deletions || fabs((double)time(NULL) - run->time) > RUN_GAP)
        *run = (bl_deletion_run){0};
    int deleted = 0, known = 0;
    for (const bl_sync_file *file = sync->files; file < end; file++)
        if (file->local.hex[0] && !file->listed)
            bl_table_claim(&g.new_content, file->local.hex, file);
    for (bl_sync_file *file = sync->files; file < end; file++) {
        if (!file->obstacle && !is_deleted(&g, file))
            file->base.is_deletion_held = false;
        /* A conversion goes with its source, and the two count as one file. */
        if (bl_source_path(sync->arena, file->path))
            continue;
        known += *file->base.sha256 != '\0';
        deleted += is_deleted(&g, file);
    }
    if (!deleted || sync->options->allows_deletions)
        return;
    for (const bl_sync_file *file = sync->files; file < end; file++)
        add_to_folders(&g, file);
    const char *general = general_reason(deleted + run->count, known + run->count);
    for (bl_sync_file *file = sync->files; file < end; file++) {
        if (!is_deleted(&g, file) || file->is_passed_over)
            continue;
        file->held_because = general ? general : folder_reason(&g, file);
        /* It stays held when the run has expired, or a new file has been written into an empty mount point. */
        if (!file->held_because && file->base.is_deletion_held)
            file->held_because = "It went with many other files, or with its whole folder.";
        file->base.is_deletion_held = file->held_because != NULL;
    }
}

void bl_sync_count_deletion(bl_sync *sync) {
    if (sync->options->allows_deletions)
        return;
    sync->state.deletions.count++;
    sync->state.deletions.time = (double)time(NULL);
}

/* Working out what each side has done since the folder and the project were last in step. */
#include "base/path.h"
#include "cli/local.h"
#include "cli/sync/sync.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A mark proves nothing of a file that may be written again within one tick, and FAT's ticks are of two seconds. */
static const double TRUSTED_AGE = 2.5;
/* A watch takes a file once it has been left alone for a while, and a deletion once no editor has put the file back. */
static const double SMALL_FILE_REST = 0.1, LARGE_FILE_REST = 1, DELETION_REST = 1.5;
enum { LARGEST_SMALL_FILE = 1 << 20 };

uint64_t bl_folder_mark(const bl_found *found, int count) {
    uint64_t mark = 0;
    for (int i = 0; i < count; i++) {
        if (bl_is_temporary_name(bl_path_name(found[i].path)))
            continue;
        for (const char *at = found[i].path; *at; at++)
            mark = (mark ^ (unsigned char)*at) * 0x100000001b3U;
        mark = (mark ^ found[i].entry.mark) * 0x100000001b3U;
    }
    return mark;
}

static bl_sync_file *file_at(bl_sync *sync, const char *path) {
    bl_sync_file *file = bl_table_get(&sync->by_path, path);
    if (file)
        return file;
    file = &sync->files[sync->count++];
    *file = (bl_sync_file){path, {NULL, path, "", 0, "", ""}};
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
    for (int i = 0; i < count; i++) {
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

/** A file beneath a link or an unreadable folder is out of sight, which is not the same as deleted. */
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
    if (strcmp(file->base.mark, mark) == 0) {
        snprintf(file->local.hex, sizeof file->local.hex, "%s", file->base.sha256);
        return;
    }
    file->base.mark = "";
    if (!bl_local_hash(bl_file_open_beneath(sync->options->folder, file->path), &file->local)) {
        file->is_passed_over = errno == ENOENT;
        file->obstacle = bl_arena_print(sync->arena, "It can't be read: %s.", strerror(errno));
    } else if (!bl_changed_here(file)) {
        file->base.mark = entry->age > TRUSTED_AGE ? mark : "";
    } else if (sync->after && fabs(entry->age) < rest) {
        file->is_passed_over = true;
        bl_sync_come_back(sync, rest - entry->age);
    }
}

static bool look_at_folder(bl_sync *sync) {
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

/** Gives 0 also to a token that may not read history. */
static bool find_revision(bl_sync *sync, const bl_sync_file *file, const char *sha256, int64_t *revision) {
    bl_digest digest;
    snprintf(digest.hex, sizeof digest.hex, "%s", sha256);
    *revision = 0;
    return !sync->manifest.seq || bl_remote_find_revision(sync->remote, file->path, &digest, revision) ||
           sync->remote->status == 403;
}

/** After a restore the project may have lost a base, and what it has is then no news but the past. */
static bool check_base(bl_sync *sync, bl_sync_file *file) {
    int64_t revision;
    if (!*file->base.sha256 || !bl_changed_there(file))
        return true;
    if (!find_revision(sync, file, file->base.sha256, &revision))
        return false;
    if (revision)
        file->base.revision = (double)revision;
    else if (file->listed && bl_base_once_had(&file->base, file->listed->sha256))
        bl_base_advance(sync->arena, &file->base, file->listed->sha256, file->listed->revision);
    else
        bl_base_advance(sync->arena, &file->base, "", 0);
    return true;
}

/** The folder may have come by a later revision in another way: through git, or in a pass that was cut off. */
static bool find_base(bl_sync *sync, bl_sync_file *file) {
    int64_t revision = file->listed ? (int64_t)file->listed->revision : 0;
    if (strcmp(file->local.hex, bl_remote_digest(file)) == 0) {
        sync->unchanged_count += file->listed != NULL;
    } else {
        if (!file->local.hex[0] || !bl_changed_here(file) || !bl_changed_there(file))
            return true;
        if (!find_revision(sync, file, file->local.hex, &revision))
            return false;
        if ((double)revision <= file->base.revision)
            return true;
    }
    bl_base_advance(sync->arena, &file->base, file->local.hex, (double)revision);
    bl_sync_keep_local(sync, file);
    return true;
}

static bool find_bases(bl_sync *sync) {
    const bl_folder_state *state = &sync->state;
    /* A channel goes back whenever it is rolled back. */
    bool is_restored = state->epoch && (strcmp(state->epoch, sync->manifest.epoch) != 0 ||
                                        (!sync->manifest.release && sync->manifest.seq < state->seq));
    if (is_restored)
        bl_sync_warn(sync, "The project was restored from a backup, or is on another server. What only this folder "
                           "has is kept.");
    for (bl_sync_file *file = sync->files; file < sync->files + sync->count; file++)
        if ((is_restored && !check_base(sync, file)) || (!file->obstacle && !find_base(sync, file)))
            return false;
    return true;
}

static bool is_beneath(const char *path, const char *folder) {
    return bl_text_starts_with(path, folder) && path[strlen(folder)] == '/';
}

/** Enters a file under a digest, or the table itself once two have that digest. */
static void enter(bl_table *table, const char *sha256, const bl_sync_file *file) {
    if (bl_table_claim(table, sha256, file))
        bl_table_put(table, sha256, table);
}

/** On one side a file is gone, and a new one has the content of its base. No other has, so no guess is made. */
static void pair_renames(bl_sync *sync, bool is_here) {
    bl_table gone = {sync->arena}, added = {sync->arena};
    bl_digest empty = bl_digest_of("", 0);
    for (bl_sync_file *file = sync->files; file < sync->files + sync->count; file++) {
        const char *own = is_here ? file->local.hex : bl_remote_digest(file);
        const char *other = is_here ? bl_remote_digest(file) : file->local.hex;
        if (file->obstacle || file->is_passed_over)
            continue;
        if (*file->base.sha256 && !*own && *other)
            enter(&gone, file->base.sha256, file);
        else if (!*file->base.sha256 && *own && !*other && strcmp(own, empty.hex) != 0)
            enter(&added, own, file);
    }
    for (bl_sync_file *from = sync->files; from < sync->files + sync->count; from++) {
        bl_sync_file *to = bl_table_get(&added, from->base.sha256);
        if (to && (void *)to != &added && bl_table_get(&gone, from->base.sha256) == from &&
            !is_beneath(to->path, from->path) && !is_beneath(from->path, to->path)) {
            from->renamed_to = to;
            to->renamed_from = from;
        }
    }
}

static void hold_fresh_deletions(bl_sync *sync) {
    bl_arena *arena = &sync->after->arena;
    for (bl_sync_file *file = sync->files; file < sync->files + sync->count; file++) {
        if (file->found || file->obstacle || file->renamed_to || !*file->base.sha256)
            continue;
        const double *earlier = bl_table_get(&sync->before->missing, file->path),
                     since = earlier ? *earlier : bl_clock();
        double *kept = bl_arena_take(arena, 1, sizeof *kept), wait = since + DELETION_REST - bl_clock();
        if (kept) {
            *kept = since;
            bl_table_put(&sync->after->missing, bl_arena_print(arena, "%s", file->path), kept);
        }
        file->is_passed_over = wait > 0;
        if (wait > 0)
            bl_sync_come_back(sync, wait);
    }
}

bool bl_sync_plan(bl_sync *sync) {
    const char *folder = sync->options->folder;
    int count = 0;
    if (!bl_ignore_read(sync->arena, folder, &sync->ignore))
        return bl_sync_fail(sync, "Can't read %s/" BL_IGNORE_FILE ": %s.", folder, strerror(errno));
    const bl_found *found = bl_ignore_walk(sync->arena, folder, &sync->ignore, &count);
    bool would_be_made = !found && errno == ENOENT && sync->options->is_dry && !sync->options->is_status;
    if (!found && !would_be_made)
        return bl_sync_fail(sync, "Can't read the folder %s: %s.", folder, strerror(errno));
    if (!list_files(sync, found, count) || !look_at_folder(sync) || !find_bases(sync))
        return false;
    if (!sync->options->is_forced) {
        pair_renames(sync, true);
        pair_renames(sync, false);
    }
    if (sync->after) {
        sync->after->mark = bl_folder_mark(found, count);
        sync->after->has_mark = true;
        hold_fresh_deletions(sync);
    }
    return !sync->arena->failed;
}

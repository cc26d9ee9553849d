/* Recognising renames by their content, and sending those of files that other files refer to. */
#include "base/path.h"
#include "cli/sync/sync.h"
#include "data/files/conversions.h"

#include <string.h>

static bool is_beneath(const char *path, const char *folder) {
    return bl_text_starts_with(path, folder) && path[strlen(folder)] == '/';
}

/** Maps a key to its file. Once two files have it, it maps to the table itself, which means "ambiguous". */
static void add_to_index(bl_table *table, const char *key, const bl_sync_file *file) {
    if (bl_table_claim(table, key, file))
        bl_table_put(table, key, table);
}

typedef struct pairing {
    bl_sync *sync;
    bool is_here;       /**< It looks for the folder's renames, and not the project's. */
    bool compares_name; /**< The two files must also have the same name, in different folders. */
} pairing;

static const char *key_of(const pairing *p, const bl_sync_file *file, const char *sha256) {
    return p->compares_name ? bl_arena_print(p->sync->arena, "%s/%s", sha256, bl_path_name(file->path)) : sha256;
}

static const char *digest_on(const bl_sync_file *file, bool is_here) {
    return is_here ? file->local.hex : bl_remote_digest(file);
}

static bool is_free(const bl_sync_file *file) {
    return !file->obstacle && !file->is_passed_over && !file->renamed_to && !file->renamed_from;
}

static bool is_gone(const pairing *p, const bl_sync_file *file) {
    return is_free(file) && *file->base.sha256 && !*digest_on(file, p->is_here) && *digest_on(file, !p->is_here);
}

static bool is_added(const pairing *p, const bl_sync_file *file) {
    return is_free(file) && !*file->base.sha256 && *digest_on(file, p->is_here) && !*digest_on(file, !p->is_here);
}

/** A key that several gone files share, or several new ones, is not paired. Nor is emptiness alone. */
static void pair(const pairing *p) {
    bl_sync *sync = p->sync;
    bl_table gone = {sync->arena}, added = {sync->arena};
    bl_sync_file *end = sync->files + sync->count;
    for (const bl_sync_file *file = sync->files; file < end; file++)
        if (is_gone(p, file))
            add_to_index(&gone, key_of(p, file, file->base.sha256), file);
    bl_table_remove(&gone, bl_digest_of("", 0).hex);
    for (bl_sync_file *file = sync->files; gone.count && file < end; file++) {
        if (!is_added(p, file))
            continue;
        if (p->is_here && !bl_table_get(&gone, key_of(p, file, file->local.hex)) &&
            bl_table_get(&gone, key_of(p, file, file->flipped.hex)))
            bl_sync_use_flipped(file);
        add_to_index(&added, key_of(p, file, digest_on(file, p->is_here)), file);
    }
    for (bl_sync_file *from = sync->files; added.count && from < end; from++) {
        const char *key = is_gone(p, from) ? key_of(p, from, from->base.sha256) : "";
        bl_sync_file *to = bl_table_get(&added, key);
        if (to && (void *)to != &added && bl_table_get(&gone, key) == from && !is_beneath(to->path, from->path) &&
            !is_beneath(from->path, to->path)) {
            from->renamed_to = to;
            to->renamed_from = from;
        }
    }
}

void bl_sync_pair_renames(bl_sync *sync) {
    for (int is_here = 1; is_here >= 0; is_here--) {
        pair(&(pairing){sync, is_here, false});
        pair(&(pairing){sync, is_here, true});
    }
}

/** One request: a file, or a folder with all that the project has in it. */
typedef struct move {
    const char *from, *to;
} move;

static bool is_unsent_rename(const bl_sync_file *file) {
    return file && file->renamed_to && file->listed && !file->is_passed_over && !bl_changed_there(file);
}

static bool is_whole_folder(const bl_sync *sync, move folder) {
    for (int i = 0; i < sync->manifest.count; i++) {
        const char *path = sync->manifest.files[i].path;
        if (!is_beneath(path, folder.from))
            continue;
        const bl_sync_file *file = bl_table_get(&sync->by_path, path);
        if (!is_unsent_rename(file) || !is_beneath(file->renamed_to->path, folder.to) ||
            strcmp(file->renamed_to->path + strlen(folder.to), path + strlen(folder.from)) != 0)
            return false;
    }
    return true;
}

/** A folder moves in one request, so that files that find each other by their place, as an atlas's do, still do. */
static move widest_move(bl_sync *sync, const bl_sync_file *file, bl_table *tried_folders) {
    const char *from = file->path, *to = file->renamed_to->path;
    for (const char *rest = strchr(from, '/'); rest; rest = strchr(rest + 1, '/')) {
        size_t to_size = strlen(to), rest_size = strlen(rest);
        if (to_size <= rest_size || strcmp(to + to_size - rest_size, rest) != 0)
            continue;
        move folder = {bl_arena_print(sync->arena, "%.*s", (int)(rest - from), from),
                       bl_arena_print(sync->arena, "%.*s", (int)(to_size - rest_size), to)};
        if (!bl_table_claim(tried_folders, folder.from, file) && is_whole_folder(sync, folder))
            return folder;
    }
    return (move){from, to};
}

static void note_renamed(bl_sync *sync, bl_sync_file *from) {
    bl_sync_file *to = from->renamed_to;
    bl_sync_report(sync, BL_PUSH, "renamed", to);
    /* The server may have rewritten the moved file's own references, which the next pull then brings. */
    bl_sync_keep_local(sync, to);
    bl_sync_note_sent(sync, to, sync->pushed_seq, true);
    bl_sync_note_sent(sync, from, sync->pushed_seq, false);
    from->renamed_to = to->renamed_from = NULL;
}

/** The server moves a side file with its owner, and a conversion with its source. */
static bool follows_another(const bl_sync *sync, const bl_sync_file *file) {
    return bl_path_is_side_file(file->path) || bl_source_path(sync->arena, file->path);
}

static bool send_move(bl_sync *sync, bl_sync_file *first, move request) {
    bl_remote *remote = sync->remote;
    bl_remote_commit commit = {.known = sync->manifest.commit, .is_forced = sync->options->allows_deletions};
    if (bl_remote_send_rename(remote, request.from, request.to, &commit)) {
        sync->pushed_seq = commit.seq;
        sync->pushed_commit = commit.id;
        sync->needs_another_attempt = true;
    } else if (remote->status != 404 && remote->status != 409 && remote->status != 422) {
        return false;
    }
    bool is_moved = remote->status < 300 || (remote->status == 404 && sync->pushed_seq && follows_another(sync, first));
    const char *reason =
        bl_text_equal(remote->code, "in-use")
            ? bl_arena_print(sync->arena,
                             "\"%s\" finds it by its name or place, which can't be rewritten. Move it back, or "
                             "give --allow-deletions.",
                             commit.used_by)
            : remote->fault;
    for (bl_sync_file *file = sync->files; file < sync->files + sync->count; file++) {
        if (!is_unsent_rename(file) || (file != first && !is_beneath(file->path, request.from)))
            continue;
        if (is_moved)
            note_renamed(sync, file);
        else
            bl_sync_leave_out(sync, file, "%s", reason);
    }
    return true;
}

bool bl_sync_send_renames(bl_sync *sync) {
    bl_table tried_folders = {sync->arena};
    for (int sends_followers = 0; sends_followers <= 1; sends_followers++)
        for (bl_sync_file *file = sync->files; file < sync->files + sync->count; file++)
            if (is_unsent_rename(file) && follows_another(sync, file) == sends_followers &&
                !send_move(sync, file, widest_move(sync, file, &tried_folders)))
                return false;
    return true;
}

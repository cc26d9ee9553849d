/* Bringing the project's changes into the folder. A version that the server can't give back is copied first. */
#include "base/path.h"
#include "cli/local.h"
#include "cli/sync/sync.h"
#include "hosts/files/files.h"

#include <errno.h>
#include <string.h>

enum { COPY_BLOCK_SIZE = 64 << 10 };

typedef struct pull {
    bl_sync *sync;
    const char *folder;
    bool is_dry;
    bl_path_set paths;
    bl_manifest without_drafts; /**< Read when it is first needed. */
    bl_stamp stamp;
} pull;

static bool is_due(const pull *p, const bl_sync_file *file) {
    if (file->is_passed_over)
        return false;
    if (!p->sync->options->is_forced || file->obstacle)
        return bl_changed_there(file);
    return (file->listed || *file->base.sha256) && strcmp(file->local.hex, bl_remote_digest(file)) != 0;
}

static bool is_draft(const bl_listed_file *listed) {
    return listed && listed->is_draft;
}

/** Called just before a file is replaced or removed. False leaves it out, as it has been saved since the plan. */
static bool is_as_planned(pull *p, bl_sync_file *file) {
    bl_digest now = {""};
    if (!bl_local_hash(bl_file_open_beneath(p->folder, file->path), &now) && errno != ENOENT)
        return !bl_sync_leave_out_for_errno(p->sync, file, "read");
    return strcmp(now.hex, file->local.hex) == 0 || (file->base.endings && bl_sync_load_local(p->sync, file).bytes) ||
           !bl_sync_leave_out(p->sync, file, "It was saved here during the pull.");
}

/** False with the cause in errno. */
static bool copy_file(const char *folder, const char *from, const char *to) {
    FILE *source = bl_file_open_beneath(folder, from);
    bl_new_file copy;
    bool is_copied = source && bl_new_file_open(&copy, folder, to);
    if (is_copied) {
        char block[COPY_BLOCK_SIZE];
        while (!feof(source) && !ferror(source))
            bl_new_file_write(&copy, block, fread(block, 1, sizeof block, source));
        copy.error = ferror(source) ? EIO : copy.error;
        bl_new_file_flush(&copy);
        is_copied = bl_new_file_keep(&copy);
    }
    int cause = errno;
    if (source)
        fclose(source);
    errno = cause;
    return is_copied;
}

/** Readies the folder's version for being replaced or removed. It may leave the file out. */
static bool prepare_to_replace(pull *p, bl_sync_file *file) {
    bl_sync *sync = p->sync;
    bool is_on_server = true;
    if (file->local.hex[0] && !bl_sync_server_has_local(sync, file, &is_on_server))
        return false;
    if (!is_on_server) {
        const char *copy = bl_arena_print(sync->arena, BL_SYNC_FOLDER "/replaced/%s-%.8s/%s", p->stamp.text,
                                          file->local.hex, file->path);
        if (!copy_file(p->folder, file->path, copy))
            return bl_sync_leave_out_for_errno(sync, file, "copied before it is replaced");
        sync->kept_count++;
    }
    is_as_planned(p, file);
    return true;
}

static void note_local(const pull *p, bl_sync_file *file, const char *sha256) {
    snprintf(file->local.hex, sizeof file->local.hex, "%s", sha256);
    file->is_simulated = p->is_dry;
    file->base.mark = "";
}

static void take_as_base(const pull *p, bl_sync_file *file, const bl_listed_file *listed) {
    bl_sync *sync = p->sync;
    /* The files with which an empty folder is first filled are where it starts from, and not a change to it. */
    if (listed && !*file->base.sha256 && !(bl_sync_is_first(sync) && sync->was_empty))
        file->base.was_added_by_pull = true;
    bl_base_take_foreign(sync->arena, &file->base, listed ? listed->sha256 : "",
                         listed ? listed->revision : (double)sync->manifest.seq);
    if (bl_sync_only_follows(sync))
        file->base.pulls = "";
}

/** Writes `text`, or for NULL what the server has as `listed`. Failing leaves the file out, or ends the pass. */
static bool write_file(pull *p, bl_sync_file *file, const bl_listed_file *listed, const bl_version *text) {
    bl_sync *sync = p->sync;
    bl_new_file made;
    bool keeps_text = file->local.hex[0] && !bl_sync_only_follows(sync);
    if (keeps_text)
        bl_sync_keep_text(sync, file);
    if (!p->is_dry) {
        if (!bl_new_file_open(&made, p->folder, file->path))
            return bl_sync_leave_out_for_errno(sync, file, "written");
        const bl_manifest *manifest =
            bl_table_get(&sync->manifest.by_path, listed->path) == listed ? &sync->manifest : &p->without_drafts;
        if (text) {
            bl_new_file_write(&made, text->bytes, text->size);
        } else if (!bl_remote_fetch(sync->remote, manifest, listed, made.stream, NULL)) {
            bl_new_file_drop(&made);
            return bl_remote_refused_file(sync->remote) && bl_sync_leave_out(sync, file, "%s", sync->remote->fault);
        }
        bl_new_file_flush(&made);
        bool is_going = prepare_to_replace(p, file);
        if (!is_going || file->is_passed_over) {
            bl_new_file_drop(&made);
            return is_going;
        }
        if (!bl_new_file_keep(&made))
            return bl_sync_leave_out_for_errno(sync, file, "written");
    }
    bl_sync_report(sync, BL_PULL, text ? "merged" : file->local.hex[0] ? "changed" : "added", file);
    note_local(p, file, text ? bl_digest_of(text->bytes, text->size).hex : listed->sha256);
    if (!text)
        (keeps_text ? bl_sync_keep_text : bl_sync_keep_local)(sync, file);
    return true;
}

static bool download(pull *p, bl_sync_file *file, const bl_listed_file *listed) {
    if (!write_file(p, file, listed, NULL))
        return false;
    if (!file->is_passed_over)
        take_as_base(p, file, listed);
    return true;
}

static bool remove_file(pull *p, bl_sync_file *file) {
    if (!p->is_dry && !prepare_to_replace(p, file))
        return false;
    if (file->is_passed_over)
        return true;
    if (!p->is_dry && !bl_file_remove_beneath(p->folder, file->path))
        return bl_sync_leave_out_for_errno(p->sync, file, "deleted");
    if (!p->is_dry)
        bl_remove_empty_folders(p->folder, file->path);
    bl_sync_report(p->sync, BL_PULL, "deleted", file);
    note_local(p, file, "");
    take_as_base(p, file, NULL);
    return true;
}

static bool merge_file(pull *p, bl_sync_file *file) {
    bl_merge merge;
    if (!bl_sync_merge(p->sync, file, &merge))
        return false;
    if (file->is_passed_over)
        return true;
    if (merge.whole == BL_THEIRS && file->listed)
        return download(p, file, file->listed);
    if (merge.whole == BL_THEIRS)
        return remove_file(p, file);
    if (merge.whole != BL_MINE &&
        strcmp(bl_digest_of(merge.result.bytes, merge.result.size).hex, file->local.hex) != 0 &&
        !write_file(p, file, file->listed, &merge.result))
        return false;
    if (!file->is_passed_over) {
        take_as_base(p, file, file->listed);
        bl_sync_accept_local(p->sync, file);
    }
    return true;
}

/** The project renamed a file. It is moved as it is, so that an edit goes with it and nothing is fetched. */
static void move_file(pull *p, bl_sync_file *to) {
    bl_sync_file *from = to->renamed_from;
    if (!p->is_dry && !bl_file_move_beneath(p->folder, from->path, to->path)) {
        bl_sync_leave_out_for_errno(p->sync, to, "written");
        return;
    }
    if (!p->is_dry)
        bl_remove_empty_folders(p->folder, from->path);
    bl_sync_report(p->sync, BL_PULL, "renamed", to);
    note_local(p, to, from->local.hex);
    note_local(p, from, "");
    take_as_base(p, to, to->listed);
    to->base.endings = from->base.endings;
    to->base.pulls = from->base.pulls;
    bl_sync_accept_local(p->sync, to);
    take_as_base(p, from, NULL);
    from->renamed_to = to->renamed_from = NULL;
}

/** The folder renamed a file that the project has changed since, so the change goes to the new name. */
static bool follow_local_rename(pull *p, bl_sync_file *from) {
    if (!write_file(p, from->renamed_to, from->listed, NULL))
        return false;
    if (!from->is_passed_over)
        take_as_base(p, from, from->listed);
    return true;
}

/** A game runs on the folder, so it gets what games get: the last revision without errors. */
static bool pull_last_valid(pull *p, bl_sync_file *file) {
    bl_sync *sync = p->sync;
    if (!p->without_drafts.query && !bl_remote_read_manifest(sync->remote, true, &p->without_drafts))
        return false;
    const bl_listed_file *good = bl_table_get(&p->without_drafts.by_path, file->path);
    bl_sync_remark(sync, "skipped", file->path, "Its newest revision is a draft with errors.");
    return !good || (bl_changed_here(file) && !sync->options->is_forced) ||
           strcmp(good->sha256, file->local.hex) == 0 || download(p, file, good);
}

static bool pull_file(pull *p, bl_sync_file *file) {
    bl_sync *sync = p->sync;
    if (file->obstacle)
        return bl_sync_leave_out(sync, file, "%s", file->obstacle);
    if (file->renamed_to)
        return !file->listed || is_draft(file->listed) || follow_local_rename(p, file);
    const char *fault = file->listed ? bl_path_set_add(&p->paths, file->path) : NULL;
    if (fault)
        return bl_sync_leave_out(sync, file, "%s", fault);
    if (file->renamed_from)
        move_file(p, file);
    else if (is_draft(file->listed))
        return pull_last_valid(p, file);
    else if (bl_changed_here(file) && !sync->options->is_forced)
        return merge_file(p, file);
    else if (file->listed)
        return download(p, file, file->listed);
    else
        return remove_file(p, file);
    return true;
}

/** What is there already comes first, so that a file of the project that would clash with it is the one left out. */
static void note_local_paths(pull *p) {
    const bl_sync *sync = p->sync;
    for (int is_listed = 1; is_listed >= 0; is_listed--)
        for (const bl_sync_file *file = sync->files; file < sync->files + sync->count; file++)
            if (file->local.hex[0] && !file->renamed_to && (file->listed != NULL) == is_listed)
                bl_path_set_add(&p->paths, file->path);
}

bool bl_sync_pull(bl_sync *sync) {
    pull p = {
        sync, sync->options->folder, sync->options->is_dry, {{sync->arena}, {sync->arena}}, .stamp = bl_date_stamp()};
    bl_sync_file *end = sync->files + sync->count;
    int count = 0;
    double size = 0;
    /* Deletions come first, as a new file may need the name. */
    for (bl_sync_file *file = sync->files; file < end; file++) {
        if (bl_is_interrupted() || (is_due(&p, file) && !file->listed && !pull_file(&p, file)))
            return false;
        if (is_due(&p, file) && file->listed) {
            count++;
            size += file->listed->size;
        }
    }
    if (count)
        note_local_paths(&p);
    bl_progress_start(&sync->progress, "Pulling", count, size);
    for (bl_sync_file *file = sync->files; file < end; file++) {
        if (!is_due(&p, file) || !file->listed)
            continue;
        if (bl_is_interrupted() || sync->arena->failed || !pull_file(&p, file))
            return false;
        bl_progress_step(&sync->progress, file->listed->size);
    }
    bl_progress_end(&sync->progress);
    return true;
}

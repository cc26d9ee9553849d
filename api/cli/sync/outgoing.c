/* Sending the folder's changes as one commit. It writes none of the folder's files. */
#include "cli/local.h"
#include "cli/sync/cache.h"
#include "data/files/conversions.h"

#include <string.h>

/* Text in the commit saves a request for each file, but the commit must stay well under the document limit. */
enum { LARGEST_INLINE_FILE = 64 << 10, MOST_INLINE_BYTES = 2 << 20 };
static const double LOCKED_RETRY_INTERVAL = 3;

typedef struct outgoing {
    bl_sync_file *file;
    bl_remote_change change;
    bl_version content; /**< Has bytes when they are not those on disk: a merge, or text with other line endings. */
    bool is_merged;
    size_t size;
} outgoing;

typedef struct push {
    bl_sync *sync;
    bl_remote *remote;
    bl_arena *arena;
    bl_path_set paths;
    bl_table staged; /**< The digests of what the server has. */
    outgoing *files;
    int count;
    size_t inline_bytes;
} push;

static const char *full_path(const push *p, const char *path) {
    const char *folder = p->sync->options->folder;
    return bl_arena_print(p->arena, "%s%s%s", folder, bl_text_ends_with_ignoring_case(folder, "/") ? "" : "/", path);
}

static void print_diagnostic(const push *p, const char *path, const bl_diagnostic *diagnostic) {
    bl_sync_warn(p->sync, "%s:%d:%d: %s: %s", full_path(p, path), diagnostic->line, diagnostic->column,
                 bl_severity_name(diagnostic->severity), diagnostic->message);
}

/**
 * The server judges documents, by its own limits. But it takes a new .json file that doesn't parse, as one of no
 * kind, where `backlot check` sees a broken document. And a dry run doesn't ask it.
 */
static void check_document(push *p, bl_sync_file *file) {
    const bl_sync_options *options = p->sync->options;
    if (file->is_simulated || !bl_path_may_be_document(file->path) || (bl_kind_of_path(file->path) && !options->is_dry))
        return;
    bl_document *document = bl_local_read(full_path(p, file->path), &options->merge.limits, false);
    if (!document) {
        bl_sync_leave_out_for_errno(p->sync, file, "read");
        return;
    }
    bool is_broken = !bl_document_is_valid(document) && (options->is_dry || !document->is_json);
    for (int i = 0; is_broken && i < document->json.diagnostic_count; i++)
        print_diagnostic(p, file->path, &document->json.diagnostics[i]);
    bl_document_destroy(document);
    if (is_broken)
        bl_sync_leave_out(p->sync, file, "It has errors.");
}

static bool is_staged(const push *p, const char *sha256) {
    return bl_table_get(&p->staged, sha256) || (p->sync->is_partial && bl_cache_has_content(p->sync->cache, sha256));
}

static void inline_text(push *p, outgoing *out, const char *bytes, size_t size) {
    if (strlen(bytes) == size && bl_utf8_is_valid(bytes, size)) {
        out->change.text = bl_arena_copy(p->arena, bytes, size);
        p->inline_bytes += size;
    }
}

static void prepare_content(push *p, outgoing *out) {
    bl_buffer bytes = {.limit = LARGEST_INLINE_FILE};
    out->size = out->content.bytes ? out->content.size : bl_entry_at(full_path(p, out->file->path), false).size;
    bl_sync_keep_local(p->sync, out->file);
    /* A source is converted as it is staged. Many in the commit itself would outlast the wait for its reply. */
    if (out->size >= LARGEST_INLINE_FILE || bl_path_is_converted(out->file->path) ||
        p->inline_bytes > MOST_INLINE_BYTES || is_staged(p, out->change.digest.hex))
        return;
    if (out->content.bytes)
        inline_text(p, out, out->content.bytes, out->size);
    else if (bl_sync_read_local(p->sync, out->file, &bytes))
        inline_text(p, out, bl_buffer_text(&bytes), bytes.size);
    bl_buffer_free(&bytes);
}

void bl_sync_note_sent(bl_sync *sync, bl_sync_file *file, int64_t revision, bool was_merged) {
    bl_base *base = &file->base;
    /* A later save is compared with this one, to see whether it is that save which undoes a pull. */
    if (*base->pulls)
        bl_sync_keep_text(sync, file);
    /* After a merge the base is the folder's version all the same, so that the next pull brings the rest. */
    bl_base_advance(sync->arena, base, file->local.hex, (double)revision);
    base->is_local_only = was_merged;
}

static void consider_obstacle(push *p, bl_sync_file *file) {
    const bl_found *found = file->found;
    if (found && !found->error && found->entry.type != BL_ENTRY_FILE)
        bl_sync_remark(p->sync, "skipped", file->path, file->obstacle);
    else if (found)
        bl_sync_leave_out(p->sync, file, "%s", file->obstacle);
}

static bool is_due(const push *p, const bl_sync_file *file) {
    if (file->is_passed_over || file->obstacle || strcmp(file->local.hex, bl_remote_digest(file)) == 0)
        return false;
    return bl_changed_here(file) || (p->sync->options->is_forced && file->local.hex[0]);
}

/** Adds the file to the commit, unless it is left out or the project has its changes already. */
static bool consider(push *p, bl_sync_file *file) {
    outgoing out = {file, {file->path, file->listed ? (int64_t)file->listed->revision : 0, NULL, file->local}};
    out.change.allows_secret = file->allows_secret;
    out.change.allows_unreadable = p->sync->options->allows_unreadable;
    const char *fault = file->local.hex[0] ? bl_path_set_add(&p->paths, file->path) : NULL;
    if (fault)
        return bl_sync_leave_out(p->sync, file, "%s", fault);
    if (file->local.hex[0])
        check_document(p, file);
    bl_merge merge = {.whole = BL_MINE};
    if (!file->is_passed_over && bl_changed_there(file) && !p->sync->options->is_forced &&
        !bl_sync_merge(p->sync, file, &merge))
        return false;
    if (file->is_passed_over)
        return true;
    if (merge.whole == BL_THEIRS) {
        bl_sync_keep_local(p->sync, file);
        bl_sync_note_sent(p->sync, file, file->listed ? out.change.if_revision : p->sync->manifest.seq, true);
        return true;
    }
    if (merge.whole != BL_MINE) {
        out.content = merge.result;
        out.change.digest = bl_digest_of(merge.result.bytes, merge.result.size);
        out.is_merged = true;
    } else if (file->base.endings) {
        out.content = bl_sync_load_local(p->sync, file);
    }
    p->files[p->count] = out;
    if (file->local.hex[0] && !p->sync->options->is_dry)
        prepare_content(p, &p->files[p->count]);
    p->count++;
    return true;
}

/** Only a pull can combine a rename on one side with an edit on the other. */
static void hold_crossed_rename(push *p, bl_sync_file *file) {
    if (!file->renamed_to || !bl_changed_here(file) || !bl_changed_there(file))
        return;
    bl_sync_leave_out(p->sync, file, "%s renamed it to %s, and %s changed it. Pull first.",
                      file->listed ? "You" : "They", file->renamed_to->path, file->listed ? "they" : "you");
}

static bool is_deletion(const push *p, const bl_sync_file *file) {
    return is_due(p, file) && !file->local.hex[0];
}

static bool choose_files(push *p) {
    bl_sync *sync = p->sync;
    bl_sync_file *end = sync->files + sync->count;
    int due_count = 0;
    for (bl_sync_file *file = sync->files; file < end; file++) {
        if (file->held_because && is_deletion(p, file))
            bl_sync_leave_out(sync, file, "%s Give --allow-deletions, or pull with --force.", file->held_because);
        hold_crossed_rename(p, file);
        if (file->obstacle && !file->is_passed_over)
            consider_obstacle(p, file);
        due_count += is_due(p, file);
    }
    for (int i = 0; due_count && i < sync->manifest.count; i++) {
        const bl_listed_file *listed = &sync->manifest.files[i];
        const bl_sync_file *file = bl_table_get(&sync->by_path, listed->path);
        if (!file || !is_deletion(p, file))
            bl_path_set_add(&p->paths, listed->path);
        bl_table_claim(&p->staged, listed->sha256, p);
    }
    p->files = bl_arena_take(p->arena, (size_t)due_count, sizeof *p->files);
    for (bl_sync_file *file = sync->files; p->files && file < end; file++)
        if (bl_is_interrupted() || (is_due(p, file) && !consider(p, file)))
            return false;
    return !p->arena->failed;
}

static bool needs_staging(const push *p, const outgoing *out) {
    const char *sha256 = out->change.digest.hex;
    return !out->file->is_passed_over && *sha256 && !out->change.text && !is_staged(p, sha256);
}

static bool stage(push *p, outgoing *out) {
    FILE *stream = out->content.bytes ? NULL : bl_file_open_beneath(p->sync->options->folder, out->file->path);
    if (!stream && !out->content.bytes)
        return bl_sync_leave_out_for_errno(p->sync, out->file, "read");
    bool is_sent =
        bl_remote_stage(p->remote, out->file->path, stream, out->content.bytes, out->size, &out->change.digest);
    if (stream)
        fclose(stream);
    if (is_sent)
        bl_table_claim(&p->staged, out->change.digest.hex, p);
    else if (bl_remote_refused_file(p->remote))
        return bl_sync_leave_out(p->sync, out->file, "%s",
                                 bl_text_equal(p->remote->code, "wrong-hash") ? "It changed while it was sent."
                                                                              : p->remote->fault);
    return is_sent;
}

static bool stage_all(push *p) {
    int count = 0;
    double size = 0;
    for (const outgoing *out = p->files; out < p->files + p->count; out++) {
        count += needs_staging(p, out);
        size += needs_staging(p, out) ? (double)out->size : 0;
    }
    bl_progress_start(&p->sync->progress, "Pushing", count, size);
    for (outgoing *out = p->files; out < p->files + p->count; out++) {
        if (!needs_staging(p, out))
            continue;
        if (!stage(p, out))
            return false;
        bl_progress_step(&p->sync->progress, (double)out->size);
    }
    bl_progress_end(&p->sync->progress);
    return true;
}

/** Prints the server's diagnostics. With `of_refused`, only for files that have errors, which it leaves out. */
static void print_diagnostics(push *p, const bl_remote_commit *commit, bool of_refused) {
    const bl_remote_diagnostic *all = commit->diagnostics;
    for (int first = 0, end = 0; first < commit->diagnostic_count; first = end) {
        bl_sync_file *file = bl_table_get(&p->sync->by_path, all[first].path);
        bool has_error = false;
        for (; end < commit->diagnostic_count && strcmp(all[end].path, all[first].path) == 0; end++)
            has_error |= all[end].diagnostic.severity == BL_ERROR;
        for (int i = first; file && (has_error || !of_refused) && i < end; i++)
            print_diagnostic(p, file->path, &all[i].diagnostic);
        if (file && has_error && of_refused)
            bl_sync_leave_out(p->sync, file,
                              strcmp(all[end - 1].diagnostic.code, "unreadable") == 0
                                  ? "It goes once it can be read, or with --allow-unreadable."
                                  : "It has errors.");
    }
}

/** The file whose quoted path a refusal starts with, as those for a limit, a clash, a lock and a use do; or NULL. */
static bl_sync_file *named_file(const push *p) {
    for (const outgoing *out = p->files; out < p->files + p->count; out++)
        if (bl_text_starts_with(p->remote->fault,
                                bl_arena_print(p->arena, "\"%s\" ", bl_remote_path(p->remote, out->change.path))))
            return out->file;
    return NULL;
}

static bool has_renames(const push *p) {
    for (const outgoing *out = p->files; out < p->files + p->count; out++)
        if (out->file->renamed_to && !out->file->is_passed_over)
            return true;
    return false;
}

/** The commit takes away a file that another refers to. True when it is worth sending again. */
static bool answer_in_use(push *p, bl_remote_commit *commit) {
    bl_sync_file *file = named_file(p);
    bool may_force = p->sync->options->allows_deletions;
    if (!file || file->is_passed_over || commit->is_forced)
        return false;
    /* Renames go before a forced commit too, which would leave their references as they are. */
    if (file->renamed_to || (may_force && has_renames(p)))
        return bl_sync_send_renames(p->sync);
    commit->is_forced = may_force;
    return may_force ||
           bl_sync_leave_out(p->sync, file, "It is used by \"%s\". Change that first, or give --allow-deletions.",
                             commit->used_by);
}

/** True when the commit is worth sending again. */
static bool answer_refusal(push *p, bl_remote_commit *commit) {
    if (bl_text_equal(p->remote->code, "in-use"))
        return answer_in_use(p, commit);
    int left_out_before = p->sync->left_out_count;
    print_diagnostics(p, commit, true);
    bl_sync_file *named = p->remote->status == 413 || p->remote->status == 409 ? named_file(p) : NULL;
    if (named)
        bl_sync_leave_out(p->sync, named, "It %s", p->remote->fault + strlen(named->path) + strlen("\"\" "));
    if (bl_text_equal(p->remote->code, "locked"))
        bl_sync_schedule_pass(p->sync, LOCKED_RETRY_INTERVAL);
    if (p->sync->left_out_count > left_out_before)
        return true;
    /* It is the commit itself that is over the limit. */
    bool had_text = false;
    for (outgoing *out = p->files; p->remote->status == 413 && out < p->files + p->count; out++) {
        had_text |= out->change.text != NULL;
        out->change.text = NULL;
    }
    return had_text;
}

/** Sends the commit, and again without the files that the server refuses, until it is taken or nothing is left. */
static bool send_commit(push *p) {
    bl_remote_change *changes = bl_arena_take(p->arena, (size_t)p->count, sizeof *changes);
    bl_remote_commit commit = {p->sync->options->message, changes, .known = p->sync->manifest.commit};
    do {
        if (p->sync->needs_another_attempt)
            return true;
        if (!changes || !stage_all(p))
            return false;
        commit.change_count = 0;
        for (const outgoing *out = p->files; out < p->files + p->count; out++)
            if (!out->file->is_passed_over)
                changes[commit.change_count++] = out->change;
        if (commit.change_count == 0)
            return true;
        if (bl_remote_send_commit(p->remote, &commit)) {
            print_diagnostics(p, &commit, false);
            p->sync->pushed_seq = commit.seq;
            p->sync->pushed_commit = commit.id;
            return true;
        }
    } while (answer_refusal(p, &commit));
    return false;
}

static const char *action_of(const outgoing *out) {
    const bl_sync_file *file = out->file;
    if (!file->local.hex[0])
        return file->renamed_to ? NULL : "deleted";
    return file->renamed_from ? "renamed" : out->is_merged ? "merged" : file->listed ? "changed" : "added";
}

bool bl_sync_push(bl_sync *sync) {
    bl_arena *arena = sync->arena;
    push p = {sync, sync->remote, arena, {{arena}, {arena}}, {arena}};
    if (!choose_files(&p) || (!sync->options->is_dry && !send_commit(&p)))
        return false;
    bool has_conversions = false;
    for (const outgoing *out = p.files; out < p.files + p.count && !sync->needs_another_attempt; out++) {
        if (out->file->is_passed_over)
            continue;
        has_conversions |= bl_path_is_converted(out->file->path) || bl_source_path(arena, out->file->path);
        if (action_of(out))
            bl_sync_report(sync, BL_PUSH, action_of(out), out->file);
        if (!out->file->local.hex[0] && !out->file->renamed_to && !bl_source_path(arena, out->file->path))
            bl_sync_count_deletion(sync);
        bl_sync_note_sent(sync, out->file, sync->pushed_seq, out->is_merged);
    }
    /* The server has made, moved or deleted conversions in that commit, which another attempt pulls. */
    sync->needs_another_attempt |= has_conversions && sync->options->pulls && !sync->options->is_dry;
    return true;
}

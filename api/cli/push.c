/* `backlot push`: a folder's changes, as one commit. */
#include "cli/commands.h"
#include "cli/local.h"
#include "cli/print.h"
#include "cli/remote.h"
#include "folder/walk.h"

#include <errno.h>
#include <string.h>

/* Text in the commit saves a request for each file, but the commit must stay well under the document limit. */
enum { LARGEST_INLINE_FILE = 64 << 10, MOST_INLINE_BYTES = 2 << 20 };

typedef struct outgoing {
    const bl_found *found;
    bl_remote_change change;
    bool is_left_out;
} outgoing;

typedef struct push {
    bl_remote *remote;
    bl_arena *arena;
    const bl_limits *limits;
    bl_manifest manifest;
    bl_path_set paths;
    bl_table staged; /**< The digests of what the server has. */
    outgoing *files;
    bl_table by_path;
    int count, unchanged_count, left_out_count;
    size_t inline_bytes;
} push;

static bool leave_out(push *p, outgoing *file, const char *reason) {
    if (!file->is_left_out) {
        bl_print_line(stderr, "left out %s: %s", file->found->full_path, reason);
        p->left_out_count++;
    }
    file->is_left_out = true;
    return false;
}

static bool leave_out_unreadable(push *p, outgoing *file, int cause) {
    return leave_out(p, file, bl_arena_print(p->arena, "It can't be read: %s.", strerror(cause)));
}

/** Works out the digest, and keeps the text of a small file. */
static bool read_content(push *p, outgoing *file) {
    FILE *stream = bl_file_open(file->found->full_path);
    if (file->found->entry.size > LARGEST_INLINE_FILE || p->inline_bytes > MOST_INLINE_BYTES)
        return bl_local_hash(stream, &file->change.digest) || leave_out_unreadable(p, file, errno);
    bl_buffer bytes = {0};
    bool is_read = bl_stream_read(stream, &bytes) || leave_out_unreadable(p, file, errno);
    const char *text = bl_buffer_text(&bytes);
    const bl_listed_file *listed = bl_table_get(&p->manifest.by_path, file->change.path);
    file->change.digest = bl_digest_of(text, bytes.size);
    bool differs = !listed || strcmp(listed->sha256, file->change.digest.hex) != 0;
    if (is_read && differs && strlen(text) == bytes.size && bl_utf8_is_valid(text, bytes.size)) {
        file->change.text = bl_arena_copy(p->arena, text, bytes.size);
        p->inline_bytes += bytes.size;
    }
    bl_buffer_free(&bytes);
    return is_read;
}

/**
 * The server judges documents, by its own limits. But it takes a new .json file that doesn't parse, as one of no
 * kind, where `backlot check` sees a broken document.
 */
static bool check_syntax(push *p, outgoing *file) {
    const char *path = file->found->full_path;
    if (!bl_path_may_be_document(path) || bl_kind_of_path(path))
        return true;
    bl_document *document = bl_local_read(path, p->limits, false);
    if (!document)
        return leave_out_unreadable(p, file, errno);
    bl_arena arena = {0};
    bool is_broken = !bl_document_is_valid(document) &&
                     !bl_json_read(&(bl_json){&arena}, document->json.text, document->json.size, p->limits->nesting);
    for (int i = 0; is_broken && i < document->json.diagnostic_count; i++)
        bl_print_diagnostic(stderr, path, &document->json.diagnostics[i]);
    bl_arena_free(&arena);
    bl_document_destroy(document);
    return !is_broken || leave_out(p, file, "It has errors.");
}

/** True for a file that is to be sent. */
static bool consider(push *p, outgoing *file) {
    const bl_found *found = file->found;
    if (found->error)
        return leave_out_unreadable(p, file, found->error);
    if (found->entry.type != BL_ENTRY_FILE) {
        bl_print_line(stdout, "skipped  %s: %s", found->full_path,
                      found->entry.type == BL_ENTRY_LINK ? "It is a symbolic link." : "It is no ordinary file.");
        return false;
    }
    const char *fault = bl_path_set_add(&p->paths, found->path);
    if (fault)
        return leave_out(p, file, fault);
    if (!read_content(p, file))
        return false;
    const bl_listed_file *listed = bl_table_get(&p->manifest.by_path, found->path);
    if (listed && strcmp(listed->sha256, file->change.digest.hex) == 0) {
        p->unchanged_count++;
        return false;
    }
    file->change.if_revision = listed ? (int64_t)listed->revision : 0;
    return check_syntax(p, file);
}

static void choose_files(push *p, const bl_found *found, int count) {
    for (int i = 0; i < p->manifest.count; i++) {
        bl_path_set_add(&p->paths, p->manifest.files[i].path);
        bl_table_claim(&p->staged, p->manifest.files[i].sha256, p);
    }
    p->files = bl_arena_take(p->arena, (size_t)count, sizeof *p->files);
    for (int i = 0; p->files && i < count && !bl_is_interrupted(); i++) {
        outgoing *file = &p->files[p->count];
        *file = (outgoing){&found[i], {found[i].path}};
        if (consider(p, file) && bl_table_put(&p->by_path, found[i].path, file))
            p->count++;
    }
}

/** Returns false when nothing more can be sent. */
static bool stage(push *p, outgoing *file) {
    const bl_digest *digest = &file->change.digest;
    if (file->is_left_out || file->change.text || bl_table_get(&p->staged, digest->hex))
        return true;
    FILE *stream = bl_file_open(file->found->full_path);
    if (!stream) {
        leave_out_unreadable(p, file, errno);
        return true;
    }
    bool is_staged = bl_remote_stage(p->remote, stream, file->found->entry.size, digest);
    fclose(stream);
    if (is_staged)
        bl_table_claim(&p->staged, digest->hex, p);
    else if (bl_remote_refused_file(p->remote))
        leave_out(p, file,
                  bl_text_equal(p->remote->code, "wrong-hash") ? "It changed while it was sent." : p->remote->fault);
    return is_staged || file->is_left_out;
}

/** Prints what was said of the files that have errors when `of_refused`, and else of all. */
static void print_diagnostics(push *p, const bl_remote_commit *commit, bool of_refused) {
    const bl_remote_diagnostic *all = commit->diagnostics;
    for (int first = 0, end = 0; first < commit->diagnostic_count; first = end) {
        outgoing *file = bl_table_get(&p->by_path, all[first].path);
        bool has_error = false;
        for (; end < commit->diagnostic_count && strcmp(all[end].path, all[first].path) == 0; end++)
            has_error |= all[end].diagnostic.severity == BL_ERROR;
        for (int i = first; file && (has_error || !of_refused) && i < end; i++)
            bl_print_diagnostic(stderr, file->found->full_path, &all[i].diagnostic);
        if (file && has_error)
            leave_out(p, file, "It has errors.");
    }
}

/** Deals with a limit: the refusal starts with the path of a file that is over it, or else it is the commit that is. */
static bool shrink(push *p) {
    bool had_text = false;
    for (outgoing *file = p->files; file < p->files + p->count; file++) {
        const char *start = bl_arena_print(p->arena, "\"%s\" ", file->change.path);
        if (!file->is_left_out && bl_text_starts_with(p->remote->fault, start)) {
            leave_out(p, file, bl_arena_print(p->arena, "It %s", p->remote->fault + strlen(start)));
            return true;
        }
    }
    for (outgoing *file = p->files; file < p->files + p->count; file++) {
        had_text |= file->change.text != NULL;
        file->change.text = NULL;
    }
    return had_text;
}

/** Sends the commit, and again without the files that the server refuses, until it is taken or nothing is left. */
static bool send_commit(push *p, bl_remote_commit *commit) {
    bl_remote_change *changes = bl_arena_take(p->arena, (size_t)p->count, sizeof *changes);
    commit->changes = changes;
    for (bool tries = changes != NULL; tries;) {
        commit->change_count = 0;
        for (outgoing *file = p->files; file < p->files + p->count; file++) {
            if (!stage(p, file))
                return false;
            if (!file->is_left_out)
                changes[commit->change_count++] = file->change;
        }
        if (commit->change_count == 0)
            return true;
        int left_out_before = p->left_out_count;
        bool is_taken = bl_remote_send_commit(p->remote, commit);
        print_diagnostics(p, commit, !is_taken);
        if (is_taken)
            return true;
        tries = p->remote->status == 413 ? shrink(p) : p->left_out_count > left_out_before;
    }
    return false;
}

static int finish(push *p, const bl_remote_commit *commit) {
    for (const outgoing *file = p->files; file < p->files + p->count; file++)
        if (!file->is_left_out)
            bl_print_line(stdout, "%-8s %s", file->change.if_revision ? "changed" : "added", file->change.path);
    if (commit->change_count)
        bl_print_line(stdout, "Pushed %s to %s as revision %lld; %d unchanged, %d left out.",
                      bl_counted(p->arena, commit->change_count, "file"), p->remote->project, (long long)commit->seq,
                      p->unchanged_count, p->left_out_count);
    else
        bl_print_line(stdout, "Nothing to push to %s; %d unchanged, %d left out.", p->remote->project,
                      p->unchanged_count, p->left_out_count);
    return p->left_out_count ? BL_EXIT_FAILED : BL_EXIT_DONE;
}

static bool open_project(bl_remote *remote, bl_manifest *manifest) {
    if (bl_remote_read_manifest(remote, manifest))
        return true;
    if (!bl_text_equal(remote->code, "unknown-project") || !bl_remote_create_project(remote))
        return false;
    bl_print_line(stdout, "Created the project %s.", remote->project);
    return bl_remote_read_manifest(remote, manifest);
}

static int push_folder(const bl_arguments *arguments, bl_remote *remote) {
    const char *folder = arguments->operands[0], *message = bl_argument(arguments, "message");
    bl_arena *arena = &remote->arena;
    push p = {remote, arena, &arguments->limits, .paths = {{arena}, {arena}}, .staged = {arena}, .by_path = {arena}};
    int count;
    const bl_found *found = bl_folder_walk(arena, folder, &count);
    if (!found)
        return bl_complain("Can't read the folder %s: %s.", folder, strerror(errno));
    if (!open_project(remote, &p.manifest))
        return bl_remote_complain(remote);
    choose_files(&p, found, count);
    bl_remote_commit commit = {message ? message : "Push from the command line"};
    if (!arena->failed && !bl_is_interrupted() && send_commit(&p, &commit))
        return finish(&p, &commit);
    if (arena->failed)
        return bl_complain("There is not enough memory.");
    if (remote->status == 412)
        return bl_complain("Nothing was pushed, as the project changed meanwhile: %s", remote->fault);
    return bl_remote_complain(remote);
}

static int run(const bl_arguments *arguments) {
    return bl_remote_run(arguments, push_folder);
}

static const bl_option options[] = {
    BL_REMOTE_OPTIONS,
    {"message", "TEXT", "The commit's message."},
};

const bl_command bl_push_command = {
    .name = "push",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Sends what differs in a folder to a project, as one commit.",
    .details =
        "It creates a missing project and deletes nothing. Files with errors are left out, and it then exits with 1.",
    .options = options,
    .option_count = BL_COUNT(options),
    .run = run,
};

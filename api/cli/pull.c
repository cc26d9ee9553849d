/* `backlot pull`: a project's files into a folder, losing no work that the server doesn't have. */
#include "cli/commands.h"
#include "cli/local.h"
#include "cli/print.h"
#include "cli/remote.h"
#include "folder/walk.h"

#include <errno.h>
#include <string.h>

typedef struct pull {
    bl_remote *remote;
    const char *folder;
    bool is_forced;
    bl_manifest manifest;
    bl_path_set paths;
    int written_count, unchanged_count, left_count;
} pull;

/* Here and below, true means that the pull goes on. */
static bool leave(pull *p, const char *path, const char *reason) {
    bl_print_line(stderr, "left out %s: %s", path, reason);
    p->left_count++;
    return true;
}

static bool leave_for_errno(pull *p, const char *path, const char *verb) {
    if (errno == ELOOP)
        return leave(p, path, "A symbolic link is in its place, or in place of one of its folders.");
    return leave(p, path, bl_arena_print(&p->remote->arena, "It can't be %s: %s.", verb, strerror(errno)));
}

/** Gives an empty digest when there is no file. */
static bool hash_local(const pull *p, const char *path, bl_digest *digest) {
    *digest = (bl_digest){0};
    return bl_local_hash(bl_file_open_beneath(p->folder, path), digest) || errno == ENOENT;
}

static bool write_file(pull *p, const bl_listed_file *listed, const bl_digest *before) {
    bl_new_file file;
    bl_digest now;
    if (!bl_new_file_open(&file, p->folder, listed->path))
        return leave_for_errno(p, listed->path, "written");
    if (!bl_remote_fetch(p->remote, listed, p->manifest.seq, file.stream)) {
        bl_new_file_drop(&file);
        return bl_remote_refused_file(p->remote) && leave(p, listed->path, p->remote->fault);
    }
    if (!p->is_forced && (!hash_local(p, listed->path, &now) || strcmp(now.hex, before->hex) != 0)) {
        bl_new_file_drop(&file);
        return leave(p, listed->path, "It was saved here during the pull.");
    }
    if (!bl_new_file_keep(&file))
        return leave_for_errno(p, listed->path, "written");
    bl_print_line(stdout, "%-8s %s", before->hex[0] ? "changed" : "added", listed->path);
    p->written_count++;
    return true;
}

static bool pull_file(pull *p, const bl_listed_file *listed) {
    const char *fault = bl_path_set_add(&p->paths, listed->path);
    bl_digest local;
    if (fault)
        return leave(p, listed->path, fault);
    if (!hash_local(p, listed->path, &local))
        return leave_for_errno(p, listed->path, "read");
    if (strcmp(local.hex, listed->sha256) == 0) {
        p->unchanged_count++;
        return true;
    }
    if (!local.hex[0] || p->is_forced)
        return write_file(p, listed, &local);
    int64_t revision;
    if (!bl_remote_find_revision(p->remote, listed->path, &local, &revision))
        return p->remote->status == 403 &&
               leave(p, listed->path, "It differs, and this token can't read its history. Overwrite it with --force.");
    return revision ? write_file(p, listed, &local)
                    : leave(p, listed->path, "It has changes that the server lacks. Push them, or use --force.");
}

/** What is there already comes first, so that a file of the project that would clash with it is the one left out. */
static bool note_local_paths(pull *p) {
    int count;
    const bl_found *found = bl_make_folders(p->folder) ? bl_folder_walk(&p->remote->arena, p->folder, &count) : NULL;
    for (int i = 0; found && i < count; i++)
        if (found[i].entry.type == BL_ENTRY_FILE && bl_table_get(&p->manifest.by_path, found[i].path))
            bl_path_set_add(&p->paths, found[i].path);
    for (int i = 0; found && i < count; i++)
        if (found[i].entry.type == BL_ENTRY_FILE)
            bl_path_set_add(&p->paths, found[i].path);
    return found != NULL;
}

static int pull_project(const bl_arguments *arguments, bl_remote *remote) {
    pull p = {remote, arguments->operands[0], bl_argument(arguments, "force") != NULL,
              .paths = {{&remote->arena}, {&remote->arena}}};
    if (!bl_remote_read_manifest(remote, &p.manifest))
        return bl_remote_complain(remote);
    if (!note_local_paths(&p))
        return bl_complain("Can't use the folder %s: %s.", p.folder, strerror(errno));
    for (int i = 0; i < p.manifest.count; i++)
        if (bl_is_interrupted() || !pull_file(&p, &p.manifest.files[i]))
            return bl_remote_complain(remote);
    bl_print_line(stdout, "Pulled %s from %s at revision %lld; %d unchanged, %d left out.",
                  bl_counted(&remote->arena, p.written_count, "file"), remote->project, (long long)p.manifest.seq,
                  p.unchanged_count, p.left_count);
    return p.left_count ? BL_EXIT_FAILED : BL_EXIT_DONE;
}

static int run(const bl_arguments *arguments) {
    return bl_remote_run(arguments, pull_project);
}

static const bl_option options[] = {
    BL_REMOTE_OPTIONS,
    {"force", NULL, "Also overwrites files that have changes which the server lacks."},
};

const bl_command bl_pull_command = {
    .name = "pull",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Writes a project's files into a folder.",
    .details =
        "It deletes nothing. A file with changes that the server lacks is left as it is, and it then exits with 1.",
    .options = options,
    .option_count = BL_COUNT(options),
    .run = run,
};

/* Which branch git is on, and from its reflogs whether it has replaced files. See gitrepository-layout(5). */
#include "cli/sync/sync.h"
#include "hosts/files/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_PARENTS = 32, LARGEST_LINK_FILE = 8 << 10 };

/* In seconds. An older lock was left by a crash. git writes the index a moment before the reflog. */
static const double LONGEST_LOCK = 120, INDEX_TO_LOG = 0.3;

/** What follows `start` on a small file's first line, or NULL. */
static const char *read_line(bl_arena *arena, const char *file, const char *start) {
    bl_buffer text = {.limit = LARGEST_LINK_FILE};
    const char *rest = NULL;
    if (bl_stream_read(bl_file_open(file), &text) && bl_text_starts_with(bl_buffer_text(&text), start)) {
        rest = bl_buffer_text(&text) + strlen(start);
        rest = bl_arena_print(arena, "%.*s", (int)strcspn(rest, "\r\n"), rest);
    }
    bl_buffer_free(&text);
    return rest;
}

/** For a file in `folder` that names another folder after `start`. */
static const char *follow_link_file(bl_arena *arena, const char *folder, const char *file, const char *start) {
    const char *path = read_line(arena, file, start);
    return !path || bl_path_is_absolute(path) ? path : bl_arena_print(arena, "%s/%s", folder, path);
}

/** A linked work tree and a submodule have a file in place of the folder `.git`, with the line "gitdir: PATH". */
static const char *find_git_folder(bl_arena *arena, const char *folder) {
    for (int i = 0; i < MOST_PARENTS; i++, folder = bl_arena_print(arena, "%s/..", folder)) {
        const char *path = bl_arena_print(arena, "%s/.git", folder);
        bl_entry_type type = bl_entry_at(path, true).type;
        if (type == BL_ENTRY_FOLDER || type == BL_ENTRY_FILE)
            return type == BL_ENTRY_FOLDER ? path : follow_link_file(arena, folder, path, "gitdir: ");
    }
    return NULL;
}

const char *bl_git_find_branch(bl_arena *arena, const char *folder) {
    const char *git = find_git_folder(arena, folder);
    const char *name = git ? read_line(arena, bl_arena_print(arena, "%s/HEAD", git), "ref: refs/heads/") : NULL;
    /* A repository that keeps its references in a reftable has this in place of the real name. */
    if (!name || strcmp(name, ".invalid") == 0)
        return NULL;
    const char *common = follow_link_file(arena, git, bl_arena_print(arena, "%s/commondir", git), "");
    const char *trunk = read_line(arena, bl_arena_print(arena, "%s/refs/remotes/origin/HEAD", common ? common : git),
                                  "ref: refs/remotes/origin/");
    return strcmp(name, trunk ? trunk : "master") == 0 ? bl_branch_name(NULL) : name;
}

/** A line of a reflog is "OLD NEW NAME <EMAIL> SECONDS ZONE", a tab and a message. */
static bool is_move(const char *line) {
    const char *tab = strchr(line, '\t'), *message = tab ? tab + 1 : "";
    size_t size = strcspn(line, " ");
    /* Making a branch is logged as a checkout, and changes no file. */
    bool is_same_commit = line[size] && strncmp(line, line + size + 1, size) == 0;
    return bl_text_starts_with(message, "reset") ||
           (!is_same_commit && (bl_text_starts_with(message, "checkout") || bl_text_starts_with(message, "rebase")));
}

static long long time_of(const char *id) {
    return id ? strtoll(id, NULL, 10) : -1;
}

/** Reads the last move in a reflog. git writes the file `written_last` only after the work tree's files. */
static bl_git_move read_log(bl_arena *arena, const char *git, const char *name, const char *written_last,
                            bool has_only_moves) {
    const char *path = bl_arena_print(arena, "%s/%s", git, name), *last = NULL;
    bl_git_move move = {0};
    bl_buffer log = {0};
    bool is_read = bl_entry_at(path, true).type == BL_ENTRY_FILE && bl_stream_read(bl_file_open(path), &log);
    for (char *line = log.bytes, *end; is_read && line && (end = strchr(line, '\n')) != NULL; line = end + 1) {
        *end = '\0';
        if (has_only_moves || is_move(line))
            last = line;
    }
    const char *email_end = last ? strchr(last, '>') : NULL;
    if (email_end) {
        long long seconds = time_of(email_end + 1);
        move.id = bl_arena_print(arena, "%lld:%s:%lld", seconds, name, (long long)(last - log.bytes));
        /* The line's time is in whole seconds. A file's is finer, but later commands change it again. */
        move.age = fmax(bl_entry_at(bl_arena_print(arena, "%s/%s", git, written_last), true).age,
                        (double)time(NULL) - (double)seconds - 1);
    }
    bl_buffer_free(&log);
    return move;
}

static bool was_written_within(bl_arena *arena, const char *git, const char *name, double seconds) {
    bl_entry entry = bl_entry_at(bl_arena_print(arena, "%s/%s", git, name), true);
    return entry.type == BL_ENTRY_FILE && fabs(entry.age) < seconds;
}

bl_git_move bl_git_find_last_move(bl_arena *arena, const char *folder) {
    const char *git = find_git_folder(arena, folder);
    if (!git)
        return (bl_git_move){0};
    /* This is asked first, so that a checkout which ends meanwhile is either busy or logged. */
    bool is_busy = was_written_within(arena, git, "index.lock", LONGEST_LOCK) ||
                   was_written_within(arena, git, "index", INDEX_TO_LOG);
    /* A stash also logs a reset of HEAD, but not when that is detached. */
    bl_git_move head = read_log(arena, git, "logs/HEAD", "logs/HEAD", false);
    bl_git_move stash = read_log(arena, git, "logs/refs/stash", "ORIG_HEAD", true);
    bool is_stash_later = stash.id && (time_of(stash.id) == time_of(head.id) ? stash.age < head.age
                                                                             : time_of(stash.id) > time_of(head.id));
    bl_git_move move = is_stash_later ? stash : head;
    move.is_busy = is_busy;
    return move;
}

bool bl_git_move_is_after(const bl_git_move *move, const char *id) {
    /* The last move gets older when a stash is popped. */
    return move->id && time_of(move->id) >= time_of(id) && !bl_text_equal(move->id, id);
}

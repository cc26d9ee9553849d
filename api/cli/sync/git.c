/* Noticing that git has replaced a work tree's files, from the reflog of HEAD. See gitrepository-layout(5). */
#include "cli/sync/sync.h"
#include "hosts/files/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_PARENTS = 32, LARGEST_LINK_FILE = 8 << 10 };

/** A linked work tree and a submodule have a file in place of the folder `.git`, with the line "gitdir: PATH". */
static const char *follow_link_file(bl_arena *arena, const char *folder, const char *file) {
    static const char start[] = "gitdir: ";
    bl_buffer text = {.limit = LARGEST_LINK_FILE};
    const char *target = NULL;
    if (bl_stream_read(bl_file_open(file), &text) && bl_text_starts_with(bl_buffer_text(&text), start)) {
        const char *path = text.bytes + strlen(start);
        int size = (int)strcspn(path, "\r\n");
        bool is_absolute = path[0] == '/' || (size > 1 && path[1] == ':');
        target = is_absolute ? bl_arena_print(arena, "%.*s", size, path)
                             : bl_arena_print(arena, "%s/%.*s", folder, size, path);
    }
    bl_buffer_free(&text);
    return target;
}

static const char *find_git_folder(bl_arena *arena, const char *folder) {
    for (int i = 0; i < MOST_PARENTS; i++, folder = bl_arena_print(arena, "%s/..", folder)) {
        const char *path = bl_arena_print(arena, "%s/.git", folder);
        bl_entry_type type = bl_entry_at(path, true).type;
        if (type == BL_ENTRY_FOLDER || type == BL_ENTRY_FILE)
            return type == BL_ENTRY_FOLDER ? path : follow_link_file(arena, folder, path);
    }
    return NULL;
}

/** A line is "OLD NEW NAME <EMAIL> SECONDS ZONE", a tab and a message. A stash logs a reset. */
static bool is_move(const char *line, const char *message) {
    size_t size = strcspn(line, " ");
    bool is_same_commit = line[size] && strncmp(line, line + size + 1, size) == 0;
    return bl_text_starts_with(message, "reset") ||
           (!is_same_commit && (bl_text_starts_with(message, "checkout") || bl_text_starts_with(message, "rebase")));
}

bl_git_move bl_git_find_last_move(bl_arena *arena, const char *folder) {
    const char *git = find_git_folder(arena, folder);
    bl_git_move move = {git != NULL};
    const char *path = git ? bl_arena_print(arena, "%s/logs/HEAD", git) : "";
    bl_entry entry = bl_entry_at(path, true);
    bl_buffer log = {0};
    const char *last = NULL;
    bool is_read = entry.type == BL_ENTRY_FILE && bl_stream_read(bl_file_open(path), &log);
    for (char *line = log.bytes, *end; is_read && line && (end = strchr(line, '\n')) != NULL; line = end + 1) {
        *end = '\0';
        const char *tab = strchr(line, '\t');
        if (tab && is_move(line, tab + 1))
            last = line;
    }
    const char *email_end = last ? strchr(last, '>') : NULL;
    if (email_end) {
        long long seconds = strtoll(email_end + 1, NULL, 10);
        move.id = bl_arena_print(arena, "%lld-%lld", seconds, (long long)(last - log.bytes));
        /* The line's time is in whole seconds. The log's own is finer, but also moves with each later commit. */
        move.age = fmax(entry.age, (double)time(NULL) - (double)seconds - 1);
    }
    bl_buffer_free(&log);
    return move;
}

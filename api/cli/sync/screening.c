#include "cli/sync/screening.h"

#include "base/path.h"
#include "cli/local.h"
#include "data/documents/examine.h"
#include "data/documents/index.h"
#include "data/documents/kind.h"
#include "hosts/files/files.h"
#include "intake/names.h"
#include "intake/screen.h"
#include "intake/secrets.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define HOW_TO_SEND " To send it, name it after a \"!\" in " BL_IGNORE_FILE "."

struct bl_screening {
    bl_sync *sync;
    bl_screen screen;
    bl_patterns newer; /**< The project's ignore file, when the folder has not got it and this pass won't bring it. */
    const char *top;   /**< Of git's repository, or else the folder; with a "/" at its end. */
    bl_index index;    /**< Of the folder's files, once `screen.used` is filled. */
    bool has_failed;
};

static const char *base_of(const bl_sync *sync, const char *path) {
    for (int i = 0; i < sync->state.count; i++)
        if (strcmp(sync->state.bases[i].path, path) == 0)
            return sync->state.bases[i].sha256;
    return "";
}

static bool fetch_patterns(bl_sync *sync, const bl_listed_file *listed, bl_patterns *patterns) {
    bl_buffer bytes = {.limit = BL_LARGEST_IGNORE_FILE};
    bool is_fetched = bl_remote_fetch(sync->remote, &sync->manifest, listed, NULL, &bytes);
    bl_patterns_add(sync->arena, patterns, bl_buffer_text(&bytes), bytes.size);
    bl_buffer_free(&bytes);
    return is_fetched;
}

static bool read_own_rules(bl_screening *s) {
    bl_sync *sync = s->sync;
    const char *folder = sync->options->folder, *base = base_of(sync, BL_IGNORE_FILE);
    if (!bl_ignore_read(sync->arena, folder, &sync->ignore))
        return bl_sync_fail(sync, "Can't read %s/" BL_IGNORE_FILE ": %s.", folder, strerror(errno));
    const bl_listed_file *listed = bl_table_get(&sync->manifest.by_path, BL_IGNORE_FILE);
    bl_digest local = {""};
    bl_local_hash(bl_file_open_beneath(folder, BL_IGNORE_FILE), &local);
    bool is_reverted = sync->options->is_forced && sync->options->pulls;
    if (!listed || strcmp(listed->sha256, local.hex) == 0 || (strcmp(listed->sha256, base) == 0 && !is_reverted) ||
        bl_ignore_covers(&sync->ignore, BL_IGNORE_FILE))
        return true;
    if (!sync->options->pulls || (strcmp(local.hex, base) != 0 && !is_reverted))
        return fetch_patterns(sync, listed, &s->newer);
    sync->ignore = (bl_ignore){0};
    bl_patterns_add_usual(sync->arena, &sync->ignore);
    /* An ignore file that covers itself must still arrive, or the next pass would be without it. */
    static const char itself[] = "!/" BL_IGNORE_FILE;
    bool is_fetched = fetch_patterns(sync, listed, &sync->ignore);
    bl_patterns_add(sync->arena, &sync->ignore, itself, sizeof itself - 1);
    return is_fetched;
}

/** One that can't be read would let through what it is there to keep out. */
static void add_file(bl_screening *s, const char *folder, const char *name, bl_patterns *patterns) {
    const char *path = bl_arena_print(s->sync->arena, "%s%s", folder, name);
    if (bl_entry_at(path, true).type == BL_ENTRY_FILE && !bl_ignore_add(s->sync->arena, bl_file_open(path), patterns))
        s->has_failed = !bl_sync_fail(s->sync, "Can't read %s: %s.", path, strerror(errno));
}

/** Gives the last `excludesFile` in one of git's settings files, or else `path`. Includes are not followed. */
static const char *excludes_file_in(bl_arena *arena, const char *folder, const char *name, const char *path) {
    static const char key[] = "excludesfile";
    bl_buffer text = {.limit = BL_LARGEST_IGNORE_FILE};
    bl_stream_read(bl_file_open(bl_arena_print(arena, "%s%s", folder, name)), &text);
    for (const char *at = bl_buffer_text(&text); *at; at += strcspn(at, "\r\n")) {
        at += strspn(at, " \t\r\n");
        if (strncasecmp(at, key, strlen(key)) != 0)
            continue;
        at += strlen(key) + strspn(at + strlen(key), " \t=");
        int size = (int)(*at == '"' ? strcspn(++at, "\"\r\n") : strcspn(at, "#;\r\n"));
        while (size && bl_is_space(at[size - 1]))
            size--;
        path = bl_arena_print(arena, "%.*s", size, at);
    }
    bl_buffer_free(&text);
    return path;
}

/** The user's own ignore file, and then the repository's. See gitignore(5). */
static void add_excludes(bl_screening *s, bl_patterns *patterns) {
    bl_arena *arena = s->sync->arena;
    const char *home = getenv("HOME"), *settings = getenv("XDG_CONFIG_HOME");
    home = home ? home : "";
    settings = settings && *settings ? settings : bl_arena_print(arena, "%s/.config", home);
    const char *path =
        excludes_file_in(arena, settings, "/git/config", bl_arena_print(arena, "%s/git/ignore", settings));
    path = excludes_file_in(arena, s->top, ".git/config", excludes_file_in(arena, home, "/.gitconfig", path));
    add_file(s, *path == '~' ? home : bl_path_is_absolute(path) ? "" : s->top, path + (*path == '~'), patterns);
    add_file(s, s->top, ".git/info/exclude", patterns);
}

static void read_gitignore(bl_screen *screen, const char *folder, bl_patterns *patterns) {
    bl_screening *s = screen->context;
    bl_sync *sync = s->sync;
    const char *path = bl_arena_print(sync->arena, "%s.gitignore", folder);
    if (!*folder && bl_entry_at(bl_arena_print(sync->arena, "%s.git", s->top), true).type)
        add_excludes(s, patterns);
    add_file(s, s->top, path, patterns);
    const bl_sync_file *file =
        bl_text_starts_with(path, screen->prefix) ? bl_table_get(&sync->by_path, path + strlen(screen->prefix)) : NULL;
    if (file && file->listed && bl_changed_there(file) && !fetch_patterns(sync, file->listed, patterns))
        s->has_failed = true;
}

/** The folder is often one part of a repository, whose rules above it count too. */
static void find_repository(bl_screening *s) {
    bl_arena *arena = s->sync->arena;
    char real[PATH_MAX];
    const char *folder =
        bl_arena_print(arena, "%s/", realpath(s->sync->options->folder, real) ? real : s->sync->options->folder);
    s->top = folder;
    for (int size = (int)strlen(folder); size > 0; size--) {
        if (folder[size - 1] == '/' && bl_entry_at(bl_arena_print(arena, "%.*s.git", size, folder), true).type) {
            s->top = bl_arena_print(arena, "%.*s", size, folder);
            s->screen.prefix = folder + size;
            return;
        }
    }
}

bl_screening *bl_screening_start(bl_sync *sync) {
    bl_screening *s = bl_arena_take(sync->arena, 1, sizeof *s);
    if (!s)
        return NULL;
    *s = (bl_screening){sync, {sync->arena, &sync->ignore, read_gitignore, s, ""}};
    find_repository(s);
    return read_own_rules(s) ? s : NULL;
}

static bool is_on_disk(const bl_sync_file *file) {
    return file->found && !file->found->error && file->found->entry.type == BL_ENTRY_FILE;
}

static void find_files(void *context, const char *key, bl_listing_visitor visit, void *visitor) {
    bl_index_find(&((const bl_screening *)context)->index, key, visit, visitor);
}

/** A reference is noted before its target is opened, so no model or sound needs to be read. */
static bool read_file(void *context, const bl_listing *listing, size_t offset, size_t size, void *out) {
    const bl_sync_file *file = bl_table_get(&((const bl_screening *)context)->sync->by_path, listing->path);
    return bl_path_is_examined(listing->path) && bl_file_read_part(file->found->full_path, offset, size, out);
}

static bool is_used(bl_screening *s, const char *path) {
    bl_sync *sync = s->sync;
    const bl_sync_file *end = sync->files + sync->count;
    if (!s->index.by_key.arena) {
        s->index.by_key.arena = sync->arena;
        bl_listing *listings = bl_arena_take(sync->arena, (size_t)sync->count, sizeof *listings);
        for (const bl_sync_file *file = sync->files; listings && file < end; file++) {
            if (!is_on_disk(file))
                continue;
            *listings = (bl_listing){file->path, NULL, file->found->entry.size, file->found->entry.mark};
            bl_index_add(&s->index, listings++);
        }
        for (const bl_sync_file *file = sync->files; file < end; file++)
            if (is_on_disk(file))
                bl_screen_note_uses(&s->screen, &(bl_source){find_files, read_file, s}, file->path,
                                    &sync->options->merge.limits);
    }
    return bl_table_get(&s->screen.used, path) != NULL;
}

/** As bl_screen_doubts(), for a file that nothing refers to. */
static size_t unwanted_part(bl_screening *s, const char *path) {
    size_t size = bl_screen_doubts(&s->screen, path);
    /* Any file may be the one that refers to it. */
    s->has_failed |= size && s->sync->is_partial;
    return size && !s->has_failed && !is_used(s, path) ? size : 0;
}

static const char *find_secret(const bl_screening *s, const bl_sync_file *file) {
    if (bl_screen_vouches_for(&s->screen, file->path))
        return NULL;
    char start[BL_SECRET_WINDOW];
    FILE *stream = is_on_disk(file) ? bl_file_open_beneath(s->sync->options->folder, file->path) : NULL;
    size_t size = stream ? fread(start, 1, sizeof start, stream) : 0;
    if (stream)
        fclose(stream);
    return bl_secret_reason(file->path, stream ? start : NULL, size);
}

/** It is neither sent, replaced nor deleted. So taking a key out of the project takes it from nobody's disk. */
static void set_aside(bl_screening *s, bl_sync_file *file, const char *reason) {
    file->obstacle = reason;
    file->is_passed_over = true;
    bl_base_advance(s->sync->arena, &file->base, "", 0);
}

/** Build output runs to thousands of files, so past a limit those of one ignored folder, or of all, are only counted.
 */
typedef struct tally {
    const char *folder;
    int in_folder, named, unnamed;
} tally;

/** `size` is how much of the path names what git ignores. */
static void name_unwanted(bl_sync *sync, tally *t, const char *path, size_t size) {
    enum { MOST_IN_FOLDER = 20, MOST_NAMED = 200 };
    if (strlen(t->folder) != size || strncmp(t->folder, path, size) != 0) {
        t->folder = bl_arena_print(sync->arena, "%.*s", (int)size, path);
        t->in_folder = 0;
    }
    if (sync->options->prints_json || (++t->in_folder <= MOST_IN_FOLDER && ++t->named <= MOST_NAMED))
        bl_sync_remark(sync, "skipped", path, BL_UNUSED_REASON);
    else
        t->unnamed++;
}

bool bl_screen_listed_files(bl_screening *s) {
    bl_sync *sync = s->sync;
    tally unwanted = {""};
    for (bl_sync_file *file = sync->files; file < sync->files + sync->count && !s->has_failed; file++) {
        if (file->listed ? !file->listed->is_draft
                         : !is_on_disk(file) || (!sync->options->pushes && !*file->base.sha256))
            continue;
        size_t size = file->listed ? 0 : unwanted_part(s, file->path);
        const char *secret = size ? bl_secret_reason(file->path, NULL, 0) : find_secret(s, file);
        file->is_unused = size > 0;
        sync->is_naming_unused = file->is_unused;
        if (secret || size)
            set_aside(s, file, secret ? secret : BL_UNUSED_REASON);
        if (secret)
            bl_sync_remark(sync, "skipped", file->path,
                           bl_arena_print(sync->arena, "%s%s", secret,
                                          file->listed ? " The project has it, and keeps it from games. Replace the "
                                                         "secret, and delete the file there."
                                                       : HOW_TO_SEND));
        else if (size)
            name_unwanted(sync, &unwanted, file->path, size);
    }
    sync->is_naming_unused = true;
    if (unwanted.unnamed)
        bl_sync_remark(sync, "skipped", bl_counted(sync->arena, unwanted.unnamed, "more file"),
                       "For the same reason. `backlot status --json` names them all.");
    sync->is_naming_unused = false;
    return !s->has_failed;
}

static void screen_change(bl_screening *s, bl_sync_file *file) {
    bl_sync *sync = s->sync;
    const char *fault = file->listed ? NULL : bl_new_path_fault(sync->arena, file->path);
    const char *secret = file->listed ? find_secret(s, file) : NULL;
    if (fault)
        bl_sync_leave_out(sync, file, "Its path %s.", fault);
    else if (secret)
        bl_sync_leave_out(sync, file, "%s" HOW_TO_SEND, secret);
    else if (file->listed && unwanted_part(s, file->path))
        bl_sync_leave_out(sync, file, BL_UNUSED_REASON HOW_TO_SEND);
    file->allows_secret = bl_screen_vouches_for(&s->screen, file->path);
}

bool bl_screen_changes(bl_screening *s) {
    bl_sync *sync = s->sync;
    for (bl_sync_file *file = sync->files; sync->options->pushes && file < sync->files + sync->count; file++) {
        if (file->is_passed_over || file->obstacle || strcmp(file->local.hex, bl_remote_digest(file)) == 0 ||
            !(bl_changed_here(file) || sync->options->is_forced))
            continue;
        if (bl_patterns_cover(&s->newer, file->path) && strcmp(file->path, BL_IGNORE_FILE) != 0) {
            file->is_passed_over = true;
            bl_sync_remark(sync, "skipped", file->path, "The project's newer " BL_IGNORE_FILE " ignores it.");
        } else if (file->local.hex[0]) {
            screen_change(s, file);
        }
    }
    return !s->has_failed;
}

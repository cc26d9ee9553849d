#include "cli/sync/ignore.h"

#include "base/path.h"
#include "hosts/files/files.h"
#include "json/encoding.h"
#include "json/json.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 20, LONGEST_PART = 255 };

static const char usual_rules[] = "*~\n.*.sw?\n4913\n.#*\n\\#*#\n*___jb_tmp___\n*___jb_old___\n~$*\n.~lock.*#\n"
                                  ".goutputstream-*\n*.tmp\n*.crswap\n*.kate-swp\n*.blend@\n*.blend[0-9]\n"
                                  ".DS_Store\nThumbs.db\ndesktop.ini\n.merge_file_*\n.env\n.env.*\n"
                                  ".backlot/\n.svn/\n.hg/\n.idea/\n.vs/\n.gradle/\nnode_modules/\n";

typedef struct bl_ignore_rule {
    const char **parts; /**< A pattern for each part of a path, or "**" for any number of parts. */
    int part_count;
    bool is_anchored, is_exception, is_for_folders;
} rule;

static void add_part(bl_arena *arena, rule *to, const char *part) {
    const char **parts = bl_arena_grow(arena, to->parts, to->part_count, sizeof *parts);
    if (!parts || !part)
        return;
    to->parts = parts;
    parts[to->part_count++] = part;
}

static void add_rule(bl_arena *arena, bl_ignore *ignore, const char *start, const char *end) {
    while (end > start && end[-1] == ' ' && !(end - start > 1 && end[-2] == '\\'))
        end--;
    if (start == end || *start == '#')
        return;
    rule made = {.is_exception = *start == '!', .is_for_folders = end[-1] == '/'};
    start += made.is_exception;
    end -= made.is_for_folders;
    made.is_anchored = memchr(start, '/', (size_t)(end - start)) != NULL;
    for (start += *start == '/'; start < end;) {
        const char *slash = memchr(start, '/', (size_t)(end - start)), *stop = slash ? slash : end;
        add_part(arena, &made, bl_arena_copy(arena, start, (size_t)(stop - start)));
        start = stop + 1;
    }
    /* Two stars at the end stand for what is in a folder, and not for the folder. */
    if (made.is_anchored && made.part_count && strcmp(made.parts[made.part_count - 1], "**") == 0)
        add_part(arena, &made, "*");
    rule *rules = bl_arena_grow(arena, ignore->rules, ignore->count, sizeof *rules);
    if (!rules)
        return;
    ignore->rules = rules;
    if (made.part_count)
        rules[ignore->count++] = made;
}

static void add_rules(bl_arena *arena, bl_ignore *ignore, const char *text) {
    for (text += bl_json_mark_size(text, strlen(text)); *text; text += strspn(text, "\r\n")) {
        const char *end = text + strcspn(text, "\r\n");
        add_rule(arena, ignore, text, end);
        text = end;
    }
}

bool bl_ignore_read(bl_arena *arena, const char *folder, bl_ignore *ignore) {
    bl_buffer bytes = {.limit = LARGEST_FILE}, converted = {0};
    *ignore = (bl_ignore){0};
    bool is_read = bl_stream_read(bl_file_open_beneath(folder, BL_IGNORE_FILE), &bytes) || errno == ENOENT;
    int cause = is_read ? ENOMEM : errno;
    bool is_converted = bl_encoding_convert(bl_buffer_text(&bytes), bytes.size, &converted) != NULL;
    add_rules(arena, ignore, usual_rules);
    add_rules(arena, ignore, bl_buffer_text(is_converted ? &converted : &bytes));
    is_read &= !converted.failed && !arena->failed;
    bl_buffer_free(&bytes);
    bl_buffer_free(&converted);
    errno = cause;
    return is_read;
}

static const char *after_part(const char *part) {
    return part + strcspn(part, "/") + 1;
}

static bool part_matches(const char *pattern, const char *part) {
    char name[LONGEST_PART + 1];
    size_t size = strcspn(part, "/");
    if (size > LONGEST_PART)
        return false;
    memcpy(name, part, size);
    name[size] = '\0';
    return fnmatch(pattern, name, 0) == 0;
}

/** `end` is where the path's last part ends. Going back only to the latest "**" keeps this quadratic at worst. */
static bool matches_from_root(const rule *r, const char *path, const char *end) {
    int at = 0, retry = -1;
    const char *retry_path = path;
    while (path < end) {
        if (at < r->part_count && strcmp(r->parts[at], "**") == 0) {
            retry = ++at;
            retry_path = path;
        } else if (at < r->part_count && part_matches(r->parts[at], path)) {
            at++;
            path = after_part(path);
        } else if (retry >= 0) {
            at = retry;
            path = retry_path = after_part(retry_path);
        } else {
            return false;
        }
    }
    return at == r->part_count;
}

/** Judges the start of `path` that ends with the part `name`. The last rule that matches decides. */
static bool is_ignored(const bl_ignore *ignore, const char *path, const char *name, bool is_folder) {
    for (int i = ignore->count - 1; i >= 0; i--) {
        const rule *r = &ignore->rules[i];
        if ((is_folder || !r->is_for_folders) &&
            (r->is_anchored ? matches_from_root(r, path, after_part(name) - 1) : part_matches(r->parts[0], name)))
            return !r->is_exception;
    }
    return false;
}

bool bl_ignore_covers(const bl_ignore *ignore, const char *path) {
    const char *name = path;
    for (; strchr(name, '/'); name = after_part(name))
        if (is_ignored(ignore, path, name, true))
            return true;
    return bl_is_temporary_name(name) || is_ignored(ignore, path, name, false);
}

static bool skips(void *ignore, const bl_found *found) {
    /* What went between the listing and the look at it is simply not there. */
    return found->error == ENOENT ||
           is_ignored(ignore, found->path, bl_path_name(found->path), found->entry.type == BL_ENTRY_FOLDER);
}

const bl_found *bl_ignore_walk(bl_arena *arena, const char *folder, const bl_ignore *ignore, int *count) {
    return bl_folder_walk_some(arena, folder, skips, (void *)ignore, count);
}

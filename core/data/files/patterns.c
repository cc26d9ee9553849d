#include "data/files/patterns.h"

#include "base/glob.h"
#include "json/encoding.h"
#include "json/json.h"

#include <string.h>

enum { LONGEST_PART = 255, LONGEST_LINE = 4096 };

static void add_part(bl_arena *arena, bl_pattern *to, const char *start, size_t size) {
    const char *part = size >= 2 && strspn(start, "*") >= size ? "**" : bl_arena_copy(arena, start, size);
    const char **parts = bl_arena_grow(arena, to->parts, to->part_count, sizeof *parts);
    if (!parts || !part)
        return;
    to->parts = parts;
    parts[to->part_count++] = part;
}

/** Drops the spaces at the end that no backslash keeps. */
static const char *trimmed_end(const char *start, const char *end) {
    const char *kept = start;
    for (const char *at = start; at < end; at++) {
        bool is_escape = *at == '\\' && at + 1 < end;
        at += is_escape;
        kept = is_escape || *at != ' ' ? at + 1 : kept;
    }
    return kept;
}

/** The next "/" that is not inside brackets, or else `end`. */
static const char *end_of_part(const char *at, const char *end) {
    const char *last_bracket = end;
    while (last_bracket > at && *--last_bracket != ']')
        continue;
    for (const char *opened = NULL; at < end && (opened || *at != '/'); at++) {
        if (*at == '\\' && at + 1 < end && at[1] != '/')
            at++;
        else if (*at == '[' && !opened && last_bracket > at)
            opened = at + 1 + (at[1] == '!' || at[1] == '^');
        else if (*at == ']' && opened && at > opened)
            opened = NULL;
    }
    return at;
}

static void add_line(bl_arena *arena, bl_patterns *patterns, const char *start, const char *end) {
    end = trimmed_end(start, end);
    if (start == end || *start == '#' || end - start > LONGEST_LINE)
        return;
    bl_pattern made = {.is_exception = *start == '!', .is_for_folders = end[-1] == '/'};
    start += made.is_exception;
    end -= made.is_for_folders;
    made.is_anchored = memchr(start, '/', (size_t)(end - start)) != NULL;
    for (start += *start == '/'; start <= end;) {
        const char *stop = end_of_part(start, end);
        add_part(arena, &made, start, (size_t)(stop - start));
        start = stop + 1;
    }
    /* Two stars at the end stand for what is in a folder, and not for the folder. */
    if (made.is_anchored && made.part_count && strcmp(made.parts[made.part_count - 1], "**") == 0)
        add_part(arena, &made, "*", 1);
    bl_pattern *items = bl_arena_grow(arena, patterns->items, patterns->count, sizeof *items);
    if (!items)
        return;
    patterns->items = items;
    if (made.part_count)
        items[patterns->count++] = made;
}

bool bl_patterns_add_line(bl_arena *arena, bl_patterns *patterns, const char *line) {
    int count = patterns->count;
    add_line(arena, patterns, line, line + strlen(line));
    return patterns->count > count;
}

void bl_patterns_add(bl_arena *arena, bl_patterns *patterns, const char *bytes, size_t size) {
    bl_encoding_keep(arena, &bytes, &size);
    if (!bytes)
        return;
    for (const char *text = bytes + bl_json_mark_size(bytes, size); text < bytes + size; text++) {
        const char *end = text + strcspn(text, "\r\n");
        add_line(arena, patterns, text, end);
        text = end;
    }
}

void bl_patterns_add_usual(bl_arena *arena, bl_patterns *patterns) {
    static const char usual[] = "*~\n.*.sw?\n4913\n.#*\n\\#*#\n*___jb_tmp___\n*___jb_old___\n~$*\n.~lock.*#\n"
                                ".goutputstream-*\n*.tmp\n*.crswap\n*.kate-swp\n*.blend@\n*.blend[0-9]\n"
                                ".DS_Store\nThumbs.db\ndesktop.ini\n.merge_file_*\n.env\n.env.*\n"
                                ".backlot/\n.svn/\n.hg/\n.idea/\n.vs/\n.gradle/\nnode_modules/\n";
    bl_patterns_add(arena, patterns, usual, sizeof usual - 1);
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
    return bl_glob_matches(pattern, name, false);
}

/** `end` is where the path's last part ends. Going back only to the latest "**" keeps this quadratic at worst. */
static bool matches_from_root(const bl_pattern *pattern, const char *path, const char *end) {
    int at = 0, retry = -1;
    const char *retry_path = path;
    while (path < end) {
        if (at < pattern->part_count && strcmp(pattern->parts[at], "**") == 0) {
            retry = ++at;
            retry_path = path;
        } else if (at < pattern->part_count && part_matches(pattern->parts[at], path)) {
            at++;
            path = after_part(path);
        } else if (retry >= 0) {
            at = retry;
            path = retry_path = after_part(retry_path);
        } else {
            return false;
        }
    }
    return at == pattern->part_count;
}

const bl_pattern *bl_patterns_match(const bl_patterns *patterns, const char *path, const char *name, bool is_folder) {
    for (int i = patterns->count - 1; i >= 0; i--) {
        const bl_pattern *pattern = &patterns->items[i];
        if ((is_folder || !pattern->is_for_folders) &&
            (pattern->is_anchored ? matches_from_root(pattern, path, after_part(name) - 1)
                                  : part_matches(pattern->parts[0], name)))
            return pattern;
    }
    return NULL;
}

bool bl_patterns_cover(const bl_patterns *patterns, const char *path) {
    for (const char *name = path;; name = after_part(name)) {
        bool is_folder = strchr(name, '/') != NULL;
        const bl_pattern *pattern = bl_patterns_match(patterns, path, name, is_folder);
        if (pattern && !pattern->is_exception)
            return true;
        if (!is_folder)
            return false;
    }
}

const bl_pattern *bl_patterns_last(const bl_patterns *patterns, const char *path) {
    const bl_pattern *last = NULL;
    for (const char *name = path;; name = after_part(name)) {
        bool is_folder = strchr(name, '/') != NULL;
        const bl_pattern *pattern = bl_patterns_match(patterns, path, name, is_folder);
        last = pattern && (!last || pattern > last) ? pattern : last;
        if (!is_folder)
            return last;
    }
}

bool bl_pattern_is_exact(const bl_pattern *pattern) {
    return !strpbrk(pattern->parts[pattern->part_count - 1], "*?[");
}

#include "schema/uri.h"

#include "base/text.h"

#include <string.h>

bool bl_uri_has_scheme(const char *reference) {
    return reference[strcspn(reference, ":/?#")] == ':';
}

/** Where the path starts: after the scheme and the authority. */
static int path_start(const char *uri) {
    size_t at = strcspn(uri, ":");
    at += uri[at] == ':';
    if (bl_text_starts_with(uri + at, "//"))
        at += 2 + strcspn(uri + at + 2, "/?");
    return (int)at;
}

static const char *remove_dots(bl_arena *arena, const char *uri) {
    char *copy = bl_arena_copy(arena, uri, strlen(uri));
    if (!copy)
        return "";
    char *start = copy + path_start(copy), *out = start;
    const char *at = start;
    while (*at == '/') {
        size_t size = 1 + strcspn(at + 1, "/?");
        bool is_up = size == 3 && at[1] == '.' && at[2] == '.', is_here = size == 2 && at[1] == '.';
        if (is_up && out == start)
            return NULL;
        while (is_up && *--out != '/')
            continue;
        if (!is_up && !is_here)
            out = (char *)memmove(out, at, size) + size;
        else if (at[size] != '/')
            *out++ = '/';
        at += size;
    }
    memmove(out, at, strlen(at) + 1);
    return copy;
}

const char *bl_uri_resolve(bl_arena *arena, const char *base, const char *reference) {
    int size = (int)strcspn(reference, "#"), root = path_start(base), kept = (int)strcspn(base, "?");
    if (!size)
        return base;
    if (bl_uri_has_scheme(reference))
        kept = 0;
    else if (*reference == '/')
        kept = reference[1] == '/' ? (int)strcspn(base, ":") + 1 : root;
    else if (*reference != '?')
        while (kept > root && base[kept - 1] != '/')
            kept--;
    bool needs_slash = kept == root && *reference != '/' && *reference != '?' && kept && base[kept - 1] != ':';
    return remove_dots(arena, bl_arena_print(arena, "%.*s%s%.*s", kept, base, needs_slash ? "/" : "", size, reference));
}

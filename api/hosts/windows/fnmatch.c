/* Windows has no matcher with brackets. tests/unit/windows_fnmatch.c holds this one to glibc's. */
#include <fnmatch.h>
#include <stdbool.h>
#include <string.h>

static unsigned char fold(char byte, int flags) {
    return (unsigned char)(flags & FNM_CASEFOLD && byte >= 'A' && byte <= 'Z' ? byte + 'a' - 'A' : byte);
}

/** Takes one byte of a pattern, which a backslash may come before. Gives 0 at the end. */
static unsigned char take(const char **at, int flags) {
    *at += **at == '\\';
    return **at ? fold(*(*at)++, flags) : 0;
}

/** Moves past a class such as "[:digit:]", if one is at `*at`. */
static bool take_class(const char **at, char byte, bool *is_member) {
    static const struct {
        const char *name, *ranges;
    } classes[] = {
        {"[:alnum:]", "09AZaz"}, {"[:alpha:]", "AZaz"},   {"[:blank:]", "\t\t  "}, {"[:cntrl:]", "\1\37\177\177"},
        {"[:digit:]", "09"},     {"[:graph:]", "!~"},     {"[:lower:]", "az"},     {"[:punct:]", "!/:@[`{~"},
        {"[:print:]", " ~"},     {"[:space:]", "\t\r  "}, {"[:upper:]", "AZ"},     {"[:xdigit:]", "09AFaf"},
    };
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        if (strncmp(*at, classes[i].name, strlen(classes[i].name)) != 0)
            continue;
        for (const char *range = classes[i].ranges; *range; range += 2)
            *is_member |= byte >= range[0] && byte <= range[1];
        *at += strlen(classes[i].name);
        return true;
    }
    return false;
}

/** `at` follows a "[". Returns what follows the "]", or NULL when there is none. */
static const char *read_brackets(const char *at, char byte, int flags, bool *matches) {
    bool is_negated = *at == '!' || *at == '^', is_member = false;
    at += is_negated;
    do {
        if (take_class(&at, byte, &is_member))
            continue;
        unsigned char low = take(&at, flags), high = low;
        if (low && at[0] == '-' && at[1] != ']') {
            at++;
            high = take(&at, flags);
        }
        if (!high)
            return NULL;
        is_member |= fold(byte, flags) >= low && fold(byte, flags) <= high;
    } while (*at != ']');
    *matches = is_member != is_negated;
    return at + 1;
}

/** What follows the pattern's first item if that matches `byte`, or else NULL. */
static const char *match_byte(const char *pattern, char byte, int flags) {
    bool matches = true;
    const char *rest = *pattern == '?'   ? pattern + 1
                       : *pattern == '[' ? read_brackets(pattern + 1, byte, flags, &matches)
                                         : NULL;
    if (rest)
        return matches ? rest : NULL;
    return take(&pattern, flags) == fold(byte, flags) ? pattern : NULL;
}

/** Going back only to the latest star keeps this quadratic at worst. */
int bl_windows_fnmatch(const char *pattern, const char *name, int flags) {
    const char *retry_pattern = NULL, *retry_name = NULL;
    while (*name) {
        if (*pattern == '*') {
            retry_pattern = ++pattern;
            retry_name = name;
        } else if ((pattern = match_byte(pattern, *name++, flags)) == NULL) {
            if (!retry_pattern)
                return 1;
            pattern = retry_pattern;
            name = ++retry_name;
        }
    }
    return pattern[strspn(pattern, "*")] != '\0';
}

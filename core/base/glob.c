#include "base/glob.h"

#include <string.h>

static unsigned char fold(char byte, bool ignores_case) {
    return (unsigned char)(ignores_case && byte >= 'A' && byte <= 'Z' ? byte + 'a' - 'A' : byte);
}

/** Takes one byte of a pattern, which a backslash may come before. Gives 0 at the end. */
static unsigned char take(const char **at, bool ignores_case) {
    *at += **at == '\\';
    return **at ? fold(*(*at)++, ignores_case) : 0;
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
static const char *read_brackets(const char *at, char byte, bool ignores_case, bool *matches) {
    bool is_negated = *at == '!' || *at == '^', is_member = false;
    at += is_negated;
    do {
        if (take_class(&at, byte, &is_member))
            continue;
        unsigned char low = take(&at, ignores_case), high = low;
        if (low && at[0] == '-' && at[1] != ']') {
            at++;
            high = take(&at, ignores_case);
        }
        if (!high)
            return NULL;
        is_member |= fold(byte, ignores_case) >= low && fold(byte, ignores_case) <= high;
    } while (*at != ']');
    *matches = is_member != is_negated;
    return at + 1;
}

/** What follows the pattern's first item if that matches `byte`, or else NULL. */
static const char *match_byte(const char *pattern, char byte, bool ignores_case) {
    bool matches = true;
    const char *rest = *pattern == '?'   ? pattern + 1
                       : *pattern == '[' ? read_brackets(pattern + 1, byte, ignores_case, &matches)
                                         : NULL;
    if (rest)
        return matches ? rest : NULL;
    return take(&pattern, ignores_case) == fold(byte, ignores_case) ? pattern : NULL;
}

/** Going back only to the latest star keeps this quadratic at worst. */
bool bl_glob_matches(const char *pattern, const char *name, bool ignores_case) {
    const char *retry_pattern = NULL, *retry_name = NULL;
    while (*name) {
        if (*pattern == '*') {
            retry_pattern = ++pattern;
            retry_name = name;
        } else if ((pattern = match_byte(pattern, *name++, ignores_case)) == NULL) {
            if (!retry_pattern)
                return false;
            pattern = retry_pattern;
            name = ++retry_name;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

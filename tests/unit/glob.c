/* The runtime's matcher of names, against glibc's fnmatch(). */
#include "support/unit.h"

#include "base/glob.h"

#include <fnmatch.h>

static const char *joined(uint64_t *seed, const char *const *parts, int count, int most) {
    const char *text = "";
    for (int left = choose(seed, most + 1); left > 0; left--)
        text = text_of("%s%s", text, parts[choose(seed, count)]);
    return text;
}

TEST(patterns_match_as_they_do_on_linux) {
    static const char *const items[] = {"a",     "B",    "1",    ".",     "*",           "*",
                                        "?",     "\\*",  "\\[",  "[ab]",  "[!a]",        "[^B]",
                                        "[a-c]", "[]a]", "[a-]", "]",     "[[:digit:]]", "[![:punct:]b]",
                                        "[\\]]", "é",    "-",    "[c-a]", "[[:upper:]]"};
    static const char *const ends[] = {"", "", "", "", "", "", "[", "[a", "\\"};
    static const char *const letters[] = {"a", "A", "b", "B", "1", ".", "*", "[", "]", "-", "é", "\\"};
    uint64_t seed = 1;
    int matched = 0;
    for (int i = 0; i < 100000; i++) {
        const char *pattern = text_of("%s%s", joined(&seed, items, BL_COUNT(items), 4), CHOOSE(&seed, ends));
        const char *name = joined(&seed, letters, BL_COUNT(letters), 4);
        int flags = choose(&seed, 2) ? FNM_CASEFOLD : 0;
        bool matches = fnmatch(pattern, name, flags) == 0;
        if (matches != bl_glob_matches(pattern, name, flags))
            fail_msg("\"%s\" on \"%s\" with %d should give %d.", pattern, name, flags, matches);
        matched += matches;
    }
    assert_true(matched > 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(patterns_match_as_they_do_on_linux)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Replays tests/fuzz/cases: what the fuzzers once found, and the samples that they start from. */
#include "fuzz/targets/targets.h"
#include "support/unit.h"

#include <glob.h>
#include <stdio.h>
#include <unistd.h>

enum { LARGEST_CASE = 64 << 10, SECONDS_FOR_A_HANG = 120 };

static void replay(void **state) {
    static char bytes[LARGEST_CASE];
    const fuzz_target *target = *state;
    glob_t cases;
    assert_int_equal(glob(text_of("tests/fuzz/cases/%s/*", target->name), 0, NULL, &cases), 0);
    for (size_t i = 0; i < cases.gl_pathc; i++) {
        FILE *file = fopen(cases.gl_pathv[i], "rb");
        assert_non_null(file);
        size_t size = fread(bytes, 1, sizeof bytes, file);
        assert_int_equal(fclose(file), 0);
        alarm(SECONDS_FOR_A_HANG);
        bool is_accepted = fuzz_target_run(target, bytes, size);
        if (is_accepted == (strstr(cases.gl_pathv[i], "/refused-") != NULL))
            fail_msg("%s was %s", cases.gl_pathv[i], is_accepted ? "accepted" : "refused");
    }
    globfree(&cases);
}

int main(void) {
    struct CMUnitTest *tests = bl_arena_take(scratch(), (size_t)fuzz_target_count, sizeof *tests);
    for (int i = 0; i < fuzz_target_count; i++)
        tests[i] = (struct CMUnitTest){fuzz_targets[i].name, replay, .initial_state = (void *)&fuzz_targets[i]};
    return _cmocka_run_group_tests("fuzz cases", tests, (size_t)fuzz_target_count, NULL, NULL);
}

/* Cases that other engines got wrong, one test each. Those about poses are in poses.c. */
#include "support/graphs.h"

TEST(fires_the_end_of_a_one_shot_once) {
    assert_string_equal(run(start(ONE_SHOT("A", EVENT("end", 1))), 180, 1.0 / 60), "end");
}

TEST(fires_an_event_at_0_three_times_in_two_loops_and_a_half) {
    assert_string_equal(run(start(LOOP("A", EVENT("e", 0))), 150, 1.0 / 60), "e e e");
}

TEST(starts_a_third_state_during_a_long_fade) {
    bl_animator *animator =
        start(MACHINE("root", ",'blendLength':10",
                      LOOP("A", WHEN("n = 0")) "," LOOP("B", WHEN("n = 1")) "," LOOP("C", WHEN("n = 2") IN_OUT("C"))));
    run(animator, 1, 0.1);
    set(animator, "n", 1);
    run(animator, 10, 0.1);
    set(animator, "n", 2);
    assert_string_equal(run(animator, 1, 0.1), "+C");
}

TEST(leaves_a_loop_at_its_first_wrap_at_any_step_size) {
    static const struct {
        double seconds;
        int steps;
    } cases[] = {{1.0 / 60, 60}, {0.1, 10}, {0.3, 4}, {0.7, 2}, {2.5, 1}};
    EACH (row, cases) {
        bl_animator *animator = start(SWITCHING(LOOP("A", WAYS("{'to':'B','exitTime':1}")) "," LOOP("B", IN_OUT("B"))));
        assert_string_equal(run(animator, row->steps - 1, row->seconds), "");
        assert_string_equal(run(animator, 1, row->seconds), "+B");
    }
}

TEST(gives_an_equal_mix_of_1_and_0_8_a_period_of_0_9) {
    bl_animator *animator =
        start(NODE("B", "blend1d", ",'input':'x','animations':[{'slot':'one','value':-1},{'slot':'short','value':1}]"));
    assert_runs_to(animator, 1, 0.45, "B@0.5");
    assert_runs_to(animator, 9, 0.1, "B@0.5");
}

TEST(steps_back_over_the_start_of_a_loop) {
    bl_animator *animator = start(LOOP("A", ""));
    run(animator, 1, 0.1);
    assert_runs_to(animator, 1, -0.3, "A@0.8");
}

TEST(returns_when_two_states_always_switch_to_each_other) {
    bl_animator *animator = start(SWITCHING(
        LOOP("A", WAYS("{'to':'B','condition':'true'}")) "," LOOP("B", WAYS("{'to':'A','condition':'true'}"))));
    assert_runs_to(animator, 1, 0.1, "B@0");
    assert_runs_to(animator, 1, 0.1, "A@0");
}

TEST(interrupts_a_one_shot_at_once) {
    bl_animator *animator =
        start(SWITCHING(ONE_SHOT("swing", "") "," LOOP("death", ",'interrupt':true,'condition':'a'")));
    assert_runs_to(animator, 3, 0.1, "swing@0.3");
    set(animator, "a", 1);
    assert_runs_to(animator, 1, 0.1, "death@0");
}

TEST(gives_up_after_one_pass_on_an_exit_that_never_opens) {
    bl_animator *animator = start(SWITCHING(LOOP("A", WHEN("not a") WAYS("{'to':'B','exitTime':1}")) "," LOOP(
        "B", ",'condition':'b'") "," LOOP("C", WHEN("a"))));
    run(animator, 1, 0.1);
    set(animator, "a", 1);
    assert_runs_to(animator, 8, 0.1, "A@0.9");
    assert_runs_to(animator, 1, 0.1, "C@0");
}

TEST(plays_a_one_shot_that_a_transition_entered_to_its_end) {
    bl_animator *animator = start(
        SWITCHING(LOOP("idle", WHEN("") WAYS("{'to':'wave','condition':'t'}")) "," ONE_SHOT("wave", EVENT("end", 1))));
    set(animator, "t", 1);
    assert_runs_to(animator, 10, 0.1, "wave@0.9");
    assert_string_equal(run(animator, 1, 0.1), "end");
}

TEST(divides_from_the_left_compares_zeros_and_binds_not_loosely) {
    static const char *const truths[] = {"8/4/2 = 1", "eq(0, 0, 0.1)", "not x > 1"};
    EACH (truth, truths) {
        bl_animator *animator = start(text_of(SWITCHING(LOOP("no", "") "," LOOP("yes", WHEN("%s"))), *truth));
        assert_runs_to(animator, 1, 0, "yes@0");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fires_the_end_of_a_one_shot_once),
        cmocka_unit_test(fires_an_event_at_0_three_times_in_two_loops_and_a_half),
        cmocka_unit_test(starts_a_third_state_during_a_long_fade),
        cmocka_unit_test(leaves_a_loop_at_its_first_wrap_at_any_step_size),
        cmocka_unit_test(gives_an_equal_mix_of_1_and_0_8_a_period_of_0_9),
        cmocka_unit_test(steps_back_over_the_start_of_a_loop),
        cmocka_unit_test(returns_when_two_states_always_switch_to_each_other),
        cmocka_unit_test(interrupts_a_one_shot_at_once),
        cmocka_unit_test(gives_up_after_one_pass_on_an_exit_that_never_opens),
        cmocka_unit_test(plays_a_one_shot_that_a_transition_entered_to_its_end),
        cmocka_unit_test(divides_from_the_left_compares_zeros_and_binds_not_loosely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

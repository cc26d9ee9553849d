/* When a state machine switches, and how it fades. */
#include "support/graphs.h"

#include <math.h>

TEST(starts_in_the_first_selectable_state_that_holds) {
    static const char root[] =
        SWITCHING(LOOP("first", WAYS("{'to':'A','condition':'c'}")) "," LOOP("A", WHEN("a")) "," LOOP("B", WHEN("b")));
    bl_animator *animator = start(root);
    assert_runs_to(animator, 1, 0.1, "first@0.1");
    animator = start(root);
    set(animator, "a", 1);
    set(animator, "b", 1);
    assert_runs_to(animator, 1, 0.1, "A@0.1");
}

TEST(stays_in_a_selectable_state_while_its_condition_holds) {
    bl_animator *animator = start(SWITCHING(LOOP("A", WHEN("a")) "," ONE_SHOT("B", WHEN("b"))));
    set(animator, "b", 1);
    run(animator, 1, 0.1);
    set(animator, "a", 1);
    assert_runs_to(animator, 30, 0.1, "B@1");
    set(animator, "b", 0);
    assert_runs_to(animator, 1, 0.1, "A@0");
    set(animator, "a", 0);
    assert_runs_to(animator, 1, 0.1, "A@0.1");
}

TEST(interrupts_in_the_order_of_the_children) {
    bl_animator *animator = start(SWITCHING(
        LOOP("death", WHEN("a") ",'interrupt':true") "," LOOP("hit", ",'condition':'b','interrupt':true") "," ONE_SHOT(
            "swing", WHEN("") WAYS("{'to':'swing','exitTime':1}"))));
    assert_runs_to(animator, 3, 0.1, "swing@0.3");
    set(animator, "b", 1);
    assert_runs_to(animator, 1, 0.1, "hit@0");
    set(animator, "a", 1);
    assert_runs_to(animator, 1, 0.1, "death@0");
    assert_runs_to(animator, 2, 0.1, "death@0.2");
    set(animator, "a", 0);
    assert_runs_to(animator, 1, 0.1, "hit@0");
}

TEST(takes_the_first_transition_whose_target_also_holds) {
    bl_animator *animator =
        start(SWITCHING(LOOP("A", WAYS("{'to':'B','condition':'a'},{'to':'C','condition':'a and c'}")) "," LOOP(
            "B", ",'condition':'b'") "," LOOP("C", "")));
    set(animator, "a", 1);
    assert_runs_to(animator, 1, 0.1, "A@0.1");
    set(animator, "b", 1);
    set(animator, "c", 1);
    assert_runs_to(animator, 1, 0.1, "B@0");
}

TEST(takes_a_bare_transition_once_the_state_is_done) {
    bl_animator *animator = start(SWITCHING(ONE_SHOT("A", WAYS("{'to':'B'}")) "," LOOP(
        "B", ",'condition':'not b'" WAYS("{'to':'C'}")) "," NODE("C", "empty", WAYS("{'to':'A'}"))));
    assert_runs_to(animator, 9, 0.1, "A@0.9");
    assert_runs_to(animator, 1, 0.1, "B@0");
    assert_runs_to(animator, 25, 0.1, "B@0.5");
    set(animator, "b", 1);
    assert_runs_to(animator, 1, 0.1, "C@0");
    assert_runs_to(animator, 1, 0.1, "A@0");
}

TEST(plays_a_one_shot_that_is_not_selectable_to_its_end) {
    bl_animator *animator =
        start(SWITCHING(LOOP("idle", WHEN("") WAYS("{'to':'wave','condition':'t'}")) "," ONE_SHOT("wave", "")));
    set(animator, "t", 1);
    assert_runs_to(animator, 1, 0.1, "wave@0");
    assert_runs_to(animator, 9, 0.1, "wave@0.9");
    assert_runs_to(animator, 1, 0.1, "idle@0");
    assert_runs_to(animator, 1, 0.1, "idle@0.1");
}

TEST(leaves_at_once_a_loop_that_is_not_selectable_and_has_no_transitions) {
    bl_animator *animator = start(SWITCHING(LOOP("A", "") "," LOOP("B", WHEN("b"))));
    assert_runs_to(animator, 1, 0.1, "A@0.1");
    set(animator, "b", 1);
    assert_runs_to(animator, 1, 0.1, "B@0");
}

/** The update, from 1, in which A gives way to B; or 0 when it has not after 6 s. `a` is true from `seconds_to_a`. */
static int update_of_exit(bool loops, double exit_time, double seconds, double seconds_to_a) {
    bl_animator *animator = start(text_of(
        SWITCHING(LOOP("A", ",'loop':%s" WAYS("{'to':'B','condition':'a','exitTime':%g}")) "," LOOP("B", IN_OUT("B"))),
        loops ? "true" : "false", exit_time));
    for (int update = 1; update * seconds <= 6; update++) {
        set(animator, "a", update * seconds >= seconds_to_a);
        if (*run(animator, 1, seconds))
            return update;
    }
    return 0;
}

TEST(reaches_an_exit_time_at_any_step_size) {
    static const double steps[] = {0.001, 1.0 / 60, 0.1, 1.0 / 3, 0.3, 0.7, 1, 2.5}, exit_times[] = {0.25, 1, 2.5};
    EACH (step, steps)
        EACH (exit_time, exit_times)
            for (int loops = 0; loops < 2; loops++)
                assert_int_equal(update_of_exit(loops, *exit_time, *step, 0), (int)ceil(*exit_time / *step - 1e-9));
}

TEST(reaches_an_exit_time_again_only_as_the_rules_say) {
    assert_int_equal(update_of_exit(true, 0.5, 0.125, 0.75), 12);
    assert_int_equal(update_of_exit(true, 1.5, 0.125, 1.75), 0);
    assert_int_equal(update_of_exit(true, 0, 0.125, 0.75), 6);
    assert_int_equal(update_of_exit(false, 0.5, 0.125, 0.75), 8);
    assert_int_equal(update_of_exit(false, 0.5, 0.125, 3), 24);
    assert_int_equal(update_of_exit(false, 1.5, 0.125, 3), 24);
}

TEST(waits_for_an_exit_time_only_to_the_end_of_the_pass) {
    bl_animator *animator = start(SWITCHING(LOOP("A", WHEN("not a") WAYS("{'to':'B','exitTime':0.5}")) "," LOOP(
        "B", ",'condition':'b'") "," LOOP("C", WHEN("a"))));
    run(animator, 12, 0.1);
    set(animator, "a", 1);
    assert_runs_to(animator, 7, 0.1, "A@0.9");
    assert_runs_to(animator, 1, 0.1, "C@0");
}

TEST(makes_one_switch_an_update) {
    bl_animator *animator = start(SWITCHING(LOOP("A", IN_OUT("A") WAYS("{'to':'B','exitTime':0}")) "," LOOP(
        "B", IN_OUT("B") WAYS("{'to':'A','exitTime':0}"))));
    assert_string_equal(run(animator, 1, 100), "+A -A +B");
    assert_string_equal(run(animator, 1, 0), "-B +A");
}

TEST(keeps_the_phase_when_asked) {
    bl_animator *animator = start(SWITCHING(LOOP("A", WAYS("{'to':'B','condition':'t','keepPhase':true}")) "," LOOP(
        "B", WAYS("{'to':'B','condition':'t'}"))));
    run(animator, 12, 0.1);
    set(animator, "t", 1);
    assert_runs_to(animator, 1, 0.1, "B@0.3");
    set(animator, "t", 1);
    assert_runs_to(animator, 1, 0.1, "B@0");
}

#define NUMBERED(name, number) LOOP(name, WHEN("n = " #number))

static bl_animator *start_fading(void) {
    bl_animator *animator = start(
        MACHINE("root", ",'blendLength':10",
                NUMBERED("A", 0) "," NUMBERED("B", 1) "," NUMBERED("C", 2) "," NUMBERED("D", 3) "," NUMBERED("E", 4)));
    run(animator, 1, 0);
    set(animator, "n", 1);
    assert_runs_to(animator, 1, 0, "A@0 B@0*0");
    return animator;
}

TEST(starts_a_new_fade_from_the_mix_that_is_showing) {
    bl_animator *animator = start_fading();
    set(animator, "n", 2);
    assert_runs_to(animator, 1, 4, "A@0*0.6 B@0*0.4 C@0*0");
    assert_runs_to(animator, 1, 2.5, "A@0.5*0.45 B@0.5*0.3 C@0.5*0.25");
    assert_runs_to(animator, 75, 0.1, "C@0");
}

TEST(sums_a_state_that_is_entered_while_it_fades_out) {
    bl_animator *animator = start_fading();
    set(animator, "n", 0);
    assert_runs_to(animator, 1, 4.25, "A@0*0.575 B@0.25*0.425");
    assert_runs_to(animator, 1, 5, "A@0*0.7875 B@0.25*0.2125");
}

TEST(freezes_the_oldest_of_five_entries) {
    bl_animator *animator = start_fading();
    for (int n = 2; n <= 4; n++) {
        set(animator, "n", n);
        run(animator, 1, 5);
    }
    assert_runs_to(animator, 1, 2.5, "A@0*0.0938 B@0.5*0.0938 C@0.5*0.1875 D@0.5*0.375 E@0.5*0.25");
}

TEST(fades_for_the_transition_s_length_or_else_the_machine_s) {
    bl_animator *animator = start(MACHINE("root", "",
                                          LOOP("A", WAYS("{'to':'B','condition':'t'}")) "," LOOP(
                                              "B", WAYS("{'to':'A','exitTime':1,'blendLength':0.1}"))));
    set(animator, "t", 1);
    run(animator, 1, 0);
    assert_runs_to(animator, 1, 0.15, "A@0.15*0.5 B@0.15*0.5");
    assert_runs_to(animator, 1, 0.85, "A@0*0 B@0");
    assert_runs_to(animator, 1, 0.025, "A@0.025*0.25 B@0.025*0.75");
}

TEST(pairs_the_events_of_nested_nodes) {
    bl_animator *animator =
        start(SWITCHING(MACHINE("M", WHEN("not a") IN_OUT("M"),
                                LOOP("P", WHEN("not b") IN_OUT("P")) "," LOOP(
                                    "Q", WHEN("b") IN_OUT("Q"))) "," LOOP("A", WHEN("a") IN_OUT("A"))));
    assert_string_equal(run(animator, 1, 0.1), "+M +P");
    set(animator, "b", 1);
    assert_string_equal(run(animator, 1, 0.1), "-P +Q");
    set(animator, "a", 1);
    set(animator, "b", 0);
    assert_string_equal(run(animator, 1, 0.1), "-Q -M +A");
    set(animator, "a", 0);
    assert_string_equal(run(animator, 1, 0.1), "-A +M +P");
}

TEST(plays_a_nested_run_of_one_shots_through) {
    bl_animator *animator = start(
        SWITCHING(MACHINE("combo", ",'blendLength':0" WAYS("{'to':'rest'}"),
                          ONE_SHOT("left", WAYS("{'to':'right'}")) "," ONE_SHOT("right", "")) "," LOOP("rest", "")));
    assert_runs_to(animator, 15, 0.1, "combo/right@0.5");
    assert_runs_to(animator, 5, 0.1, "rest@0");
}

TEST(takes_the_length_of_layers_from_the_first) {
    bl_animator *animator = start(
        SWITCHING(NODE("L", "layers",
                       WAYS("{'to':'B','exitTime':1}") ",'children':[" NODE(
                           "base", "simple",
                           ",'animations':[{'slot':'two'}]") "," LOOP("top", ",'mask':'arm'") "]") "," LOOP("B", "")));
    assert_runs_to(animator, 15, 0.1, "L/base@0.75 L/top@0.5");
    assert_runs_to(animator, 5, 0.1, "B@0");
}

/* If each level asked the next twice whether it has ended, these updates would take hours. */
TEST(updates_machines_nested_to_the_limit) {
    bl_animator *animator =
        start(text_of("%s{'name':'e','type':'empty'}%s", repeated("{'name':'m','type':'stateMachine','children':[", 31),
                      repeated("]}", 31)));
    assert_runs_to(animator, 1000, 0.1, text_of("%se@0", repeated("m/", 30)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(starts_in_the_first_selectable_state_that_holds),
        cmocka_unit_test(stays_in_a_selectable_state_while_its_condition_holds),
        cmocka_unit_test(interrupts_in_the_order_of_the_children),
        cmocka_unit_test(takes_the_first_transition_whose_target_also_holds),
        cmocka_unit_test(takes_a_bare_transition_once_the_state_is_done),
        cmocka_unit_test(plays_a_one_shot_that_is_not_selectable_to_its_end),
        cmocka_unit_test(leaves_at_once_a_loop_that_is_not_selectable_and_has_no_transitions),
        cmocka_unit_test(reaches_an_exit_time_at_any_step_size),
        cmocka_unit_test(reaches_an_exit_time_again_only_as_the_rules_say),
        cmocka_unit_test(waits_for_an_exit_time_only_to_the_end_of_the_pass),
        cmocka_unit_test(makes_one_switch_an_update),
        cmocka_unit_test(keeps_the_phase_when_asked),
        cmocka_unit_test(starts_a_new_fade_from_the_mix_that_is_showing),
        cmocka_unit_test(sums_a_state_that_is_entered_while_it_fades_out),
        cmocka_unit_test(freezes_the_oldest_of_five_entries),
        cmocka_unit_test(fades_for_the_transition_s_length_or_else_the_machine_s),
        cmocka_unit_test(pairs_the_events_of_nested_nodes),
        cmocka_unit_test(plays_a_nested_run_of_one_shots_through),
        cmocka_unit_test(takes_the_length_of_layers_from_the_first),
        cmocka_unit_test(updates_machines_nested_to_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

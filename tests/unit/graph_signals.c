/* Windows, curves, waiting presses, expressions that steer, nested blends and sub-graphs. */
#include "support/graphs.h"
#include "support/projects.h"

#include <math.h>

#define SWING(name, more) ONE_SHOT(name, ",'events':[{'name':'combo','time':0.4,'until':0.7,'data':{'damage':4}}]" more)
#define COMBO_TO(to) WAYS("{'to':'" to "','condition':'t and during(\\'combo\\')'}")
#define COMBO                                                                                                          \
    SWITCHING(SWING("A", COMBO_TO("B")) "," SWING("B", ",'entryEvents':['B']" COMBO_TO("C")) "," ONE_SHOT("C", ""))

static bl_animator *start_with(const char *old, const char *replacement, const char *root) {
    const bl_document *document = read_as("graphs", replaced(replaced(test_graph, old, replacement), "@", root));
    assert_true(bl_document_is_valid(document));
    return start_graph(bl_document_graph(document), NULL);
}

/** Presses in one step of a second. Returns what shows at its end. */
static char swing_after_press(const bl_graph *graph, int rate, int press) {
    bl_animator *animator = bl_animator_create(graph, NULL);
    for (int step = 0; step < rate; step++) {
        set(animator, "t", step == press);
        bl_animator_update(animator, 1.0 / rate);
    }
    char swing = showing(animator)[0];
    bl_animator_destroy(animator);
    return swing;
}

TEST(a_press_anywhere_in_a_window_gives_exactly_one_next_swing) {
    static const int rates[] = {30, 60, 144};
    const bl_graph *plain = graph_of(COMBO),
                   *held = bl_animator_graph(start_with("'trigger'", "'trigger','hold':0.2", COMBO));
    EACH (rate, rates) {
        for (int press = 0; press < *rate; press++) {
            double from = (double)press / *rate, to = (press + 1.0) / *rate;
            bool is_late = from > 0.7 - 1e-9;
            assert_int_equal(swing_after_press(plain, *rate, press), to > 0.4 - 1e-9 && !is_late ? 'B' : 'A');
            if (fabs(to - 0.2) > 1.01 / *rate)
                assert_int_equal(swing_after_press(held, *rate, press), to > 0.2 && !is_late ? 'B' : 'A');
        }
    }
}

TEST(a_window_has_its_data_and_is_closed_by_an_interruption_and_by_a_reload) {
    const char *root = SWITCHING(SWING("A", "") "," LOOP("B", ",'interrupt':true,'condition':'a'"));
    for (int reloads = 0; reloads < 2; reloads++) {
        bl_animator *animator = start(root);
        int count;
        assert_string_equal(run(animator, 1, 0.5), "combo");
        assert_int_equal(bl_animator_events(animator, &count)->window, BL_WINDOW_OPENS);
        assert_string_equal(bl_animator_event_text(animator, 0), "{\"damage\":4}");
        assert_true(bl_animator_in_window(animator, "combo"));
        assert_true(reloads ? bl_animator_reload(animator, graph_of(LOOP("root", "")))
                            : bl_animator_set(animator, "a", 1));
        assert_string_equal(run(animator, 1, 0.01), "combo");
        assert_int_equal(bl_animator_events(animator, &count)->window, BL_WINDOW_CLOSES);
        assert_false(bl_animator_in_window(animator, "combo"));
    }
}

TEST(a_one_shot_that_a_trigger_entered_plays_to_its_end) {
    bl_animator *animator =
        start(SWITCHING(LOOP("A", WHEN("")) "," ONE_SHOT("B", ",'interrupt':true,'condition':'t'")));
    run(animator, 1, 0.1);
    set(animator, "t", 1);
    assert_runs_to(animator, 10, 0.1, "B@0.9");
    assert_runs_to(animator, 1, 0.1, "A@0");
}

TEST(an_interrupted_state_fires_no_more) {
    bl_animator *animator = start(MACHINE(
        "root", ",'blendLength':1", LOOP("A", EVENT("late", 0.9)) "," LOOP("B", ",'interrupt':true,'condition':'a'")));
    run(animator, 1, 0.7);
    set(animator, "a", 1);
    assert_string_equal(run(animator, 10, 0.05), "");
}

#define BLEND(name, input, points) NODE(name, "blend1d", ",'input':'" input "','animations':[" points "]")
#define ONE_TO_TWO "{'slot':'one','value':0},{'slot':'two','value':1}"

TEST(curves_blend_by_weight_and_steer_nodes) {
    bl_animator *animator = start_with(
        "{'length':1}", "{'length':2,'curves':{'grip':[[0,0],[0.5,4]]}}",
        LAYERS("root", BLEND("A", "x", ONE_TO_TWO) "," BLEND("B", "curve(\\'grip\\') / 2",
                                                             "{'slot':'short','value':0},{'slot':'two','value':1}")));
    set(animator, "x", 0.25);
    run(animator, 1, 0.5);
    assert_near(bl_animator_curve(animator, "grip"), 0.75 * 2, 1e-9);
    run(animator, 1, 0);
    assert_string_equal(clips_of(animator), "one*0.75 two*0.25 short*0.25 two*0.75");
}

TEST(a_clip_that_is_out_of_sync_has_no_say_in_the_period) {
    bl_animator *animator = start_with("{'length':2}", "{'length':2,'sync':false}", BLEND("B", "0.5", ONE_TO_TWO));
    assert_runs_to(animator, 1, 0.25, "B@0.25");
}

TEST(nested_blends_multiply_their_weights_and_share_one_phase) {
    bl_animator *animator = start(
        BLEND("root", "x", "{'slot':'short','value':0},{'value':1,'node':" BLEND("B", "max(y, 0.5)", ONE_TO_TWO) "}"));
    set(animator, "x", 0.5);
    assert_runs_to(animator, 1, (0.8 / 2 + 1.0 / 4 + 2.0 / 4) / 4, "short@0.25*0.5 B@0.25*0.5");
    assert_string_equal(clips_of(animator), "short*0.5 one*0.25 two*0.25");
}

TEST(a_transition_enters_a_nested_state_at_its_offset) {
    bl_animator *animator = start(SWITCHING(LOOP("A", WAYS("{'to':'M/C','condition':'a','offset':0.4}")) "," MACHINE(
        "M", "", LOOP("B", "") "," LOOP("C", ""))));
    set(animator, "a", 1);
    assert_runs_to(animator, 2, 0.1, "M/C@0.5");
}

TEST(a_node_may_stay_on_its_first_frame_through_its_first_update) {
    bl_animator *animator = start(LOOP("A", ",'advanceOnStart':false"));
    assert_runs_to(animator, 3, 0.1, "A@0.2");
}

TEST(says_what_is_wrong_with_each) {
    static const fault_case cases[] = {
        {LOOP("A", ",'timeMultiplier':'clamp(x, 1)'"), NULL, "clamp"},
        {LOOP("A", ",'timeMultiplier':'a or b'"), NULL, "number"},
        {SWITCHING(LOOP("A", WAYS("{'to':'A/B'}"))), NULL, "\"A\" has no state called \"B\""},
        {SWITCHING(SWING("A", WAYS("{'to':'A','condition':'during(\\'comb\\')'}"))), NULL, "\"combo\"?"},
        {BLEND("A", "x", "{'slot':'one','value':0,'node':" LOOP("B", "") "}"), NULL, "not both"},
    };
    EACH (row, cases)
        assert_contains(messages_in(&read_as("graphs", replaced(test_graph, "@", row->text))->json), row->message);
}

#define FIGHTER                                                                                                        \
    "{'inputs':[{'name':'speed'},{'name':'hit','type':'trigger'}],'sets':[{'animations':{'one':{'length':1},"          \
    "'two':{'length':2}}}],'root':" SWITCHING(                                                                         \
        BLEND("move", "speed", ONE_TO_TWO) "," ONE_SHOT("flinch", ",'interrupt':true,'condition':'hit'")) "}"
#define ORC                                                                                                            \
    "{'inputs':[{'name':'pace'}],'sets':[{'animations':{'two':{'length':3}}}],"                                        \
    "'root':{'type':'graph','graph':'fighter.graph','inputs':{'speed':'pace / 2'}}}"

TEST(a_second_character_takes_its_own_clips_and_follows_edits_of_the_first) {
    const bl_library *library = LIBRARY_OF("fighter.graph", FIGHTER, "orc.graph", ORC);
    assert_string_equal(faults_in(&bl_library_document(library, "orc.graph")->json), "");
    bl_animator *orc = start_graph(bl_library_graph(library, "orc"), NULL);
    set(orc, "pace", 1);
    assert_runs_to(orc, 1, 0.5, "move@0.25");
    library = LIBRARY_AFTER(library, "fighter.graph", replaced(FIGHTER, "{'length':1}", "{'length':5}"));
    assert_true(bl_animator_reload(orc, bl_library_graph(library, "orc")));
    assert_runs_to(orc, 1, 1, "move@0.5");
    set(orc, "hit", 1);
    assert_runs_to(orc, 2, 1, "flinch@0.2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_press_anywhere_in_a_window_gives_exactly_one_next_swing),
        cmocka_unit_test(a_window_has_its_data_and_is_closed_by_an_interruption_and_by_a_reload),
        cmocka_unit_test(a_one_shot_that_a_trigger_entered_plays_to_its_end),
        cmocka_unit_test(an_interrupted_state_fires_no_more),
        cmocka_unit_test(curves_blend_by_weight_and_steer_nodes),
        cmocka_unit_test(a_clip_that_is_out_of_sync_has_no_say_in_the_period),
        cmocka_unit_test(nested_blends_multiply_their_weights_and_share_one_phase),
        cmocka_unit_test(a_transition_enters_a_nested_state_at_its_offset),
        cmocka_unit_test(a_node_may_stay_on_its_first_frame_through_its_first_update),
        cmocka_unit_test(says_what_is_wrong_with_each),
        cmocka_unit_test(a_second_character_takes_its_own_clips_and_follows_edits_of_the_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Controls and breakpoints, and why a way was not taken. */
#include "animation/animator/animator.h"
#include "support/sessions.h"
#include "json/writer.h"

#include <backlot/snapshot.h>

#define RUN LOOP("run", WHEN("x > 2") EVENT("foot", 0.5))
#define AIR MACHINE("air", WHEN("a") ",'blendLength':0", LOOP("rise", WHEN("y > 0")) "," LOOP("fall", WHEN("y <= 0")))
#define HIT ONE_SHOT("hit", ",'interrupt':true,'condition':'t'")
#define FIGHTER SWITCHING(LOOP("idle", WHEN("x <= 2 and not a")) "," RUN "," AIR "," HIT)

static bl_session *session;
static bl_animator *animator;

static void begin(const char *root) {
    bl_session_destroy(session);
    session = bl_session_create(graph_document(root), NULL);
    animator = bl_session_animator(session);
}

static void reload(const char *root) {
    assert_true(bl_session_prepare_reload(session, graph_document(root)));
    bl_session_finish_reload(session, true);
}

static const char *after(int count, double seconds) {
    take_steps(session, count, seconds);
    return showing(animator);
}

static void assert_controls(const char *expected) {
    bl_buffer out = {0};
    bl_session_write_controls(session, &out);
    assert_string_equal(take_text(&out), quoted(expected));
}

TEST(pauses_steps_and_scales_time) {
    begin(LOOP("root", EVENT("e", 0.1)));
    take_steps(session, 1, 0.1);
    assert_int_equal(animator->event_count, 1);
    assert_control(session, "{'action':'pause'}");
    assert_int_equal(take_steps(session, 1, 0.1), BL_STEP_SKIPPED);
    assert_int_equal(animator->event_count, 0);
    assert_control(session, "{'action':'step','value':2}");
    assert_int_equal(take_steps(session, 1, 0.1), BL_STEP_TAKEN);
    assert_int_equal(take_steps(session, 1, 0.1), BL_STEP_STOPPED);
    assert_int_equal(take_steps(session, 1, 0.1), BL_STEP_SKIPPED);
    assert_control(session, "{'action':'timeScale','value':0.5}");
    assert_controls("'paused':true,'timeScale':0.5,'controls':[]");
    assert_control(session, "{'action':'resume'}");
    take_steps(session, 2, 0.1);
    assert_near(animator->time, 0.4, 1e-12);
}

TEST(holds_inputs_and_gives_back_what_the_owner_last_set) {
    begin(FIGHTER);
    assert_control(session, "{'action':'input','name':'x','value':3}");
    set(animator, "x", 1);
    assert_string_equal(after(1, 0.1), "run@0.1");
    assert_control(session, "{'action':'input','name':'t','value':true}");
    assert_string_equal(after(1, 0.1), "hit@0");
    assert_string_equal(after(11, 0.1), "run@0.1");
    assert_controls("'paused':false,'timeScale':1,'controls':[{'action':'input','name':'x','value':3}]");
    assert_control(session, "{'action':'input','name':'x','clear':true}");
    assert_string_equal(after(1, 0.1), "idle@0");
    assert_near(animator->values[0], 1, 0);
}

TEST(holds_a_state_a_set_and_a_chain_until_reset) {
    begin(FIGHTER);
    take_steps(session, 1, 0);
    assert_control(session, "{'action':'state','name':'root/air/rise'}");
    assert_control(session, "{'action':'set','name':'slow'}");
    assert_control(session, "{'action':'ik','name':'arm','target':[1,2,3]}");
    set(animator, "t", 1);
    bl_animator_reach(animator, 0, (float[]){7, 8, 9}, 0.5F);
    assert_string_equal(after(2, 1), "air/rise@0.25");
    assert_true(bl_same_reach(animator->reaches, &(bl_reach){{1, 2, 3}, 1}));
    bl_session_reset_controls(session);
    assert_true(bl_same_reach(animator->reaches, &(bl_reach){{7, 8, 9}, 0.5F}));
    assert_string_equal(after(2, 0.25), "idle@0.25");
    /* The owner may choose the very set that is being held. */
    assert_control(session, "{'action':'set','name':'slow'}");
    bl_animator_use_set(animator, bl_graph_find_set(animator->graph, "slow"));
    bl_session_reset_controls(session);
    assert_string_equal(animator->set->name, "slow");
}

TEST(holds_a_pole_and_a_rotation_and_gives_the_owners_back) {
    begin(FIGHTER);
    bl_animator_pole(animator, 0, (float[]){7, 8, 9});
    assert_control(session, "{'action':'ik','name':'arm','target':[1,2,3],'pole':[4,5,6],'rotation':[0,1,0,0]}");
    assert_control(session, "{'action':'set','name':'slow'}");
    assert_true(bl_same_reach(animator->reaches, &(bl_reach){{1, 2, 3}, 1, {4, 5, 6}, 1, {0, 1, 0, 0}}));
    assert_controls("'paused':false,'timeScale':1,'controls':[{'action':'ik','name':'arm','value':1,'target':[1,2,3],"
                    "'pole':[4,5,6],'rotation':[0,1,0,0]},{'action':'set','name':'slow'}]");
    bl_session_reset_controls(session);
    assert_true(bl_same_reach(animator->reaches, &(bl_reach){.pole = {7, 8, 9}, 1}));
}

TEST(keeps_a_held_set_out_of_the_owners_snapshots) {
    begin(LOOP("root", ""));
    assert_control(session, "{'action':'set','name':'slow'}");
    assert_string_equal(after(1, 0.4), "root@0.1");
    bl_buffer out = {0};
    bl_animator_save(animator, &out);
    const char *saved = take_text(&out);
    assert_int_equal(bl_animator_restore(animator, saved, strlen(saved)), BL_RESTORED);
    assert_string_equal(after(1, 0.4), "root@0.2");
    assert_control(session, "{'action':'reset'}");
    assert_string_equal(after(1, 0.4), "root@0.6");
}

TEST(stops_at_breakpoints) {
    begin(FIGHTER);
    assert_control(session, "{'action':'breakOnState','name':'root/run'}");
    assert_control(session, "{'action':'breakOnEvent','name':'foot'}");
    assert_int_equal(take_steps(session, 5, 0.1), BL_STEP_TAKEN);
    set(animator, "x", 3);
    assert_string_equal(after(20, 0.1), "run@0");
    assert_control(session, "{'action':'breakOnEvent','clear':true,'name':'other'}");
    assert_controls("'paused':true,'timeScale':1,'controls':[{'action':'breakOnState','name':'root/run'},"
                    "{'action':'breakOnEvent','name':'foot'}],'stoppedBy':{'action':'breakOnState','name':'root/run'}");
    assert_control(session, "{'action':'resume'}");
    assert_string_equal(after(20, 0.1), "run@0.5");
    assert_control(session, "{'action':'reset'}");
    assert_control(session, "{'action':'breakWhen','name':'x > 2 or b'}");
    assert_int_equal(take_steps(session, 3, 0.1), BL_STEP_TAKEN);
    set(animator, "x", 0);
    assert_int_equal(take_steps(session, 1, 0.1), BL_STEP_TAKEN);
    set(animator, "b", 1);
    assert_int_equal(take_steps(session, 1, 0.1), BL_STEP_STOPPED);
}

TEST(lets_a_control_wait_for_what_a_reload_took_away) {
    begin(FIGHTER);
    assert_control(session, "{'action':'state','name':'root/run'}");
    assert_string_equal(after(1, 0.1), "run@0.1");
    reload(SWITCHING(LOOP("idle", "")));
    assert_string_equal(after(1, 0.1), "idle@0.1");
    reload(FIGHTER);
    assert_string_equal(after(2, 0.1), "run@0.1");
}

TEST(refuses_a_control_with_a_sentence) {
    static const char *const cases[][2] = {
        {"{'action':'input','name':'x'}", "needs a \"value\""},
        {"{'action':'input','value':1}", "needs a \"name\""},
        {"{'action':'state','name':'root/runn'}", "Did you mean \"root/run\"?"},
        {"{'action':'state','name':'run'}", "Did you mean \"root/run\"?"},
        {"{'action':'state','name':'root'}", "not a state"},
        {"{'action':'set','name':'slwo'}", "no set \"slwo\""},
        {"{'action':'ik','name':'arm'}", "needs a \"target\""},
        {"{'action':'ik','name':'arm','target':[1e300,0,0]}", "too far"},
        {"{'action':'ik','name':'arm','target':[0,0,0],'pole':[1e300,0,0]}", "\"pole\" is too far"},
        {"{'action':'ik','name':'arm','target':[0,0,0],'rotation':[1,0]}", "quaternion"},
        {"{'action':'breakOnEvent','name':'feet'}", "no event"},
        {"{'action':'breakWhen','name':'x >'}", "Column 4"},
        {"{'action':'step','value':0.5}", "whole number"},
        {"{'action':'timeScale'}", "needs a \"value\""},
    };
    begin(FIGHTER);
    EACH (row, cases)
        assert_contains(control(session, (*row)[0]), (*row)[1]);
    assert_controls("'paused':false,'timeScale':1,'controls':[]");
}

static const bl_json_value *answers_at(int64_t step, const char *to) {
    bl_buffer out = {0};
    bl_json json = {.arena = scratch()};
    bl_write_object(&out, NULL);
    assert_null(bl_session_why_not(session, step, to, &out, scratch()));
    bl_write_object_end(&out);
    const char *text = take_text(&out);
    assert_true(bl_json_read(&json, text, strlen(text), 0));
    return bl_json_member(json.root, "answers");
}

/** Each answer for the last step, as "reason: sentence", with " | " between. */
static const char *why_not(const char *to) {
    const char *all = "";
    BL_JSON_EACH (item, answers_at(-1, to))
        all =
            text_of("%s%s%s: %s", all, *all ? " | " : "", bl_json_text(item, "reason"), bl_json_text(item, "sentence"));
    return all;
}

TEST(names_the_operands_that_decided) {
    static const struct {
        const char *condition;
        double x;
        const char *sentence;
    } cases[] = {
        {"x > 2", 1.5, "`x > 2` was false because `x` was 1.5."},
        {"x > 2", 1.4F, "`x > 2` was false because `x` was 1.4."},
        {"x >= 2", 1.99999, "`x >= 2` was false because `x` was 1.99999."},
        {"a", 0, "`a` was false."},
        {"not a and x > 2", 1, "`not a and x > 2` was false because `x` was 1."},
        {"a or b or x * x < y", 3,
         "`a or b or x * x < y` was false because `a` was false, `b` was false, `x` was 3 and `y` was 0."},
        {"not (x > 0 or a)", 1, "`not (x > 0 or a)` was false because `x` was 1."},
    };
    EACH (row, cases) {
        begin(text_of(SWITCHING(LOOP("idle", WAYS("{'to':'run','condition':'%s'}")) "," LOOP("run", "")),
                      row->condition));
        set(animator, "x", row->x);
        take_steps(session, 1, 0.1);
        assert_string_equal(why_not("root/run"), text_of("condition: %s", row->sentence));
    }
    const char *terms = "";
    BL_JSON_EACH (term, bl_json_member(bl_json_member(answers_at(0, NULL)->first, "condition"), "terms"))
        terms = text_of("%s%s@%g%s ", terms, bl_json_text(term, "text"), bl_json_number(term, "start", -1),
                        bl_json_is(bl_json_member(term, "decisive"), BL_JSON_TRUE) ? "!" : "");
    assert_string_equal(terms, "x@5! x > 0@5! a@14 ");
}

#define SWING                                                                                                          \
    ONE_SHOT("swing", WAYS("{'to':'end','exitTime':0.8},{'to':'next','condition':'a'},{'to':'end','condition':'a'}"))

TEST(gives_each_reason) {
    begin(SWITCHING(SWING "," LOOP("end", WAYS("{'to':'lost'}")) "," LOOP("next", "") "," LOOP("lost", "") "," LOOP(
        "idle", WHEN("b"))));
    take_steps(session, 1, 0.25);
    set(animator, "b", 1);
    take_steps(session, 1, 0.25);
    assert_string_equal(why_not(NULL),
                        "exitTime: The exit time, 0.8, was not crossed in this step: `swing` was at 0.5. | "
                        "condition: `a` was false. | condition: `a` was false. | "
                        "notDone: `swing` was not done: it plays to its end, and was at phase 0.5.");
    assert_string_equal(why_not("root/swing"), "current: `swing` was the state already.");
    assert_string_equal(why_not("root/lost"),
                        "noWay: No transition leads from `swing` to `lost`, which is not selectable and "
                        "does not interrupt. | notCurrent: It leads from `end`, but the state was `swing`.");
    set(animator, "a", 1);
    take_steps(session, 1, 0.1);
    assert_string_equal(why_not("root/next"), "taken: `next` was entered: `a` was true.");
    assert_contains(why_not("root/end"),
                    "outranked: It was open, but `next` comes first, and was entered by transition 1.");

    begin(FIGHTER);
    take_steps(session, 1, 0.1);
    assert_string_equal(why_not("root/air/rise"),
                        "inactive: Its machine, `root/air`, was not current. | stateCondition: `a` was false.");
    set(animator, "a", 1);
    take_steps(session, 1, 0.1);
    assert_string_equal(why_not("root/air/rise"),
                        "started: Its machine, `root/air`, was entered, and started in `fall`.");
    set(animator, "x", 3);
    take_steps(session, 1, 0.1);
    assert_string_equal(why_not("root/run"), "notDone: `air` was not done: `a` was true.");
    assert_control(session, "{'action':'state','name':'root/hit'}");
    take_steps(session, 1, 0.1);
    assert_string_equal(why_not("root/run"), "forced: The debugger held the state `root/hit`.");
    assert_contains(bl_session_why_not(session, 9, NULL, &(bl_buffer){0}, scratch()), "holds steps 0 to 3");

    begin(SWITCHING(
        LOOP("a", WHEN("not a") WAYS("{'to':'b','exitTime':1}")) "," LOOP("b", WHEN("b")) "," LOOP("c", WHEN("a"))));
    take_steps(session, 1, 0.1);
    set(animator, "a", 1);
    take_steps(session, 1, 0.1);
    assert_string_equal(why_not("root/c"),
                        "waiting: `a` was done, but waits to the end of this pass for an exit time.");
}

/** The entry events, which come from the animator alone, are the judge. */
TEST(agrees_with_the_frames_of_random_graphs) {
    int taken = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        bl_document *graph = random_graph(seed, seed % 2 ? WITH_LAYERS : EVERY_FIELD);
        bl_session_destroy(session);
        session = bl_session_create(graph, NULL);
        animator = bl_session_animator(session);
        for (uint64_t step = 0, inputs = seed; step < 30; step++) {
            bl_session_update(session, stir(animator, &inputs));
            const char *events = "";
            for (int i = 0; step > 0 && i < animator->event_count; i++)
                if (strcmp(animator->events[i].name, "in") == 0 || strcmp(animator->events[i].name, "out") == 0)
                    events = text_of("%s %s:%s ", events, animator->events[i].name, animator->events[i].path);
            bool is_any_taken = false;
            BL_JSON_EACH (item, step > 0 ? answers_at(-1, NULL) : NULL) {
                const char *reason = bl_json_text(item, "reason");
                bool has_left = strstr(events, text_of(" out:%s ", bl_json_text(item, "from"))) != NULL;
                assert_false(has_left && strcmp(reason, "waiting") == 0);
                if (strcmp(reason, "taken") == 0) {
                    assert_true(has_left);
                    assert_contains(events, text_of(" in:%s ", bl_json_text(item, "to")));
                    is_any_taken = true;
                }
            }
            assert_int_equal(is_any_taken, *events != '\0');
            taken += is_any_taken;
        }
        bl_document_destroy(graph);
    }
    assert_true(taken > 200);
}

static int end(void **state __attribute__((unused))) {
    bl_session_destroy(session);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pauses_steps_and_scales_time),
        cmocka_unit_test(holds_inputs_and_gives_back_what_the_owner_last_set),
        cmocka_unit_test(holds_a_state_a_set_and_a_chain_until_reset),
        cmocka_unit_test(holds_a_pole_and_a_rotation_and_gives_the_owners_back),
        cmocka_unit_test(keeps_a_held_set_out_of_the_owners_snapshots),
        cmocka_unit_test(stops_at_breakpoints),
        cmocka_unit_test(lets_a_control_wait_for_what_a_reload_took_away),
        cmocka_unit_test(refuses_a_control_with_a_sentence),
        cmocka_unit_test(names_the_operands_that_decided),
        cmocka_unit_test(gives_each_reason),
        cmocka_unit_test(agrees_with_the_frames_of_random_graphs),
    };
    return cmocka_run_group_tests(tests, NULL, end);
}

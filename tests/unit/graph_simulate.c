#include "support/corpus.h"
#include "support/graphs.h"

static const char graph[] =
    "{'inputs':[{'name':'speed'},{'name':'jump','type':'trigger'}],'sets':[{'animations':{'s':{'length':1}}},"
    "{'name':'slow','animations':{'s':{'length':2}}}],'root':" NODE("A", "simple",
                                                                    ",'animations':[{'slot':'s'}]" EVENT("e", 0.5)) "}";

static answer simulate(const char *request, const bl_limits *limits) {
    return ask(read_as("graphs", graph), "simulate", request, NULL, limits);
}

TEST(gives_the_frames_that_a_game_streams) {
    assert_string_equal(
        simulate("{'steps':2,'dt':0.25,'inputs':[{'step':1,'set':{'speed':2}},{'step':0,'set':{'jump':true}}]}", NULL)
            .text,
        quoted("{'frames':[{'step':0,'time':0.25,'inputs':{'speed':0,'jump':true},"
               "'active':[{'path':'A','weight':1,'phase':0.25,'clips':[{'slot':'s','weight':1}]}],'events':[]},"
               "{'step':1,'time':0.5,'inputs':{'speed':2,'jump':false},"
               "'active':[{'path':'A','weight':1,'phase':0.5,'clips':[{'slot':'s','weight':1}]}],"
               "'events':[{'name':'e','path':'A','weight':1}]}]}"));
    assert_string_equal(simulate("{'steps':0,'dt':1}", NULL).text, "{\"frames\":[]}");
    assert_contains(simulate("{'steps':1,'dt':0.25,'set':'slow'}", NULL).text, "\"phase\":0.125");
    assert_contains(simulate("{'steps':1,'dt':0.25,'set':1}", NULL).text, "\"phase\":0.125");
    const bl_json_value *frame = bl_json_member(simulate("{'steps':1,'dt':100}", NULL).json, "frames")->first;
    assert_int_equal(bl_json_count(bl_json_member(frame, "events")), 100);
}

TEST(refuses_a_wrong_request) {
    static const char *const cases[][2] = {
        {"[]", "error wrong-type"},
        {"{'steps':1.5}", "error missing; error out-of-range /steps"},
        {"{'steps':-1,'dt':'1','seed':0.5}",
         "error out-of-range /steps; error wrong-type /dt; error out-of-range /seed"},
        {"{'steps':1,'dt':1,'set':2,'sead':1}", "error unknown-set /set; error unknown-key /sead"},
        {"{'steps':1,'dt':1,'set':[]}", "error unknown-set /set"},
        {"{'steps':1,'dt':1,'inputs':[{'step':0,'set':{'sped':1,'speed':true,'jump':2}},{}]}",
         "error unknown-input /inputs/0/set/sped; error wrong-type /inputs/0/set/speed; error wrong-type "
         "/inputs/0/set/jump; "
         "error missing /inputs/1; error missing /inputs/1"},
    };
    EACH (row, cases) {
        answer refusal = simulate((*row)[0], NULL);
        assert_int_equal(refusal.outcome, BL_REFUSED);
        assert_string_equal(refusal.text, (*row)[1]);
    }
}

TEST(names_the_limit_that_a_request_is_over) {
    assert_contains(simulate("{'steps':100000001,'dt':1}", NULL).text, "max-simulation");
    assert_contains(simulate("{'steps':2000000,'dt':1}", NULL).text, "64 MiB (max-reply)");
    answer over = simulate("{'steps':10,'dt':1}", &(bl_limits){.reply = 1000});
    assert_int_equal(over.outcome, BL_OVER_LIMIT);
    assert_contains(over.text, "1000 bytes (max-reply)");
}

TEST(runs_the_manual_s_example) {
    bl_animator *wolf = start_graph(bl_document_graph(read_file("a.graph", manual_example("graphs"))), NULL);
    assert_runs_to(wolf, 1, 0.1, "rest@0.05");
    set(wolf, "speed", 4);
    assert_string_equal(run(wolf, 6, 0.1), "paw");
    assert_string_equal(clips_of(wolf), "trot*0.5 gallop*0.5");
    set(wolf, "hit", 1);
    set(wolf, "speed", 0);
    assert_string_equal(run(wolf, 4, 0.1), "yelp");
    assert_runs_to(wolf, 2, 0.1, "rest@0.05*0.5 flinch@1*0.5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_the_frames_that_a_game_streams),
        cmocka_unit_test(refuses_a_wrong_request),
        cmocka_unit_test(names_the_limit_that_a_request_is_over),
        cmocka_unit_test(runs_the_manual_s_example),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/documents.h"

#include <backlot/play.h>

TEST(checks_a_play_s_shape) {
    static const fault_case cases[] = {
        {"'timeline':[],'metadata':{'note':1}", ""},
        {"'actors':[]", "error missing"},
        {"'actor':{'id':'a'},'timeline':[],'sequence':[]", "error conflicting-keys"},
        {"'actors':[{'id':'a'},{'id':'a'},{}],'timeline':[]",
         "error repeated-actor /actors/1/id; error missing /actors/2"},
        {"'sequence':[{'clip':'c'}]", "error missing", "one 'actor'"},
        {"'actor':{'id':'a'},'sequence':[{},{'clip':'c','from':9,'to':3},{'body':'b','blend':-1}]",
         "error missing /sequence/0; error out-of-range /sequence/1/to; error out-of-range /sequence/2/blend"},
    };
    assert_faults("plays", "{@}", cases);
}

TEST(checks_each_event) {
    static const fault_case cases[] = {
        {"'actor':'heor','clip':'c'", "error unknown-actor /timeline/0/actor", "Did you mean 'hero'?"},
        {"'clip':'c'", "error missing /timeline/0"},
        {"'action':'camera','position':{'y':2}", ""},
    };
    static const fault_case of_the_hero[] = {
        {"'action':'animat','clip':'c'", "error unknown-value /timeline/0/action", "Did you mean 'animate'?"},
        {"'clip':'c','start':-1,'duration':-1",
         "error out-of-range /timeline/0/start; error out-of-range /timeline/0/duration"},
        {"'action':'move'", "error missing /timeline/0", "no 'to'"},
        {"'action':'move','to':[1,2,3]", "error wrong-type /timeline/0/to"},
        {"'action':'move','to':{'x':1},'clip':'c'", "warning unused-key /timeline/0/clip"},
        {"'to':{'x':1}", "warning no-effect /timeline/0/to"},
        {"'start':1", "warning no-effect /timeline/0"},
        {"'action':'animate'", "warning no-effect /timeline/0"},
        {"'layers':{'ROOT':'r','BODY':'b','FACE':'f'},'audio':'a','lipSync':'l'", ""},
        {"'action':'turn','heading':90", ""},
        {"'action':'stop'", ""},
        {"'action':'expression','expression':'happy','weight':2", "error out-of-range /timeline/0/weight"},
        {"'action':'equip','weapon':'w','posture':'p','slot':'back'", ""},
        {"'action':'equip','weapon':'w','slot':'lefthand'", "error unknown-value /timeline/0/slot", "'leftHand'"},
    };
    assert_faults("plays", "{'actors':[{'id':'hero'}],'timeline':[{@}]}", cases);
    assert_faults("plays", "{'actors':[{'id':'hero'}],'timeline':[{'actor':'hero',@}]}", of_the_hero);
}

TEST(warns_when_an_actor_says_two_lines_at_once) {
    static const fault_case cases[] = {
        {"'actor':'a','start':0.2,'audio':'x'", "warning overlapping-speech /timeline/0/start"},
        {"'actor':'a','start':0.2,'clip':'c','description':'A line'", "warning overlapping-speech /timeline/0/start"},
        {"'actor':'a','start':0,'duration':1,'audio':'x'", "warning overlapping-speech /timeline/1/start"},
        {"'actor':'a','start':0.2,'action':'animate','clip':'c','description':'A note'", ""},
        {"'actor':'a','start':0.3,'audio':'x'", ""},
        {"'actor':'b','start':0.2,'audio':'x'", ""},
    };
    assert_faults("plays",
                  "{'actors':[{'id':'a'},{'id':'b'}],'timeline':[{@},"
                  "{'actor':'a','start':0.1,'duration':0.2,'action':'speak','text':'Hello'}]}",
                  cases);
}

TEST(takes_a_step_s_blend_from_the_actor) {
    static const char chain[] =
        "{'actor':{'id':'a','defaultBlend':50},'sequence':[{'clip':'c'},{'clip':'c','blend':0}]}";
    const bl_play *play = bl_document_play(read_as("plays", chain));
    assert_true(play->actor_count == 1 && play->steps[0].blend == 50 && play->steps[1].blend == 0);
    play = bl_document_play(read_as("plays", replaced(chain, ",'defaultBlend':50", "")));
    assert_near(play->steps[0].blend, 200, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checks_a_play_s_shape),
        cmocka_unit_test(checks_each_event),
        cmocka_unit_test(warns_when_an_actor_says_two_lines_at_once),
        cmocka_unit_test(takes_a_step_s_blend_from_the_actor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

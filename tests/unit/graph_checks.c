#include "support/graphs.h"

#define EMPTY(name, more) NODE(name, "empty", more)
#define SLOT_S "'sets':[{'animations':{'s':'f'}}]"

TEST(checks_what_a_graph_declares) {
    static const fault_case cases[] = {
        {"'editor':{'zoom':1}", ""},
        {"'schemaVersion':'2.0'", "error schema-version /schemaVersion"},
        {"'inputs':[{'name':'x','type':'flaot'}]", "error unknown-value /inputs/0/type", "'float'?"},
        {"'inputs':[{'name':'x'}],'constants':[{'name':'x','value':1},{'name':'and','value':1}]",
         "error repeated-name /constants/0/name; error reserved-name /constants/1/name"},
        {"'inputs':[{'name':'a','default':true},{'name':'b','type':'int','default':0.5},{'name':'c','type':'bool','"
         "default':2}]",
         "error wrong-type /inputs/0/default; error wrong-type /inputs/1/default; error wrong-type /inputs/2/default"},
        {"'inputs':[{'name':'x'}]", "warning unused-input /inputs/0/name"},
        {"'slots':['s']", "warning unused-slot /slots/0"},
        {"'slots':['s','s']", "error repeated-name /slots/1"},
        {SLOT_S, "warning unknown-slot /sets/0/animations/s"},
        {"'sets':[{'name':'a'},{'name':'a'}]", "error repeated-name /sets/1/name"},
        {"'slots':['s','t','u'],'sets':[{'animations':{'s':{'length':null},'t':{'length':0},'u':{'clip':'f','speed':0}}"
         "}]",
         "error missing /sets/0/animations/s; error out-of-range /sets/0/animations/t/length; "
         "error out-of-range /sets/0/animations/u/speed"},
        {"'masks':[{'name':'m','bones':[]},{'name':'m','bones':['']}]",
         "error repeated-name /masks/1/name; error blank /masks/1/bones/0"},
        {"'ik':[{'name':'i','bones':['a']}]", "error limit /ik/0/bones"},
        {"'rootMotion':{}", "error missing /rootMotion"},
    };
    assert_faults("graphs", "{'root':{'type':'empty'},@}", cases);
    assert_string_equal(faults_in(&read_as("graphs", "{}")->json), "error missing");
}

TEST(checks_each_node) {
    static const fault_case cases[] = {
        {"{'type':'simpel','animations':[{'slot':'s'}]}", "error unknown-value /root/type", "'simple'?"},
        {"{'type':'simple'}", "error missing /root"},
        {"{'type':'simple','animations':[]}", "error empty /root/animations"},
        {"{'type':'simple','animations':[{'slot':'s','weight':0}]}", "error out-of-range /root/animations"},
        {"{'type':'timed','input':'x','slot':'ss'}", "error unknown-slot /root/slot"},
        {"{'type':'timed','input':'xx','slot':'s'}", "error unknown-input /root/input", "'x'?"},
        {"{'type':'timed','input':'a','slot':'s'}", "error wrong-type /root/input"},
        {"{'type':'blend1d','input':'x','animations':[{'slot':'s'}]}", "error missing /root/animations/0"},
        {"{'type':'blend2d','inputX':'x','animations':[{'slot':'s','x':0,'y':0}]}", "error missing /root"},
        {"{'type':'direct','animations':[{'slot':'s','input':'x','min':1}]}", "error out-of-range /root/animations/0"},
        {EMPTY("r", EVENT("e", 1.5)), "error out-of-range /root/events/0/time"},
        {"{'type':'stateMachine','children':[]}", "error empty /root/children"},
        {LAYERS("r", EMPTY("a", ",'mask':'leg'")), "error unknown-mask /root/children/0/mask"},
        {LAYERS("r", EMPTY("a", "") "," EMPTY("a", "") "," EMPTY("a/b", "") ",{'type':'empty'}"),
         "error repeated-name /root/children/1/name; error unusable-name /root/children/2/name; error missing "
         "/root/children/3"},
        {LAYERS("r", EMPTY("a", ",'id':'1'") "," EMPTY("b", ",'id':'1'")), "error repeated-name /root/children/1/id"},
        {SWITCHING(EMPTY("idle", WAYS("{'to':'idel'},{'to':'idle','exitTime':-1}"))),
         "error unknown-state /root/children/0/transitions/0/to; error out-of-range "
         "/root/children/0/transitions/1/exitTime",
         "'idle'?"},
    };
    assert_faults("graphs", "{'inputs':[{'name':'x'},{'name':'a','type':'bool'}],'slots':['s']," SLOT_S ",'root':@}",
                  cases);
}

TEST(warns_of_what_is_probably_not_meant) {
    static const fault_case cases[] = {
        {SWITCHING(EMPTY("a", WHEN("x < 1")) "," EMPTY("b", WHEN("x >= 1"))), ""},
        {SWITCHING(EMPTY("a", WHEN("x < 1")) "," EMPTY("b", WHEN("x >= 1")) "," EMPTY("c", "")),
         "warning unreachable-state /root/children/2/name"},
        {SWITCHING(EMPTY("a", WAYS("{'to':'b','condition':'x > 0'}")) "," EMPTY("b", "")),
         "warning dead-end-state /root/children/1/name"},
        {SWITCHING(EMPTY("a", WHEN("x < 1")) "," EMPTY("b", WHEN(""))), "warning dead-end-state /root/children/1/name"},
        {SWITCHING(EMPTY("a", WHEN("x < 1") WAYS("{'to':'a','condition':'1 > 2'}"))),
         "warning constant-condition /root/children/0/transitions/0/condition", "always false"},
        {"{'type':'timed','input':'x','slot':'s'}", "warning empty-slot /root/slot"},
        {"{'type':'blend1d','input':'x','animations':[{'slot':'s','value':1},{'slot':'s','value':1}]}",
         "warning empty-slot /root/animations/0/slot; warning repeated-point /root/animations/1"},
        {EMPTY("r", ",'loop':true,'condition':'x > 0'"),
         "warning unused-input /inputs/0/name; warning unused-key /root/loop; warning unused-key /root/condition"},
    };
    assert_faults("graphs", "{'inputs':[{'name':'x'}],'root':@}", cases);
}

static const char *numbered(const char *item, int count) {
    bl_buffer out = {0};
    for (int i = 0; i < count; i++)
        bl_buffer_print(&out, "%s%s", i ? "," : "", replaced(item, "#", text_of("%d", i)));
    return take_text(&out);
}

static const char *messages_for(const char *frame, const char *item, int count) {
    return messages_in(&read_as("graphs", replaced(frame, "@", numbered(item, count)))->json);
}

TEST(names_each_limit) {
    static const char nodes[] = "{'root':" LAYERS("r", "@") "}", chains[] = "{'root':{'type':'empty'},'ik':[@]}";
    const char *bones = replaced(chains, "@", "{'name':'i','bones':[@]}");
    assert_string_equal(messages_for(nodes, EMPTY("#", ""), 9999), "");
    assert_contains(messages_for(nodes, EMPTY("#", ""), 10000), "node limit of 10000 (max-nodes)");
    assert_string_equal(messages_for(chains, "{'name':'#','bones':['a','b']}", 8), "");
    assert_contains(messages_for(chains, "{'name':'#','bones':['a','b']}", 9), "at most 8 IK chains");
    assert_string_equal(messages_for(bones, "'#'", 16), "");
    assert_contains(messages_for(bones, "'#'", 17), "2 to 16 bones");
    assert_contains(messages_for(replaced(bones, "ik", "masks"), "'#'", 1025), "max-joints");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checks_what_a_graph_declares),
        cmocka_unit_test(checks_each_node),
        cmocka_unit_test(warns_of_what_is_probably_not_meant),
        cmocka_unit_test(names_each_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

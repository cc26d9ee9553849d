#include "support/allocator.h"
#include "support/corpus.h"
#include "support/documents.h"
#include "json/patch.h"

/** The patched text, or the patch's faults after a "!". */
static const char *patched_within(const char *text, bl_patch_form form, const char *change, const bl_limits *limits) {
    bl_json document = {.arena = scratch()}, patch = document;
    assert_true(bl_json_read(&document, text, strlen(text), 0));
    assert_true(bl_json_read(&patch, quoted(change), strlen(change), 0));
    bl_buffer out = {0};
    bl_patch_result result = bl_patch_apply(&document, &patch, form, limits, &out);
    const char *result_text = take_text(&out);
    assert_int_equal(result == BL_PATCH_APPLIED, patch.error_count == 0);
    return result == BL_PATCH_APPLIED ? result_text : text_of("!%s", faults_in(&patch));
}

/** Each case is a document, a patch and the result. */
static void assert_patches(bl_patch_form form, const char *const cases[][3], int count) {
    for (int i = 0; i < count; i++)
        assert_string_equal(patched_within(quoted(cases[i][0]), form, cases[i][1], NULL), quoted(cases[i][2]));
}

TEST(follows_the_examples_of_rfc_6902) {
    static const char *const cases[][3] = {
        {"{'foo':'bar'}", "[{'op':'add','path':'/baz','value':'qux'}]", "{'foo':'bar','baz':'qux'}"},
        {"{'foo':['bar','baz']}", "[{'op':'add','path':'/foo/1','value':'qux'}]", "{'foo':['bar','qux','baz']}"},
        {"{'baz':'qux','foo':'bar'}", "[{'op':'remove','path':'/baz'}]", "{'foo':'bar'}"},
        {"{'foo':['bar','qux','baz']}", "[{'op':'remove','path':'/foo/1'}]", "{'foo':['bar','baz']}"},
        {"{'baz':'qux','foo':'bar'}", "[{'op':'replace','path':'/baz','value':'boo'}]", "{'baz':'boo','foo':'bar'}"},
        {"{'foo':{'bar':'baz','waldo':'fred'},'qux':{'corge':'grault'}}",
         "[{'op':'move','from':'/foo/waldo','path':'/qux/thud'}]",
         "{'foo':{'bar':'baz'},'qux':{'corge':'grault','thud':'fred'}}"},
        {"{'foo':['all','grass','cows','eat']}", "[{'op':'move','from':'/foo/1','path':'/foo/3'}]",
         "{'foo':['all','cows','eat','grass']}"},
        {"{'baz':'qux','foo':['a',2,'c']}",
         "[{'op':'test','path':'/baz','value':'qux'},{'op':'test','path':'/foo/1','value':2}]",
         "{'baz':'qux','foo':['a',2,'c']}"},
        {"{'baz':'qux'}", "[{'op':'test','path':'/baz','value':'bar'}]", "!error patch-test /0"},
        {"{'foo':'bar'}", "[{'op':'add','path':'/child','value':{'grandchild':{}}}]",
         "{'foo':'bar','child':{'grandchild':{}}}"},
        {"{'foo':'bar'}", "[{'op':'add','path':'/baz','value':'qux','xyz':123}]", "{'foo':'bar','baz':'qux'}"},
        {"{'foo':'bar'}", "[{'op':'add','path':'/baz/bat','value':'qux'}]", "!error patch-target /0/path"},
        {"{'foo':'bar'}", "[{'op':'add','path':'/baz','value':'qux','op':'remove'}]",
         "!warning repeated-key /0/op; error patch /0/op"},
        {"{'/':9,'~1':10}", "[{'op':'test','path':'/~01','value':10}]", "{'/':9,'~1':10}"},
        {"{'/':9,'~1':10}", "[{'op':'test','path':'/~01','value':'10'}]", "!error patch-test /0"},
        {"{'foo':['bar']}", "[{'op':'add','path':'/foo/-','value':['abc','def']}]", "{'foo':['bar',['abc','def']]}"},
    };
    assert_patches(BL_JSON_PATCH, cases, BL_COUNT(cases));
}

TEST(follows_the_examples_of_rfc_7396) {
    static const char *const cases[][3] = {
        {"{'a':'b'}", "{'a':'c'}", "{'a':'c'}"},
        {"{'a':'b'}", "{'b':'c'}", "{'a':'b','b':'c'}"},
        {"{'a':'b'}", "{'a':null}", "{}"},
        {"{'a':'b','b':'c'}", "{'a':null}", "{'b':'c'}"},
        {"{'a':['b']}", "{'a':'c'}", "{'a':'c'}"},
        {"{'a':'c'}", "{'a':['b']}", "{'a':['b']}"},
        {"{'a':{'b':'c'}}", "{'a':{'b':'d','c':null}}", "{'a':{'b':'d'}}"},
        {"{'a':[{'b':'c'}]}", "{'a':[1]}", "{'a':[1]}"},
        {"['a','b']", "['c','d']", "['c','d']"},
        {"{'a':'b'}", "['c']", "['c']"},
        {"{'a':'foo'}", "null", "null"},
        {"{'a':'foo'}", "'bar'", "'bar'"},
        {"{'e':null}", "{'a':1}", "{'e':null,'a':1}"},
        {"[1,2]", "{'a':'b','c':null}", "{\n  'a': 'b'\n}"},
        {"{}", "{'a':{'bb':{'ccc':null}}}", "{\n  'a': {\n    'bb': {}\n  }\n}"},
    };
    assert_patches(BL_MERGE_PATCH, cases, BL_COUNT(cases));
}

TEST(refuses_a_patch_that_does_not_fit) {
    static const char *const cases[][3] = {
        {"[1]", "{}", "!error patch"},
        {"[1]", "[1, {'op':'ad'}, {'op':'add','path':'a'}]",
         "!error patch /0; error patch /1/op; error patch /2/path; error patch /2"},
        {"[1]", "[{'op':'copy','path':'/~2'}]", "!error patch /0/path; error patch /0"},
        {"[1]", "[{'op':'add','path':'/2','value':0}]", "!error patch-target /0/path"},
        {"[1,2]", "[{'op':'remove','path':'/01'}]", "!error patch-target /0/path"},
        {"[1]", "[{'op':'remove','path':'/-'}]", "!error patch-target /0/path"},
        {"[1]", "[{'op':'replace','path':'/0/a','value':0}]", "!error patch-target /0/path"},
        {"[1]", "[{'op':'remove','path':''}]", "!error patch /0/path"},
        {"[[1]]", "[{'op':'move','from':'/0','path':'/0/0'}]", "!error patch /0/path"},
        {"{'a':1}", "[{'op':'remove','path':'/A'}]", "!error patch-target /0/path"},
    };
    assert_patches(BL_JSON_PATCH, cases, BL_COUNT(cases));
}

TEST(keeps_the_user_s_layout) {
    static const char *const merges[][3] = {
        {"\xef\xbb\xbf{\r\n\t'a' : 1.50,\r\n\t'b' : 1E3\r\n}\r\n", "{'b':2}",
         "\xef\xbb\xbf{\r\n\t'a' : 1.50,\r\n\t'b' : 2\r\n}\r\n"},
        {"{\r\n\t'a': 1\r\n}", "{'b':{'c':[1,2]}}", "{\r\n\t'a': 1,\r\n\t'b': {\r\n\t\t'c': [1, 2]\r\n\t}\r\n}"},
        {"{\n    'a': 1,\n\n    'b': 2,\n    'c': 3\n}\n", "{'c':null}", "{\n    'a': 1,\n\n    'b': 2\n}\n"},
        {"{\n  'a': 1,\n  'b': 2\n}", "{'a':null}", "{\n  'b': 2\n}"},
        {"{ 'a': 1 }", "{'b':{'c':2}}", "{ 'a': 1, 'b': {'c': 2} }"},
        {"{'a': 1.0, 'b': '\\u00e9'}", "{'a':1,'b':'é'}", "{'a': 1.0, 'b': '\\u00e9'}"},
        {"{'a': [0.10, 0.20,  0.30]}", "{'a':[0.1,5,0.3]}", "{'a': [0.10, 5,  0.30]}"},
        {"{'a': [1.0, 2.0, 3.0]}", "{'a':[1,3]}", "{'a': [1.0, 3.0]}"},
        {"{'a': 1}", "{'a':12345678901234567890.10}", "{'a': 12345678901234567890.10}"},
        {"{'id': 9007199254740993}", "{'id':9007199254740992}", "{'id': 9007199254740992}"},
        {"{'a': 1, 'b': 2, 'a': 3}", "{'a':null}", "{'b': 2}"},
        {"{'a': 1, 'a': 3}", "{'a':2}", "{'a': 2, 'a': 3}"},
    };
    static const char *const operations[][3] = {
        {"[\n  {'a': 1}\n]", "[{'op':'add','path':'/-','value':{'a':2}}]", "[\n  {'a': 1},\n  {'a': 2}\n]"},
        {"[\n  {'a':  1.0},\n  2\n]", "[{'op':'move','from':'/0','path':'/1'}]", "[\n  2,\n  {'a':  1.0}\n]"},
        {"{'b': 1.0, 'a': 2}\n", "[{'op':'replace','path':'','value':{'a':3,'b':1}}]", "{'b': 1.0, 'a': 3}\n"},
    };
    assert_patches(BL_MERGE_PATCH, merges, BL_COUNT(merges));
    assert_patches(BL_JSON_PATCH, operations, BL_COUNT(operations));
}

TEST(changes_one_line_for_one_mass) {
    const char *text = corpus_text("model-settings/models.json");
    const char *expected = replaced(text, "\"mass\": 0.3,", "\"mass\": 0.75,");
    assert_string_equal(patched_within(text, BL_MERGE_PATCH, "{'321':{'mass':0.75}}", NULL), expected);
    assert_string_equal(patched_within(text, BL_JSON_PATCH, "[{'op':'replace','path':'/321/mass','value':0.75}]", NULL),
                        expected);
}

TEST(keeps_the_result_within_the_limits) {
    const char *doubling =
        text_of("[%s{'op':'test','path':'/0','value':0}]", repeated("{'op':'copy','from':'','path':'/-'},", 50));
    assert_string_equal(patched_within("[0]", BL_JSON_PATCH, doubling, NULL), "!error limit");
    assert_string_equal(patched_within("{}", BL_MERGE_PATCH, "{'a':[[1]]}", &(bl_limits){.nesting = 2}),
                        "!error limit");
    assert_string_equal(patched_within("{}", BL_MERGE_PATCH, "{'a':'long'}", &(bl_limits){.document = 9}),
                        "!error limit");
}

static bool apply(bl_allocator allocator, const void *change) {
    const char *text = quoted(text_of("{'a':[%s0],'b':{'c':1}}", repeated("{'k':1},", 100)));
    bl_arena arena = {allocator};
    bl_json document = {.arena = &arena}, patch = document;
    bl_buffer out = {.allocator = allocator};
    bool applied = bl_json_read(&document, text, strlen(text), 0) && bl_json_read(&patch, change, strlen(change), 0) &&
                   bl_patch_apply(&document, &patch, patch.root->type == BL_JSON_ARRAY ? BL_JSON_PATCH : BL_MERGE_PATCH,
                                  NULL, &out) == BL_PATCH_APPLIED;
    bl_buffer_free(&out);
    bl_arena_free(&arena);
    return applied;
}

TEST(survives_each_failed_allocation) {
    fail_each_allocation(apply, quoted(text_of("{'a':[%s1],'b':{'c':null,'d':{}}}", repeated("{'k':1},", 90))));
    fail_each_allocation(apply,
                         quoted("[{'op':'remove','path':'/a/3'},{'op':'copy','from':'/a','path':'/b/c'},"
                                "{'op':'move','from':'/b/c','path':'/a'},{'op':'test','path':'/b','value':{}}]"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_the_examples_of_rfc_6902),  cmocka_unit_test(follows_the_examples_of_rfc_7396),
        cmocka_unit_test(refuses_a_patch_that_does_not_fit), cmocka_unit_test(keeps_the_user_s_layout),
        cmocka_unit_test(changes_one_line_for_one_mass),     cmocka_unit_test(keeps_the_result_within_the_limits),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

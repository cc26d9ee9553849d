/* The validator, against the JSON Schema Test Suite and against schemas that would never end. */
#include "support/allocator.h"
#include "support/unit.h"

#include "hosts/files/files.h"
#include "hosts/files/walk.h"
#include "intake/regex.h"
#include "schema/schema.h"
#include "json/diagnostics.h"

#include <stdlib.h>

typedef struct tally {
    int passed, remote;
} tally;

/** A schema needs the network when it leads to a URI on the suite's own server, or to a metaschema. */
static bool needs_network(const bl_schema *schema, const bl_json *json, const bl_json_value *source) {
    const char *text = text_of("%.*s", (int)(source->end - source->start), json->text + source->start);
    const char *code = schema->fault.code, *named = bl_json_as_text(schema->fault.place.value);
    bool is_elsewhere =
        !strcmp(code, "outside-project") || !strcmp(code, "missing-file") || !strcmp(code, "unknown-draft");
    return is_elsewhere && (strstr(text, "http://localhost:1234") || strstr(named, "://json-schema.org/"));
}

static void run_file(const char *path, bl_draft draft, tally *counts) {
    bl_buffer text = {0};
    assert_true(bl_stream_read(bl_file_open(path), &text));
    bl_arena arena = {0};
    bl_json json = {&arena};
    bl_json_read(&json, text.bytes, text.size, 0);
    assert_true(json.complete);
    BL_JSON_EACH (group, json.root) {
        const bl_json_value *source = bl_json_member(group, "schema"), *tests = bl_json_member(group, "tests");
        const bl_schema *schema =
            bl_schema_compile(&arena, &(bl_schema_options){"a.json", source, draft, &bl_pcre2_engine});
        if (!schema->root && !needs_network(schema, &json, source))
            fail_msg("%s: %s: %s", path, bl_json_text(group, "description"), schema->fault.message);
        counts->remote += schema->root ? 0 : bl_json_count(tests);
        BL_JSON_EACH (test, schema->root ? tests : NULL) {
            bl_json report = {&arena, json.text, json.size};
            bool is_valid = bl_schema_validate(schema, &report, bl_json_member(test, "data"), &(bl_validation){0});
            if (is_valid != bl_json_is(bl_json_member(test, "valid"), BL_JSON_TRUE) || is_valid != !report.error_count)
                fail_msg("%s: %s: %s", path, bl_json_text(group, "description"), bl_json_text(test, "description"));
            counts->passed++;
        }
        bl_schema_release(schema);
    }
    bl_arena_free(&arena);
    bl_buffer_free(&text);
}

static tally run_suite(const char *name, bl_draft draft) {
    const char *suites = getenv("BACKLOT_SUITES") ? getenv("BACKLOT_SUITES") : "../shared/suites";
    int count;
    const bl_found *files = bl_folder_walk(scratch(), text_of("%s/json-schema/%s", suites, name), &count);
    if (!files) {
        print_message("The JSON Schema Test Suite is not in %s (BACKLOT_SUITES).\n", suites);
        skip();
        return (tally){0};
    }
    tally counts = {0};
    for (int i = 0; i < count; i++)
        run_file(files[i].full_path, draft, &counts);
    print_message("%s: %d passed, and %d need the network.\n", name, counts.passed, counts.remote);
    return counts;
}

TEST(passes_the_required_tests_of_draft_7) {
    tally counts = run_suite("draft7", BL_DRAFT_7);
    assert_int_equal(counts.remote, 27);
    assert_int_equal(counts.passed, 900);
}

TEST(passes_the_required_tests_of_2020_12) {
    tally counts = run_suite("draft2020-12", BL_DRAFT_2020);
    assert_int_equal(counts.remote, 53);
    assert_int_equal(counts.passed, 1246);
}

/** The schema's fault, or else the text's first error, as "code line:column message"; or "". NULL when out of memory.
 */
static const char *verdict_with(bl_allocator allocator, const bl_regex_engine *regex, const char *schema_text,
                                const char *text) {
    bl_arena arena = {allocator};
    bl_json source = {scratch()}, json = {&arena};
    assert_true(bl_json_read(&source, quoted(schema_text), strlen(schema_text), 1000));
    bl_json_read(&json, quoted(text), strlen(text), 0);
    const bl_schema *schema =
        bl_schema_compile(&arena, &(bl_schema_options){"schemas/a.json", source.root, .regex = regex});
    if (schema && schema->root)
        bl_schema_validate(schema, &json, json.root, &(bl_validation){0});
    bl_diagnostics_finish(&json);
    const bl_diagnostic *error = bl_diagnostics_first(&json, BL_ERROR);
    const char *result = !schema || arena.failed ? NULL
                         : !schema->root         ? text_of("%s %s", schema->fault.code, schema->fault.message)
                         : error ? text_of("%s %d:%d %s", error->code, error->line, error->column, error->message)
                                 : "";
    bl_schema_release(schema);
    bl_arena_free(&arena);
    return result;
}

static const char *verdict(const char *schema, const char *text) {
    return verdict_with((bl_allocator){0}, &bl_pcre2_engine, schema, text);
}

static const char *const faults[][3] = {
    {"{'properties':{'hp':{'minimum':1}}}", "{\n 'hp': 0}", "out-of-range 2:8 'hp' must be 1 or more, not 0."},
    {"{'items':{'type':['integer','null']}}", "[1, 2.5]",
     "wrong-type 1:5 Item 2 must be a whole number or null, not 2.5."},
    {"{'enum':['fire','ice']}", "'fier'",
     "unknown-value 1:1 The document must be 'fire' or 'ice', not 'fier'. Did you mean 'fire'?"},
    {"{'properties':{'speed':{}},'additionalProperties':false}", "{'sped':1}",
     "unknown-key 1:2 'sped' is not in the schema. Did you mean 'speed'?"},
    {"{'additionalProperties':{'required':['hp']}}", "{'ogre':{}}", "missing 1:9 'ogre' needs 'hp'."},
    {"{'propertyNames':{'pattern':'^[a-z]+$'}}", "{'a':1,'B':2}",
     "pattern 1:8 The key 'B' must match the pattern ^[a-z]+$, and 'B' does not."},
    {"{'oneOf':[{'properties':{'is':{'const':'a'}}},{'properties':{'is':{'const':'b'},'n':{'maximum':2}}}]}",
     "{'is':'b','n':3}", "out-of-range 1:15 'n' must be 2 or less, not 3."},
    {"{'uniqueItems':true,'unevaluatedItems':true}", "[1,{'a':2},{'a':2.0}]",
     "repeated-item 1:12 Item 3 is in the list already."},
    {"{'multipleOf':0.1}", "0.3", ""},
    {"{'pattern':'^a$'}", "'a\\n'", "pattern 1:1 The document must match the pattern ^a$, and 'a\n' does not."},
};

TEST(says_what_is_wrong_and_where) {
    EACH (row, faults)
        assert_string_equal(verdict((*row)[0], (*row)[1]), quoted((*row)[2]));
}

TEST(refuses_a_schema_that_is_malformed_loops_or_leaves_the_project) {
    static const char *const cases[][2] = {
        {"{'type':'int'}", "bad-schema"},
        {"{'required':'a'}", "bad-schema"},
        {"{'pattern':'('}", "bad-schema"},
        {"{'$ref':'#/$defs/none'}", "bad-schema"},
        {"{'x-backlot-ref':'sound'}", "bad-schema"},
        {"{'$ref':'#'}", "schema-loop"},
        {"{'$defs':{'a':{'anyOf':[{'$ref':'#/$defs/b'}]},'b':{'not':{'$ref':'#/$defs/a'}}}}", "schema-loop"},
        {"{'$ref':'https://example.com/a.json'}", "outside-project"},
        {"{'$ref':'../../a.json'}", "outside-project"},
        {"{'$ref':'file:///a.json'}", "outside-project"},
        {"{'$ref':'../a.json'}", "missing-file"},
        {"{'$schema':'http://json-schema.org/draft-04/schema#'}", "unknown-draft"},
    };
    EACH (row, cases)
        assert_true(bl_text_starts_with(verdict((*row)[0], "1"), (*row)[1]));
}

/* Each of these would take years. */
TEST(stops_a_schema_that_explodes) {
    const char *definitions = "'d0':true";
    for (int i = 1; i < 45; i++)
        definitions =
            text_of("%s,'d%d':{'allOf':[{'$ref':'#/$defs/d%d'},{'$ref':'#/$defs/d%d'}]}", definitions, i, i - 1, i - 1);
    assert_contains(verdict(text_of("{'$defs':{%s},'$ref':'#/$defs/d44'}", definitions), "1"), "multiply into");
    const char *deep = text_of("%s%s", repeated("[", 60), repeated("]", 60));
    assert_contains(verdict("{'items':{'allOf':[{'$ref':'#'},{'$ref':'#'}]}}", deep), "The check was stopped");
    assert_contains(verdict("{'not':{'items':{'allOf':[{'$ref':'#/not'},{'$ref':'#/not'}]}}}", deep),
                    "The check was stopped");
    assert_contains(verdict("{'$dynamicAnchor':'a','$dynamicRef':'#a'}", "1"), "The check was stopped");
    assert_contains(verdict("{'pattern':'^(a+)+$'}", text_of("'%s!'", repeated("a", 80))), "takes too long");
    assert_contains(verdict("{'pattern':'[a-z]*[a-y]*[0-9]'}", text_of("'%s'", repeated("a", 100000))),
                    "takes too long");
}

TEST(refuses_nothing_for_a_pattern_that_it_cannot_run) {
    static const char *const schemas[] = {
        "{'propertyNames':{'not':{'pattern':'^b'}}}",
        "{'patternProperties':{'^b':false,'^a':true},'additionalProperties':false}",
        "{'additionalProperties':{'oneOf':[{'pattern':'x'},{'pattern':'y'}]}}",
        "{'additionalProperties':{'if':{'pattern':'y'},'then':false}}",
    };
    EACH (schema, schemas)
        assert_string_equal(verdict_with((bl_allocator){0}, NULL, *schema, "{'a':'x'}"), "");
}

static bool judge(bl_allocator allocator, const void *context) {
    const char *const *row = context;
    return verdict_with(allocator, &bl_pcre2_engine, row[0], row[1]) != NULL;
}

TEST(survives_each_failed_allocation) {
    EACH (row, faults)
        fail_each_allocation(judge, *row);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_the_required_tests_of_draft_7),
        cmocka_unit_test(passes_the_required_tests_of_2020_12),
        cmocka_unit_test(says_what_is_wrong_and_where),
        cmocka_unit_test(refuses_a_schema_that_is_malformed_loops_or_leaves_the_project),
        cmocka_unit_test(stops_a_schema_that_explodes),
        cmocka_unit_test(refuses_nothing_for_a_pattern_that_it_cannot_run),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/documents.h"

#include <cjson/cJSON.h>
#include <stdlib.h>

static bl_json read_text(const char *text, size_t size, size_t nesting) {
    bl_json json = {.arena = scratch()};
    bool is_json = bl_json_read(&json, text, size, nesting);
    bl_diagnostics_finish(&json);
    assert_int_equal(is_json, json.error_count == 0);
    return json;
}

/** As in "comment 1:2; trailing-comma 3:4". */
static const char *places_in(const char *text) {
    bl_json json = read_text(text, strlen(text), 0);
    bl_buffer out = {0};
    for (int i = 0; i < json.diagnostic_count; i++)
        bl_buffer_print(&out, "%s%s %d:%d", i ? "; " : "", json.diagnostics[i].code, json.diagnostics[i].line,
                        json.diagnostics[i].column);
    return take_text(&out);
}

TEST(names_the_cause_of_each_fault) {
    static const char *const cases[][2] = {
        {"{\"a\": 1 // one\n}", "comment 1:9"},
        {"/* a\nb */ [1]", "comment 1:1"},
        {"# note\n[]", "comment 1:1"},
        {"```json\n[]\n```", "code-fence 1:1; code-fence 3:1"},
        {"[1, 2,\n]", "trailing-comma 1:6"},
        {"{\"a\": 1, }", "trailing-comma 1:8"},
        {"{'a': 'b'}", "single-quotes 1:2; single-quotes 1:7"},
        {"{“a”: „b“}", "curly-quotes 1:2; curly-quotes 1:7"},
        {"[‘a’]", "curly-quotes 1:2"},
        {"{\"a\": 0,5, \"b\": 1}", "decimal-comma 1:8"},
        {"[0,217, 0,046]", "decimal-comma 1:10"},
        {"[NaN, -Infinity]", "not-a-number 1:2; not-a-number 1:7"},
        {"[01, 1., .5, +1, 2kg, 0x10]", "number 1:2; number 1:6; number 1:10; number 1:14; number 1:18; number 1:23"},
        {"[1e999]", "number 1:2"},
        {"{a: 1}", "unquoted-key 1:2"},
        {"{\"a\": 1\n \"b\": 2}", "missing-comma 1:8"},
        {"[\"C:\\games\"]", "escape 1:5"},
        {"[\"\\u0000\"]", "escape 1:3"},
        {"[\"a\tb\"]", "control-character 1:4"},
        {"[\"\xff\"]", "encoding 1:3"},
        {"[\"\xc0\xaf\"]", "encoding 1:3; encoding 1:4"},
        {"[1,\xc2\xa0 2]", "odd-space 1:4"},
        {"[True, None]", "syntax 1:2; syntax 1:8"},
        {"[\"open\n]", "syntax 1:2"},
        {"{\"a\" 1}", "syntax 1:6"},
        {"[1}", "syntax 1:3"},
        {"{} {}", "syntax 1:4"},
        {"", "syntax 1:1"},
        {" \n", "syntax 2:1"},
        {"{\"a\": 1, \"a\": 2}", "repeated-key 1:10"},
    };
    EACH (row, cases)
        assert_string_equal(places_in((*row)[0]), (*row)[1]);
}

TEST(counts_lines_and_columns_in_characters) {
    assert_string_equal(places_in("[\"é剣😀\", x]"), "syntax 1:9");
    assert_string_equal(places_in("\xef\xbb\xbf[x]"), "syntax 1:2");
    assert_string_equal(places_in("[\r\n1,\r\n\tx]"), "syntax 3:2");
    assert_string_equal(places_in("[\r1,\r x]"), "syntax 3:2");
}

TEST(reports_every_slip_in_one_pass) {
    assert_string_equal(places_in("{ // note\n'a': NaN,\n\"b\": 1,5\n\"c\": [1,],\n}"),
                        "comment 1:3; single-quotes 2:1; not-a-number 2:6; decimal-comma 3:7; missing-comma 3:9; "
                        "trailing-comma 4:8; trailing-comma 4:10");
}

TEST(escapes_a_fault_s_pointer) {
    const char *text = quoted("{'a/b': {'m~n': [0, NaN]}}");
    bl_json json = read_text(text, strlen(text), 0);
    assert_string_equal(faults_in(&json), "error not-a-number /a~1b/m~0n/1");
}

TEST(reads_values_and_their_spans) {
    const char *text = quoted(" {'s': 'a\\n\\/\\u00e9\\ud83d\\ude00', 'n': -1.5E+2, 'l': [true, false, null], '': {}}");
    bl_json json = read_text(text, strlen(text), 0);
    assert_int_equal(json.diagnostic_count, 0);
    assert_string_equal(bl_json_text(json.root, "s"), "a\n/é😀");
    assert_near(bl_json_number(json.root, "n", 0), -150, 0);
    assert_null(bl_json_member(json.root, "N"));
    assert_true(bl_json_is(bl_json_member(json.root, ""), BL_JSON_OBJECT));
    const bl_json_value *list = bl_json_member(json.root, "l");
    assert_int_equal(bl_json_count(list), 3);
    assert_string_equal(text_of("%.*s", (int)(list->end - list->key_start), text + list->key_start),
                        "\"l\": [true, false, null]");
}

TEST(counts_the_first_of_a_repeated_key_in_objects_of_any_size) {
    for (int count = 1; count < 40; count += 19) {
        bl_buffer out = {0};
        for (int i = 0; i < count; i++)
            bl_buffer_print(&out, "\"k%d\": 1, ", i);
        const char *text = text_of("{%s\"k\\u0030\": 2}", take_text(&out));
        bl_json json = read_text(text, strlen(text), 0);
        assert_string_equal(faults_in(&json), "warning repeated-key /k0");
        assert_near(bl_json_number(json.root, "k0", 0), 1, 0);
    }
}

TEST(limits_nesting) {
    assert_string_equal(places_in(text_of("%s%s", repeated("[", 64), repeated("]", 64))), "");
    assert_string_equal(places_in(text_of("%s%s", repeated("[", 65), repeated("]", 65))), "limit 1:65");
    assert_string_equal(places_in(repeated("{\"a\":", 100000)), "limit 1:321");
    bl_json json = read_text("[[[]]]", 6, 2);
    assert_contains(messages_in(&json), "2 levels (max-nesting)");
}

TEST(bounds_what_it_says_of_one_text) {
    const char *text = text_of("[%s0]", repeated("x,", 30000));
    bl_json json = read_text(text, strlen(text), 0);
    assert_int_equal(json.diagnostic_count, 20001);
    assert_string_equal(json.diagnostics[20000].message, "10000 more faults are not listed. Mend these first.");
}

/** Reads from a block of exactly `size` bytes, so that the sanitizer sees any read past its end. */
static bool is_json(const char *text, size_t size) {
    char *exact = bl_allocate(NULL, size, 1);
    memcpy(exact, text, size);
    bl_arena arena = {0};
    bl_json json = {.arena = &arena};
    bool result = bl_json_read(&json, exact, size, 0);
    bl_diagnostics_finish(&json);
    assert_int_equal(result, json.error_count == 0);
    bl_arena_free(&arena);
    free(exact);
    return result;
}

static const char sample[] =
    "\xef\xbb\xbf{\"é\\\"\\ud83d\\ude00😀\": [-1.5e+3, true, null, {}],\r\n\t\"b\": {\"c\": false}}";

TEST(refuses_a_text_cut_at_any_byte) {
    static const char slips[] = "{ /* a */ 'b': “c”, // d\n e: 0,5, \"f\\\": \xc2\xa0[1,], }";
    for (size_t size = 0; size < sizeof sample; size++)
        assert_int_equal(is_json(sample, size), size == sizeof sample - 1);
    for (size_t size = 0; size < sizeof slips; size++)
        assert_false(is_json(slips, size));
}

static void assert_same_tree(const bl_json_value *ours, const cJSON *theirs) {
    assert_int_equal(bl_json_type_of(ours), theirs->type); /* The two number their types alike. */
    assert_true(bl_text_equal(bl_json_key(ours), theirs->string) || (!bl_json_key(ours) && !theirs->string));
    assert_string_equal(cJSON_IsString(theirs) ? theirs->valuestring : "", ours->text ? bl_json_as_text(ours) : "");
    assert_true(bl_json_as_number(ours, -1) == (cJSON_IsNumber(theirs) ? theirs->valuedouble : -1));
    assert_int_equal(bl_json_count(ours), cJSON_GetArraySize(theirs));
    const bl_json_value *item = bl_json_first_item(ours);
    for (const cJSON *other = theirs->child; other; other = other->next, item = bl_json_next_item(item))
        assert_same_tree(item, other);
    assert_null(item);
}

TEST(accepts_nothing_that_cjson_refuses) {
    static const char bytes[] = "{}[]\",:\\/*-+.e01 \n'tu\x80\xe2";
    uint64_t seed = 1;
    int accepted = 0;
    for (int round = 0; round < 20000; round++) {
        char text[] = "{\"a\\n\": [-1.5e+3, true, null, {}, 0], \"b\": {\"c\": \"é\", \"d\": 10}}";
        for (int changes = 1 + choose(&seed, 3); changes > 0; changes--)
            text[choose(&seed, sizeof text - 1)] = bytes[choose(&seed, sizeof bytes - 1)];
        if (!is_json(text, sizeof text - 1))
            continue;
        cJSON *theirs = cJSON_ParseWithOpts(text, NULL, true);
        if (!theirs)
            fail_msg("cJSON refuses %s", text);
        else
            assert_same_tree(read_text(text, sizeof text - 1, 0).root, theirs);
        cJSON_Delete(theirs);
        accepted++;
    }
    assert_true(accepted > 500);
}

/* libGDX writes a map with numbers for keys like this. */
TEST(tells_a_key_without_quotes_from_a_decimal_comma) {
    const char *map = "{1:2,3:4}", *slip = "{hp: 2,5,\nmp: 3}";
    bl_json json = {scratch(), .syntax = &bl_libgdx_json};
    assert_true(bl_json_read(&json, map, strlen(map), 0));
    assert_int_equal((int)bl_json_number(json.root, "1", 0), 2);
    assert_int_equal((int)bl_json_number(json.root, "3", 0), 4);
    json = (bl_json){scratch(), .syntax = &bl_libgdx_json};
    assert_false(bl_json_read(&json, slip, strlen(slip), 0));
    assert_string_equal(json.diagnostics[0].code, "decimal-comma");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_cause_of_each_fault),
        cmocka_unit_test(counts_lines_and_columns_in_characters),
        cmocka_unit_test(reports_every_slip_in_one_pass),
        cmocka_unit_test(escapes_a_fault_s_pointer),
        cmocka_unit_test(reads_values_and_their_spans),
        cmocka_unit_test(counts_the_first_of_a_repeated_key_in_objects_of_any_size),
        cmocka_unit_test(tells_a_key_without_quotes_from_a_decimal_comma),
        cmocka_unit_test(limits_nesting),
        cmocka_unit_test(bounds_what_it_says_of_one_text),
        cmocka_unit_test(refuses_a_text_cut_at_any_byte),
        cmocka_unit_test(accepts_nothing_that_cjson_refuses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Numbers, text, tables and buffers, each against the C library where it has an answer. */
#include "base/maths.h"
#include "base/number.h"
#include "base/path.h"
#include "base/table.h"
#include "base/text.h"
#include "support/unit.h"
#include "json/writer.h"

#include <math.h>
#include <stdlib.h>

static void assert_reads_as_strtod(const char *text) {
    double value = 0, expected = strtod(text, NULL);
    assert_int_equal(bl_number_scan(text, strlen(text), &value), strlen(text));
    if (value != expected)
        fail_msg("%s was read as %.17g", text, value);
}

TEST(reads_numbers_as_strtod_does) {
    static const char *const hard[] = {"0",
                                       "-0.0",
                                       "0.1",
                                       "1e23",
                                       "9007199254740993",
                                       "2.2250738585072011e-308",
                                       "4.9e-324",
                                       "2e-324",
                                       "1.7976931348623157e308",
                                       "1e309",
                                       "0e999999999999",
                                       "1e-999999999999"};
    EACH (text, hard)
        assert_reads_as_strtod(*text);
    assert_reads_as_strtod(text_of("9007199254740993.%s1", repeated("0", 2000)));
    assert_reads_as_strtod(text_of("0.%s1e2001", repeated("0", 2000)));
    assert_reads_as_strtod(text_of("1%se-2000", repeated("3", 2000)));
    uint64_t seed = 2;
    for (int round = 0; round < 20000; round++) {
        int digits = 1 + choose(&seed, 20), exponent = choose(&seed, 70) - 35;
        assert_reads_as_strtod(text_of("%.*fe%d", digits, bl_random(&seed) * 200 - 100, exponent));
    }
}

static const char *printed(double value) {
    bl_buffer out = {0};
    bl_write_number(&out, NULL, value);
    return take_text(&out);
}

TEST(prints_numbers_that_read_back) {
    assert_string_equal(printed(0.1), "0.1");
    assert_string_equal(printed(0.1 + 0.2), "0.30000000000000004");
    assert_string_equal(printed(-9007199254740991.0), "-9007199254740991");
    assert_string_equal(printed(NAN), "null");
    uint64_t seed = 3;
    for (int round = 0; round < 20000; round++) {
        int exponent = choose(&seed, 2000) - 1000;
        double value = ldexp(bl_random(&seed) - 0.5, exponent);
        assert_true(strtod(printed(value), NULL) == value);
    }
}

TEST(parses_only_a_whole_number_or_integer) {
    static const char *const not_numbers[] = {"", "-", "1.", "01", "1 ", "1e", "1e999", "0x1"};
    static const char *const not_integers[] = {"", "-", "1.0", "+1", "9007199254740992", "99999999999999999999"};
    double number;
    int64_t integer;
    EACH (text, not_numbers)
        assert_false(bl_number_parse(*text, &number));
    EACH (text, not_integers)
        assert_false(bl_integer_parse(*text, &integer));
    assert_true(bl_integer_parse("-9007199254740991", &integer) && integer == -9007199254740991);
}

TEST(has_its_own_sine_cosine_and_decay) {
    uint64_t seed = 4;
    for (int round = 0; round < 20000; round++) {
        double x = (bl_random(&seed) - 0.5) * (round % 2 ? 20 : 1e6), time = bl_random(&seed) * 30;
        assert_near(bl_sin(x), sin(x), 1e-15);
        assert_near(bl_cos(x), cos(x), 1e-15);
        assert_near(bl_decay(time) / exp(-time), 1, 1e-14);
    }
    assert_true(fabs(bl_sin(1e300)) <= 1 && isnan(bl_cos(INFINITY)) && bl_decay(INFINITY) == 0);
}

TEST(draws_the_published_splitmix64_sequence) {
    uint64_t seed = 1234567;
    assert_true(bl_random(&seed) == ldexp((double)(6457827717110365317U >> 11), -53));
    assert_true(bl_random(&seed) == ldexp((double)(3203168211198807973U >> 11), -53));
}

TEST(ignores_case_in_several_scripts) {
    assert_true(bl_text_equal_ignoring_case("ÉPÉE Меч ΞΊΦΟΣ", "épée мЕЧ ξίφος"));
    assert_false(bl_text_equal_ignoring_case("épée", "epee"));
    assert_false(bl_text_equal_ignoring_case("ab", "abc"));
}

TEST(suggests_only_a_near_name) {
    static const char *const list[] = {"bounce", "mass", "size", "x", "linear_damping", NULL};
    bl_names names = bl_names_of(list);
    assert_string_equal(bl_names_nearest(names, "bounse"), "bounce");
    assert_string_equal(bl_names_nearest(names, "szie"), "size");
    assert_string_equal(bl_names_nearest(names, "linearDamping"), "linear_damping");
    assert_null(bl_names_nearest(names, "colour"));
    assert_null(bl_names_nearest(names, "y"));
    assert_null(bl_names_nearest(names, repeated("a", 500)));
}

TEST(writes_any_bytes_as_a_json_string) {
    bl_buffer out = {0};
    bl_write_text(&out, "k\"", "\\\n\x01é\xff");
    assert_string_equal(take_text(&out), "\"k\\\"\":\"\\\\\\n\\u0001é\\ufffd\"");
}

TEST(refuses_unsafe_paths) {
    static const char *const bad[] = {"",        "/a",      "a/",   "a//b", "..",  "a/../b", "./a",    "a/.GIT/b",
                                      ".git./a", "GIT~1/a", "a\\b", "c:a",  "a\n", "a\xff",  "a/.. /b"};
    static const char *const good[] = {"a", "Fighting Game/épée.smweapon", ".gitignore", "a..b/c"};
    EACH (path, bad)
        assert_non_null(bl_path_fault(*path));
    EACH (path, good)
        assert_null(bl_path_fault(*path));
}

TEST(keeps_a_table_like_an_array) {
    const char *keys[200];
    bool present[200] = {false};
    for (int i = 0; i < BL_COUNT(keys); i++)
        keys[i] = text_of("key %d", i);
    bl_table table = {0};
    uint64_t seed = 5;
    for (int round = 0; round < 20000; round++) {
        int i = choose(&seed, BL_COUNT(keys));
        assert_ptr_equal(bl_table_get(&table, keys[i]), present[i] ? keys[i] : NULL);
        present[i] = choose(&seed, 2);
        if (present[i])
            assert_true(bl_table_put(&table, keys[i], keys[i]));
        else
            bl_table_remove(&table, keys[i]);
    }
    bl_table_free(&table);
}

TEST(stops_a_buffer_at_its_limit) {
    bl_buffer out = {.limit = 4};
    bl_buffer_add(&out, "abcd");
    assert_false(out.failed);
    bl_buffer_add(&out, "e");
    assert_true(out.failed && out.full);
    assert_string_equal(take_text(&out), "abcd");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_numbers_as_strtod_does),
        cmocka_unit_test(prints_numbers_that_read_back),
        cmocka_unit_test(parses_only_a_whole_number_or_integer),
        cmocka_unit_test(has_its_own_sine_cosine_and_decay),
        cmocka_unit_test(draws_the_published_splitmix64_sequence),
        cmocka_unit_test(ignores_case_in_several_scripts),
        cmocka_unit_test(suggests_only_a_near_name),
        cmocka_unit_test(writes_any_bytes_as_a_json_string),
        cmocka_unit_test(refuses_unsafe_paths),
        cmocka_unit_test(keeps_a_table_like_an_array),
        cmocka_unit_test(stops_a_buffer_at_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

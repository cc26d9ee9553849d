#include "animation/graphs/graph.h"
#include "support/graphs.h"

static const char frame[] =
    "{'inputs':[{'name':'x'},{'name':'n','type':'int'},{'name':'a','type':'bool'},{'name':'order'},"
    "{'name':'note','type':'trigger'},{'name':'скорость_2'}],"
    "'constants':[{'name':'WALK','value':0.5},{'name':'ON','value':true}],"
    "'root':" SWITCHING(NODE("s", "empty", ",\n'condition':'@'")) "}";

static const bl_document *compile(const char *condition) {
    return read_as("graphs", replaced(frame, "@", condition));
}

static bool holds(const char *condition) {
    const bl_document *document = compile(condition);
    if (!bl_document_is_valid(document))
        fail_msg("%.200s: %s", condition, messages_in(&document->json));
    static const double inputs[] = {0, 7, 1, 3, 0, 2};
    return bl_condition_holds(&bl_document_graph(document)->root.children[0].condition, inputs);
}

TEST(evaluates_by_precedence_and_from_the_left) {
    static const char *const truths[] = {
        "8/4/2 = 1",
        "8-4-2 = 2",
        "1+2*3 = 7",
        "(1+2)*3 = 9",
        "-2*-3 = 6",
        "--1 = 1",
        "-1+2 = 1",
        "n/2 = 3.5",
        "eq(0, 0, 0.1)",
        "eq(1, 1.05, .1)",
        "not eq(1, 1.2, 0.1)",
        "not x > 1",
        "not not a",
        "not a or a",
        "true or true and false",
        "1 < 2 = true",
        "1 <= 1 and 1 >= 1",
        "1 <> 2 and 1 != 2 and 1 == 1",
        "a = ON",
        "order > 2 and not note",
        "скорость_2 = 2",
        "x < WALK",
        "1. = 001 and 1e1 = 10 and 2.5E-1 = .25",
        "eq(sin(1), 0.8414709848, 1e-9) and cos(x) = 1",
        "1/x > 1e300",
        "n>1and(a)",
        "\\tx\\n=\\r0 ",
    };
    EACH (truth, truths) {
        if (!holds(*truth) || holds(text_of("not (%s)", *truth)))
            fail_msg("%s", *truth);
    }
    assert_true(holds("") && holds("  "));
    assert_false(holds("x/x = x/x"));
}

TEST(gives_the_column_of_a_fault) {
    static const struct {
        const char *condition, *code;
        int column;
        const char *message;
    } cases[] = {
        {"x >", "expression-syntax", 4, "ends early"},
        {"(x > 1", "expression-syntax", 7, "\")\""},
        {"x > 1)", "expression-syntax", 6, "an operator"},
        {"a && a", "expression-syntax", 3, "Write \"and\""},
        {"!a", "expression-syntax", 1, "Write \"not\""},
        {"a AND a", "expression-syntax", 3, "Did you mean \"and\"?"},
        {"x > 0,5", "expression-syntax", 6, "with a point"},
        {"x ≤ 1", "expression-syntax", 3, "≤"},
        {"x > 1.2.3", "expression-syntax", 5, "not a number"},
        {"eq(x, 1)", "expression-syntax", 8, "epsilon"},
        {"скорость_2 > ordr", "unknown-name", 14, "Did you mean \"order\"?"},
        {"tan(x) > 0", "unknown-name", 1, "no function"},
        {"x", "expression-type", 1, "Compare it"},
        {"x + a > 1", "expression-type", 5, "needs a number"},
        {"a and n", "expression-type", 7, "needs true or false"},
        {"1 < x < 2", "expression-type", 1, "needs a number"},
    };
    EACH (row, cases) {
        const bl_json *json = &compile(row->condition)->json;
        assert_string_equal(faults_in(json), text_of("error %s /root/children/0/condition", row->code));
        assert_contains(json->diagnostics->message, text_of("Column %d ", row->column));
        assert_contains(json->diagnostics->message, row->message);
        assert_int_equal(json->diagnostics->column, row->column + (int)strlen("'condition':'"));
    }
    assert_int_equal(compile("\\u0078 >\\tq")->json.diagnostics->column, 24);
    assert_int_equal(compile("p > q or a + 1 > 0")->json.error_count, 3);
}

TEST(limits_length_and_depth) {
    assert_true(holds(text_of("%s0 = 2044", repeated("1+", 2044))));
    assert_contains(messages_in(&compile(text_of("%s0 = 20440", repeated("1+", 2044)))->json), "4096 characters");
    assert_true(holds(text_of("%sa%s", repeated("(", 64), repeated(")", 64))));
    assert_contains(faults_in(&compile(repeated("(", 4000))->json), "error limit");
    assert_contains(faults_in(&compile(repeated("-", 4000))->json), "error limit");
    assert_contains(faults_in(&compile(text_of("%s1%s", repeated("1+1*(1=1+1*(", 32), repeated("))", 32)))->json),
                    "limit");
}

/** A sum of products, with its value worked out beside its text. */
static double write_sum(bl_buffer *out, uint64_t *seed, int depth) {
    double sum = 0;
    for (int term = 0, terms = 1 + choose(seed, 3); term < terms; term++) {
        bool subtracts = term && choose(seed, 2);
        bl_buffer_add(out, !term ? "" : subtracts ? " - " : "+");
        double product = 1;
        for (int factor = 0, factors = 1 + choose(seed, 3); factor < factors; factor++) {
            int digit = 1 + choose(seed, 9), form = choose(seed, depth ? 4 : 3);
            bool divides = factor && form < 3 && choose(seed, 2);
            bl_buffer_add(out, !factor ? "" : divides ? "/" : " * ");
            bl_buffer_add(out, form == 0 ? "n" : form == 3 ? "(" : text_of("%d", form == 1 ? digit : -digit));
            double value = form == 0 ? 7 : form == 3 ? write_sum(out, seed, depth - 1) : form == 1 ? digit : -digit;
            bl_buffer_add(out, form == 3 ? ")" : "");
            product = divides ? product / value : product * value;
        }
        sum = subtracts ? sum - product : sum + product;
    }
    return sum;
}

TEST(computes_as_c_does_to_the_bit) {
    uint64_t seed = 9;
    for (int round = 0; round < 500; round++) {
        bl_buffer out = {0};
        double value = write_sum(&out, &seed, 2);
        const char *condition = text_of("%s = %.17g", take_text(&out), value);
        if (!holds(condition))
            fail_msg("%s", condition);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(evaluates_by_precedence_and_from_the_left),
        cmocka_unit_test(gives_the_column_of_a_fault),
        cmocka_unit_test(limits_length_and_depth),
        cmocka_unit_test(computes_as_c_does_to_the_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

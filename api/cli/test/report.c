#include "cli/test/report.h"

#include "cli/print.h"
#include "cli/remote.h"

#include <string.h>

bool bl_result_is(const bl_json_value *result, const char *outcome) {
    return strcmp(bl_remote_text(result, "outcome"), outcome) == 0;
}

static bool is_used(const bl_json_value *item) {
    return bl_json_is(bl_json_member(item, "used"), BL_JSON_TRUE);
}

static int count_used(const bl_json_value *list) {
    int count = 0;
    BL_JSON_EACH (item, list)
        count += is_used(item);
    return count;
}

/** With `graph`, only its recordings. */
static int count_results(const bl_json_value *report, const char *graph, const char *outcome) {
    int count = 0;
    BL_JSON_EACH (result, bl_json_member(report, "results"))
        count += (!graph || strcmp(bl_remote_text(result, "graph"), graph) == 0) &&
                 (!outcome || bl_result_is(result, outcome));
    return count;
}

static void add_line(bl_buffer *out, const char *indent, const char *text) {
    bl_buffer_add(out, indent);
    bl_add_printable(out, text);
    bl_buffer_add_byte(out, '\n');
}

static void add_details(bl_buffer *out, const bl_json_value *result, const char *indent) {
    bl_arena scratch = {0};
    if (*bl_remote_text(result, "note"))
        add_line(out, indent, bl_arena_print(&scratch, "Note: %s", bl_remote_text(result, "note")));
    add_line(out, indent, bl_remote_text(result, "sentence"));
    BL_JSON_EACH (answer, bl_json_member(bl_json_member(result, "difference"), "answers"))
        if (strcmp(bl_remote_text(answer, "reason"), "notCurrent") != 0)
            add_line(out, indent,
                     bl_arena_print(&scratch, "Into %s: %s", bl_remote_text(answer, "to"),
                                    bl_remote_text(answer, "sentence")));
    bl_arena_free(&scratch);
}

static void print_coverage(const bl_json_value *coverage, bool lists_unused) {
    const bl_json_value *states = bl_json_member(coverage, "states"),
                        *transitions = bl_json_member(coverage, "transitions");
    bl_print_line(stdout, "%s: %d of %d states and %d of %d transitions used", bl_remote_text(coverage, "graph"),
                  count_used(states), bl_json_count(states), count_used(transitions), bl_json_count(transitions));
    BL_JSON_EACH (state, lists_unused ? states : NULL)
        if (!is_used(state))
            bl_print_line(stdout, "        never in %s", bl_remote_text(state, "path"));
    BL_JSON_EACH (way, lists_unused ? transitions : NULL)
        if (!is_used(way))
            bl_print_line(stdout, "        never from %s to %s (transition %.0f)", bl_remote_text(way, "from"),
                          bl_remote_text(way, "to"), bl_json_number(way, "transition", 0));
}

void bl_report_print(const bl_json_value *report, bool lists_unused) {
    bl_buffer details = {0};
    BL_JSON_EACH (result, bl_json_member(report, "results")) {
        bl_print_line(stdout, "%-7s %s", bl_remote_text(result, "outcome"), bl_remote_text(result, "path"));
        bl_buffer_clear(&details);
        if (!bl_result_is(result, "passed"))
            add_details(&details, result, "        ");
        fputs(bl_buffer_text(&details), stdout);
    }
    bl_buffer_free(&details);
    BL_JSON_EACH (coverage, bl_json_member(report, "coverage"))
        print_coverage(coverage, lists_unused);
    int count = count_results(report, NULL, NULL);
    printf("Replayed %d recording%s: %d passed, %d failed, %d could not be run.\n", count, count == 1 ? "" : "s",
           count_results(report, NULL, "passed"), count_results(report, NULL, "failed"),
           count_results(report, NULL, "error"));
}

/** `text` is printable. XML can't spell U+FFFE or U+FFFF at all. */
static void add_escaped(bl_buffer *out, const char *text) {
    for (; *text; text++) {
        if (bl_text_starts_with(text, "\xef\xbf\xbe") || bl_text_starts_with(text, "\xef\xbf\xbf")) {
            bl_buffer_add(out, "\xef\xbf\xbd");
            text += 2;
        } else if (strchr("<>&\"", *text)) {
            bl_buffer_add(out, *text == '<' ? "&lt;" : *text == '>' ? "&gt;" : *text == '&' ? "&amp;" : "&quot;");
        } else {
            bl_buffer_add_byte(out, *text);
        }
    }
}

static void add_attribute(bl_buffer *out, const char *name, const char *text) {
    bl_buffer printable = {0};
    bl_add_printable(&printable, text);
    bl_buffer_print(out, " %s=\"", name);
    add_escaped(out, bl_buffer_text(&printable));
    bl_buffer_add_byte(out, '"');
    out->failed |= printable.failed;
    bl_buffer_free(&printable);
}

static void add_counts(bl_buffer *out, const bl_json_value *report, const char *graph) {
    bl_buffer_print(out, " tests=\"%d\" failures=\"%d\" errors=\"%d\">\n", count_results(report, graph, NULL),
                    count_results(report, graph, "failed"), count_results(report, graph, "error"));
}

static void add_case(bl_buffer *out, const bl_json_value *result, const char *suite) {
    bl_buffer_add(out, "    <testcase");
    add_attribute(out, "name", bl_remote_text(result, "path"));
    add_attribute(out, "classname", suite);
    add_attribute(out, "file", bl_remote_text(result, "path"));
    if (bl_result_is(result, "passed")) {
        bl_buffer_add(out, "/>\n");
        return;
    }
    const char *element = bl_result_is(result, "failed") ? "failure" : "error";
    bl_buffer details = {0};
    add_details(&details, result, "");
    bl_buffer_print(out, ">\n      <%s", element);
    add_attribute(out, "message", bl_remote_text(result, "sentence"));
    bl_buffer_add_byte(out, '>');
    add_escaped(out, bl_buffer_text(&details));
    bl_buffer_print(out, "</%s>\n    </testcase>\n", element);
    out->failed |= details.failed;
    bl_buffer_free(&details);
}

static void add_suite(bl_buffer *out, const bl_json_value *report, const char *graph) {
    const char *name = *graph ? graph : "recordings";
    bl_buffer_add(out, "  <testsuite");
    add_attribute(out, "name", name);
    add_counts(out, report, graph);
    BL_JSON_EACH (result, bl_json_member(report, "results"))
        if (strcmp(bl_remote_text(result, "graph"), graph) == 0)
            add_case(out, result, name);
    bl_buffer_add(out, "  </testsuite>\n");
}

void bl_report_write_junit(const bl_json_value *report, bl_buffer *out) {
    bl_buffer_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"backlot test\"");
    add_counts(out, report, NULL);
    BL_JSON_EACH (coverage, bl_json_member(report, "coverage"))
        add_suite(out, report, bl_remote_text(coverage, "graph"));
    /* Those that could not be run have no graph. */
    if (count_results(report, "", NULL))
        add_suite(out, report, "");
    bl_buffer_add(out, "</testsuites>\n");
}

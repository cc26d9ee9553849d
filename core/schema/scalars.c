/* The keywords for types, choices, numbers and text. */
#include "base/number.h"
#include "schema/validator.h"
#include "schema/values.h"
#include "json/diagnostics.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MOST_CHOICES_SHOWN = 12, LONGEST_BRIEF = 80 };

/** True when words for a fault would not be shown, and so need not be made. */
static bool is_muted(const bl_validator *v) {
    return v->is_quiet || v->budget <= 0 || v->json->omitted[BL_ERROR];
}

static void add_brief(bl_buffer *out, const bl_json_value *value) {
    if (bl_json_is(value, BL_JSON_OBJECT | BL_JSON_ARRAY) && value->end - value->start > LONGEST_BRIEF) {
        bl_buffer_add(out, bl_json_type_name(value));
    } else if (value->type == BL_JSON_STRING) {
        bl_buffer_print(out, "\"%.80s\"", value->text);
    } else {
        bl_buffer alone = {.allocator = out->allocator};
        bl_json_write_plain(&alone, NULL, value);
        bl_buffer_add(out, bl_buffer_text(&alone));
        out->failed |= alone.failed;
        bl_buffer_free(&alone);
    }
}

bool bl_has_schema_type(const bl_json_value *value, unsigned types) {
    return (types & value->type) ||
           ((types & BL_TYPE_INTEGER) && value->type == BL_JSON_NUMBER && value->number == floor(value->number));
}

bool bl_validator_fail_type(bl_validator *v, unsigned types, const bl_json_value *value) {
    if (!types || is_muted(v))
        return bl_validator_fail(v, value->key && !types ? "unknown-key" : "wrong-type", value, "is not allowed here.");
    bl_buffer words = {.allocator = v->json->arena->allocator};
    for (const bl_schema_type *type = bl_schema_types; type->name; type++)
        if (types & type->bits)
            bl_buffer_print(&words, "%s%s", words.size ? " or " : "", type->words);
    bl_buffer_add(&words, ", not ");
    add_brief(&words, value);
    return bl_validator_fail(v, "wrong-type", value, "must be %s.", bl_buffer_keep(&words, v->json->arena));
}

bool bl_validator_fail_choice(bl_validator *v, const bl_json_value *const *choices, int count,
                              const bl_json_value *value) {
    if (!count || is_muted(v))
        return bl_validator_fail(v, "unknown-value", value, "has no value that the schema allows.");
    bl_buffer words = {.allocator = v->json->arena->allocator};
    if (count > MOST_CHOICES_SHOWN)
        bl_buffer_print(&words, "one of the schema's %d choices", count);
    for (int i = 0; i < count && count <= MOST_CHOICES_SHOWN; i++) {
        bl_buffer_add(&words, i == 0 ? "" : i == count - 1 ? " or " : ", ");
        add_brief(&words, choices[i]);
    }
    bl_buffer_add(&words, ", not ");
    add_brief(&words, value);
    const char **texts = bl_allocate(&words.allocator, (size_t)count, sizeof *texts);
    int text_count = 0;
    v->json->arena->failed |= !texts;
    for (int i = 0; texts && i < count; i++)
        if (choices[i]->type == BL_JSON_STRING)
            texts[text_count++] = choices[i]->text;
    const char *hint = value->type == BL_JSON_STRING
                           ? bl_suggest(v->json, (bl_names){texts, text_count, sizeof *texts}, value->text)
                           : "";
    bl_free(&words.allocator, texts);
    v->budget -= count / 8;
    return bl_validator_fail(v, "unknown-value", value, "must be %s.%s", bl_buffer_keep(&words, v->json->arena), hint);
}

bool bl_validate_choice(bl_validator *v, const bl_schema_node *node, const bl_json_value *value) {
    if (node->constant && !bl_schema_values_equal(node->constant, value, &v->budget))
        return bl_validator_fail_choice(v, &node->constant, 1, value);
    bool is_text = value->type == BL_JSON_STRING;
    v->budget -= is_text ? (value->end - value->start) / 32 : 0;
    if (!node->choices || (is_text && bl_table_get(&node->choice_texts, value->text)))
        return true;
    BL_JSON_EACH (choice, is_text ? NULL : node->choices)
        if (bl_schema_values_equal(choice, value, &v->budget))
            return true;
    const bl_allocator *allocator = &v->json->arena->allocator;
    int count = bl_json_count(node->choices);
    const bl_json_value **choices =
        is_muted(v) ? NULL : bl_allocate(allocator, (size_t)count + 1, sizeof(bl_json_value *));
    v->json->arena->failed |= !choices && !is_muted(v);
    BL_JSON_EACH (choice, choices ? node->choices : NULL)
        choices[choice->index] = choice;
    bl_validator_fail_choice(v, choices, choices ? count : 0, value);
    bl_free(allocator, choices);
    return false;
}

/** 0.3 is a multiple of 0.1 to a person, though neither is exact as a double. */
static bool is_multiple(double number, double step) {
    double quotient = number / step;
    if (step == floor(step))
        return fmod(number, step) == 0;
    return isfinite(quotient) && fabs(quotient - round(quotient)) <= 4 * DBL_EPSILON * fabs(quotient);
}

static bool fail_number(bl_validator *v, const bl_json_value *value, const char *before, double bound,
                        const char *after) {
    bl_buffer words = {.allocator = v->json->arena->allocator};
    if (is_muted(v))
        return bl_validator_fail(v, "out-of-range", value, "is out of range.");
    bl_number_print(&words, bound);
    bl_buffer_print(&words, "%s, not ", after);
    bl_number_print(&words, value->number);
    return bl_validator_fail(v, "out-of-range", value, "must be %s%s.", before, bl_buffer_keep(&words, v->json->arena));
}

bool bl_validate_number(bl_validator *v, const bl_schema_node *node, const bl_json_value *value) {
    double number = value->number;
    if (number < node->number.least)
        return fail_number(v, value, "", node->number.least, " or more");
    if (number > node->number.most)
        return fail_number(v, value, "", node->number.most, " or less");
    if (number <= node->open_number.least)
        return fail_number(v, value, "more than ", node->open_number.least, "");
    if (number >= node->open_number.most)
        return fail_number(v, value, "less than ", node->open_number.most, "");
    return node->multiple == 0 || is_multiple(number, node->multiple) ||
           fail_number(v, value, "a multiple of ", node->multiple, "");
}

bool bl_validate_count(bl_validator *v, bl_schema_range range, const bl_json_value *value, double count,
                       const char *noun) {
    if (count >= range.least && count <= range.most)
        return true;
    double bound = count < range.least ? range.least : range.most;
    const char *which = range.least == range.most ? "" : count < range.least ? "at least " : "at most ";
    return bl_validator_fail(v, "out-of-range", value, "must have %s%.0f %s%s, not %.0f.", which, bound, noun,
                             bound == 1 ? "" : "s", count);
}

bool bl_validator_matches(bl_validator *v, const void *regex, const char *pattern, const char *text) {
    v->guesses += !regex;
    bl_match match = regex ? v->schema->regex->match(regex, text, &v->budget, &v->scratch) : BL_MATCH;
    if (match == BL_MATCH_GAVE_UP) {
        v->budget = 0;
        v->stuck_pattern = pattern;
    }
    return match == BL_MATCH;
}

bool bl_validate_text(bl_validator *v, const bl_schema_node *node, const bl_json_value *value) {
    if (node->length.least > 0 || node->length.most < INFINITY) {
        size_t size = 0, count = 0;
        for (; value->text[size]; size++)
            count += (value->text[size] & 0xc0) != 0x80;
        v->budget -= (int64_t)size / 16;
        if (!bl_validate_count(v, node->length, value, (double)count, "character"))
            return false;
    }
    return !node->pattern || bl_validator_matches(v, node->regex, node->pattern, value->text) ||
           bl_validator_fail(v, "pattern", value, "must match the pattern %.120s, and \"%.80s\" does not.",
                             node->pattern, value->text);
}

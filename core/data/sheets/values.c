#include "data/sheets/values.h"

#include <limits.h>
#include <math.h>
#include <string.h>

typedef struct reading {
    const bl_csv *csv;
    const bl_csv_cell *cell;
    const bl_column *column;
    const char *text;
} reading;

bool bl_column_is_numeric(const bl_column *column) {
    return column->field->type != BL_TEXT && column->field->type != BL_CHOICE;
}

bl_cell_value bl_cell_value_of(const bl_json_value *value) {
    if (bl_json_is(value, BL_JSON_TRUE | BL_JSON_FALSE))
        return (bl_cell_value){.text = value->type == BL_JSON_TRUE ? "true" : "false"};
    return (bl_cell_value){false, !value, value ? value->text : NULL, value ? value->number : 0};
}

static bl_cell_value refuse(const reading *r, const char *code, const char *fault, const char *hint) {
    bl_report_at(r->csv->report, BL_ERROR, code, NULL, r->cell->offset, "\"%.80s\" under %.80s %s%s", r->text,
                 r->column->name, fault, hint);
    return (bl_cell_value){0};
}

/** Saving changes line ends, and in a code page turns each character that it lacks into one or two "?". */
static bool is_same_text(const reading *r, const char *old) {
    const char *text = r->text;
    if (!r->cell->was_quoted) {
        old = bl_text_trimmed(r->csv->report->arena, old);
        text = bl_text_trimmed(r->csv->report->arena, text);
    }
    for (const char *end = old + strlen(old);;) {
        old += strspn(old, "\r");
        text += strspn(text, "\r");
        uint32_t character;
        int size = *old ? bl_utf8_read(old, (size_t)(end - old), &character) : 0;
        if (!size)
            return !*old && !*text;
        if (strncmp(old, text, (size_t)size) == 0)
            text += size;
        else if (character > 0xff && *text == '?')
            text += character > 0xffff && text[1] == '?' ? 2 : 1;
        else
            return false;
        old += size;
    }
}

/** A spreadsheet may save only as many digits as it shows, which is ten. */
static bool is_same_number(double number, const bl_json_value *old) {
    if (!bl_json_is(old, BL_JSON_NUMBER))
        return false;
    double value = old->number, gap = fabs(number - value);
    return gap == 0 ||
           (value != floor(value) && gap <= fmax(5.1e-10, 5.1e-10 * fabs(value)) && gap < 1e-4 * fabs(value));
}

static bl_cell_value check_number(const reading *r, double number) {
    const bl_field *field = r->column->field;
    if ((field->type == BL_INTEGER || (field->rules & BL_TRUNCATED)) &&
        (number != floor(number) || fabs(number) > INT_MAX))
        return refuse(r, "wrong-type", "must be a whole number.", "");
    if ((field->rules & BL_POSITIVE) && number <= 0)
        return refuse(r, "out-of-range", "must be more than 0.", "");
    if ((field->rules & BL_NOT_NEGATIVE) && number < 0)
        return refuse(r, "out-of-range", "must be 0 or more.", "");
    return (bl_cell_value){true, .number = number};
}

static bl_cell_value read_number(const reading *r, const bl_json_value *old, char mark) {
    const char *text = bl_text_trimmed(r->csv->report->arena, r->text);
    double with_point = 0, with_comma = 0;
    bool has_point = bl_csv_number(text, '.', &with_point), has_comma = bl_csv_number(text, ',', &with_comma);
    if (!has_point && !has_comma)
        return refuse(r, "wrong-type", "is not a number.", " Give the cell a plain number format.");
    double number = has_point && (!has_comma || mark != ',') ? with_point : with_comma;
    /* Between commas, a point that nothing contradicts is a decimal point. */
    bool is_ambiguous =
        has_point && has_comma && with_point != with_comma && !mark && (r->csv->separator != ',' || strchr(text, ','));
    if (is_same_number(number, old) || (is_ambiguous && is_same_number(with_comma, old)))
        return (bl_cell_value){.number = old->number};
    if (is_ambiguous)
        return refuse(
            r, "ambiguous-number", "may have decimals or thousands.",
            " Write it without a thousands mark or with a fourth decimal, or set \"decimal\" to point or comma.");
    return check_number(r, number);
}

static bl_cell_value read_choice(const reading *r, const bl_json_value *old) {
    bl_names choices = bl_names_of(r->column->field->choices);
    for (int i = 0; i < choices.count; i++) {
        const char *choice = bl_names_at(choices, i);
        if (bl_csv_names_match(choice, r->text))
            return (bl_cell_value){!old || !bl_text_equal(old->text, choice), .text = choice};
    }
    const char *hint = bl_suggest(r->csv->report, choices, r->text);
    return refuse(r, "unknown-value", "is none of its choices.", hint);
}

bl_cell_value bl_cell_read(const bl_csv *csv, const bl_csv_cell *cell, const bl_column *column,
                           const bl_json_value *old, char mark) {
    static const char *const errors[] = {"#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#ERROR!", NULL};
    reading r = {csv, cell, column, bl_csv_unguarded(cell->text)};
    bool is_numeric = bl_column_is_numeric(column);
    if (bl_json_is(old, BL_JSON_STRING) ? is_same_text(&r, old->text)
                                        : bl_json_is(old, BL_JSON_TRUE | BL_JSON_FALSE) &&
                                              bl_csv_names_match(r.text, old->type == BL_JSON_TRUE ? "true" : "false"))
        return (bl_cell_value){.text = r.text};
    if (bl_text_is_blank(r.text))
        return (bl_cell_value){old != NULL, true};
    if (bl_names_find(bl_names_of(errors), cell->text) >= 0)
        return refuse(&r, "wrong-type", "is a formula's error.", "");
    if ((column->field->rules & BL_RETIRED) && !old)
        return refuse(&r, "retired-key", "would make the game refuse the file.", " Clear the cell.");
    if (is_numeric)
        return read_number(&r, old, mark);
    for (const char *const *usual = column->field->usual; usual && *usual; usual++)
        if (bl_text_is_same_word(*usual, r.text))
            return (bl_cell_value){!old || !bl_text_equal(old->text, *usual), .text = *usual};
    double number;
    if (bl_csv_number(r.text, mark == ',' ? ',' : '.', &number) && is_same_number(number, old))
        return (bl_cell_value){.number = number};
    return column->field->type == BL_CHOICE ? read_choice(&r, old) : (bl_cell_value){true, .text = r.text};
}

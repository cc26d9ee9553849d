/* Rows and cells. */
#include "data/sheets/csv.h"

#include "json/diagnostics.h"

#include <string.h>

/* As many columns as a spreadsheet has. */
enum { MOST_COLUMNS = 16384, MOST_TITLE_ROWS = 30 };

static const char separators[] = ",;\t|";

static bool refuse(bl_csv *csv, size_t offset, const char *message) {
    if (!csv->is_trial)
        bl_report_at(csv->report, BL_ERROR, "csv", NULL, offset, "%s", message);
    csv->at = csv->report->size;
    return false;
}

static bool ends_cell(const bl_csv *csv, char c) {
    return c == csv->separator || c == '\r' || c == '\n' || !c;
}

static bool read_quoted(bl_csv *csv, bl_csv_cell *cell) {
    const char *start = csv->report->text + csv->at + 1, *end = strchr(start, '"');
    while (end && end[1] == '"')
        end = strchr(end + 2, '"');
    if (!end)
        return refuse(csv, csv->at, "This quote is never closed.");
    char *text = bl_arena_take(csv->report->arena, (size_t)(end - start) + 1, 1);
    if (!text)
        return false;
    cell->text = text;
    for (const char *at = start; at < end; at += *at == '"' ? 2 : 1)
        if (*at != '\r' || at[1] != '\n')
            *text++ = *at;
    end += 1 + strspn(end + 1, " ");
    csv->at = (size_t)(end - csv->report->text);
    return ends_cell(csv, *end) ||
           refuse(csv, csv->at, "Text follows a closing quote. Double each quote inside a cell.");
}

static bool read_cell(bl_csv *csv, bl_csv_cell *cell) {
    const char *text = csv->report->text;
    csv->at += strspn(text + csv->at, " ");
    *cell = (bl_csv_cell){"", csv->at, text[csv->at] == '"'};
    if (cell->was_quoted)
        return read_quoted(csv, cell);
    while (!ends_cell(csv, text[csv->at]))
        csv->at++;
    if (csv->at == cell->offset)
        return true;
    const char *copy = bl_arena_copy(csv->report->arena, text + cell->offset, csv->at - cell->offset);
    if (copy)
        cell->text = bl_text_trimmed(csv->report->arena, copy);
    return copy != NULL;
}

static bool read_row(bl_csv *csv) {
    for (csv->count = 0;; csv->at++) {
        if (csv->count == MOST_COLUMNS)
            return refuse(csv, csv->at, "This row has more than 16384 cells.");
        if (csv->count == csv->room) {
            bl_csv_cell *cells = bl_arena_grow(csv->report->arena, csv->cells, csv->room, sizeof *cells);
            if (!cells)
                return false;
            csv->cells = cells;
            csv->room++;
        }
        if (!read_cell(csv, &csv->cells[csv->count++]))
            return false;
        if (csv->report->text[csv->at] != csv->separator)
            break;
    }
    csv->at += strspn(csv->report->text + csv->at, "\r\n");
    return true;
}

bool bl_csv_next(bl_csv *csv) {
    while (csv->at < csv->report->size && read_row(csv))
        for (int i = 0; i < csv->count; i++)
            if (!bl_text_is_blank(csv->cells[i].text))
                return true;
    return false;
}

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool bl_csv_names_match(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " _-\n");
        b += strspn(b, " _-\n");
        if (lower(*a) != lower(*b) || !*a)
            return !*a && !*b;
    }
}

static bool find_header(bl_csv *csv, const char *heading) {
    for (int row = 0; row < MOST_TITLE_ROWS && bl_csv_next(csv); row++)
        for (int i = 0; i < csv->count; i++)
            if (bl_csv_names_match(csv->cells[i].text, heading))
                return true;
    return false;
}

static void choose_separator(bl_csv *csv, const char *heading) {
    const char *text = csv->report->text + csv->at;
    size_t quotes = *text == '"';
    const char *given = text + quotes;
    if ((bl_text_starts_with(given, "sep=") || bl_text_starts_with(given, "SEP=")) && given[4] &&
        strchr(separators, given[4])) {
        csv->separator = given[4];
        csv->at += strcspn(text, "\r\n");
        return;
    }
    int most = 0;
    csv->separator = separators[0];
    for (const char *candidate = separators; *candidate; candidate++) {
        bl_csv trial = {csv->report, .separator = *candidate, .at = csv->at, .is_trial = true};
        if (find_header(&trial, heading) && trial.count > most) {
            most = trial.count;
            csv->separator = *candidate;
        }
    }
}

bool bl_csv_is_workbook(const char *bytes, size_t size) {
    return size > 3 && (memcmp(bytes, "PK\3\4", 4) == 0 || memcmp(bytes, "\xd0\xcf\x11\xe0", 4) == 0);
}

static bool take_text(bl_csv *csv, const char *bytes, size_t size) {
    bl_json *report = csv->report;
    report->text = bl_arena_copy(report->arena, bytes, size);
    if (!report->text)
        return false;
    if (bl_csv_is_workbook(bytes, size))
        return refuse(csv, 0, "This is a workbook. Save it as CSV UTF-8.");
    for (size_t at = 0; at < report->size;) {
        uint32_t character;
        int length = bl_utf8_read(report->text + at, report->size - at, &character);
        if (!length || !character)
            return refuse(csv, at, "This is not text. Save it as CSV UTF-8.");
        at += (size_t)length;
    }
    /* DOS's end-of-file mark. */
    if (report->size && report->text[report->size - 1] == '\x1a')
        ((char *)report->text)[--report->size] = '\0';
    for (size_t mark; (mark = bl_json_mark_size(report->text + csv->at, report->size - csv->at)) != 0;)
        csv->at += mark;
    return true;
}

bool bl_csv_open(bl_csv *csv, bl_json *report, const char *heading) {
    *csv = (bl_csv){report};
    if (!take_text(csv, report->text ? report->text : "", report->size))
        return false;
    choose_separator(csv, heading);
    if (find_header(csv, heading))
        return true;
    if (!report->error_count)
        bl_report(report, BL_ERROR, "csv", NULL, "No header has the column \"%s\". Start from an exported sheet.",
                  heading);
    return false;
}

/** CSV as spreadsheets save it. */
#ifndef BL_DATA_SHEETS_CSV_H
#define BL_DATA_SHEETS_CSV_H

#include "json/json.h"

typedef struct bl_csv_cell {
    const char *text; /**< Without its quotes. One that had none is without the white space around it. */
    size_t offset;    /**< In the report's text. */
    bool was_quoted;
} bl_csv_cell;

typedef struct bl_csv {
    bl_json *report; /**< Has the text as UTF-8, and takes the faults. */
    char separator;
    size_t at;
    bool is_trial;      /**< Faults are not reported. */
    bl_csv_cell *cells; /**< Of the row that was last read, until the next. Their texts last. */
    int count, room;
} bl_csv;

/**
 * Reads up to and including the header: the first row with a cell that is named `heading`. The separator is what a
 * "sep=" line says, or else whichever gives such a row. False after a fault. `report` starts with the sheet as its
 * text, in UTF-8.
 */
bool bl_csv_open(bl_csv *csv, bl_json *report, const char *heading);

/** True for the bytes of an .xlsx, .ods or .xls file, which are no text in any encoding. */
bool bl_csv_is_workbook(const char *bytes, size_t size);

/** Reads the next row that is not blank. False at the end, and after a fault. */
bool bl_csv_next(bl_csv *csv);

/** True when two names differ only in letter case, spaces, "_" and "-". */
bool bl_csv_names_match(const char *a, const char *b);

/** Appends a text so that a spreadsheet takes it for no formula, number, date or truth value. */
void bl_csv_write_text(bl_buffer *out, const char *text);

/** The text that such a cell stands for, whether or not the spreadsheet kept what guarded it. */
const char *bl_csv_unguarded(const char *cell);

/** Reads a number with `mark` before its decimals, and the other mark, a space or "'" between its thousands. */
bool bl_csv_number(const char *cell, char mark, double *value);

#endif

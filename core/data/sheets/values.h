/** What a cell means for the value that a document has in its place. */
#ifndef BL_DATA_SHEETS_VALUES_H
#define BL_DATA_SHEETS_VALUES_H

#include "data/sheets/columns.h"
#include "data/sheets/csv.h"

typedef struct bl_cell_value {
    bool is_changed; /**< When not, the rest says what is there. */
    bool is_blank;
    const char *text; /**< NULL for a number. */
    double number;
} bl_cell_value;

bool bl_column_is_numeric(const bl_column *column);

/** A value from bl_column_value(), as an unchanged cell. */
bl_cell_value bl_cell_value_of(const bl_json_value *value);

/** `old` is from bl_column_value(), and `mark` is the sheet's decimal mark or 0. A fault is reported, and no change. */
bl_cell_value bl_cell_read(const bl_csv *csv, const bl_csv_cell *cell, const bl_column *column,
                           const bl_json_value *old, char mark);

#endif

/** The rows that people add to a sheet for themselves, which are no weapon and no model. */
#ifndef BL_DATA_SHEETS_ASIDES_H
#define BL_DATA_SHEETS_ASIDES_H

#include "data/sheets/columns.h"
#include "data/sheets/csv.h"

/** Start from all zero, with the first three set and room in `sums` for each column. */
typedef struct bl_asides {
    bl_columns columns;
    const int *places; /**< For each column, its place in a row, or -1. */
    double *sums;      /**< Of the rows so far. */
    int row_count;
} bl_asides;

/**
 * Call it for each row in turn. Gives "units" or "totals" for a row of those, else NULL. A row whose key `is_known` to
 * the document is never one.
 */
const char *bl_aside_in(bl_asides *asides, const bl_csv *csv, const char *key, bool is_known, char mark);

#endif

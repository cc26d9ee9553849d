/**
 * An export's last column says what each row held then, so that an import can tell a cell that was edited from one that
 * has merely grown old. Its heading has a hash of the document. A row's stamp is a hash of its key and then, for each
 * value, one of the column's name and one of the value. All are in letters, which no spreadsheet takes for a number.
 */
#ifndef BL_DATA_SHEETS_STAMPS_H
#define BL_DATA_SHEETS_STAMPS_H

#include "data/sheets/values.h"

/** How the heading starts. The 1 is the stamps' version. Any other heading with a # makes a column of notes. */
#define BL_STAMP_HEADING "# as exported 1"

void bl_stamp_write_heading(bl_buffer *out, const bl_json *document);

/** True when the sheet with this heading was exported from the document as it is now. */
bool bl_stamp_heading_is_current(const char *heading, const bl_json *document);

void bl_stamp_write(bl_buffer *out, bl_columns columns, const bl_json_value *row);

/** False for a damaged stamp, and for one that was copied from another row. */
bool bl_stamp_is_for(const char *stamp, const char *key);

/** True when the row was exported with this value in this column. */
bool bl_stamp_has(const char *stamp, const bl_column *column, bl_cell_value value);

#endif

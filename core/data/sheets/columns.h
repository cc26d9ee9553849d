/** A sheet's columns, which come from the kind's table of fields. */
#ifndef BL_DATA_SHEETS_COLUMNS_H
#define BL_DATA_SHEETS_COLUMNS_H

#include "base/table.h"
#include "data/documents/kind.h"

enum { BL_COLUMN_DEPTH = 4 };

typedef struct bl_column {
    const char *name;                  /**< Such as "mass", "size.x" or "sound.soundsMap.start". */
    const char *keys[BL_COLUMN_DEPTH]; /**< From a row's object to the value. */
    int depth;
    const bl_field *field;
    int component; /**< Of a vector, whose three columns are together. */
} bl_column;

typedef struct bl_columns {
    bl_column *items; /**< Those of one object are together. */
    int count;
} bl_columns;

/** A map has a column for each of `names` that fits it, or with no names for each key that a row has in it. */
bl_columns bl_sheet_columns(bl_call *call, bl_names names);

/** What a cell shows: a string, a number, true or false. Else NULL. */
const bl_json_value *bl_column_value(const bl_column *column, const bl_json_value *row);

/** Gives '.', ',', or 0 when the call doesn't say. False, with its failure set, for anything else. */
bool bl_sheet_decimal_mark(bl_call *call, char *mark);

#endif

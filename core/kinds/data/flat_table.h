/**
 * A data file's table as the sheets of core/data take one: an object of rows by key, each with only texts and numbers.
 * A nested object's members become columns such as "stats.hp", and a list is its JSON in one cell.
 */
#ifndef BL_KINDS_DATA_FLAT_TABLE_H
#define BL_KINDS_DATA_FLAT_TABLE_H

#include "data/documents/document.h"
#include "kinds/data/rows.h"

enum { BL_DEEPEST_FLAT_COLUMN = 4 };

typedef struct bl_flat_column {
    const char *keys[BL_DEEPEST_FLAT_COLUMN]; /**< From a row to the value. */
    int depth;
    unsigned types;
    bool is_required;
} bl_flat_column;

typedef struct bl_flat_table {
    bl_rows rows;
    bl_table by_key; /**< The rows of the data file. */
    bool has_numeric_keys;
    bl_flat_column *columns; /**< One for each field of `shape`. Those of one object are together. */
    bl_shape shape;
    bl_kind kind;
    bl_document document; /**< Only its text, its tree, its path and its kind are set. */
} bl_flat_table;

/** Lasts as long as the call's arena. Returns NULL, with the call's failure set, for a file that is no table. */
bl_flat_table *bl_flat_table_make(bl_call *call);

#endif

/** Documents that are an object of like objects, as a sheet with a row for each. See docs/spreadsheets.md. */
#ifndef BL_DATA_SHEETS_SHEET_H
#define BL_DATA_SHEETS_SHEET_H

#include "data/documents/kind.h"

#define BL_CSV_TYPE "text/csv; charset=utf-8"

/** Replies with CSV. The parameter `decimal` is "point" or "comma". */
bl_outcome bl_sheet_export(bl_call *call);

/** These read the request's text and reply with a JSON Patch. The second also removes what has no row. */
bl_outcome bl_sheet_update(bl_call *call);
bl_outcome bl_sheet_replace(bl_call *call);

/* The rows for the tables of a kind that has a `sheet_key`. */
// clang-format off
#define BL_SHEET_OPERATIONS {"GET", "csv", BL_FOR_TOOLS(bl_sheet_export), .media_type = BL_CSV_TYPE}
#define BL_SHEET_EDITS {"PATCH", "csv", bl_sheet_update, .media_type = BL_CSV_TYPE}, {"PUT", "csv", bl_sheet_replace, .media_type = BL_CSV_TYPE}
// clang-format on

#endif

/** Collecting diagnostics about a text, and writing them out. */
#ifndef BL_JSON_DIAGNOSTICS_H
#define BL_JSON_DIAGNOSTICS_H

#include "json/json.h"

/** Reports at a value. With NULL for `node`, at the start of the text. */
void bl_report(bl_json *json, bl_severity severity, const char *code, const bl_json_value *node, const char *format,
               ...) BL_PRINTF(5, 6);

/** Reports at a byte of the text. `node` gives the pointer. */
void bl_report_at(bl_json *json, bl_severity severity, const char *code, const bl_json_value *node, size_t offset,
                  const char *format, ...) BL_PRINTF(6, 7);

/** Says of the warning that was just reported that a part is left out for it. */
void bl_mark_left_out(bl_json *json);

/**
 * Warns that the format's own program would refuse the file. `mend` has the operations of a JSON Patch that put it
 * right, and is "" when saving the file does.
 */
void bl_report_refusal(bl_json *json, const char *code, const bl_json_value *node, const char *mend, const char *format,
                       ...) BL_PRINTF(5, 6);

/** Operations for that: one that removes a member, and one that gives it another key. */
const char *bl_mend_by_removing(bl_arena *arena, const bl_json_value *member);
const char *bl_mend_by_renaming(bl_arena *arena, const bl_json_value *member, const char *key);

/** The value of `key` in `object` when it is there, else the object: where to report a fault in that field. */
const bl_json_value *bl_field_place(const bl_json_value *object, const char *key);

/** ` Did you mean "bounce"?`, to end a message with, or "" when no name is near. */
const char *bl_suggest(bl_json *json, bl_names names, const char *word);

/** Sorts the diagnostics by their place and gives each its line and column. Call it after the last report. */
void bl_diagnostics_finish(bl_json *json);

/** The first diagnostic of this severity, or NULL. */
const bl_diagnostic *bl_diagnostics_first(const bl_json *json, bl_severity severity);

/** Writes each diagnostic as an item of the JSON array that `out` has open. `path` may be NULL. */
void bl_diagnostics_write(bl_buffer *out, const bl_json *json, const char *path);

#endif

/* A sheet, as a JSON Patch of just the values that differ. */
#include "base/number.h"
#include "data/documents/document.h"
#include "data/sheets/asides.h"
#include "data/sheets/sheet.h"
#include "data/sheets/stamps.h"
#include "json/writer.h"

#include <string.h>

enum { MOST_FAULTS = 200 };

typedef struct import {
    bl_call *call;
    bl_json *report;
    bl_arena *arena;
    bl_buffer *out;
    const bl_kind *kind;
    bl_csv csv;
    char mark;
    bl_columns columns;
    int *places; /**< For each column, its place in a row, or -1. */
    int key_place, width;
    int stamp_place; /**< -1 unless the sheet is an export, and the document has changed since. */
    bl_asides asides;
    bl_table entries, seen; /**< By key: the document's rows, and the sheet's. */

    /* The row that is being read. */
    const char *key;
    const bl_json_value *entry; /**< NULL for a new one. */
    const char *stamp;          /**< NULL unless it is an old export of this very row. */
    /** While an operation adds an object: the column last put in it, and the depths of its first and last open objects.
     */
    const bl_column *open;
    int open_from, open_to;
} import;

static bool has_cell(const import *in, int place) {
    return place >= 0 && place < in->csv.count;
}

static void place_column(import *in, const char *name, int place) {
    bl_names known = BL_NAMES(in->columns.items, in->columns.count, name);
    int index = bl_names_find(known, name);
    for (int i = 0; index < 0 && i < known.count; i++)
        if (bl_csv_names_match(name, in->columns.items[i].name))
            index = i;
    int *own = bl_csv_names_match(name, in->kind->sheet_key) ? &in->key_place : index >= 0 ? &in->places[index] : NULL;
    size_t offset = in->csv.cells[place].offset;
    const char *hint = own ? "" : bl_suggest(in->report, known, name);
    if (!own && *hint)
        bl_report_at(in->report, BL_ERROR, "unknown-key", NULL, offset,
                     "There is no column \"%.80s\".%s If it has notes, start its name with #.", name, hint);
    else if (!own)
        bl_report_at(in->report, BL_WARNING, "passed-over", NULL, offset,
                     "The column \"%.80s\" is no field of this file, and is passed over.", name);
    else if (*own >= 0)
        bl_report_at(in->report, BL_ERROR, "repeated-key", NULL, offset, "The column \"%.80s\" is there twice.", name);
    else
        *own = place;
}

static bool read_header(import *in) {
    in->width = in->csv.count;
    const char **names = bl_arena_take(in->arena, (size_t)in->width, sizeof *names);
    if (!names)
        return false;
    for (int i = 0; i < in->width; i++)
        names[i] = bl_text_trimmed(in->arena, in->csv.cells[i].text);
    in->columns = bl_sheet_columns(in->call, (bl_names){names, in->width, sizeof *names});
    in->places = bl_arena_take(in->arena, (size_t)in->columns.count, sizeof *in->places);
    in->asides =
        (bl_asides){in->columns, in->places, bl_arena_take(in->arena, (size_t)in->columns.count, sizeof(double))};
    if (in->arena->failed)
        return false;
    in->key_place = in->stamp_place = -1;
    for (int i = 0; i < in->columns.count; i++)
        in->places[i] = -1;
    for (int i = 0; i < in->width && in->report->error_count < MOST_FAULTS; i++) {
        if (*names[i] && *names[i] != '#')
            place_column(in, names[i], i);
        else if (in->stamp_place < 0 && bl_text_starts_with(names[i], BL_STAMP_HEADING " "))
            in->stamp_place = i;
    }
    if (in->stamp_place >= 0 && bl_stamp_heading_is_current(names[in->stamp_place], &in->call->document->json))
        in->stamp_place = -1;
    return !in->report->error_count;
}

/** The decimal mark that the sheet's numbers use, or 0 when they don't show one or disagree. */
static char find_mark(const import *in) {
    bl_csv trial = {in->report, .separator = in->csv.separator, .at = in->csv.at, .is_trial = true};
    bool has_point = false, has_comma = false;
    while (bl_csv_next(&trial)) {
        for (int i = 0; i < in->columns.count; i++) {
            int place = in->places[i];
            if (place < 0 || place >= trial.count || !bl_column_is_numeric(&in->columns.items[i]))
                continue;
            double value;
            bool with_point = bl_csv_number(trial.cells[place].text, '.', &value);
            bool with_comma = bl_csv_number(trial.cells[place].text, ',', &value);
            has_point |= with_point && !with_comma;
            has_comma |= with_comma && !with_point;
        }
    }
    return (char)(has_point == has_comma ? '\0' : has_point ? '.' : ',');
}

static void close_objects(import *in, int depth) {
    for (; in->open && in->open_to > depth; in->open_to--)
        bl_write_object_end(in->out);
    if (in->open && depth < in->open_from) {
        bl_write_object_end(in->out);
        in->open = NULL;
    }
}

/** Starts an operation on what the first `depth` keys of the column lead to, or on an item of that. */
static void start_operation(import *in, const char *operation, const bl_column *column, int depth, int item) {
    close_objects(in, in->open_from - 1);
    bl_buffer pointer = {.allocator = in->arena->allocator};
    bl_pointer_add_key(&pointer, in->key);
    for (int i = 0; i < depth; i++)
        bl_pointer_add_key(&pointer, column->keys[i]);
    if (item >= 0)
        bl_buffer_print(&pointer, "/%d", item);
    bl_write_operation(in->out, operation, bl_buffer_text(&pointer));
    in->out->failed |= pointer.failed;
    bl_buffer_free(&pointer);
}

/** Gets ready for a column's value, and gives the key to write it under. A new object is added whole, for its layout.
 */
static const char *start_value(import *in, const bl_column *column) {
    int shared = 0, missing = 0;
    while (in->open && shared < in->open_to && shared < column->depth - 1 &&
           strcmp(in->open->keys[shared], column->keys[shared]) == 0)
        shared++;
    if (in->open && shared >= in->open_from) {
        close_objects(in, shared);
    } else {
        while (missing < column->depth && bl_json_is(bl_json_follow(in->entry, column->keys, missing), BL_JSON_OBJECT))
            missing++;
        start_operation(in, "add", column, missing, -1);
        if (missing == column->depth)
            return "value";
        bl_write_object(in->out, "value");
        in->open_from = in->open_to = missing;
    }
    for (in->open = column; in->open_to < column->depth - 1; in->open_to++)
        bl_write_object(in->out, column->keys[in->open_to]);
    return column->keys[column->depth - 1];
}

static void write_value(import *in, const char *key, bl_cell_value value) {
    if (value.text)
        bl_write_text(in->out, key, value.text);
    else
        bl_write_number(in->out, key, value.number);
}

static void set(import *in, const bl_column *column, const bl_cell_value *values, int count) {
    if (values[0].is_blank) {
        start_operation(in, "remove", column, column->depth, -1);
    } else if (count == 1) {
        write_value(in, start_value(in, column), values[0]);
    } else {
        bl_write_array(in->out, start_value(in, column));
        for (int i = 0; i < count; i++)
            write_value(in, NULL, values[i]);
        bl_write_array_end(in->out);
    }
    if (!in->open)
        bl_write_object_end(in->out);
}

static bl_cell_value read_cell(import *in, const bl_csv_cell *cell, const bl_column *column, const bl_json_value *old) {
    bl_cell_value value = bl_cell_read(&in->csv, cell, column, old, in->mark);
    if (!value.is_changed || !in->stamp || !bl_stamp_has(in->stamp, column, value) ||
        bl_stamp_has(in->stamp, column, bl_cell_value_of(old)))
        return value;
    if (in->entry)
        bl_report_at(in->report, BL_INFO, "old-cell", NULL, cell->offset,
                     "%.80s: %.80s has changed since this sheet was exported, and keeps its newer value.", in->key,
                     column->name);
    return bl_cell_value_of(old);
}

static bl_cell_value read_value(import *in, int index) {
    const bl_column *column = &in->columns.items[index];
    const bl_json_value *old = bl_column_value(column, in->entry);
    if (has_cell(in, in->places[index]))
        return read_cell(in, &in->csv.cells[in->places[index]], column, old);
    if (old && in->places[index] >= 0)
        bl_report_at(in->report, BL_ERROR, "csv", NULL, in->csv.cells[in->csv.count - 1].offset,
                     "This row ends before its %.80s. If the file is whole, add separators up to the last column.",
                     column->name);
    return bl_cell_value_of(old);
}

/** Returns whether the field has changed. */
static bool read_field(import *in, int index) {
    const bl_column *column = &in->columns.items[index];
    int count = column->field->type == BL_VECTOR ? 3 : 1, blank_count = 0, faults = in->report->error_count;
    bl_cell_value values[3];
    bool is_changed = false;
    for (int i = 0; i < count; i++) {
        values[i] = read_value(in, index + i);
        is_changed |= values[i].is_changed;
        blank_count += values[i].is_blank;
    }
    if (!is_changed || in->report->error_count > faults)
        return false;
    if (blank_count && blank_count < count)
        bl_report_at(in->report, BL_ERROR, "missing", NULL, in->csv.cells[in->key_place].offset,
                     "Give all three numbers of this row's %s, or none.", column->field->name);
    else
        set(in, column, values, count);
    return true;
}

/** A spreadsheet writes the id 007 as 7, and may write 1946 as 1,946.00. */
static const char *plain_key(const import *in, const char *key) {
    double id;
    bool is_id = in->kind->numeric_key_code && bl_csv_number(key, in->mark == ',' ? ',' : '.', &id) &&
                 id >= INT32_MIN && id <= INT32_MAX && id == (int32_t)id;
    return is_id ? bl_arena_print(in->arena, "%d", (int32_t)id) : NULL;
}

static bool refuse_row(import *in, size_t offset, const char *code, const char *message) {
    bl_report_at(in->report, BL_ERROR, code, NULL, offset, "%s", message);
    return false;
}

static bool find_entry(import *in, const bl_csv_cell *cell) {
    const char *key = bl_csv_unguarded(cell->text), *trimmed = bl_text_trimmed(in->arena, key);
    const char *id = plain_key(in, trimmed);
    in->entry = bl_table_get(&in->entries, key);
    if (!in->entry)
        in->entry = bl_table_get(&in->entries, id ? id : trimmed);
    in->key = in->entry ? in->entry->key : id ? id : trimmed;
    if (!in->entry && in->kind->numeric_key_code && !id)
        return refuse_row(in, cell->offset, in->kind->numeric_key_code,
                          bl_arena_print(in->arena, "The id \"%.80s\" is not a whole number.", key));
    return !bl_table_claim(&in->seen, in->key, in->key) ||
           refuse_row(in, cell->offset, "repeated-key", bl_arena_print(in->arena, "\"%.80s\" has a row already.", key));
}

/** Even blank cells beyond the header are a fault between commas, where a decimal comma may have pushed them there. */
static bool fits_header(import *in) {
    for (int i = in->width; i < in->csv.count; i++)
        if (*in->csv.cells[i].text || in->csv.separator == ',')
            return refuse_row(
                in, in->csv.cells[i].offset, "csv",
                "This row has more cells than the header. Put quotes around a cell that has the separator.");
    return true;
}

static bool is_aside(import *in, const char *key) {
    const char *aside =
        bl_aside_in(&in->asides, &in->csv, key, bl_table_get(&in->entries, key) || plain_key(in, key), in->mark);
    if (aside)
        bl_report_at(in->report, BL_WARNING, "passed-over", NULL, in->csv.cells->offset,
                     "The row \"%.80s\" has %s, and is passed over.", key, aside);
    return aside != NULL;
}

static void read_row(import *in) {
    const bl_csv_cell *first = in->csv.cells, *key = has_cell(in, in->key_place) ? &first[in->key_place] : first;
    bool is_note = *key->text == '#' && !bl_table_get(&in->entries, key->text);
    if (is_note || !fits_header(in) || is_aside(in, has_cell(in, in->key_place) ? key->text : ""))
        return;
    if (!has_cell(in, in->key_place) || bl_text_is_blank(key->text)) {
        for (int i = 0; i < in->columns.count; i++) {
            if (has_cell(in, in->places[i]) && !bl_text_is_blank(first[in->places[i]].text)) {
                refuse_row(in, first->offset, "missing",
                           bl_arena_print(in->arena, "This row has no %s.", in->kind->sheet_key));
                return;
            }
        }
        return;
    }
    int faults = in->report->error_count;
    if (!find_entry(in, key))
        return;
    in->stamp = has_cell(in, in->stamp_place) ? first[in->stamp_place].text : NULL;
    in->stamp = in->stamp && bl_stamp_is_for(in->stamp, in->key) ? in->stamp : NULL;
    bool is_changed = false;
    for (int i = 0; i < in->columns.count; i++)
        if (in->columns.items[i].component == 0)
            is_changed |= read_field(in, i);
    close_objects(in, in->open_from - 1);
    if (!in->entry && in->stamp && is_changed)
        refuse_row(in, key->offset, "old-sheet",
                   "This row has been removed since the sheet was exported. To add it again, clear its last cell.");
    else if (!in->entry && in->stamp)
        bl_report_at(in->report, BL_INFO, "old-cell", NULL, key->offset,
                     "%.80s has been removed since this sheet was exported, and is not added again.", in->key);
    else if (!in->entry && !is_changed && in->report->error_count == faults)
        refuse_row(in, key->offset, "missing", "This new row has no values. If it is a note, start it with #.");
}

static void list_entries(import *in) {
    const bl_json_value *root = in->call->document->json.root;
    BL_JSON_EACH (entry, root)
        if (!entry->repeated)
            bl_table_claim(&in->entries, entry->key, entry);
    BL_JSON_EACH (entry, root) {
        const char *id = plain_key(in, entry->key);
        bl_table_claim(&in->entries, id ? id : bl_text_trimmed(in->arena, entry->key), entry);
    }
}

static void remove_unlisted(import *in) {
    if (!in->seen.count && !in->report->error_count)
        refuse_row(in, 0, "missing", "The sheet has no rows, so it would leave nothing.");
    BL_JSON_EACH (entry, in->call->document->json.root) {
        in->key = entry->key;
        if (bl_table_claim(&in->seen, in->key, in->key))
            continue;
        if (in->stamp_place >= 0) {
            refuse_row(in, 0, "old-sheet",
                       bl_arena_print(in->arena,
                                      "The file has changed since this sheet was exported, so \"%.80s\" may be newer "
                                      "than the sheet. Export it again to remove rows.",
                                      in->key));
            return;
        }
        start_operation(in, "remove", NULL, 0, -1);
        bl_write_object_end(in->out);
    }
}

static bl_outcome run(bl_call *call, bool removes_unlisted) {
    bl_json *report = call->request->json;
import in = {call, report, report->arena, call->reply, call->document->kind, .entries = {report->arena }, .seen = { report->arena } };
    if (!bl_sheet_decimal_mark(call, &in.mark) || !bl_csv_open(&in.csv, report, in.kind->sheet_key) ||
        !read_header(&in))
        return BL_REFUSED;
    if (!in.mark)
        in.mark = find_mark(&in);
    list_entries(&in);
    in.out->limit = call->request->limits.reply;
    bl_write_array(in.out, NULL);
    while (report->error_count < MOST_FAULTS && !in.out->failed && bl_csv_next(&in.csv))
        read_row(&in);
    if (removes_unlisted)
        remove_unlisted(&in);
    bl_write_array_end(in.out);
    return report->error_count || in.arena->failed ? BL_REFUSED : bl_call_end(call, "Import the sheet in parts.");
}

bl_outcome bl_sheet_update(bl_call *call) {
    return run(call, false);
}

bl_outcome bl_sheet_replace(bl_call *call) {
    return run(call, true);
}

#include "base/number.h"
#include "data/documents/document.h"
#include "data/sheets/columns.h"
#include "data/sheets/csv.h"
#include "data/sheets/sheet.h"
#include "data/sheets/stamps.h"

#include <string.h>

static void write_value(bl_buffer *out, const bl_json_value *value, char mark) {
    if (bl_json_is(value, BL_JSON_STRING)) {
        bl_csv_write_text(out, value->text);
    } else if (bl_json_is(value, BL_JSON_NUMBER)) {
        size_t start = out->size;
        bl_number_print(out, value->number);
        for (size_t i = start; i < out->size; i++)
            if (out->bytes[i] == '.')
                out->bytes[i] = mark;
    } else if (value) {
        bl_buffer_add(out, value->type == BL_JSON_TRUE ? "true" : "false");
    }
}

/** A whole number that a spreadsheet gives back as it is needs no guard. */
static void write_key(bl_buffer *out, const char *key) {
    const char *digits = key + (*key == '-');
    size_t size = strlen(digits);
    if (size >= 1 && size <= 10 && strspn(digits, "0123456789") == size && (*digits != '0' || strcmp(key, "0") == 0))
        bl_buffer_add(out, key);
    else
        bl_csv_write_text(out, key);
}

bl_outcome bl_sheet_export(bl_call *call) {
    bl_buffer *out = call->reply;
    char mark;
    if (!bl_sheet_decimal_mark(call, &mark))
        return BL_REFUSED;
    char separator = mark == ',' ? ';' : ',';
    bl_columns columns = bl_sheet_columns(call, (bl_names){0});
    out->limit = call->request->limits.reply;
    /* Excel takes a file for UTF-8 only by this mark. */
    bl_buffer_print(out, "\xef\xbb\xbf%s", call->document->kind->sheet_key);
    for (int i = 0; i < columns.count; i++) {
        bl_buffer_add_byte(out, separator);
        bl_csv_write_text(out, columns.items[i].name);
    }
    bl_buffer_add_byte(out, separator);
    bl_stamp_write_heading(out, &call->document->json);
    bl_buffer_add(out, "\r\n");
    BL_JSON_EACH (row, call->document->json.root) {
        if (row->repeated || out->failed)
            continue;
        write_key(out, row->key);
        for (int i = 0; i < columns.count; i++) {
            bl_buffer_add_byte(out, separator);
            write_value(out, bl_column_value(&columns.items[i], row), mark == ',' ? ',' : '.');
        }
        bl_buffer_add_byte(out, separator);
        bl_stamp_write(out, columns, row);
        bl_buffer_add(out, "\r\n");
    }
    out->failed |= call->request->json->arena->failed;
    return bl_call_end(call, "Split the file.");
}

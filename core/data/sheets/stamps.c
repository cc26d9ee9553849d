#include "data/sheets/stamps.h"

#include "base/hash.h"

#include <math.h>
#include <string.h>

/* Letters in each sort of hash. A letter has four bits. */
enum { DOCUMENT_SIZE = 12, KEY_SIZE = 6, COLUMN_SIZE = 5, VALUE_SIZE = 6, PAIR_SIZE = COLUMN_SIZE + VALUE_SIZE };

typedef struct letters {
    char text[17];
} letters;

/** Consonants, so that they spell no word and no month. */
static letters spell(uint64_t hash) {
    letters spelled = {{0}};
    for (int i = 0; i < 16; i++, hash >>= 4)
        spelled.text[i] = "bcdfghjklmnqrsvz"[hash & 15];
    return spelled;
}

static letters of_text(const char *text) {
    return spell(bl_hash_bytes(0, text, strlen(text)));
}

/** A number is rounded to about eight digits, since a spreadsheet may save only ten. */
static letters of_value(bl_cell_value value) {
    if (value.text)
        return of_text(value.text);
    int exponent;
    double fraction = isfinite(value.number) ? frexp(value.number, &exponent) : frexp(0, &exponent);
    return spell(bl_hash_combine((uint64_t)llround(fraction * 0x1p26), (uint64_t)exponent));
}

static letters of_document(const bl_json *document) {
    return spell(bl_hash_bytes(0, document->text, document->size));
}

void bl_stamp_write_heading(bl_buffer *out, const bl_json *document) {
    bl_buffer_print(out, BL_STAMP_HEADING " %.*s", DOCUMENT_SIZE, of_document(document).text);
}

bool bl_stamp_heading_is_current(const char *heading, const bl_json *document) {
    return strncmp(heading + strlen(BL_STAMP_HEADING " "), of_document(document).text, DOCUMENT_SIZE) == 0;
}

void bl_stamp_write(bl_buffer *out, bl_columns columns, const bl_json_value *row) {
    bl_buffer_append(out, of_text(row->key).text, KEY_SIZE);
    for (const bl_column *column = columns.items; column < columns.items + columns.count; column++) {
        bl_cell_value value = bl_cell_value_of(bl_column_value(column, row));
        if (!value.is_blank) {
            bl_buffer_append(out, of_text(column->name).text, COLUMN_SIZE);
            bl_buffer_append(out, of_value(value).text, VALUE_SIZE);
        }
    }
}

bool bl_stamp_is_for(const char *stamp, const char *key) {
    return strncmp(stamp, of_text(key).text, KEY_SIZE) == 0 && (strlen(stamp) - KEY_SIZE) % PAIR_SIZE == 0;
}

bool bl_stamp_has(const char *stamp, const bl_column *column, bl_cell_value value) {
    letters name = of_text(column->name);
    for (const char *pair = stamp + KEY_SIZE; *pair; pair += PAIR_SIZE)
        if (memcmp(pair, name.text, COLUMN_SIZE) == 0)
            return !value.is_blank && memcmp(pair + COLUMN_SIZE, of_value(value).text, VALUE_SIZE) == 0;
    return value.is_blank;
}

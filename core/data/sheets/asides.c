#include "data/sheets/asides.h"

#include "data/sheets/values.h"

#include <math.h>
#include <string.h>

typedef struct tally {
    int texts;   /**< Filled cells in columns of text. */
    int words;   /**< Cells with no number in columns of numbers. */
    int numbers; /**< Those with one, */
    int sums;    /**< and of those, the ones that are the sum of their column so far, other than 0. */
} tally;

static const char *cell_at(const bl_asides *asides, const bl_csv *csv, int column) {
    int place = asides->places[column];
    return place >= 0 && place < csv->count ? csv->cells[place].text : "";
}

static bool number_at(const bl_asides *asides, const bl_csv *csv, int column, char mark, double *number) {
    return bl_column_is_numeric(&asides->columns.items[column]) &&
           bl_csv_number(cell_at(asides, csv, column), mark == ',' ? ',' : '.', number);
}

static tally count_cells(const bl_asides *asides, const bl_csv *csv, char mark) {
    tally found = {0};
    for (int i = 0; i < asides->columns.count; i++) {
        double number;
        if (number_at(asides, csv, i, mark, &number)) {
            found.numbers += number != 0 || asides->sums[i] != 0;
            found.sums += number != 0 && fabs(number - asides->sums[i]) <= 1e-6 * fabs(number);
        } else if (!bl_text_is_blank(cell_at(asides, csv, i))) {
            *(bl_column_is_numeric(&asides->columns.items[i]) ? &found.words : &found.texts) += 1;
        }
    }
    return found;
}

static bool is_among(const char *key, const char *const *names) {
    while (*names && !bl_csv_names_match(key, *names))
        names++;
    return *names != NULL;
}

const char *bl_aside_in(bl_asides *asides, const bl_csv *csv, const char *key, bool is_known, char mark) {
    static const char *const unit_names[] = {"", "unit", "units", NULL};
    static const char *const total_names[] = {"total", "total:",  "totals", "grand total", "subtotal",
                                              "sum",   "average", "mean",   NULL};
    tally found = count_cells(asides, csv, mark);
    bool is_bracketed = *key && strchr("([", *key);
    if (!is_known && !asides->row_count && found.words && !found.numbers && (is_bracketed || is_among(key, unit_names)))
        return "units";
    /* In any language, a row of totals shows itself by its numbers. */
    bool adds_up = asides->row_count > 1 && found.sums > 1 && found.sums == found.numbers;
    if (!is_known && asides->row_count && !found.texts && (adds_up || is_among(key, total_names)))
        return "totals";
    for (int i = 0; i < asides->columns.count; i++) {
        double number;
        asides->sums[i] += number_at(asides, csv, i, mark, &number) ? number : 0;
    }
    asides->row_count++;
    return NULL;
}

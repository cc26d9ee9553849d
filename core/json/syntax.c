#include "json/syntax.h"

const bl_syntax bl_commented_json = {.has_comments = true, .has_trailing_commas = true};

const bl_syntax bl_javascript_json = {.repeats = BL_LAST_COUNTS, .needs_utf8 = true};

const bl_syntax bl_libgdx_json = {
    .has_comments = true,
    .has_trailing_commas = true,
    .has_loose_numbers = true,
    .has_raw_controls = true,
    .line_end_separates = true,
    .key_ends = ":",
    .text_ends = ",]}",
    .repeats = BL_LAST_COUNTS,
    .numbers_are_text = true,
    .needs_utf8 = true,
    .refuses_mark = true,
    .refuses_strangers = true,
};

const bl_syntax bl_org_json = {
    .has_trailing_commas = true,
    .has_single_quotes = true,
    .has_loose_numbers = true,
    .has_raw_controls = true,
    .semicolon_separates = true,
    .key_ends = ",:]}/\\\"[{;=#",
    .text_ends = ",:]}/\\\"[{;=#",
    .repeats = BL_REPEAT_STOPS_GAME,
    .numbers_are_text = true,
    .needs_utf8 = true,
    .refuses_mark = true,
};

const bl_syntax bl_3dandreas_json = {.has_raw_controls = true, .repeats = BL_LAST_COUNTS_BELOW_TOP, .needs_utf8 = true};

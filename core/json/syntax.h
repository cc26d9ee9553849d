/** What each program takes for JSON. A document is read as the program that owns its format reads it. */
#ifndef BL_JSON_SYNTAX_H
#define BL_JSON_SYNTAX_H

#include <stdbool.h>

/** Which value counts when an object has a key twice. */
typedef enum bl_repeat_rule {
    BL_FIRST_COUNTS,
    BL_LAST_COUNTS,
    BL_LAST_COUNTS_BELOW_TOP, /**< In the outermost object the first does, or the first that is sound. */
    BL_REPEAT_STOPS_GAME      /**< The owner refuses the file. Here the first counts. */
} bl_repeat_rule;

/** All zero is strict JSON. */
typedef struct bl_syntax {
    bool has_comments; /**< Both of C's forms. */
    bool has_trailing_commas;
    bool has_single_quotes;
    bool has_loose_numbers;  /**< 01, +1, .5 and 5. */
    bool has_raw_controls;   /**< A tab or another control character between quotes. */
    bool line_end_separates; /**< Items on two lines need no comma. A text in quotes may span lines. */
    bool semicolon_separates;
    /** When set, a key or a text needs no quotes, and ends at one of these, a comment or the end of its line. */
    const char *key_ends, *text_ends;
    bl_repeat_rule repeats;
    bool numbers_are_text;  /**< A number, true or false is taken as it is spelled, where text is wanted. */
    bool needs_utf8;        /**< The owner refuses UTF-16, */
    bool refuses_mark;      /**< a byte-order mark, */
    bool refuses_strangers; /**< or a key that it doesn't know, and null for a number. */
} bl_syntax;

/** Backlot's own formats and a game's own data: JSON with comments and trailing commas. */
extern const bl_syntax bl_commented_json;

/** JavaScript's JSON.parse(). */
extern const bl_syntax bl_javascript_json;

/** libGDX's JsonReader, with its Json class filling an object's fields. */
extern const bl_syntax bl_libgdx_json;

/** Java's org.json. */
extern const bl_syntax bl_org_json;

/** The reader in 3DAndreas. */
extern const bl_syntax bl_3dandreas_json;

#endif

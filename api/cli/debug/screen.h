/** Drawing text on a whole terminal, with the escapes that every common one knows. */
#ifndef BL_CLI_DEBUG_SCREEN_H
#define BL_CLI_DEBUG_SCREEN_H

#include "base/buffer.h"

typedef enum bl_style {
    BL_STYLE_PLAIN,
    BL_STYLE_FAINT,
    BL_STYLE_STRONG,
    BL_STYLE_TITLE,
    BL_STYLE_GOOD,
    BL_STYLE_NOTABLE,
    BL_STYLE_FAULT
} bl_style;

typedef struct bl_screen {
    int columns, rows;
    bool has_colour;
    bl_buffer picture, shown;
} bl_screen;

/** A stretch of one row. Rows and columns count from 0. */
typedef struct bl_span {
    int row, column, width;
} bl_span;

/** Takes over the terminal until bl_screen_close(). Returns false when there is none. */
bool bl_screen_open(bl_screen *screen);
void bl_screen_close(bl_screen *screen);

/** Starts an empty picture at the terminal's present size. */
void bl_screen_begin(bl_screen *screen);

/** Sends the picture, unless it is showing already. */
void bl_screen_end(bl_screen *screen);

/** Text that doesn't fit ends in "…", and control characters are spelled out. Returns the columns that it took. */
int bl_screen_print(bl_screen *screen, bl_span span, bl_style style, const char *format, ...) BL_PRINTF(4, 5);

/** The same, but it is the start of `text` that gives way. */
void bl_screen_print_tail(bl_screen *screen, bl_span span, bl_style style, const char *text);

/** Repeats one character over the span. */
void bl_screen_fill(bl_screen *screen, bl_span span, bl_style style, const char *character);

/** A bar that is full at 1, in eighths of a column. */
void bl_screen_bar(bl_screen *screen, bl_span span, bl_style style, double share);

#endif

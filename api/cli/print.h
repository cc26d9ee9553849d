/** Printing that users' text can't take over: a control character in it is shown, and never reaches the terminal. */
#ifndef BL_CLI_PRINT_H
#define BL_CLI_PRINT_H

#include "base/buffer.h"

#include <backlot/diagnostic.h>

#include <stdio.h>

/** Appends `text`, with control characters and bytes that are not UTF-8 spelled as escapes. */
void bl_add_printable(bl_buffer *out, const char *text);

/** Prints one line in that way. */
void bl_print_line(FILE *stream, const char *format, ...) BL_PRINTF(2, 3);

/** Prints "path:line:column: severity: message". */
void bl_print_diagnostic(FILE *stream, const char *path, const bl_diagnostic *diagnostic);

/** Prints JSON as one line that means the same and holds no control character. */
void bl_print_json(FILE *stream, const char *json, size_t size);

#endif

/** Asking the person at the terminal. */
#ifndef BL_CLI_PROMPT_H
#define BL_CLI_PROMPT_H

#include "base/memory.h"

/**
 * Asks for one line, and shows what is typed unless it `is_secret`. With no terminal it reads a line of standard input,
 * and asks nothing. NULL at the end of the input, and after Ctrl+C.
 */
const char *bl_prompt(bl_arena *arena, const char *question, bool is_secret);

/** True when the last line came from a terminal. */
bool bl_prompt_was_typed(void);

#endif

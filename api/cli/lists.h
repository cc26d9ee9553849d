/** Printing a server's lists. */
#ifndef BL_CLI_LISTS_H
#define BL_CLI_LISTS_H

#include "cli/remote.h"

/** Prints each item of every page, and gives the exit status. `list` ends with "?" or "&". */
int bl_print_list(bl_remote *remote, const char *list, void (*print)(bl_arena *arena, const bl_json_value *item));

/** Prints an item of a diff. */
void bl_print_file_diff(bl_arena *arena, const bl_json_value *file);

#endif

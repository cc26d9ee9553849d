/** A config file: lines of `name = value`, with the names of a command's options. */
#ifndef BL_CLI_CONFIG_H
#define BL_CLI_CONFIG_H

#include "base/memory.h"

/** Takes one setting, whose strings are in the arena. Returns NULL, or what is wrong with it. */
typedef const char *(*bl_setting_taker)(void *context, const char *name, const char *value);

/** Prints each fault with its line, and returns false if there is any. */
bool bl_config_read(bl_arena *arena, const char *path, bl_setting_taker take, void *context);

#endif

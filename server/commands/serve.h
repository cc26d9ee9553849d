#ifndef BL_COMMANDS_SERVE_H
#define BL_COMMANDS_SERVE_H

#include "cli/command.h"

extern const bl_command bl_serve_command;

#endif

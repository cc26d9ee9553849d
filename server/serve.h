#ifndef BL_SERVER_SERVE_H
#define BL_SERVER_SERVE_H

#include "cli/command.h"

extern const bl_command bl_serve_command;

#endif

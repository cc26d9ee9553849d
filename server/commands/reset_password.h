#ifndef BL_COMMANDS_RESET_PASSWORD_H
#define BL_COMMANDS_RESET_PASSWORD_H

#include "cli/command.h"

extern const bl_command bl_reset_password_command;

#endif

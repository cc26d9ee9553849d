#ifndef BL_COMMANDS_BACKUP_H
#define BL_COMMANDS_BACKUP_H

#include "cli/command.h"

extern const bl_command bl_backup_command, bl_restore_command, bl_verify_command;

#endif

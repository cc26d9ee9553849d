#include "cli/commands.h"
#include "commands/backup.h"
#include "commands/reset_password.h"
#include "commands/serve.h"

static const bl_command *const commands[] = {
    &bl_serve_command,   BL_CLIENT_COMMANDS, &bl_backup_command,
    &bl_restore_command, &bl_verify_command, &bl_reset_password_command,
};

int main(int count, char **words) {
    return bl_command_main(commands, BL_COUNT(commands), count, words);
}

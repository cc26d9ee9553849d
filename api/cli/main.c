/* The command line with no server in it. The `backlot` of a full build has these commands and the server's. */
#include "cli/commands.h"

static const bl_command *const commands[] = {BL_CLIENT_COMMANDS};

int main(int count, char **words) {
    return bl_command_main(commands, BL_COUNT(commands), count, words);
}

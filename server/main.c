#include "cli/commands.h"
#include "commands/backup.h"
#include "commands/serve.h"

static const bl_command *const commands[] = {
    &bl_serve_command,    &bl_check_command,   &bl_status_command,   &bl_push_command,     &bl_pull_command,
    &bl_sync_command,     &bl_merge_command,   &bl_to_csv_command,   &bl_from_csv_command, &bl_debug_command,
    &bl_describe_command, &bl_release_command, &bl_releases_command, &bl_diff_command,     &bl_promote_command,
    &bl_rollback_command, &bl_bundle_command,  &bl_test_command,     &bl_backup_command,   &bl_restore_command,
    &bl_verify_command,
};

int main(int count, char **words) {
    return bl_command_main(commands, BL_COUNT(commands), count, words);
}

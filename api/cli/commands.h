/** The commands that need no server of their own. */
#ifndef BL_CLI_COMMANDS_H
#define BL_CLI_COMMANDS_H

#include "cli/command.h"

extern const bl_command bl_check_command, bl_push_command, bl_pull_command, bl_debug_command, bl_describe_command;
extern const bl_command bl_release_command, bl_releases_command, bl_diff_command, bl_promote_command,
    bl_rollback_command, bl_bundle_command, bl_publish_command;
extern const bl_command bl_status_command, bl_sync_command, bl_merge_command, bl_to_csv_command, bl_from_csv_command;
extern const bl_command bl_branch_command, bl_test_command, bl_recode_command;
extern const bl_command bl_login_command, bl_logout_command, bl_person_command, bl_invitation_command, bl_token_command,
    bl_proposal_command;

/** In the order of the help. */
#define BL_CLIENT_COMMANDS                                                                                             \
    &bl_check_command, &bl_status_command, &bl_push_command, &bl_pull_command, &bl_sync_command, &bl_merge_command,    \
        &bl_to_csv_command, &bl_from_csv_command, &bl_recode_command, &bl_debug_command, &bl_describe_command,         \
        &bl_branch_command, &bl_proposal_command, &bl_release_command, &bl_releases_command, &bl_diff_command,         \
        &bl_promote_command, &bl_rollback_command, &bl_bundle_command, &bl_publish_command, &bl_test_command,          \
        &bl_login_command, &bl_logout_command, &bl_person_command, &bl_invitation_command, &bl_token_command

#endif

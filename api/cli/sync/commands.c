/* `backlot status`, `push`, `pull` and `sync`, which differ only in the directions that a pass goes. */
#include "cli/commands.h"
#include "cli/sync/sync.h"

static int work(const bl_arguments *arguments, bl_remote *remote) {
    const bl_command *command = arguments->command;
    const char *message = bl_argument(arguments, "message"), *prefer = bl_argument(arguments, "prefer");
    bool watches = bl_argument(arguments, "watch"), is_fatal;
    bl_sync_options options = {
        .folder = arguments->operands[0],
        .message = message   ? message
                   : watches ? "Saved in a folder"
                             : "Push from the command line",
        .branch = remote->branch,
        .follows_git = bl_argument(arguments, "follow-git"),
        .pulls = command != &bl_push_command,
        .pushes = command != &bl_pull_command,
        .is_dry = command == &bl_status_command || bl_argument(arguments, "dry-run"),
        .is_status = command == &bl_status_command,
        .prints_json = bl_argument(arguments, "json"),
        .is_forced = bl_argument(arguments, "force"),
        .allows_deletions = bl_argument(arguments, "allow-deletions"),
        .allows_unreadable = bl_argument(arguments, "allow-unreadable"),
        .merge = {.limits = arguments->limits,
                  .resolve = bl_argument(arguments, "resolve"),
                  .prefer = bl_side_named(prefer)},
    };
    if (options.branch && options.follows_git)
        return bl_usage_error(arguments, "Give --branch or --follow-git, not both.");
    if (prefer && !options.merge.prefer)
        return bl_usage_error(arguments, "--prefer takes \"mine\" or \"theirs\".");
    if (!bl_resolve_is_valid(options.merge.resolve))
        return bl_usage_error(arguments, "--resolve takes conflicts and their sides, as in ID:mine,ID:theirs.");
    if (watches && (options.is_dry || options.is_forced))
        return bl_usage_error(arguments, "--watch goes with neither --dry-run nor --force.");
    if (watches && options.allows_unreadable)
        return bl_usage_error(arguments, "--allow-unreadable confirms one run, so it doesn't go with --watch.");
    return watches ? bl_sync_watch(&options, remote) : bl_sync_run(&options, remote, NULL, NULL, &is_fatal);
}

static int run(const bl_arguments *arguments) {
    return bl_remote_run(arguments, work);
}

// clang-format off
#define FOLDER_OPTIONS \
    BL_PROJECT_OPTIONS, \
    {"branch", "NAME", "Moves the folder to this branch, and remembers it. Its own edits go along."}, \
    {"follow-git", NULL, "From now on the folder is on the branch that git is on."}
#define PASS_OPTIONS \
    FOLDER_OPTIONS, \
    {"dry-run", NULL, "Lists what it would do, and changes nothing."}, \
    {"resolve", "CHOICES", "Settles the conflicts that it names: ID:mine,ID:theirs."}, \
    {"prefer", "SIDE", "Settles every other conflict: mine is the folder's, and theirs the project's."}
#define PUSH_OPTIONS \
    {"message", "TEXT", "The commit's message."}, \
    {"allow-unreadable", NULL, "Replaces a file that can be read by one that can't."}, \
    {"allow-deletions", NULL, "Confirms deletions: of many files, of a whole folder, or of files that were pulled or are in use."}
#define WATCH_OPTION {"watch", NULL, "Goes on until it is stopped, acting on each change."}
#define ON_A_FOLDER(list) \
    .operands = "DIR", .least_operands = 1, .most_operands = 1, .options = (list), .option_count = BL_COUNT(list), .run = run
// clang-format on

static const bl_option status_options[] = {FOLDER_OPTIONS, {"json", NULL, "Prints one JSON object."}};
static const bl_option push_options[] = {
    PASS_OPTIONS,
    PUSH_OPTIONS,
    {"force", NULL, "Sends each file that differs as it is, also over a newer revision."},
};
static const bl_option pull_options[] = {
    PASS_OPTIONS,
    WATCH_OPTION,
    {"force", NULL, "Gives up the folder's changes to the project's files, keeping a copy of each."},
};
static const bl_option sync_options[] = {PASS_OPTIONS, PUSH_OPTIONS, WATCH_OPTION};

const bl_command bl_status_command = {
    .name = "status",
    ON_A_FOLDER(status_options),
    .summary = "Lists what differs between a folder and a project.",
    .details = "It shows what `sync` would do, with conflicts and locks, and changes nothing.",
};

const bl_command bl_push_command = {
    .name = "push",
    ON_A_FOLDER(push_options),
    .summary = "Sends a folder's changes to a project, as one commit.",
    .details = "It creates a missing project. Files with errors or conflicts are left out, and it then exits with 1.",
};

const bl_command bl_pull_command = {
    .name = "pull",
    ON_A_FOLDER(pull_options),
    .summary = "Merges a project's changes into a folder.",
    .details = "A file with a conflict is left as it is, and it then exits with 1.",
};

const bl_command bl_sync_command = {
    .name = "sync",
    ON_A_FOLDER(sync_options),
    .summary = "Keeps a folder and a project in step, both ways.",
    .details = "It pulls and then pushes: once, or with --watch whenever either side changes.",
};

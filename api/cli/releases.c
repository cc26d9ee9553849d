/* The commands for releases and channels. */
#include "base/maths.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/lists.h"
#include "cli/local.h"
#include "cli/print.h"
#include "cli/remote.h"
#include "data/documents/kind.h"
#include "hosts/platform.h"
#include "json/writer.h"

#include <errno.h>
#include <string.h>

static void print_preview(bl_arena *arena, const bl_json_value *preview) {
    const bl_json_value *files = bl_json_member(preview, "files"), *left_out = bl_json_member(preview, "leftOut");
    BL_JSON_EACH (file, files)
        bl_print_line(stdout, "ships     %s", bl_remote_text(file, "path"));
    BL_JSON_EACH (path, left_out)
        bl_print_line(stdout, "left out  %s", bl_json_is(path, BL_JSON_STRING) ? path->text : "");
    bl_print_line(stdout, "Players would get %s. Nothing was cut.", bl_counted(arena, bl_json_count(files), "file"));
}

static int cut(const bl_arguments *arguments, bl_remote *remote) {
    const char *base = bl_argument(arguments, "base");
    if (!base != (arguments->operand_count == 1))
        return bl_usage_error(arguments, "A hotfix has both --base and the paths to replace.");
    bl_buffer body = {0};
    bl_write_object(&body, NULL);
    bl_write_text(&body, "name", arguments->operands[0]);
    bl_write_optional_text(&body, "at", bl_argument(arguments, "at"));
    bl_write_optional_text(&body, "notes", bl_argument(arguments, "notes"));
    bl_write_optional_text(&body, "base", base);
    bool is_dry_run = bl_argument(arguments, "dry-run") != NULL;
    if (is_dry_run)
        bl_write_flag(&body, "dryRun", true);
    if (base)
        bl_write_texts(&body, "paths", (const char *const *)arguments->operands + 1, arguments->operand_count - 1);
    bl_write_object_end(&body);
    bl_json release;
    if (!bl_remote_ask(remote, "POST", "/releases", &body, &release))
        return bl_remote_complain(remote);
    BL_JSON_EACH (path, bl_json_member(release.root, "skippedDrafts"))
        if (bl_json_is(path, BL_JSON_STRING))
            bl_print_line(stderr, "%s is a draft with errors. The release has its last good revision, if any.",
                          path->text);
    if (is_dry_run) {
        print_preview(&remote->arena, release.root);
        return BL_EXIT_DONE;
    }
    bl_print_line(
        stdout, "Cut %s from revision %.0f, with %s.", bl_remote_text(release.root, "name"),
        bl_json_number(release.root, "seq", 0),
        bl_counted(&remote->arena, (int)bl_clamp(bl_json_number(release.root, "fileCount", 0), 0, INT32_MAX), "file"));
    double left_out = bl_json_number(release.root, "leftOutCount", 0);
    if (left_out > 0)
        bl_print_line(stdout, "The ship patterns of backlot.json left out %.0f more.", left_out);
    return BL_EXIT_DONE;
}

static void print_release(bl_arena *arena, const bl_json_value *release) {
    const char *more = *bl_remote_text(release, "base")
                           ? bl_arena_print(arena, "  hotfix of %s", bl_remote_text(release, "base"))
                           : "";
    BL_JSON_EACH (channel, bl_json_member(release, "channels"))
        more = bl_arena_print(arena, "%s  [%s]", more, bl_json_is(channel, BL_JSON_STRING) ? channel->text : "");
    const char *notes = bl_remote_text(release, "notes");
    bl_print_line(stdout, "%-16s %.10s  revision %.0f  by %s%s%s%.*s", bl_remote_text(release, "name"),
                  bl_remote_text(release, "time"), bl_json_number(release, "seq", 0), bl_remote_text(release, "author"),
                  more, *notes ? "  " : "", (int)strcspn(notes, "\r\n"), notes);
}

static int list(const bl_arguments *arguments, bl_remote *remote) {
    (void)arguments;
    return bl_print_list(remote, "/releases?", print_release);
}

static int diff(const bl_arguments *arguments, bl_remote *remote) {
    const char *to = arguments->operand_count > 1 ? arguments->operands[1] : "head";
    return bl_print_list(remote,
                         bl_arena_print(&remote->arena, "/diff?from=%s&to=%s&",
                                        bl_remote_escape(remote, arguments->operands[0]), bl_remote_escape(remote, to)),
                         bl_print_file_diff);
}

static int move(bl_remote *remote, const char *method, const char *channel, const char *rest, bl_buffer *body) {
    bl_json reply;
    if (bl_remote_ask(remote, method,
                      bl_arena_print(&remote->arena, "/channels/%s%s", bl_remote_escape(remote, channel), rest), body,
                      &reply)) {
        bl_print_line(
            stdout, "%s is at %s%s.", bl_remote_text(reply.root, "name"), bl_remote_text(reply.root, "release"),
            bl_text_equal(bl_remote_text(reply.root, "action"), "override") ? ", although its checks fail" : "");
        return BL_EXIT_DONE;
    }
    if (!bl_text_equal(remote->code, "checks-failed"))
        return bl_remote_complain(remote);
    BL_JSON_EACH (fault, bl_json_member(reply.root, "diagnostics"))
        bl_print_line(stderr, "%s:%.0f:%.0f: %s", bl_remote_text(fault, "path"), bl_json_number(fault, "line", 1),
                      bl_json_number(fault, "column", 1), bl_remote_text(fault, "message"));
    return bl_complain("The release fails its checks, so %s has not moved. An administrator can --override.", channel);
}

static int promote(const bl_arguments *arguments, bl_remote *remote) {
    bl_buffer body = {0};
    bl_write_object(&body, NULL);
    bl_write_text(&body, "release", arguments->operands[0]);
    bl_write_flag(&body, "override", bl_argument(arguments, "override") != NULL);
    bl_write_object_end(&body);
    return move(remote, "PUT", arguments->operands[1], "", &body);
}

static int roll_back(const bl_arguments *arguments, bl_remote *remote) {
    return move(remote, "POST", arguments->operands[0], "/rollback", &(bl_buffer){0});
}

static int bundle(const bl_arguments *arguments, bl_remote *remote) {
    const char *path = arguments->operands[1], *folder = bl_local_folder(&remote->arena, path);
    bl_new_file file;
    if (!bl_make_folders(folder) || !bl_new_file_open(&file, folder, bl_path_name(path)))
        return bl_complain("Can't write %s: %s.", path, strerror(errno));
    if (!bl_remote_download(
            remote,
            bl_arena_print(&remote->arena, "/releases/%s/bundle", bl_remote_escape(remote, arguments->operands[0])),
            file.stream)) {
        bl_new_file_drop(&file);
        return bl_remote_complain(remote);
    }
    bl_new_file_flush(&file);
    if (!bl_new_file_keep(&file))
        return bl_complain("Can't write %s: %s.", path, strerror(errno));
    bl_print_line(stdout, "Wrote %s to %s.", arguments->operands[0], path);
    return BL_EXIT_DONE;
}

#define RUNNER(work)                                                                                                   \
    static int run_##work(const bl_arguments *arguments) {                                                             \
        return bl_remote_run(arguments, work);                                                                         \
    }
RUNNER(cut)
RUNNER(list)
RUNNER(diff)
RUNNER(promote)
RUNNER(roll_back)
RUNNER(bundle)

#define OPTIONS(rows) .options = (rows), .option_count = BL_COUNT(rows)

static const bl_option plain_options[] = {BL_PROJECT_OPTIONS};

static const bl_option diff_options[] = {BL_REMOTE_OPTIONS};

static const bl_option release_options[] = {
    BL_PROJECT_OPTIONS,
    {"at", "MOMENT", "The seq, release or channel that the files come from.", .fallback = "head"},
    {"base", "RELEASE", "For a hotfix: the release or channel that gives every file but the PATHs."},
    {"notes", "TEXT", "What it is for."},
    {"dry-run", NULL, "Lists what players would get and what is left out, and cuts nothing."},
};

static const bl_option promote_options[] = {
    BL_PROJECT_OPTIONS,
    {"override", NULL, "Goes ahead although checks fail. For the project's administrator."},
};

const bl_command bl_release_command = {
    "release",
    "NAME [PATH...]",
    1,
    -1,
    "Cuts a release, or a hotfix of one.",
    "Its files never change, and its name is never used again.",
    OPTIONS(release_options),
    .run = run_cut,
};

const bl_command bl_releases_command = {
    "releases",
    NULL,
    0,
    0,
    "Lists releases, newest first.",
    "The channels that are at one follow it in brackets.",
    OPTIONS(plain_options),
    .run = run_list,
};

const bl_command bl_diff_command = {
    "diff",
    "FROM [TO]",
    1,
    2,
    "Says in words what differs between two commits, releases or channels.",
    "TO is the head unless it is given.",
    OPTIONS(diff_options),
    .run = run_diff,
};

const bl_command bl_promote_command = {
    "promote",
    "RELEASE CHANNEL",
    2,
    2,
    "Points a channel at a release, and its games follow at once.",
    "Broken references, left-out models and failing recordings are listed, and it then exits with 1.",
    OPTIONS(promote_options),
    .run = run_promote,
};

const bl_command bl_rollback_command = {
    "rollback",
    "CHANNEL",
    1,
    1,
    "Undoes a channel's last promotion.",
    "Run it again to go further back.",
    OPTIONS(plain_options),
    .run = run_roll_back,
};

const bl_command bl_bundle_command = {
    "bundle",
    "RELEASE FILE",
    2,
    2,
    "Writes a release as one file that a game loads with no server.",
    "RELEASE may be a channel. FILE is replaced only once all of it has come.",
    OPTIONS(plain_options),
    .run = run_bundle,
};

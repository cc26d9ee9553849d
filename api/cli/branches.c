/* `backlot branch`. */
#include "cli/actions.h"
#include "cli/commands.h"
#include "cli/lists.h"
#include "cli/print.h"
#include "data/documents/kind.h"
#include "json/writer.h"

#include <string.h>

static const char *route_of(const bl_arguments *arguments, bl_remote *remote, const char *rest) {
    return bl_action_route(arguments, remote, "branches", rest);
}

static void print_branch(bl_arena *arena, const bl_json_value *branch) {
    const char *from = bl_json_text(branch, "from");
    bl_print_line(stdout, "%-24s revision %.0f%s", bl_remote_text(branch, "name"), bl_json_number(branch, "seq", 0),
                  from ? bl_arena_print(arena, "  from %s, by %s on %.10s", from, bl_remote_text(branch, "author"),
                                        bl_remote_text(branch, "created"))
                       : "");
}

static int list(const bl_arguments *arguments, bl_remote *remote) {
    (void)arguments;
    return bl_print_list(remote, "/branches?", print_branch);
}

static int create(const bl_arguments *arguments, bl_remote *remote) {
    if (!bl_remote_create_branch(remote, arguments->operands[1], bl_argument(arguments, "from")))
        return bl_remote_complain(remote);
    bl_print_line(stdout, "Created the branch %s.", arguments->operands[1]);
    return BL_EXIT_DONE;
}

static void print_conflicts(const bl_json_value *reply) {
    BL_JSON_EACH (conflict, bl_json_member(reply, "conflicts"))
        bl_print_line(stderr, "conflict %s: %s Settle it with --resolve %s:mine or :theirs.",
                      bl_remote_text(conflict, "path"), bl_remote_text(conflict, "message"),
                      bl_remote_text(conflict, "id"));
}

static int show(const bl_arguments *arguments, bl_remote *remote) {
    const char *changes = bl_action_query(arguments, remote, route_of(arguments, remote, "/changes?"),
                                          (const char *const[]){"into", NULL});
    bl_json first;
    if (!bl_remote_ask(remote, "GET", bl_arena_print(&remote->arena, "%slimit=1", changes), NULL, &first))
        return bl_remote_complain(remote);
    bl_print_line(stdout, "%s is at commit %s. Merging it would change%s", arguments->operands[1],
                  bl_remote_text(first.root, "head"),
                  bl_json_count(bl_json_member(first.root, "items")) ? ":" : " nothing.");
    int status = bl_print_list(remote, changes, bl_print_file_diff);
    print_conflicts(first.root);
    return status;
}

static int merge(const bl_arguments *arguments, bl_remote *remote) {
    static const char *const options[] = {"from", "into", "head", "message", "resolve", "prefer", "force", NULL};
    bool is_update = strcmp(arguments->operands[0], "update") == 0;
    const char *name = arguments->operands[1], *other = bl_argument(arguments, is_update ? "from" : "into");
    other = other ? other : "main";
    const char *source = is_update ? other : name, *target = is_update ? name : other;
    const char *route = route_of(arguments, remote, is_update ? "/update?" : "/merge?");
    bl_json reply;
    if (!bl_action_send(remote, "POST", bl_action_query(arguments, remote, route, options), NULL, &reply)) {
        print_conflicts(reply.root);
        return bl_text_equal(remote->code, "merge-conflict")
                   ? bl_complain("Nothing was merged. \"mine\" is %s, and \"theirs\" is %s.", name, other)
                   : BL_EXIT_FAILED;
    }
    int count = 0;
    BL_JSON_EACH (change, bl_json_member(reply.root, "changes"))
        count += bl_json_is(bl_json_member(change, "changed"), BL_JSON_TRUE);
    if (remote->status == 201)
        bl_print_line(stdout, "Merged %s into %s as revision %.0f, changing %s.", source, target,
                      bl_json_number(reply.root, "seq", 0), bl_counted(&remote->arena, count, "file"));
    else
        bl_print_line(stdout, "%s has every change of %s.", target, source);
    return BL_EXIT_DONE;
}

static int delete_branch(const bl_arguments *arguments, bl_remote *remote) {
    const char *target =
        bl_action_query(arguments, remote, route_of(arguments, remote, "?"), (const char *const[]){"force", NULL});
    if (!bl_action_send(remote, "DELETE", target, NULL, NULL))
        return BL_EXIT_FAILED;
    bl_print_line(stdout, "Deleted the branch %s.", arguments->operands[1]);
    return BL_EXIT_DONE;
}

static const bl_action actions[] = {
    {"list", "", list, ""},
    {"create", "NAME", create, "from"},
    {"show", "NAME", show, "into"},
    {"update", "NAME", merge, "from head message resolve prefer force"},
    {"merge", "NAME", merge, "into head message resolve prefer force"},
    {"delete", "NAME", delete_branch, "force"},
};

static const bl_option options[] = {
    BL_PROJECT_OPTIONS,
    {"from", "WHERE", "For create: a branch, a seq or a release. For update: a branch that it descends from."},
    {"into", "BRANCH", "For merge and show: in place of main, a branch that it descends from."},
    {"head", "COMMIT", "Refuses when the changes would come from any other commit than this, as show gives it."},
    {"message", "TEXT", "The commit's message."},
    {"resolve", "CHOICES", "Settles the conflicts that it names: ID:mine,ID:theirs."},
    {"prefer", "SIDE", "Settles every other conflict: mine is the branch's, and theirs is main's."},
    {"force", NULL, "Deletes a branch with unmerged work, or merges the deletion of a file that is in use."},
};

static int run(const bl_arguments *arguments) {
    return bl_action_run(arguments, actions, BL_COUNT(actions));
}

const bl_command bl_branch_command = {
    .name = "branch",
    .operands = "[list|create|show|update|merge|delete NAME]",
    .most_operands = 2,
    .summary = "Lists, makes, merges and deletes branches.",
    .details = "`update` takes main's changes into a branch, and `show` says what `merge` would do to main.",
    .options = options,
    .option_count = BL_COUNT(options),
    .run = run,
};

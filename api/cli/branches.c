/* `backlot branch`. */
#include "cli/commands.h"
#include "cli/lists.h"
#include "cli/print.h"
#include "data/documents/kind.h"
#include "json/writer.h"

#include <string.h>

/** The route of the branch that the command names, with `rest` after it. */
static const char *route_of(const bl_arguments *arguments, bl_remote *remote, const char *rest) {
    const char *target = "/branches/";
    for (const char *part = bl_remote_escape(remote, arguments->operands[1]);; part++) {
        int size = (int)strcspn(part, "/");
        target = bl_arena_print(&remote->arena, "%s%.*s%s", target, size, part, part[size] ? "%2F" : rest);
        part += size;
        if (!*part)
            return target;
    }
}

/** Adds each of the `options` that was given to a target that ends with "?". */
static const char *with_options(const bl_arguments *arguments, bl_remote *remote, const char *target,
                                const char *const *options) {
    for (; *options; options++) {
        const char *value = bl_argument(arguments, *options);
        if (value)
            target = bl_arena_print(&remote->arena, "%s%s=%s&", target, *options,
                                    strcmp(*options, "force") == 0 ? "true" : bl_remote_escape(remote, value));
    }
    return target;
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
    const char *changes =
        with_options(arguments, remote, route_of(arguments, remote, "/changes?"), (const char *const[]){"into", NULL});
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

/** The server's sentence names a parameter where the command has an option. */
static int complain(bl_remote *remote) {
    const char *parameter = strstr(remote->fault, "send ?force=true");
    return parameter ? bl_complain("%.*sadd --force.", (int)(parameter - remote->fault), remote->fault)
                     : bl_remote_complain(remote);
}

static int merge(const bl_arguments *arguments, bl_remote *remote) {
    static const char *const options[] = {"from", "into", "head", "message", "resolve", "prefer", "force", NULL};
    bool is_update = strcmp(arguments->operands[0], "update") == 0;
    const char *name = arguments->operands[1], *other = bl_argument(arguments, is_update ? "from" : "into");
    other = other ? other : "main";
    const char *source = is_update ? other : name, *target = is_update ? name : other;
    const char *route = route_of(arguments, remote, is_update ? "/update?" : "/merge?");
    bl_json reply;
    if (!bl_remote_ask(remote, "POST", with_options(arguments, remote, route, options), &(bl_buffer){0}, &reply)) {
        print_conflicts(reply.root);
        return bl_text_equal(remote->code, "merge-conflict")
                   ? bl_complain("Nothing was merged. \"mine\" is %s, and \"theirs\" is %s.", name, other)
                   : complain(remote);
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
        with_options(arguments, remote, route_of(arguments, remote, "?"), (const char *const[]){"force", NULL});
    if (!bl_remote_ask(remote, "DELETE", target, &(bl_buffer){0}, &(bl_json){0}))
        return complain(remote);
    bl_print_line(stdout, "Deleted the branch %s.", arguments->operands[1]);
    return BL_EXIT_DONE;
}

static const struct {
    const char *name;
    int (*work)(const bl_arguments *arguments, bl_remote *remote);
    const char *options; /**< The names of those that it takes. */
} actions[] = {
    {"list", list, ""},
    {"create", create, "from"},
    {"show", show, "into"},
    {"update", merge, "from head message resolve prefer force"},
    {"merge", merge, "into head message resolve prefer force"},
    {"delete", delete_branch, "force"},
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
    static const bl_option common[] = {BL_PROJECT_OPTIONS};
    const char *name = arguments->operand_count ? arguments->operands[0] : "list";
    int row = bl_names_find(BL_NAMES(actions, BL_COUNT(actions), name), name);
    if (row < 0)
        return bl_usage_error(arguments, "The actions are list, create, show, update, merge and delete.");
    if ((arguments->operand_count == 2) != (actions[row].work != list))
        return bl_usage_error(arguments, "Every action but list takes a branch's name.");
    for (const bl_option *option = options + BL_COUNT(common); option < options + BL_COUNT(options); option++)
        if (bl_argument(arguments, option->name) && !strstr(actions[row].options, option->name))
            return bl_usage_error(arguments, "--%s doesn't go with %s.", option->name, name);
    return bl_remote_run(arguments, actions[row].work);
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

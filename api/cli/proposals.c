/* `backlot proposal`. */
#include "cli/actions.h"
#include "cli/commands.h"
#include "cli/lists.h"
#include "cli/print.h"
#include "json/writer.h"

#include <string.h>

static const char *route_of(const bl_arguments *arguments, bl_remote *remote, const char *rest) {
    return bl_action_route(arguments, remote, "proposals", rest);
}

static void print_proposal(bl_arena *arena, const bl_json_value *proposal) {
    const char *approvals = "";
    BL_JSON_EACH (approval, bl_json_member(proposal, "approvals"))
        approvals = bl_arena_print(arena, "%s%s%s", approvals, approval->index ? ", " : "; approved by ",
                                   bl_remote_text(approval, "name"));
    double missing = bl_json_number(proposal, "missingApprovals", 0);
    bl_print_line(stdout, "%-5.0f %-7s %s (%s, by %s%s%s)", bl_json_number(proposal, "id", 0),
                  bl_remote_text(proposal, "state"), bl_remote_text(proposal, "title"),
                  bl_remote_text(proposal, "branch"), bl_remote_text(proposal, "author"), approvals,
                  missing > 0 ? bl_arena_print(arena, "; approvals still needed: %.0f", missing) : "");
}

static void print_paragraph(const char *text) {
    for (int size; *text; text += size + (text[size] == '\n')) {
        size = (int)strcspn(text, "\n");
        bl_print_line(stdout, "  %.*s", size, text);
    }
}

static void print_comment(bl_arena *arena, const bl_json_value *comment) {
    (void)arena;
    bl_print_line(stdout, "%s, on %.10s:", bl_remote_text(comment, "author"), bl_remote_text(comment, "time"));
    print_paragraph(bl_remote_text(comment, "text"));
}

static int change(bl_remote *remote, const char *method, const char *route, bl_buffer *body) {
    bl_json reply;
    if (!bl_action_send(remote, method, route, body, &reply))
        return BL_EXIT_FAILED;
    print_proposal(&remote->arena, reply.root);
    return BL_EXIT_DONE;
}

static int list(const bl_arguments *arguments, bl_remote *remote) {
    const char *state = bl_argument(arguments, "state");
    const char *target =
        bl_arena_print(&remote->arena, "/proposals?state=%s&", bl_remote_escape(remote, state ? state : "open"));
    return bl_print_list(remote, target, print_proposal);
}

static int create(const bl_arguments *arguments, bl_remote *remote) {
    const char *branch = arguments->operands[1], *title = bl_argument(arguments, "title");
    bl_buffer body = bl_action_body(arguments, (const char *const[]){"description", NULL});
    bl_write_text(&body, "branch", branch);
    bl_write_text(&body, "title", title ? title : branch);
    return change(remote, "POST", "/proposals", &body);
}

static void print_checks(const bl_json_value *checks) {
    BL_JSON_EACH (fault, bl_json_member(checks, "diagnostics"))
        bl_print_line(stdout, "%s:%.0f:%.0f: %s: %s", bl_remote_text(fault, "path"), bl_json_number(fault, "line", 1),
                      bl_json_number(fault, "column", 1), bl_remote_text(fault, "severity"),
                      bl_remote_text(fault, "message"));
    BL_JSON_EACH (recording, bl_json_member(checks, "recordings"))
        bl_print_line(stdout, "%s: %s. %s", bl_remote_text(recording, "path"), bl_remote_text(recording, "outcome"),
                      bl_remote_text(recording, "sentence"));
    bl_print_line(stdout, "The checks %s.",
                  bl_json_is(bl_json_member(checks, "passed"), BL_JSON_TRUE) ? "pass" : "fail");
}

/** The commit is read first, so that one which comes meanwhile makes an approval of this fail. */
static int show(const bl_arguments *arguments, bl_remote *remote) {
    bl_json proposal, first, checks;
    if (!bl_remote_ask(remote, "GET", route_of(arguments, remote, ""), NULL, &proposal))
        return bl_remote_complain(remote);
    print_proposal(&remote->arena, proposal.root);
    print_paragraph(bl_remote_text(proposal.root, "description"));
    const char *state = bl_remote_text(proposal.root, "state");
    int status = strcmp(state, "closed") == 0
                     ? BL_EXIT_DONE
                     : bl_print_list(remote, route_of(arguments, remote, "/changes?"), bl_print_file_diff);
    status = status ? status : bl_print_list(remote, route_of(arguments, remote, "/comments?"), print_comment);
    if (status || strcmp(state, "open") != 0)
        return status;
    if (!bl_remote_ask(remote, "GET", route_of(arguments, remote, "/changes?limit=1"), NULL, &first) ||
        !bl_remote_ask(remote, "GET", route_of(arguments, remote, "/checks"), NULL, &checks))
        return bl_remote_complain(remote);
    BL_JSON_EACH (conflict, bl_json_member(first.root, "conflicts"))
        bl_print_line(stdout, "conflict %s: %s", bl_remote_text(conflict, "path"), bl_remote_text(conflict, "message"));
    print_checks(checks.root);
    bl_print_line(stdout, "To approve or merge just this, give --head %s", bl_remote_text(proposal.root, "head"));
    return BL_EXIT_DONE;
}

static int comment(const bl_arguments *arguments, bl_remote *remote) {
    if (!bl_argument(arguments, "text"))
        return bl_usage_error(arguments, "Give --text TEXT.");
    bl_buffer body = bl_action_body(arguments, (const char *const[]){"text", NULL});
    bl_json reply;
    if (!bl_action_send(remote, "POST", route_of(arguments, remote, "/comments"), &body, &reply))
        return BL_EXIT_FAILED;
    print_comment(&remote->arena, reply.root);
    return BL_EXIT_DONE;
}

static int approve(const bl_arguments *arguments, bl_remote *remote) {
    if (!bl_argument(arguments, "head"))
        return bl_usage_error(arguments, "Give --head COMMIT, as `show` prints it, to say what you have reviewed.");
    bl_buffer body = bl_action_body(arguments, (const char *const[]){"head", NULL});
    return change(remote, "PUT", route_of(arguments, remote, "/approval"), &body);
}

static int unapprove(const bl_arguments *arguments, bl_remote *remote) {
    return change(remote, "DELETE", route_of(arguments, remote, "/approval"), NULL);
}

static int merge(const bl_arguments *arguments, bl_remote *remote) {
    static const char *const options[] = {"head", "force", NULL};
    const char *target = bl_action_query(arguments, remote, route_of(arguments, remote, "/merge?"), options);
    bl_json reply;
    if (!bl_action_send(remote, "POST", target, NULL, &reply))
        return BL_EXIT_FAILED;
    bl_print_line(stdout, "Merged proposal %s. main is at revision %.0f.", arguments->operands[1],
                  bl_json_number(reply.root, "seq", 0));
    return BL_EXIT_DONE;
}

static int set_state(const bl_arguments *arguments, bl_remote *remote) {
    bl_buffer body = bl_action_body(arguments, NULL);
    bl_write_text(&body, "state", strcmp(arguments->operands[0], "close") == 0 ? "closed" : "open");
    return change(remote, "PATCH", route_of(arguments, remote, ""), &body);
}

static int run(const bl_arguments *arguments) {
    static const bl_action actions[] = {
        {"list", "", list, "state"},
        {"create", "BRANCH", create, "title description"},
        {"show", "ID", show, ""},
        {"comment", "ID", comment, "text"},
        {"approve", "ID", approve, "head"},
        {"unapprove", "ID", unapprove, ""},
        {"merge", "ID", merge, "head force"},
        {"close", "ID", set_state, ""},
        {"reopen", "ID", set_state, ""},
    };
    return bl_action_run(arguments, actions, BL_COUNT(actions));
}

static const bl_option options[] = {
    BL_PROJECT_OPTIONS,
    {"state", "STATE", "For list: merged or closed, in place of open."},
    {"title", "TEXT", "For create, in place of the branch's name."},
    {"description", "TEXT", "For create."},
    {"text", "TEXT", "For comment."},
    {"head", "COMMIT", "What you reviewed, as show gives it. Approving needs it, and merging refuses any other."},
    {"force", NULL, "Merges the deletion of a file that is in use."},
};

const bl_command bl_proposal_command = {
    .name = "proposal",
    .operands = "[list | create BRANCH | show|comment|approve|unapprove|merge|close|reopen ID]",
    .most_operands = 2,
    .summary = "Proposes, reviews and merges a branch.",
    .details = "`show` gives the changes in words, the comments and the checks.",
    .options = options,
    .option_count = BL_COUNT(options),
    .run = run,
};

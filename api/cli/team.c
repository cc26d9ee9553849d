/* `backlot person`, `backlot invitation` and `backlot token`. */
#include "cli/actions.h"
#include "cli/commands.h"
#include "cli/lists.h"
#include "cli/print.h"
#include "json/writer.h"

/** For a route of the server's own, where --project is a part of the body. */
static bl_remote *on_server(bl_remote *remote) {
    remote->project = remote->branch = NULL;
    return remote;
}

/** `before` and the member's text, or "" when it has none. */
static const char *mention(bl_arena *arena, const char *before, const bl_json_value *item, const char *key) {
    const char *text = bl_json_text(item, key);
    return text && *text ? bl_arena_print(arena, "%s%s", before, text) : "";
}

static int remove_item(const bl_arguments *arguments, bl_remote *remote, const char *list, const char *done) {
    if (!bl_action_send(remote, "DELETE", bl_action_route(arguments, remote, list, ""), NULL, NULL))
        return BL_EXIT_FAILED;
    bl_print_line(stdout, "%s %s.", done, arguments->operands[1]);
    return BL_EXIT_DONE;
}

/** Only the secret goes to standard output, so that a script can take it. */
static int make_secret(bl_remote *remote, const char *list, bl_buffer *body, const char *key) {
    bl_json reply;
    if (!bl_action_send(on_server(remote), "POST", list, body, &reply))
        return BL_EXIT_FAILED;
    bl_print_line(stdout, "%s", bl_remote_text(reply.root, key));
    bl_print_line(stderr, "This %s has the id %.0f, and is not shown again.%s", key,
                  bl_json_number(reply.root, "id", 0),
                  mention(&remote->arena, " It expires at ", reply.root, "expires"));
    return BL_EXIT_DONE;
}

static void print_person(bl_arena *arena, const bl_json_value *person) {
    const char *role = bl_json_text(person, "role"), *others = "";
    BL_JSON_EACH (project, bl_json_member(person, "projects"))
        others = bl_arena_print(arena, "%s, %s in %s", others, project->text ? project->text : "", project->key);
    bl_print_line(stdout, "%-24s %s%s", bl_remote_text(person, "name"), role ? role : "none", others);
}

static int list_people(const bl_arguments *arguments, bl_remote *remote) {
    (void)arguments;
    return bl_print_list(remote, remote->project ? "/members?" : "/people?", print_person);
}

static int set_role(const bl_arguments *arguments, bl_remote *remote) {
    const char *role = bl_text_equal(arguments->operands[2], "none") ? NULL : arguments->operands[2];
    if (remote->project && !role)
        return remove_item(arguments, remote, "members", "In this project, took away the own role of");
    bl_buffer body = bl_action_body(arguments, NULL);
    bl_write_text(&body, "role", role);
    const char *route = bl_action_route(arguments, remote, remote->project ? "members" : "people", "");
    bl_json reply;
    if (!bl_action_send(remote, remote->project ? "PUT" : "PATCH", route, &body, &reply))
        return BL_EXIT_FAILED;
    print_person(&remote->arena, reply.root);
    return BL_EXIT_DONE;
}

static int reset_password(const bl_arguments *arguments, bl_remote *remote) {
    bl_buffer body = bl_action_body(arguments, NULL);
    bl_write_text(&body, "person", arguments->operands[1]);
    return make_secret(remote, "/invitations", &body, "link");
}

static int remove_person(const bl_arguments *arguments, bl_remote *remote) {
    return remove_item(arguments, remote, "people", "Removed the account of");
}

static void print_invitation(bl_arena *arena, const bl_json_value *invitation) {
    const char *person = mention(arena, "a new password for ", invitation, "person");
    bl_print_line(stdout, "%-5.0f %s%s, by %s, until %.10s%s", bl_json_number(invitation, "id", 0),
                  *person ? person : bl_remote_text(invitation, "role"), mention(arena, " in ", invitation, "project"),
                  bl_remote_text(invitation, "author"), bl_remote_text(invitation, "expires"),
                  mention(arena, ": ", invitation, "note"));
}

static int list_invitations(const bl_arguments *arguments, bl_remote *remote) {
    (void)arguments;
    return bl_print_list(remote, "/invitations?", print_invitation);
}

static int invite(const bl_arguments *arguments, bl_remote *remote) {
    bl_buffer body = bl_action_body(arguments, (const char *const[]){"project", "note", NULL});
    bl_write_text(&body, "role", arguments->operands[1]);
    return make_secret(remote, "/invitations", &body, "link");
}

static int withdraw(const bl_arguments *arguments, bl_remote *remote) {
    return remove_item(arguments, remote, "invitations", "Withdrew invitation");
}

static void print_token(bl_arena *arena, const bl_json_value *token) {
    bl_print_line(stdout, "%-5.0f %-24s %s%s%s%s%s%.18s%s", bl_json_number(token, "id", 0),
                  bl_remote_text(token, "name"), bl_remote_text(token, "role"),
                  mention(arena, " in ", token, "project"), mention(arena, ", channel ", token, "channel"),
                  mention(arena, ", branch ", token, "branch"), mention(arena, ", as ", token, "person"),
                  mention(arena, ", until ", token, "expires"), mention(arena, ". ", token, "warning"));
}

static int list_tokens(const bl_arguments *arguments, bl_remote *remote) {
    (void)arguments;
    return bl_print_list(remote, "/tokens?", print_token);
}

static int create_token(const bl_arguments *arguments, bl_remote *remote) {
    bl_buffer body = bl_action_body(arguments, (const char *const[]){"project", "channel", "branch", NULL});
    bl_write_text(&body, "name", arguments->operands[1]);
    bl_write_text(&body, "role", arguments->operands[2]);
    return make_secret(remote, "/tokens", &body, "token");
}

static int revoke_token(const bl_arguments *arguments, bl_remote *remote) {
    return remove_item(arguments, remote, "tokens", "Revoked token");
}

static int run_person(const bl_arguments *arguments) {
    static const bl_action actions[] = {
        {"list", "", list_people, "project"},
        {"role", "NAME ROLE", set_role, "project"},
        {"reset", "NAME", reset_password, "days"},
        {"remove", "NAME", remove_person, ""},
    };
    return bl_action_run(arguments, actions, BL_COUNT(actions));
}

static int run_invitation(const bl_arguments *arguments) {
    static const bl_action actions[] = {
        {"list", "", list_invitations, ""},
        {"create", "ROLE", invite, "project note days"},
        {"withdraw", "ID", withdraw, ""},
    };
    return bl_action_run(arguments, actions, BL_COUNT(actions));
}

static int run_token(const bl_arguments *arguments) {
    static const bl_action actions[] = {
        {"list", "", list_tokens, ""},
        {"create", "NAME ROLE", create_token, "project channel branch days"},
        {"revoke", "ID", revoke_token, ""},
    };
    return bl_action_run(arguments, actions, BL_COUNT(actions));
}

static const bl_option person_options[] = {
    BL_SERVER_OPTIONS,
    {"project", "P", "For list and role: this project, in place of all."},
    {"days", "N", "For reset: how long the link works, in place of a week."},
};

static const bl_option invitation_options[] = {
    BL_SERVER_OPTIONS,
    {"project", "P", "Gives the role in this project alone."},
    {"note", "TEXT", "Whom it is for."},
    {"days", "N", "How long the link works, in place of a week."},
};

static const bl_option token_options[] = {
    BL_SERVER_OPTIONS,
    {"project", "P", "The only project that it may use. A game's token needs it."},
    {"channel", "NAME", "The only channel that a game's token reads, or head."},
    {"branch", "NAME", "With the channel head: the branch that a game's token reads."},
    {"days", "N", "How long it works. Without this, until it is revoked."},
};

const bl_command bl_person_command = {
    .name = "person",
    .operands = "[list | role NAME ROLE | reset NAME | remove NAME]",
    .most_operands = 3,
    .summary = "Lists people, sets their roles and removes their accounts.",
    .details =
        "A role is admin, editor, viewer or none. `reset` prints a link with which that person sets a new password.",
    .options = person_options,
    .option_count = BL_COUNT(person_options),
    .run = run_person,
};

const bl_command bl_invitation_command = {
    .name = "invitation",
    .operands = "[list | create ROLE | withdraw ID]",
    .most_operands = 2,
    .summary = "Lists, makes and withdraws invitations.",
    .details = "A role is admin, editor or viewer. `create` prints a link that makes one account.",
    .options = invitation_options,
    .option_count = BL_COUNT(invitation_options),
    .run = run_invitation,
};

const bl_command bl_token_command = {
    .name = "token",
    .operands = "[list | create NAME ROLE | revoke ID]",
    .most_operands = 3,
    .summary = "Lists, makes and revokes tokens.",
    .details = "A role is admin, editor, viewer or game. `create` prints only the secret to standard output.",
    .options = token_options,
    .option_count = BL_COUNT(token_options),
    .run = run_token,
};

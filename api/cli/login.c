/* `backlot login` and `backlot logout`. */
#include "cli/actions.h"
#include "cli/commands.h"
#include "cli/logins.h"
#include "cli/print.h"
#include "cli/prompt.h"
#include "json/writer.h"

/** True also when the token had ended already. */
static bool revoke(bl_remote *remote, bl_login login) {
    remote->address.token = login.token;
    return !login.is_made || bl_remote_ask(remote, "DELETE", "/login", &(bl_buffer){0}, &(bl_json){0}) ||
           remote->status == 401;
}

/** Each of these two sets the login's token, and gives the name that it acts under; or NULL, having said why. */
static const char *take_token(bl_remote *remote, bl_login *login) {
    login->token = bl_prompt(&remote->arena, "Token: ", true);
    const char *fault = login->token ? bl_address_read(&remote->arena, login->url, login->token, &remote->address)
                                     : "No token was given.";
    bl_json reply;
    if (!fault && bl_remote_ask(remote, "GET", "/session", NULL, &reply))
        return bl_remote_text(reply.root, "name");
    bl_complain("%s", fault ? fault : remote->fault);
    return NULL;
}

static const char *take_password(const bl_arguments *arguments, bl_remote *remote, bl_login *login) {
    const char *name = bl_argument(arguments, "name");
    name = name ? name : bl_prompt(&remote->arena, "Name: ", false);
    const char *password = name ? bl_prompt(&remote->arena, "Password: ", true) : NULL;
    if (!password) {
        bl_complain("No password was given.");
        return NULL;
    }
    bl_buffer body = bl_action_body(arguments, NULL);
    bl_write_text(&body, "name", name);
    bl_write_text(&body, "password", password);
    bl_json reply;
    if (!bl_action_send(remote, "POST", "/login", &body, &reply))
        return NULL;
    *login = (bl_login){login->url, bl_remote_text(reply.root, "token"), true};
    return bl_remote_text(reply.root, "person");
}

static int log_in(const bl_arguments *arguments, bl_remote *remote) {
    bl_json logins = {&remote->arena};
    if (!bl_logins_read(&logins))
        return BL_EXIT_FAILED;
    bl_login login = {remote->address.url}, earlier = bl_logins_find(&logins, login.url);
    const char *name =
        bl_argument(arguments, "with-token") ? take_token(remote, &login) : take_password(arguments, remote, &login);
    if (!name)
        return BL_EXIT_FAILED;
    bool is_kept = bl_logins_keep(&logins, login);
    if (!bl_text_equal(login.token, earlier.token))
        revoke(remote, is_kept ? earlier : login);
    if (is_kept)
        bl_print_line(stdout, "Logged in to %s as %s.", login.url, name);
    return is_kept ? BL_EXIT_DONE : BL_EXIT_FAILED;
}

static int log_out(const bl_arguments *arguments, bl_remote *remote) {
    (void)arguments;
    bl_json logins = {&remote->arena};
    if (!bl_logins_read(&logins))
        return BL_EXIT_FAILED;
    bl_login login = bl_logins_find(&logins, remote->address.url);
    if (!login.token)
        return bl_complain("You are not logged in to %s.", remote->address.url);
    if (!bl_logins_keep(&logins, (bl_login){login.url}))
        return BL_EXIT_FAILED;
    if (!revoke(remote, login))
        return bl_complain("The token is forgotten, but not revoked: %s Revoke it in the editor.", remote->fault);
    bl_print_line(stdout, "Logged out of %s.", login.url);
    return BL_EXIT_DONE;
}

static int run(const bl_arguments *arguments) {
    return bl_remote_run(arguments, arguments->command == &bl_login_command ? log_in : log_out);
}

static const bl_option options[] = {
    BL_URL_OPTION,
    {"name", "NAME", "Your account's. Without this it is asked for."},
    {"with-token", NULL, "Asks for a token that you have, in place of a name and a password."},
};

const bl_command bl_login_command = {
    .name = "login",
    .summary = "Keeps a token for a server, so that other commands need no --url or --token.",
    .details = "It asks at the terminal, or reads lines from standard input. The token acts as you for 90 days.",
    .options = options,
    .option_count = BL_COUNT(options),
    .run = run,
};

const bl_command bl_logout_command = {
    .name = "logout",
    .summary = "Forgets the token for a server.",
    .details = "One that `login` made is revoked too.",
    .options = options,
    .option_count = 1,
    .run = run,
};

#include "cli/actions.h"

#include "base/number.h"
#include "base/text.h"
#include "json/writer.h"

#include <string.h>

enum { DAY = 24 * 60 * 60, MOST_DAYS = 10000 };

static int count_words(const char *text) {
    int count = *text != '\0';
    while ((text = strchr(text, ' ')) && *++text)
        count++;
    return count;
}

static bool takes(const bl_action *action, const bl_option *option) {
    return option->is_required || option->variable || strstr(action->options, option->name);
}

int bl_action_run(const bl_arguments *arguments, const bl_action *actions, int count) {
    const char *name = arguments->operand_count ? arguments->operands[0] : actions->name;
    int row = bl_names_find(BL_NAMES(actions, count, name), name);
    if (row < 0)
        return bl_usage_error(arguments, "There is no action \"%s\".", name);
    const bl_action *action = &actions[row];
    if (arguments->operand_count && arguments->operand_count != 1 + count_words(action->operands))
        return bl_usage_error(arguments, "%s takes %s.", name, *action->operands ? action->operands : "no more words");
    for (int i = 0; i < arguments->command->option_count; i++)
        if (arguments->values[i] && !takes(action, &arguments->command->options[i]))
            return bl_usage_error(arguments, "--%s doesn't go with %s.", arguments->command->options[i].name, name);
    const char *days = bl_argument(arguments, "days");
    int64_t number;
    if (days && !(bl_integer_parse(days, &number) && number > 0 && number <= MOST_DAYS))
        return bl_usage_error(arguments, "--days takes a whole number from 1 to %d.", MOST_DAYS);
    return bl_remote_run(arguments, action->work);
}

const char *bl_action_route(const bl_arguments *arguments, bl_remote *remote, const char *list, const char *rest) {
    const char *target = bl_arena_print(&remote->arena, "/%s/", list);
    for (const char *part = bl_remote_escape(remote, arguments->operands[1]);; part++) {
        int size = (int)strcspn(part, "/");
        target = bl_arena_print(&remote->arena, "%s%.*s%s", target, size, part, part[size] ? "%2F" : rest);
        part += size;
        if (!*part)
            return target;
    }
}

const char *bl_action_query(const bl_arguments *arguments, bl_remote *remote, const char *target,
                            const char *const *options) {
    for (; *options; options++) {
        const char *value = bl_argument(arguments, *options);
        if (value)
            target = bl_arena_print(&remote->arena, "%s%s=%s&", target, *options,
                                    strcmp(*options, "force") == 0 ? "true" : bl_remote_escape(remote, value));
    }
    return target;
}

bl_buffer bl_action_body(const bl_arguments *arguments, const char *const *options) {
    bl_buffer body = {0};
    bl_write_object(&body, NULL);
    for (; options && *options; options++)
        bl_write_optional_text(&body, *options, bl_argument(arguments, *options));
    int64_t days;
    if (bl_argument(arguments, "days") && bl_integer_parse(bl_argument(arguments, "days"), &days))
        bl_write_integer(&body, "expiresIn", days * DAY);
    return body;
}

bool bl_action_send(bl_remote *remote, const char *method, const char *target, bl_buffer *body, bl_json *reply) {
    bl_json unread;
    reply = reply ? reply : &unread;
    if (body)
        bl_write_object_end(body);
    if (bl_remote_ask(remote, method, target, body ? body : &(bl_buffer){0}, reply))
        return true;
    /* The server's sentence names a parameter where the command has an option. */
    const char *parameter = strstr(remote->fault, "send ?force=true");
    const char *cause = bl_remote_cause(reply);
    if (parameter)
        bl_complain("%.*sadd --force.", (int)(parameter - remote->fault), remote->fault);
    else if (body && cause)
        bl_complain("%s", cause);
    else
        bl_remote_complain(remote);
    return false;
}

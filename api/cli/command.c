#include "cli/command.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/config.h"
#include "cli/logins.h"
#include "cli/print.h"
#include "hosts/platform.h"

#include <stdlib.h>
#include <string.h>

void bl_command_write_usage(bl_buffer *out, const bl_command *command) {
    bl_buffer_print(out, "backlot %s", command->name);
    if (command->operands)
        bl_buffer_print(out, " %s", command->operands);
    for (int i = 0; i < command->option_count; i++)
        if (command->options[i].is_required && !command->options[i].variable)
            bl_buffer_print(out, " --%s %s", command->options[i].name, command->options[i].value);
    bl_buffer_add(out, " [options]");
}

void bl_option_write_help(bl_buffer *out, const bl_option *option) {
    bl_buffer_add(out, option->help);
    if (option->variable || option->fallback)
        bl_buffer_print(out, " Default: %s%s%s%s.", option->variable ? "$" : "",
                        option->variable ? option->variable : "", option->variable && option->fallback ? ", else " : "",
                        option->fallback ? option->fallback : "");
}

static int print_buffer(FILE *stream, bl_buffer *text, int status) {
    fputs(bl_buffer_text(text), stream);
    bl_buffer_free(text);
    return status;
}

/** Starts an option's line, up to the column of its help. */
static void write_flag(bl_buffer *out, const char *name, const char *value) {
    int room = 23 - (int)strlen(name);
    bl_buffer_print(out, "  --%s %-*s  ", name, room > 0 ? room : 0, value);
}

static int print_help(const bl_command *command) {
    bl_buffer text = {0};
    bl_buffer_add(&text, "Usage: ");
    bl_command_write_usage(&text, command);
    bl_buffer_print(&text, "\n\n%s\n%s\n", command->summary, command->details);
    if (command->option_count || command->takes_limits)
        bl_buffer_add(&text, "\nOptions:\n");
    for (int i = 0; i < command->option_count; i++) {
        const bl_option *option = &command->options[i];
        write_flag(&text, option->name, option->value ? option->value : "");
        bl_option_write_help(&text, option);
        bl_buffer_add_byte(&text, '\n');
    }
    for (int i = 0; command->takes_limits && i < BL_LIMIT_COUNT; i++) {
        const bl_limit *limit = &bl_limit_table[i];
        write_flag(&text, limit->flag, "N");
        bl_buffer_print(&text, "%s. Default: %zu.\n", limit->help, limit->standard);
    }
    return print_buffer(stdout, &text, BL_EXIT_DONE);
}

static int print_commands(const bl_arguments *arguments, FILE *stream, int status) {
    bl_buffer text = {0};
    bl_buffer_add(&text, "Usage: backlot COMMAND [options]\n\n");
    int width = 0;
    for (int i = 0; i < arguments->command_count; i++) {
        int length = (int)strlen(arguments->all[i]->name);
        width = length > width ? length : width;
    }
    for (int i = 0; i < arguments->command_count; i++)
        bl_buffer_print(&text, "  %-*s  %s\n", width, arguments->all[i]->name, arguments->all[i]->summary);
    bl_buffer_add(&text, "\n`backlot COMMAND --help` says more.\n");
    return print_buffer(stream, &text, status);
}

static void complain(const char *format, va_list values) BL_PRINTF(1, 0);
static void complain(const char *format, va_list values) {
    bl_arena arena = {0};
    bl_print_line(stderr, "backlot: %s", bl_arena_print_list(&arena, format, values));
    bl_arena_free(&arena);
}

int bl_complain(const char *format, ...) {
    va_list values;
    va_start(values, format);
    complain(format, values);
    va_end(values);
    return BL_EXIT_FAILED;
}

int bl_usage_error(const bl_arguments *arguments, const char *format, ...) {
    va_list values;
    va_start(values, format);
    complain(format, values);
    va_end(values);
    bl_buffer text = {0};
    bl_buffer_add(&text, "Usage: ");
    bl_command_write_usage(&text, arguments->command);
    bl_buffer_print(&text, "\n`backlot %s --help` says more.\n", arguments->command->name);
    return print_buffer(stderr, &text, BL_EXIT_USAGE);
}

static bl_names option_names(const bl_command *command) {
    return BL_NAMES(command->options, command->option_count, name);
}

const char *bl_argument(const bl_arguments *arguments, const char *name) {
    int index = bl_names_find(option_names(arguments->command), name);
    return index < 0 ? NULL : arguments->values[index];
}

#define LIMIT_RULE "%s takes a whole number from 1 to %zu. It may end in KiB, MiB or GiB."

/** Reads a whole number, which may end in KiB, MiB or GiB. Gives 0 for what the limit can't be. */
static size_t read_limit(const bl_limit *limit, const char *text) {
    static const char *const units[] = {"", "KiB", "MiB", "GiB", NULL};
    double value = 0;
    size_t digits = strspn(text, "0123456789");
    int unit = bl_names_find(bl_names_of(units), text + digits + strspn(text + digits, " "));
    if (unit >= 0 && bl_number_scan(text, digits, &value) == digits)
        value *= (double)(1 << (10 * unit));
    return value > (double)limit->most ? 0 : (size_t)value;
}

static int set_limit(bl_arguments *arguments, const bl_limit *limit, const char *text) {
    size_t value = *bl_limit_value(&arguments->limits, limit) = read_limit(limit, text);
    return value ? BL_EXIT_DONE : bl_usage_error(arguments, "--" LIMIT_RULE, limit->flag, limit->most);
}

static bl_names limit_names(const bl_command *command) {
    return command->takes_limits ? BL_NAMES(bl_limit_table, BL_LIMIT_COUNT, flag) : (bl_names){0};
}

/** Takes a line of the config file, unless a flag has given the same option. */
static const char *take_setting(void *context, const char *name, const char *value) {
    bl_arguments *arguments = context;
    const bl_command *command = arguments->command;
    int index = bl_names_find(option_names(command), name), limit_index = bl_names_find(limit_names(command), name);
    if (limit_index >= 0) {
        const bl_limit *limit = &bl_limit_table[limit_index];
        size_t *kept = bl_limit_value(&arguments->limits, limit), given = read_limit(limit, value);
        *kept = *kept ? *kept : given;
        return given ? NULL : bl_arena_print(&arguments->arena, LIMIT_RULE, name, limit->most);
    }
    if (index < 0) {
        const char *nearest = bl_names_nearest(option_names(command), name);
        nearest = nearest ? nearest : bl_names_nearest(limit_names(command), name);
        return nearest ? bl_arena_print(&arguments->arena, "There is no setting \"%s\". Did you mean \"%s\"?", name,
                                        nearest)
                       : bl_arena_print(&arguments->arena, "There is no setting \"%s\".", name);
    }
    if (strcmp(name, "config") == 0)
        return "One config file can't name another.";
    if (!command->options[index].value) {
        if (strcmp(value, "true") != 0 && strcmp(value, "false") != 0)
            return bl_arena_print(&arguments->arena, "%s takes true or false.", name);
        value = value[0] == 't' ? "" : NULL;
    }
    if (!arguments->values[index])
        arguments->values[index] = value;
    return NULL;
}

static bool takes_path(const bl_option *option) {
    static const char *const values[] = {"DIR", "FILE", "PATH", "PREFIX", NULL};
    return bl_names_find(bl_names_of(values), option->value) >= 0;
}

/** Reads "--name", "--name=value" or "--name value", and moves `*word` to the last word that it used. */
static int read_option(bl_arguments *arguments, char ***word) {
    const bl_command *command = arguments->command;
    char *name = **word + strspn(**word, "-"), *value = strchr(name, '=');
    if (value)
        *value++ = '\0';
    int index = bl_names_find(option_names(command), name);
    int limit = bl_names_find(limit_names(command), name);
    if (index < 0 && limit < 0) {
        const char *nearest = bl_names_nearest(option_names(command), name);
        return nearest ? bl_usage_error(arguments, "There is no option %s. Did you mean --%s?", **word, nearest)
                       : bl_usage_error(arguments, "There is no option %s.", **word);
    }
    if (index >= 0 && !command->options[index].value) {
        arguments->values[index] = "";
        return value ? bl_usage_error(arguments, "--%s takes no value.", name) : BL_EXIT_DONE;
    }
    if (!value && (*word)[1] && !bl_text_starts_with((*word)[1], "--"))
        value = *++*word;
    if (!value || !*value)
        return bl_usage_error(arguments, "--%s needs a value.", name);
    if (index < 0)
        return set_limit(arguments, &bl_limit_table[limit], value);
    if (takes_path(&command->options[index]))
        bl_path_from_typed(value);
    arguments->values[index] = value;
    return BL_EXIT_DONE;
}

/**
 * A login stands in for --url and --token, and its token goes only to the server that it is from. A token that was
 * given is meant for the usual server, so then no login counts.
 */
static bool take_login(bl_arguments *arguments) {
    const bl_command *command = arguments->command;
    int url = bl_names_find(option_names(command), "url"), token = bl_names_find(option_names(command), "token");
    if (url < 0 || bl_argument(arguments, "token") || (command->is_local && command->is_local(arguments)))
        return true;
    bl_json logins = {&arguments->arena};
    if (!bl_logins_read(&logins))
        return false;
    bl_login login = bl_logins_find(&logins, arguments->values[url]);
    if (login.url)
        arguments->values[url] = login.url;
    if (token >= 0)
        arguments->values[token] = login.token;
    return true;
}

static int complete(bl_arguments *arguments) {
    const bl_command *command = arguments->command;
    if (arguments->operand_count < command->least_operands)
        return bl_usage_error(arguments, "%s is missing.", command->operands);
    if (command->most_operands >= 0 && arguments->operand_count > command->most_operands)
        return bl_usage_error(arguments, "\"%s\" is one word too many.", arguments->operands[command->most_operands]);
    for (int i = 0; i < arguments->operand_count; i++)
        bl_path_from_typed(arguments->operands[i]);
    const char *config = bl_argument(arguments, "config");
    if (config && !bl_config_read(&arguments->arena, config, take_setting, arguments))
        return BL_EXIT_USAGE;
    for (int i = 0; i < command->option_count; i++) {
        const bl_option *option = &command->options[i];
        const char *variable = option->variable ? getenv(option->variable) : NULL;
        if (!arguments->values[i] && variable && *variable)
            arguments->values[i] = variable;
    }
    if (!take_login(arguments))
        return BL_EXIT_FAILED;
    for (int i = 0; i < command->option_count; i++) {
        const bl_option *option = &command->options[i];
        if (!arguments->values[i])
            arguments->values[i] = option->fallback;
        if (option->is_required && !arguments->values[i])
            return bl_usage_error(arguments, "Give --%s %s%s%s.%s", option->name, option->value,
                                  option->variable ? ", or set " : "", option->variable ? option->variable : "",
                                  strcmp(option->name, "token") == 0 ? " Or run `backlot login`." : "");
    }
    arguments->limits = bl_limits_resolve(&arguments->limits);
    return BL_EXIT_DONE;
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

/** `words` ends with NULL. The operands are gathered at its start. */
static int run_command(bl_arguments *arguments, char **words) {
    arguments->operands = words;
    bool reads_options = true;
    int status = BL_EXIT_DONE;
    for (char **word = words; *word && status == BL_EXIT_DONE; word++) {
        if (!reads_options || (*word)[0] != '-')
            words[arguments->operand_count++] = *word;
        else if (strcmp(*word, "--") == 0)
            reads_options = false;
        else if (asks_for_help(*word))
            return print_help(arguments->command);
        else
            status = read_option(arguments, &word);
    }
    if (status == BL_EXIT_DONE)
        status = complete(arguments);
    return status == BL_EXIT_DONE ? arguments->command->run(arguments) : status;
}

int bl_command_main(const bl_command *const *commands, int command_count, int word_count, char **words) {
    bl_arguments arguments = {.all = commands, .command_count = command_count};
    bl_console_prepare();
    if (word_count < 2)
        return print_commands(&arguments, stderr, BL_EXIT_USAGE);
    if (asks_for_help(words[1]) || strcmp(words[1], "help") == 0)
        return print_commands(&arguments, stdout, BL_EXIT_DONE);
    if (strcmp(words[1], "--version") == 0)
        return puts("Backlot " BL_VERSION) < 0;
    for (int i = 0; i < command_count; i++) {
        if (strcmp(commands[i]->name, words[1]) == 0) {
            arguments.command = commands[i];
            int status = run_command(&arguments, words + 2);
            bl_arena_free(&arguments.arena);
            return status == BL_EXIT_DONE && bl_output_is_lost()
                       ? bl_complain("Some of the output could not be written.")
                       : status;
        }
    }
    bl_complain("There is no command \"%s\".", words[1]);
    return print_commands(&arguments, stderr, BL_EXIT_USAGE);
}

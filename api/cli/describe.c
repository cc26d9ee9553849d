/* `backlot describe`: the schemas and reference pages, from the tables that the checks and the help use. */
#include "data/documents/describe.h"
#include "base/limits.h"
#include "cli/commands.h"
#include "hosts/files/files.h"
#include "json/edit.h"

#include <errno.h>
#include <string.h>

#define GENERATED "<!-- Made by `make describe` from the tables in the code. Change those, not this page. -->\n\n"

static void write_schema(const bl_kind *kind, bl_buffer *out) {
    bl_arena arena = {0};
    bl_json json = {.arena = &arena};
    bl_buffer line = {0};
    bl_kind_write_schema(kind, &line);
    if (!line.failed && bl_json_read(&json, line.bytes, line.size, 0))
        bl_json_print_indented(&json, out);
    else
        out->failed = true;
    bl_buffer_free(&line);
    bl_arena_free(&arena);
}

static void write_kind_page(const bl_kind *kind, bl_buffer *out) {
    bl_buffer_print(out, GENERATED "# The kind `%s`\n\n", kind->name);
    if (kind->only_path)
        bl_buffer_print(out, "The %s is `%s`, at the project's top.\n", kind->noun, kind->only_path);
    else
        bl_buffer_print(out, "Each %s is a `%s` file%s. A new one goes in `%s/`.\n", kind->noun, kind->extension,
                        kind->recognises ? ", known by its content" : "", kind->folder);
    bl_buffer_print(out, "Its JSON Schema is [%s.json](../../api/schemas/%s.json).\n\n## Fields\n\n", kind->name,
                    kind->name);
    if (kind->key_pattern)
        bl_buffer_print(out, "The file is one object. Each key matches `%s`, and holds one %s.\n\n", kind->key_pattern,
                        kind->shape->noun);
    bl_kind_write_reference(kind, out);
    bl_kind side = bl_kind_side(kind);
    if (!side.shape)
        return;
    bl_buffer_print(out,
                    "\n## The side file\n\n`STEM.backlot.json` lies beside the %s. Its JSON Schema is "
                    "[%s.backlot.json](../../api/schemas/%s.backlot.json).\n\n",
                    kind->noun, kind->name, kind->name);
    bl_kind_write_reference(&side, out);
}

static void write_command(const bl_command *command, bl_buffer *out) {
    bl_buffer_print(out, "## backlot %s\n\n    ", command->name);
    bl_command_write_usage(out, command);
    bl_buffer_print(out, "\n\n%s\n%s\n", command->summary, command->details);
    if (command->takes_limits)
        bl_buffer_add(out, "It also takes the [limits](#limits).\n");
    bl_buffer_add(out, "\n| Option | Meaning |\n| --- | --- |\n");
    for (const bl_option *option = command->options; option < command->options + command->option_count; option++) {
        bl_buffer_print(out, "| `--%s%s%s` | ", option->name, option->value ? " " : "",
                        option->value ? option->value : "");
        bl_option_write_help(out, option);
        bl_buffer_add(out, " |\n");
    }
    bl_buffer_add_byte(out, '\n');
}

static void write_limit_value(const bl_limit *limit, size_t value, bl_buffer *out) {
    if (bl_text_starts_with(limit->help, "Bytes"))
        bl_buffer_print(out, " %s |", bl_size_describe(value).text);
    else
        bl_buffer_print(out, " %zu |", value);
}

static void write_commands_page(const bl_arguments *arguments, bl_buffer *out) {
    bl_buffer_add(out, GENERATED "# Commands, options and limits\n\n"
                                 "[The command line](../command-line.md) shows them in use.\n\n");
    for (int i = 0; i < arguments->command_count; i++)
        write_command(arguments->all[i], out);
    bl_buffer_add(out, "## Limits\n\nEach takes a whole number, which may end in `KiB`, `MiB` or `GiB`.\n\n"
                       "| Option | Counts | Default | Highest setting |\n| --- | --- | --- | --- |\n");
    for (const bl_limit *limit = bl_limit_table; limit < bl_limit_table + BL_LIMIT_COUNT; limit++) {
        bl_buffer_print(out, "| `--%s` | %s |", limit->flag, limit->help);
        write_limit_value(limit, limit->standard, out);
        write_limit_value(limit, limit->most, out);
        bl_buffer_add_byte(out, '\n');
    }
}

/** Frees `text`. */
static bool save(const char *root, const char *path, bl_buffer *text) {
    errno = ENOMEM;
    bool saved =
        !text->failed && bl_make_folders(root) && bl_file_write_beneath(root, path, text->bytes, text->size, false);
    if (!saved)
        bl_complain("Can't write %s/%s: %s.", root, path, strerror(errno));
    bl_buffer_free(text);
    return saved;
}

static bool save_kind(const char *root, const bl_kind *kind) {
    char path[128];
    bl_buffer schema = {0}, page = {0};
    snprintf(path, sizeof path, "api/schemas/%s.json", kind->name);
    write_schema(kind, &schema);
    if (!save(root, path, &schema))
        return false;
    bl_kind side = bl_kind_side(kind);
    snprintf(path, sizeof path, "api/schemas/%s.backlot.json", kind->name);
    if (side.shape)
        write_schema(&side, &schema);
    if (side.shape && !save(root, path, &schema))
        return false;
    snprintf(path, sizeof path, "docs/reference/%s.md", kind->name);
    write_kind_page(kind, &page);
    return save(root, path, &page);
}

static int save_all(const bl_arguments *arguments, const char *root) {
    for (int i = 0; bl_kind_at(i); i++)
        if (bl_kind_at(i)->shape && !save_kind(root, bl_kind_at(i)))
            return BL_EXIT_FAILED;
    bl_buffer page = {0};
    write_commands_page(arguments, &page);
    return save(root, "docs/reference/commands.md", &page) ? BL_EXIT_DONE : BL_EXIT_FAILED;
}

static int print_schema(const bl_kind *kind) {
    bl_buffer schema = {0};
    write_schema(kind, &schema);
    bool printed = !schema.failed && fputs(schema.bytes, stdout) >= 0 && fflush(stdout) == 0;
    bl_buffer_free(&schema);
    return printed ? BL_EXIT_DONE : bl_complain("Can't print the schema: %s.", strerror(errno));
}

static int ask_for_kind(const bl_arguments *arguments) {
    bl_buffer names = {0};
    for (int i = 0; bl_kind_at(i); i++)
        if (bl_kind_at(i)->shape)
            bl_buffer_print(&names, "%s%s", i ? ", " : "", bl_kind_at(i)->name);
    int status = bl_usage_error(arguments, "Give either --into DIR or one of the kinds: %s.", bl_buffer_text(&names));
    bl_buffer_free(&names);
    return status;
}

static int run(const bl_arguments *arguments) {
    const char *root = bl_argument(arguments, "into");
    const bl_kind *kind = arguments->operand_count ? bl_kind_named(arguments->operands[0]) : NULL;
    if (root && arguments->operand_count == 0)
        return save_all(arguments, root);
    return kind && kind->shape && !root ? print_schema(kind) : ask_for_kind(arguments);
}

static const bl_option options[] = {
    {"into", "DIR", "Writes every schema to DIR/api/schemas, and the reference pages to DIR/docs/reference."},
};

const bl_command bl_describe_command = {
    .name = "describe",
    .operands = "[KIND]",
    .most_operands = 1,
    .summary = "Prints a kind's JSON Schema, for text editors.",
    .details = "KIND is its name in the REST routes, such as weapons or model-settings.",
    .options = options,
    .option_count = BL_COUNT(options),
    .run = run,
};

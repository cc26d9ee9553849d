/** Commands as tables, from which their parsing, their help and their page in the manual come. */
#ifndef BL_CLI_COMMAND_H
#define BL_CLI_COMMAND_H

#include "base/buffer.h"

enum { BL_EXIT_DONE, BL_EXIT_FAILED, BL_EXIT_USAGE };
enum { BL_MOST_OPTIONS = 32 };

/** An option named "config" takes a file that gives the others: see config.h. */
typedef struct bl_option {
    const char *name;  /**< Without its dashes. */
    const char *value; /**< What help calls its value; NULL for a switch. */
    const char *help;
    bool is_required;
    const char *variable; /**< The environment variable that stands in for it. */
    const char *fallback;
} bl_option;

/** A macro's number as a text, for a `fallback`. */
#define BL_SPELLED(number) BL_QUOTED(number)
#define BL_QUOTED(word) #word

typedef struct bl_arguments {
    const struct bl_command *command;
    const struct bl_command *const *all; /**< Every command of the program. */
    int command_count;
    const char *values[BL_MOST_OPTIONS];
    char **operands;
    int operand_count;
    bl_limits limits; /**< With defaults filled in. */
    bl_arena arena;   /**< Holds what a config file gave. */
} bl_arguments;

typedef struct bl_command {
    const char *name;
    const char *operands; /**< As help shows them, such as "PATH...". */
    int least_operands;
    int most_operands; /**< -1 for any number. */
    const char *summary;
    const char *details;
    const bl_option *options;
    int option_count;
    bool takes_limits;
    int (*run)(const bl_arguments *arguments);
    /** For a command that has --url: true when these arguments leave it no server to call. NULL if it always has one.
     */
    bool (*is_local)(const bl_arguments *arguments);
} bl_command;

/** Runs the command that the words name, and returns its exit status. */
int bl_command_main(const bl_command *const *commands, int command_count, int word_count, char **words);

/** An option's value, "" for a switch that is on, or NULL. */
const char *bl_argument(const bl_arguments *arguments, const char *name);

/** Says what is wrong and how the command is used. Returns BL_EXIT_USAGE. */
int bl_usage_error(const bl_arguments *arguments, const char *format, ...) BL_PRINTF(2, 3);

/** Says what went wrong. Returns BL_EXIT_FAILED. */
int bl_complain(const char *format, ...) BL_PRINTF(1, 2);

/** Appends "backlot NAME OPERANDS --required VALUE [options]". */
void bl_command_write_usage(bl_buffer *out, const bl_command *command);

/** Appends an option's help, with its variable and its default. */
void bl_option_write_help(bl_buffer *out, const bl_option *option);

#endif

/** Commands on a server whose first word picks what they do, such as `backlot branch create NAME`. */
#ifndef BL_CLI_ACTIONS_H
#define BL_CLI_ACTIONS_H

#include "cli/remote.h"

typedef struct bl_action {
    const char *name;
    const char *operands; /**< The words after its name, such as "NAME ROLE". */
    int (*work)(const bl_arguments *arguments, bl_remote *remote);
    const char *options; /**< The names of those that it takes, besides --url, --token and a required --project. */
} bl_action;

/** Runs the action that the first operand names, or the first when there is none. */
int bl_action_run(const bl_arguments *arguments, const bl_action *actions, int count);

/** "/LIST/NAME" and then `rest`, with the action's first operand as the name. */
const char *bl_action_route(const bl_arguments *arguments, bl_remote *remote, const char *list, const char *rest);

/** Adds each of the `options` that was given to a target that ends with "?". */
const char *bl_action_query(const bl_arguments *arguments, bl_remote *remote, const char *target,
                            const char *const *options);

/** Starts a body with each of the `options` that was given, and with --days as "expiresIn". */
bl_buffer bl_action_body(const bl_arguments *arguments, const char *const *options);

/** Ends `body`, which may be NULL, and sends it. Says why when that fails. */
bool bl_action_send(bl_remote *remote, const char *method, const char *target, bl_buffer *body, bl_json *reply);

#endif

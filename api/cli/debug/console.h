/** The debugger's commands, typed or given by --do. One runs at a time, and each waits for its answer. */
#ifndef BL_CLI_DEBUG_CONSOLE_H
#define BL_CLI_DEBUG_CONSOLE_H

#include "cli/debug/log.h"
#include "cli/remote.h"
#include "hosts/socket.h"

/** Start from all zero, with the first four set. */
typedef struct bl_console {
    bl_remote *remote;
    bl_socket *socket;
    const bl_debug_model *model;
    bl_debug_log *log;
    const char *preview; /**< The path of the graph that the server is to run, or NULL. */

    bl_buffer waiting; /**< Commands that have not run yet. */
    char request[24];  /**< The one that awaits its answer, or "". */
    unsigned request_count;
    double wake_time;
    bool awaits_pause;
    bool has_failed, wants_to_quit;
} bl_console;

/** Queues commands, which ";" or line ends part. They end a `wait`, and take the place of those behind it. */
void bl_console_add(bl_console *console, const char *text);

/** Runs the commands that are next and need not wait. Call it only while an instance is watched. */
void bl_console_run(bl_console *console);

bool bl_console_is_idle(const bl_console *console);

/** Logs the answer, if `message` is the one that is awaited, and returns true then. */
bool bl_console_hear(bl_console *console, const bl_message *message);

/** Asks for the preview. `file` is an unsaved file and may be NULL. */
void bl_console_start_preview(bl_console *console, const bl_unsaved_file *file);

/** An answer will never come. */
void bl_console_disconnect(bl_console *console);

#endif

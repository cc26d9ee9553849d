/** The debugger on a terminal: states with their weights, inputs, weapons and the end of the log. */
#ifndef BL_CLI_DEBUG_DASHBOARD_H
#define BL_CLI_DEBUG_DASHBOARD_H

#include "cli/debug/log.h"
#include "cli/debug/screen.h"

enum { BL_DASHBOARD_LINES = 200 };

/** How far a key that is sent as several bytes has been read. */
typedef enum bl_escape { BL_ESCAPE_NONE, BL_ESCAPE_BEGUN, BL_ESCAPE_OPEN } bl_escape;

typedef struct bl_dashboard {
    bl_screen screen;
    struct {
        bl_log_tone tone;
        bl_buffer text;
    } lines[BL_DASHBOARD_LINES];
    int newest_line;
    int line_count;
    bl_escape escape;
    bool is_typing;
    bl_buffer prompt; /**< After BL_ACTION_COMMAND, the command. */
} bl_dashboard;

typedef enum bl_debug_action {
    BL_ACTION_NONE,
    BL_ACTION_NEXT,
    BL_ACTION_PREVIOUS,
    BL_ACTION_PAUSE,
    BL_ACTION_STEP,
    BL_ACTION_WHY,
    BL_ACTION_COMMAND,
    BL_ACTION_QUIT
} bl_debug_action;

/** Returns false when input or output is no terminal. */
bool bl_dashboard_open(bl_dashboard *dashboard);
void bl_dashboard_close(bl_dashboard *dashboard);

/** A log's `write`, with the dashboard as its context. */
void bl_dashboard_add_line(void *context, bl_log_tone tone, const char *line);

void bl_dashboard_draw(bl_dashboard *dashboard, const bl_debug_model *model);

/** What the next key that was pressed asks for. Never waits. */
bl_debug_action bl_dashboard_action(bl_dashboard *dashboard);

#endif

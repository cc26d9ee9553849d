/** The debugger's log: one line for each thing that changed. A pipe gets every line, and the dashboard shows some. */
#ifndef BL_CLI_DEBUG_LOG_H
#define BL_CLI_DEBUG_LOG_H

#include "cli/debug/model.h"

typedef enum bl_log_tone {
    BL_LOG_VALUE, /**< An input or a weight, which a dashboard shows in its own place. */
    BL_LOG_PLAIN,
    BL_LOG_NOTABLE,
    BL_LOG_FAULT
} bl_log_tone;

/** Start from all zero, with `model`, `write` and `context` set. */
typedef struct bl_debug_log {
    const bl_debug_model *model;
    /** `line` may hold any character that a game sent. */
    void (*write)(void *context, bl_log_tone tone, const char *line);
    void *context;

    bl_arena arena;
    bl_table inputs, states; /**< What was last said of each. */
    int64_t frame_count;
} bl_debug_log;

/** A line is the game's time, when known, then the topic and the text. */
void bl_log_say(bl_debug_log *log, bl_log_tone tone, const char *topic, const char *format, ...) BL_PRINTF(4, 5);

/** Logs any message but a frame. Call it before the model takes the message in. */
void bl_log_message(bl_debug_log *log, const bl_message *message);

/** Logs what the model's new frame changed. A value that glides is logged a few times a second. */
void bl_log_frame(bl_debug_log *log);

/** Logs the values that were held back, for when frames stop. */
void bl_log_flush(bl_debug_log *log);

/** Starts afresh with the model's watched instance, or says what is awaited. */
void bl_log_watch(bl_debug_log *log);

void bl_log_free(bl_debug_log *log);

/** Appends an input's value in a few characters. */
void bl_debug_write_input(const bl_message *frame, const bl_json_value *input, bl_buffer *out);

/** Appends "sword in rightHand, posture guard, at hand.r". */
void bl_debug_write_weapon(const bl_debug_weapon *weapon, bl_buffer *out);

#endif

#ifndef BL_SUPPORT_LOG_H
#define BL_SUPPORT_LOG_H

#include "base/memory.h"

typedef enum bl_log_level { BL_LOG_ERROR, BL_LOG_INFO, BL_LOG_DEBUG } bl_log_level;

/** In the order of bl_log_level, ending with NULL. */
extern const char *const bl_log_level_names[];

/** Call it before any thread starts. Until then only errors are logged, as text. */
void bl_log_configure(bl_log_level most, bool is_json);

bool bl_log_takes(bl_log_level level);

typedef struct bl_log_field {
    const char *name;
    const char *text; /**< NULL for a number. */
    int64_t number;
} bl_log_field;

#define BL_LOG_FIELDS(...) ((const bl_log_field[]){__VA_ARGS__, {0}})

/** Writes one line to standard error. `fields` is from BL_LOG_FIELDS(). */
void bl_log_event(bl_log_level level, const char *event, const bl_log_field *fields);

/** Logs the error "failure", with a message. */
void bl_log(const char *format, ...) BL_PRINTF(1, 2);

uint64_t bl_log_error_count(void);

#endif

#ifndef BL_SERVER_LOG_H
#define BL_SERVER_LOG_H

#include "base/memory.h"

/** Writes one line, with the time, to standard error. */
void bl_log(const char *format, ...) BL_PRINTF(1, 2);

/** Milliseconds since 1970. */
int64_t bl_now(void);

#define BL_DAY ((int64_t)24 * 60 * 60 * 1000)

typedef struct bl_time_text {
    char text[40];
} bl_time_text;

/** In the form of RFC 3339, in UTC. */
bl_time_text bl_time_describe(int64_t milliseconds);

#endif

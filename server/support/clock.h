/** Reading the time, and writing it as text. */
#ifndef BL_SUPPORT_CLOCK_H
#define BL_SUPPORT_CLOCK_H

#include <stdint.h>

/** A monotonic clock. */
int64_t bl_nanoseconds(void);

/** Milliseconds since 1970. */
int64_t bl_now(void);

#define BL_DAY ((int64_t)24 * 60 * 60 * 1000)

typedef struct bl_time_text {
    char text[40];
} bl_time_text;

/** In the form of RFC 3339, in UTC. */
bl_time_text bl_time_describe(int64_t milliseconds);

#endif

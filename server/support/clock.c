#include "support/clock.h"

#include <stdio.h>
#include <time.h>

int64_t bl_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t bl_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

bl_time_text bl_time_describe(int64_t milliseconds) {
    bl_time_text result;
    time_t seconds = (time_t)(milliseconds / 1000);
    struct tm parts;
    size_t size = strftime(result.text, sizeof result.text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts));
    snprintf(result.text + size, sizeof result.text - size, ".%03dZ", (int)(milliseconds % 1000));
    return result;
}

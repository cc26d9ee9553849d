/** What every client does when the server is away or turns a request down. */
#ifndef BL_WIRE_RETRY_H
#define BL_WIRE_RETRY_H

#include "base/buffer.h"

/** When to connect again. Start from all zero. Times are seconds on any one clock. */
typedef struct bl_backoff {
    double tried_at; /**< Set it when an attempt starts. */
    double next_try;
    double pause;
    uint64_t random;
} bl_backoff;

/** Sets `next_try` after an attempt has ended. The pause grows with each failure, and a steady connection ends that. */
void bl_backoff_end_attempt(bl_backoff *backoff, double now, bool was_open);

/** The pause that follows one of `seconds`, or 0, when another failure has come. */
double bl_longer_pause(double seconds);

/** The seconds to wait before sending a request again, having done so `retries` times; or -1 to give up. */
double bl_retry_delay(int status, double retry_after, int retries);

static inline bool bl_http_is_success(long status) {
    return status >= 200 && status < 300;
}

/** Puts a reply that is no success into words: the server's own, if it is Backlot's. */
void bl_refusal_describe(const char *url, int status, const bl_buffer *reply, char *words, size_t room);

#endif

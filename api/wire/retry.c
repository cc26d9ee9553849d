#include "wire/retry.h"

#include "base/maths.h"
#include "json/json.h"

#include <stdio.h>

enum { TOO_MANY_REQUESTS = 429, MOST_RETRIES = 8, LONGEST_RETRY_SECONDS = 60 };

/* In seconds. A connection that lasts for STEADY counts as a success. */
static const double FIRST_PAUSE = 0.1, LONGEST_PAUSE = 2, STEADY = 2;

double bl_longer_pause(double seconds) {
    return bl_clamp(seconds * 2, FIRST_PAUSE, LONGEST_PAUSE);
}

void bl_backoff_end_attempt(bl_backoff *backoff, double now, bool was_open) {
    backoff->pause = bl_longer_pause(was_open && now - backoff->tried_at > STEADY ? 0 : backoff->pause);
    /* Games that lost one server together don't all come back at once. The clock's last digits set them apart. */
    backoff->random ^= (uint64_t)(bl_clamp(now, 0, 1e10) * 1e9);
    backoff->next_try = now + backoff->pause * (0.5 + bl_random(&backoff->random) / 2);
}

/** A request that gets a 429 was not acted on, so any may be sent again. */
double bl_retry_delay(int status, double retry_after, int retries) {
    if (status != TOO_MANY_REQUESTS || retries >= MOST_RETRIES || retry_after > LONGEST_RETRY_SECONDS)
        return -1;
    return retry_after > 0 ? retry_after : 1;
}

void bl_refusal_describe(const char *url, int status, const bl_buffer *reply, char *words, size_t room) {
    bl_arena arena = {.allocator = reply->allocator};
    bl_json problem = {.arena = &arena};
    bl_json_read(&problem, bl_buffer_text(reply), reply->size, 0);
    const char *detail = bl_json_text(problem.root, "detail");
    if (detail)
        snprintf(words, room, "%s", detail);
    else
        snprintf(words, room, "%.200s answered with status %d, and not as Backlot does.", url, status);
    bl_arena_free(&arena);
}

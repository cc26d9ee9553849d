/* A call with its retries, on any platform's bl_client_send_once(). */
#include "hosts/http.h"

#include "hosts/platform.h"
#include "wire/retry.h"

static const double CANCEL_INTERVAL = 0.05;

/** Returns false when the call is cancelled meanwhile. */
static bool wait_to_retry(const bl_client *client, double seconds) {
    double end = bl_clock() + seconds;
    while (!bl_client_is_cancelled(client)) {
        if (bl_clock() >= end)
            return true;
        bl_sleep(CANCEL_INTERVAL);
    }
    return false;
}

bool bl_client_write_to_stream(void *stream, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, stream) == size;
}

bool bl_client_send(bl_client *client, bl_exchange *exchange) {
    bl_arena arena = {.allocator = exchange->reply.allocator};
    double delay;
    int retries = 0;
    do {
        exchange->status = 0;
        exchange->fault[0] = '\0';
        bl_buffer_clear(&exchange->reply);
        double retry_after = bl_client_send_once(client, exchange, &arena);
        delay = bl_retry_delay(exchange->status, retry_after, retries++);
    } while (delay >= 0 && wait_to_retry(client, delay));
    if (exchange->reply.failed)
        snprintf(exchange->fault, sizeof exchange->fault, "The server's answer is too large to hold.");
    else if (exchange->status && !bl_http_is_success(exchange->status))
        bl_refusal_describe(client->address->url, exchange->status, &exchange->reply, exchange->fault,
                            sizeof exchange->fault);
    bl_arena_free(&arena);
    return bl_http_is_success(exchange->status);
}

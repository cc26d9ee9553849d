/* When a socket connects and when it gives up, on any platform's connection. */
#include "hosts/connection.h"

#include "base/maths.h"
#include "hosts/platform.h"

#include <math.h>

bl_socket *bl_socket_create(const bl_socket_options *options) {
    bl_socket *socket = bl_socket_allocate(options);
    if (socket)
        bl_socket_abandon(socket);
    return socket;
}

void bl_socket_destroy(bl_socket *socket) {
    if (!socket)
        return;
    bl_allocator allocator = ((bl_attempts *)socket)->options.allocator;
    bl_socket_abandon(socket);
    bl_socket_release(socket);
    bl_free(&allocator, socket);
}

void bl_socket_open(bl_socket *socket) {
    bl_attempts *attempt = (bl_attempts *)socket;
    if (attempt->phase != BL_SOCKET_CLOSED)
        return;
    attempt->phase = BL_SOCKET_CONNECTING;
    attempt->reason[0] = '\0';
    attempt->is_refused = false;
    attempt->backoff.tried_at = bl_clock();
    bl_socket_begin(socket);
}

void bl_socket_drop(bl_socket *socket, const char *reason) {
    if (((bl_attempts *)socket)->phase != BL_SOCKET_CLOSED)
        bl_socket_fail(socket, "%s", reason);
}

static bool must_end(const bl_attempts *attempt) {
    return attempt->phase != BL_SOCKET_CLOSED && attempt->reason[0];
}

void bl_socket_run(bl_socket *socket, double seconds) {
    bl_attempts *attempt = (bl_attempts *)socket;
    if (!attempt->options.opens_on_request && bl_clock() >= attempt->backoff.next_try)
        bl_socket_open(socket);
    if (!attempt->options.opens_on_request && attempt->phase == BL_SOCKET_CLOSED)
        seconds = fmin(seconds, attempt->backoff.next_try - bl_clock());
    bl_socket_flush(socket);
    if (!must_end(attempt))
        bl_socket_work(socket, bl_clamp(seconds, 0, 3600));
    if (!must_end(attempt))
        return;
    bl_backoff_end_attempt(&attempt->backoff, bl_clock(), attempt->phase == BL_SOCKET_OPEN);
    bl_socket_abandon(socket);
    attempt->options.on_close(attempt->options.context, attempt->reason, attempt->is_refused);
}

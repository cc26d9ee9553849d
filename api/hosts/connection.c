#include "hosts/connection.h"

#include <stdio.h>

void bl_socket_fail(bl_socket *socket, const char *format, ...) {
    bl_attempts *attempt = (bl_attempts *)socket;
    if (attempt->reason[0])
        return;
    va_list values;
    va_start(values, format);
    vsnprintf(attempt->reason, sizeof attempt->reason, format, values);
    va_end(values);
}

void bl_socket_lose(bl_socket *socket) {
    const bl_attempts *attempt = (bl_attempts *)socket;
    bl_socket_fail(socket, attempt->phase == BL_SOCKET_OPEN ? "The connection to %.200s was lost." : BL_UNANSWERED,
                   attempt->options.address->url);
}

void bl_socket_run_out_of_memory(bl_socket *socket) {
    bl_socket_fail(socket, "There is not enough memory for the connection.");
}

void bl_socket_turn_down(bl_socket *socket, int status) {
    bl_attempts *attempt = (bl_attempts *)socket;
    const bl_address *address = attempt->options.address;
    attempt->is_refused = status == 401 || status == 403;
    if (!attempt->is_refused)
        bl_socket_fail(socket, "%.200s answered with status %d, and opened no WebSocket.", address->url, status);
    else if (*address->token)
        bl_socket_fail(socket, "%.200s does not accept this token.", address->url);
    else
        bl_socket_fail(socket, "%.200s needs a token. Set BACKLOT_TOKEN.", address->url);
}

void bl_socket_take_goodbye(bl_socket *socket, const void *words, size_t size) {
    bl_socket_fail(socket, "The server closed the connection: %.*s", (int)size, (const char *)words);
}

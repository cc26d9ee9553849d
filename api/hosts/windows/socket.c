/* WinHTTP's WebSocket. It answers pings itself, and takes one read and one write at a time. */
#include "hosts/connection.h"

#include "hosts/platform.h"
#include "hosts/windows/winhttp.h"
#include "wire/queue.h"

#include <backlot/host.h>

#include <math.h>

struct bl_socket {
    bl_attempts attempt;
    bl_winhttp winhttp;
    HANDLE signal;

    /* One attempt. */
    bl_winhttp_call *call; /**< The handshake's request, and then the WebSocket. */
    double deadline;       /**< For the handshake. */
    bl_buffer message;
    bl_buffer queued;  /**< A queue, which becomes the call's `outgoing` once that has all been sent. */
    bl_queued writing; /**< The last of `outgoing` to be started. */
    bool is_writing;
};

static void fail(bl_socket *socket, DWORD error) {
    char words[sizeof socket->attempt.reason];
    bl_winhttp_describe(socket->call, error, socket->attempt.options.address, words, sizeof words);
    if (socket->attempt.phase == BL_SOCKET_CONNECTING)
        bl_socket_fail(socket, "%s", words);
    else
        bl_socket_lose(socket);
}

static bool is_open(const bl_socket *socket) {
    return socket->attempt.phase == BL_SOCKET_OPEN && !socket->attempt.reason[0];
}

/* Writing. */

void bl_socket_send(bl_socket *socket, const char *text, size_t size) {
    if (is_open(socket))
        bl_queue_append(&socket->queued, text, size, false);
}

void bl_socket_send_binary(bl_socket *socket, const char *bytes, size_t size) {
    if (is_open(socket))
        bl_queue_append(&socket->queued, bytes, size, true);
}

size_t bl_socket_backlog(const bl_socket *socket) {
    size_t started = socket->is_writing ? socket->writing.size : 0;
    return is_open(socket) ? started + socket->call->outgoing.size - socket->writing.next + socket->queued.size : 0;
}

void bl_socket_flush(bl_socket *socket) {
    bl_winhttp_call *call = socket->call;
    if (is_open(socket) && socket->queued.failed)
        bl_socket_run_out_of_memory(socket);
    while (is_open(socket) && (!socket->is_writing || atomic_exchange(&call->has_written, false))) {
        socket->is_writing = false;
        if (socket->writing.next >= call->outgoing.size) {
            bl_buffer_clear(&call->outgoing);
            bl_buffer_swap(&call->outgoing, &socket->queued);
            socket->writing = (bl_queued){0};
        }
        if (!bl_queue_next(&call->outgoing, &socket->writing))
            return;
        socket->is_writing = true;
        if (WinHttpWebSocketSend(call->handle,
                                 socket->writing.is_binary ? WINHTTP_WEB_SOCKET_BINARY_MESSAGE_BUFFER_TYPE
                                                           : WINHTTP_WEB_SOCKET_UTF8_MESSAGE_BUFFER_TYPE,
                                 (void *)socket->writing.bytes, (DWORD)socket->writing.size) != NO_ERROR)
            bl_socket_lose(socket);
    }
}

/* Reading. */

static void start_reading(bl_socket *socket) {
    bl_winhttp_call *call = socket->call;
    if (is_open(socket) &&
        WinHttpWebSocketReceive(call->handle, call->block, sizeof call->block, NULL, NULL) != NO_ERROR)
        bl_socket_lose(socket);
}

static void take_close(bl_socket *socket) {
    char words[WINHTTP_WEB_SOCKET_MAX_CLOSE_REASON_LENGTH];
    USHORT code;
    DWORD size = 0;
    if (WinHttpWebSocketQueryCloseStatus(socket->call->handle, &code, words, sizeof words, &size) == NO_ERROR && size)
        bl_socket_take_goodbye(socket, words, size);
    bl_socket_lose(socket);
}

static void take_part(bl_socket *socket) {
    const bl_socket_options *options = &socket->attempt.options;
    WINHTTP_WEB_SOCKET_BUFFER_TYPE type = socket->call->read.eBufferType;
    bool ends_text = type == WINHTTP_WEB_SOCKET_UTF8_MESSAGE_BUFFER_TYPE;
    if (ends_text || type == WINHTTP_WEB_SOCKET_UTF8_FRAGMENT_BUFFER_TYPE)
        bl_buffer_append(&socket->message, socket->call->block, socket->call->read.dwBytesTransferred);
    if (type == WINHTTP_WEB_SOCKET_CLOSE_BUFFER_TYPE) {
        take_close(socket);
    } else if (socket->message.failed) {
        bl_socket_run_out_of_memory(socket);
    } else if (ends_text) {
        options->on_message(options->context, bl_buffer_text(&socket->message), socket->message.size);
        bl_buffer_clear(&socket->message);
    }
    start_reading(socket);
}

/* Connecting and closing. */

void bl_socket_begin(bl_socket *socket) {
    DWORD error;
    socket->deadline = bl_clock() + 2 * BL_PING_SECONDS;
    bl_winhttp_call *call = socket->call =
        bl_winhttp_open_call(&socket->winhttp, socket->attempt.options.address, "GET", BL_LIVE_PATH,
                             "Sec-WebSocket-Protocol: " BL_LIVE_PROTOCOL "\r\n", socket->signal, &error);
    if (!call)
        fail(socket, error);
    else if (!WinHttpSetOption(call->handle, WINHTTP_OPTION_UPGRADE_TO_WEB_SOCKET, NULL, 0) ||
             !WinHttpSendRequest(call->handle, NULL, 0, NULL, 0, 0, (DWORD_PTR)call))
        fail(socket, GetLastError());
}

static void upgrade(bl_socket *socket) {
    int status = (int)bl_winhttp_number(socket->call, WINHTTP_QUERY_STATUS_CODE);
    bl_winhttp_call *upgraded = status == 101 ? bl_winhttp_upgrade(socket->call) : NULL;
    if (!upgraded) {
        bl_socket_turn_down(socket, status);
        return;
    }
    bl_winhttp_close_call(socket->call);
    socket->call = upgraded;
    socket->attempt.phase = BL_SOCKET_OPEN;
    socket->attempt.options.on_open(socket->attempt.options.context);
    start_reading(socket);
}

void bl_socket_work(bl_socket *socket, double seconds) {
    bl_attempts *attempt = &socket->attempt;
    bl_winhttp_call *call = socket->call;
    bool is_shaking_hands = call && attempt->phase != BL_SOCKET_OPEN;
    if (is_shaking_hands)
        seconds = fmin(seconds, fmax(socket->deadline - bl_clock(), 0));
    WaitForSingleObject(socket->signal, (DWORD)ceil(seconds * 1000));
    if (!call)
        return;
    if (attempt->phase == BL_SOCKET_CONNECTING && atomic_exchange(&call->has_written, false)) {
        attempt->phase = BL_SOCKET_UPGRADING;
        bl_winhttp_check(call, WinHttpReceiveResponse(call->handle, NULL));
    }
    if (atomic_exchange(&call->has_read, false))
        (is_shaking_hands ? upgrade : take_part)(socket);
    else if (is_shaking_hands && bl_clock() >= socket->deadline)
        bl_socket_lose(socket);
    bl_socket_flush(socket);
    if (socket->call->error)
        fail(socket, socket->call->error);
}

void bl_socket_abandon(bl_socket *socket) {
    bl_winhttp_close_call(socket->call);
    socket->call = NULL;
    socket->attempt.phase = BL_SOCKET_CLOSED;
    socket->is_writing = false;
    socket->writing = (bl_queued){0};
    bl_buffer_free(&socket->message);
    bl_buffer_free(&socket->queued);
    socket->message = (bl_buffer){.limit = BL_LARGEST_MESSAGE, .allocator = socket->attempt.options.allocator};
    socket->queued = (bl_buffer){0};
}

void bl_socket_wake(bl_socket *socket) {
    SetEvent(socket->signal);
}

bl_socket *bl_socket_allocate(const bl_socket_options *options) {
    HANDLE signal = CreateEventW(NULL, FALSE, FALSE, NULL);
    bl_socket *socket = signal ? bl_allocate(&options->allocator, 1, sizeof *socket) : NULL;
    if (socket)
        *socket = (bl_socket){{*options}, .signal = signal};
    else if (signal)
        CloseHandle(signal);
    return socket;
}

void bl_socket_release(bl_socket *socket) {
    bl_winhttp_close(&socket->winhttp);
    CloseHandle(socket->signal);
}

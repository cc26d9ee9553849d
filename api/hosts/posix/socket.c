/*
 * libcurl makes the connection, with its TLS and its proxy, and wslay reads and writes the frames. libcurl's own
 * WebSocket is not in Debian 12's build, and libwebsockets changes the process's SIGPIPE handler.
 */
#include "hosts/connection.h"

#include "hosts/platform.h"
#include "hosts/posix/curl.h"
#include "hosts/posix/handshake.h"
#include "wire/queue.h"

#include <math.h>
#include <openssl/rand.h>
#include <string.h>
#include <wslay/wslay.h>

enum { READ_SIZE = 64 << 10 };

/* A server that vanishes without closing is noticed by its silence: this many seconds to a ping, and as many after. */
static const double PATIENCE = BL_PING_SECONDS;

struct bl_socket {
    bl_attempts attempt;
    CURLM *multi;

    /* One attempt, from its start until `on_close`. */
    CURL *curl;
    curl_socket_t descriptor;
    bl_handshake handshake;
    wslay_event_context_ptr frames;
    bool has_pinged;
    bool may_have_more; /**< TLS may hold bytes that the descriptor doesn't show. */
    double silence_ends;

    bl_buffer incoming, message;
    size_t read; /**< Of `incoming`. */
    /** TLS wants a write that was put off to be tried again from the same memory, so new bytes wait in `queued`. */
    bl_buffer writing, queued;
    size_t written;
};

/* wslay's callbacks. */

static ssize_t give_bytes(wslay_event_context_ptr frames, uint8_t *out, size_t room, int flags, void *context) {
    (void)flags;
    bl_socket *socket = context;
    size_t left = socket->incoming.size - socket->read, size = left < room ? left : room;
    if (size == 0) {
        wslay_event_set_error(frames, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    memcpy(out, socket->incoming.bytes + socket->read, size);
    socket->read += size;
    return (ssize_t)size;
}

static ssize_t take_bytes(wslay_event_context_ptr frames, const uint8_t *bytes, size_t size, int flags, void *context) {
    (void)frames, (void)flags;
    bl_buffer_append(&((bl_socket *)context)->queued, bytes, size);
    return (ssize_t)size;
}

static int make_mask(wslay_event_context_ptr frames, uint8_t *mask, size_t size, void *context) {
    (void)frames, (void)context;
    return RAND_bytes(mask, (int)size) == 1 ? 0 : -1;
}

static void take_message(wslay_event_context_ptr frames, const struct wslay_event_on_msg_recv_arg *got, void *context) {
    (void)frames;
    bl_socket *socket = context;
    if (got->opcode == WSLAY_CONNECTION_CLOSE && got->msg_length > 2)
        bl_socket_take_goodbye(socket, got->msg + 2, got->msg_length - 2);
    if (got->opcode != WSLAY_TEXT_FRAME || socket->attempt.reason[0])
        return;
    bl_buffer_clear(&socket->message);
    bl_buffer_append(&socket->message, got->msg, got->msg_length);
    if (socket->message.failed)
        bl_socket_run_out_of_memory(socket);
    else
        socket->attempt.options.on_message(socket->attempt.options.context, bl_buffer_text(&socket->message),
                                           socket->message.size);
}

/* Writing. */

static void queue(bl_socket *socket, uint8_t opcode, const char *bytes, size_t size) {
    if (socket->attempt.phase != BL_SOCKET_OPEN || socket->attempt.reason[0])
        return;
    if (wslay_event_queue_msg(socket->frames, &(struct wslay_event_msg){opcode, (const uint8_t *)bytes, size}) != 0 ||
        wslay_event_send(socket->frames) != 0)
        bl_socket_lose(socket);
}

void bl_socket_send(bl_socket *socket, const char *text, size_t size) {
    queue(socket, WSLAY_TEXT_FRAME, text, size);
}

void bl_socket_send_binary(bl_socket *socket, const char *bytes, size_t size) {
    queue(socket, WSLAY_BINARY_FRAME, bytes, size);
}

size_t bl_socket_backlog(const bl_socket *socket) {
    return socket->writing.size - socket->written + socket->queued.size;
}

void bl_socket_flush(bl_socket *socket) {
    if (socket->attempt.phase < BL_SOCKET_UPGRADING)
        return;
    if (socket->queued.failed) {
        bl_socket_run_out_of_memory(socket);
        return;
    }
    CURLcode result = CURLE_OK;
    while (result == CURLE_OK && bl_socket_backlog(socket) > 0) {
        if (socket->written == socket->writing.size) {
            bl_buffer_clear(&socket->writing);
            bl_buffer_swap(&socket->writing, &socket->queued);
            socket->written = 0;
        }
        size_t size = 0;
        result = curl_easy_send(socket->curl, socket->writing.bytes + socket->written,
                                socket->writing.size - socket->written, &size);
        socket->written += size;
    }
    if (result != CURLE_OK && result != CURLE_AGAIN)
        bl_socket_lose(socket);
}

/* Reading. */

static void read_handshake(bl_socket *socket) {
    static const struct wslay_event_callbacks callbacks = {give_bytes, take_bytes, make_mask,
                                                           .on_msg_recv_callback = take_message};
    const bl_handshake *reply = &socket->handshake;
    if (!bl_handshake_read(&socket->handshake, socket->incoming.bytes, socket->incoming.size))
        return;
    if (!reply->is_accepted) {
        bl_socket_turn_down(socket, reply->status);
    } else if (wslay_event_context_client_init(&socket->frames, &callbacks, socket) != 0) {
        socket->frames = NULL;
        bl_socket_run_out_of_memory(socket);
    } else {
        wslay_event_config_set_max_recv_msg_length(socket->frames, BL_LARGEST_MESSAGE);
        socket->read = reply->size;
        socket->attempt.phase = BL_SOCKET_OPEN;
        socket->attempt.options.on_open(socket->attempt.options.context);
    }
}

static void read_frames(bl_socket *socket) {
    /* Sending gives the answer to a ping or a close. wslay stops reading after a close, or a frame that is wrong. */
    if (wslay_event_recv(socket->frames) != 0 || wslay_event_send(socket->frames) != 0 ||
        !wslay_event_want_read(socket->frames))
        bl_socket_lose(socket);
    bl_buffer_clear(&socket->incoming);
    socket->read = 0;
}

static void read_some(bl_socket *socket) {
    char bytes[READ_SIZE];
    size_t size = 0;
    CURLcode result = curl_easy_recv(socket->curl, bytes, sizeof bytes, &size);
    socket->may_have_more = size > 0;
    if (result == CURLE_AGAIN)
        return;
    bl_buffer_append(&socket->incoming, bytes, size);
    socket->silence_ends = bl_clock() + PATIENCE;
    socket->has_pinged = false;
    if (size == 0)
        bl_socket_lose(socket);
    else if (socket->incoming.failed)
        bl_socket_run_out_of_memory(socket);
    else if (socket->attempt.phase == BL_SOCKET_UPGRADING)
        read_handshake(socket);
    if (socket->attempt.phase == BL_SOCKET_OPEN && !socket->attempt.reason[0])
        read_frames(socket);
}

static void watch_silence(bl_socket *socket) {
    double now = bl_clock();
    if (now < socket->silence_ends)
        return;
    if (socket->has_pinged)
        bl_socket_lose(socket);
    queue(socket, WSLAY_PING, "", 0);
    socket->has_pinged = true;
    socket->silence_ends = now + PATIENCE;
}

/* Connecting and closing. */

void bl_socket_begin(bl_socket *socket) {
    socket->has_pinged = socket->may_have_more = false;
    CURL *curl = socket->curl = curl_easy_init();
    if (curl) {
        bl_curl_configure(curl, socket->attempt.options.address);
        curl_easy_setopt(curl, CURLOPT_URL, socket->attempt.options.address->url);
        curl_easy_setopt(curl, CURLOPT_CONNECT_ONLY, 1L);
        curl_easy_setopt(curl, CURLOPT_HTTPPROXYTUNNEL, 1L);
        curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    }
    if (!curl || curl_multi_add_handle(socket->multi, curl) != CURLM_OK)
        bl_socket_run_out_of_memory(socket);
}

static void go_on_connecting(bl_socket *socket) {
    int count;
    unsigned char nonce[BL_HANDSHAKE_NONCE_SIZE];
    curl_multi_perform(socket->multi, &count);
    const CURLMsg *done = curl_multi_info_read(socket->multi, &count);
    if (!done)
        return;
    if (done->data.result != CURLE_OK) {
        bl_curl_describe(socket->curl, done->data.result, socket->attempt.options.address, socket->attempt.reason,
                         sizeof socket->attempt.reason);
    } else if (curl_easy_getinfo(socket->curl, CURLINFO_ACTIVESOCKET, &socket->descriptor) != CURLE_OK ||
               RAND_bytes(nonce, sizeof nonce) != 1) {
        bl_socket_lose(socket);
    } else {
        socket->handshake = bl_handshake_write(&socket->queued, socket->attempt.options.address, nonce);
        socket->silence_ends = bl_clock() + PATIENCE;
        socket->attempt.phase = BL_SOCKET_UPGRADING;
    }
}

void bl_socket_abandon(bl_socket *socket) {
    if (socket->curl)
        curl_multi_remove_handle(socket->multi, socket->curl);
    curl_easy_cleanup(socket->curl);
    wslay_event_context_free(socket->frames);
    socket->curl = NULL;
    socket->frames = NULL;
    socket->attempt.phase = BL_SOCKET_CLOSED;
    socket->read = socket->written = 0;
    bl_buffer *buffers[] = {&socket->incoming, &socket->message, &socket->writing, &socket->queued};
    for (int i = 0; i < BL_COUNT(buffers); i++) {
        bl_buffer_free(buffers[i]);
        *buffers[i] = (bl_buffer){.allocator = socket->attempt.options.allocator};
    }
}

static void sleep_until_needed(bl_socket *socket, double seconds) {
    bool is_connected = socket->attempt.phase >= BL_SOCKET_UPGRADING;
    struct curl_waitfd wanted = {socket->descriptor,
                                 bl_socket_backlog(socket) ? CURL_WAIT_POLLIN | CURL_WAIT_POLLOUT : CURL_WAIT_POLLIN};
    if (is_connected)
        seconds = socket->may_have_more ? 0 : fmin(seconds, socket->silence_ends - bl_clock());
    curl_multi_poll(socket->multi, &wanted, is_connected, (int)ceil(fmax(seconds, 0) * 1000), NULL);
}

void bl_socket_work(bl_socket *socket, double seconds) {
    sleep_until_needed(socket, seconds);
    if (socket->attempt.phase == BL_SOCKET_CONNECTING && !socket->attempt.reason[0])
        go_on_connecting(socket);
    if (socket->attempt.phase >= BL_SOCKET_UPGRADING && !socket->attempt.reason[0]) {
        read_some(socket);
        watch_silence(socket);
        bl_socket_flush(socket);
    }
}

void bl_socket_wake(bl_socket *socket) {
    curl_multi_wakeup(socket->multi);
}

bl_socket *bl_socket_allocate(const bl_socket_options *options) {
    CURLM *multi = bl_curl_create_multi();
    bl_socket *socket = multi ? bl_allocate(&options->allocator, 1, sizeof *socket) : NULL;
    if (socket)
        *socket = (bl_socket){{*options}, .multi = multi};
    else if (multi)
        curl_multi_cleanup(multi);
    return socket;
}

void bl_socket_release(bl_socket *socket) {
    curl_multi_cleanup(socket->multi);
}

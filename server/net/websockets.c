/*
 * WebSockets on the HTTP port. Only this file sees libwebsockets on the server.
 *
 * libmicrohttpd has authenticated the request and sent the 101 by the time that a socket arrives here. libwebsockets
 * takes it as a raw socket, and polls, reads and times it. The frames are read by frame_reader.c, because version 4.1
 * accepts unmasked ones, and drops the socket before it has sent the close frame for any other fault.
 */
#include "net/websockets.h"

#include "base/limits.h"
#include "base/text.h"
#include "net/frame_reader.h"
#include "support/log.h"

#include <errno.h>
#include <libwebsockets.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>
#include <uv.h>

enum { READ_SIZE = 16 << 10, CLOSE_SECONDS = 2, STOP_MILLISECONDS = 500 };

typedef struct connection {
    bl_peer peer; /**< First, so that a pointer to the peer is one to its connection. */
    struct lws *socket;
    bl_frame_reader reader;
    bl_buffer unread; /**< What had come when the hub stopped reading. */
    bl_buffer inbox;  /**< The parts of a message so far. */
    bl_buffer pong;   /**< The frame that answers the newest ping. */
    bl_buffer unsent; /**< The rest of a write that the socket had no room for. */
    bool is_paused, must_resume;
    bool is_discarding;
    bool has_sent_close;
    bool is_closing; /**< The client has sent its close frame. */
    bool has_failed; /**< The client broke the protocol, so the rest of what it sends can't be read. */
    bool is_due;     /**< It is in the list `due`. */
    TAILQ_ENTRY(connection) due_link;
    bl_job adoption;
    int descriptor;
    void (*release)(void *handle, const bl_identity *identity);
    void *handle;
} connection;

struct bl_sockets {
    bl_hub *hub;
    uv_loop_t *loop;
    uv_prepare_t iteration_end;
    TAILQ_HEAD(, connection) due; /**< The connections that have had output queued in this iteration of the loop. */
    uv_timer_t stop_timer;
    struct lws_context *context;
    struct lws_vhost *host;
    struct lws_protocols protocols[2];
    connection *adopting; /**< NULL again once libwebsockets has said that it has the socket. */
    bl_buffer output;
};

static void wake(bl_peer *peer) {
    connection *c = (connection *)peer;
    if (!c->is_due)
        TAILQ_INSERT_TAIL(&peer->hub->sockets->due, c, due_link);
    c->is_due = true;
    /* A client that has stopped reading never becomes writable, so closing needs a timeout. */
    if (peer->close_reason)
        lws_set_timeout(c->socket, PENDING_TIMEOUT_USER_OK, CLOSE_SECONDS);
}

/** Reading goes on at the end of the loop's iteration, so that no message is handled inside the caller. */
static void set_reading(bl_peer *peer, bool is_reading) {
    connection *c = (connection *)peer;
    is_reading &= !peer->is_slowed;
    c->must_resume = c->is_paused && is_reading;
    c->is_paused |= !is_reading;
    if (c->must_resume)
        wake(peer);
    else if (!is_reading)
        lws_rx_flow_control(c->socket, false);
}

static void discard(connection *c) {
    c->release(c->handle, &c->peer.identity);
    bl_frame_reader_free(&c->reader);
    bl_buffer_free(&c->unread);
    bl_buffer_free(&c->inbox);
    bl_buffer_free(&c->pong);
    bl_buffer_free(&c->unsent);
    free(c);
}

static void establish(bl_sockets *sockets, struct lws *socket) {
    connection *c = sockets->adopting;
    int on = 1;
    setsockopt(c->descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    sockets->adopting = NULL;
    c->socket = socket;
    lws_set_opaque_user_data(socket, c);
    bl_hub_add(sockets->hub, &c->peer);
    bl_peer_note_alive(&c->peer, uv_now(sockets->loop));
}

static void fail(connection *c, int close_code, const char *reason) {
    c->has_failed = true;
    bl_peer_close(&c->peer, close_code, reason);
}

static void take_message(connection *c, const char *bytes, size_t size, bool is_binary) {
    if (is_binary)
        bl_hub_receive_binary(&c->peer, bytes, size);
    else if (bl_utf8_is_valid(bytes, size))
        bl_hub_receive(&c->peer, bytes, size);
    else
        fail(c, BL_CLOSE_BAD_TEXT, "A text message must be UTF-8.");
}

static void receive(bl_sockets *sockets, connection *c, const bl_frame_event *part) {
    if (c->peer.close_reason)
        return;
    const char *bytes = part->bytes;
    size_t size = part->size;
    bool is_last = part->is_last;
    size_t most = sockets->hub->limits.message;
    if (!c->is_discarding && c->inbox.size + size + part->remaining > most) {
        bl_peer_send_error(&c->peer, "limit", "This message is larger than the message limit of %s (max-message).",
                           bl_size_describe(most).text);
        c->is_discarding = true;
    }
    if (!c->is_discarding && is_last && !c->inbox.size) {
        take_message(c, bytes, size, part->is_binary);
    } else if (!c->is_discarding) {
        bl_buffer_append(&c->inbox, bytes, size);
        if (c->inbox.failed)
            bl_peer_close_for_memory(&c->peer);
        else if (is_last)
            take_message(c, c->inbox.bytes, c->inbox.size, part->is_binary);
    }
    if (is_last) {
        bl_buffer_free(&c->inbox);
        c->is_discarding = false;
    }
    c->peer.incoming_bytes = c->inbox.capacity;
    bl_peer_recount(&c->peer);
}

static void take_event(bl_sockets *sockets, connection *c, const bl_frame_event *event) {
    if (c->peer.is_budgeted_game && !c->peer.close_reason)
        bl_peer_pay_for_input(&c->peer, event->size);
    if (event->type == BL_FRAME_PART) {
        receive(sockets, c, event);
    } else if (event->type == BL_FRAME_PING) {
        bl_buffer_clear(&c->pong);
        bl_pong_frame_write(&c->pong, event->bytes, event->size);
        if (!c->peer.close_reason)
            wake(&c->peer);
    } else if (event->type == BL_FRAME_PONG) {
        bl_peer_note_alive(&c->peer, uv_now(sockets->loop));
    } else if (event->type == BL_FRAME_CLOSE) {
        c->is_closing = true;
        bl_peer_close(&c->peer, event->close_code, "");
        wake(&c->peer);
    } else {
        fail(c, event->close_code, event->bytes);
    }
}

static void read_frames(bl_sockets *sockets, connection *c, const char *bytes, size_t size) {
    bl_frame_reader *reader = &c->reader;
    reader->input = bytes;
    reader->input_size = size;
    for (bl_frame_event event;
         !c->is_paused && !c->is_closing && !c->has_failed && (event = bl_frame_reader_next(reader)).type;)
        take_event(sockets, c, &event);
    if (c->is_paused && reader->input_size)
        bl_buffer_append(&c->unread, reader->input, reader->input_size);
    if (c->unread.failed)
        fail(c, BL_CLOSE_INTERNAL, "The server is out of memory.");
}

static void resume(bl_sockets *sockets, connection *c) {
    bl_buffer unread = c->unread;
    c->unread = (bl_buffer){0};
    c->is_paused = c->must_resume = false;
    read_frames(sockets, c, unread.bytes, unread.size);
    bl_buffer_free(&unread);
    if (!c->is_paused)
        lws_rx_flow_control(c->socket, true);
}

/**
 * Keeps what the socket has no room for. lws_write() would too, but a raw socket is then not read until that has gone,
 * and the loop spins on it meanwhile.
 */
static bool send_bytes(connection *c, const bl_buffer *bytes) {
    ssize_t sent = bytes->size ? send(c->descriptor, bytes->bytes, bytes->size, MSG_NOSIGNAL | MSG_DONTWAIT) : 0;
    if (sent < 0 && errno != EAGAIN && errno != EINTR)
        return false;
    size_t gone = sent < 0 ? 0 : (size_t)sent;
    if (gone == bytes->size)
        bl_buffer_free(&c->unsent);
    else if (bytes == &c->unsent)
        bl_buffer_consume(&c->unsent, gone);
    else
        bl_buffer_append(&c->unsent, bytes->bytes + gone, bytes->size - gone);
    return !c->unsent.failed;
}

/** Fills `out` with whole frames. Returns true when more are waiting. */
static bool next_frames(connection *c, bl_buffer *out) {
    bl_peer *peer = &c->peer;
    bl_buffer_clear(out);
    if (c->has_sent_close)
        return false;
    if (c->pong.size)
        bl_buffer_append(out, c->pong.bytes, c->pong.size);
    bl_buffer_free(&c->pong);
    bool flushes_first = peer->close_code == BL_CLOSE_GOING_AWAY && !c->is_closing && bl_outbox_size(&peer->outbox);
    c->has_sent_close = peer->close_reason && !flushes_first;
    if (c->has_sent_close)
        bl_close_frame_write(out, peer->close_code, peer->close_reason);
    return !c->has_sent_close && (bl_peer_next_output(peer, out) || peer->close_reason);
}

/**
 * One write a call. Returns -1 when the connection is over: both sides have sent a close frame, or the write failed.
 * A client that doesn't answer ours is dropped at the timeout that wake() has set.
 */
static int transmit(bl_sockets *sockets, connection *c) {
    bl_buffer *out = c->unsent.size ? &c->unsent : &sockets->output;
    bool has_more = c->unsent.size || next_frames(c, out);
    if (out->failed || !send_bytes(c, out))
        return -1;
    c->peer.unsent_bytes = c->unsent.size;
    if (c->unsent.size || c->peer.counted_bytes)
        bl_peer_recount(&c->peer);
    if (has_more || c->unsent.size)
        lws_callback_on_writable(c->socket);
    else if (c->has_sent_close && c->is_closing)
        return -1;
    else if (c->has_sent_close && c->has_failed)
        shutdown(c->descriptor, SHUT_WR); /* Closing with input unread would reset it, and could lose the frame. */
    return 0;
}

/**
 * Writes to each connection that was woken, before the loop sleeps. Waiting to hear that a socket is writable would
 * cost four more system calls, so that is left to those that are behind.
 */
static void end_iteration(uv_prepare_t *iteration_end) {
    bl_sockets *sockets = iteration_end->data;
    for (connection *c; (c = TAILQ_FIRST(&sockets->due)) != NULL;) {
        while (c->must_resume)
            resume(sockets, c);
        bool must_wait = c->peer.close_reason || c->unsent.size;
        if (!must_wait && transmit(sockets, c) < 0)
            bl_peer_close(&c->peer, BL_CLOSE_INTERNAL, "A write failed.");
        bl_peer_end_iteration(&c->peer);
        if (must_wait || c->peer.close_reason)
            lws_callback_on_writable(c->socket);
        TAILQ_REMOVE(&sockets->due, c, due_link);
        c->is_due = false;
    }
    bl_hub_end_iteration(sockets->hub);
}

static int on_socket(struct lws *socket, enum lws_callback_reasons reason, void *user, void *bytes, size_t size) {
    (void)user;
    if (!socket)
        return 0;
    bl_sockets *sockets = lws_context_user(lws_get_context(socket));
    connection *c = lws_get_opaque_user_data(socket);
    if (reason == LWS_CALLBACK_RAW_ADOPT)
        establish(sockets, socket);
    if (c && reason == LWS_CALLBACK_RAW_WRITEABLE)
        return transmit(sockets, c);
    if (c && reason == LWS_CALLBACK_RAW_RX)
        read_frames(sockets, c, bytes, size);
    if (c && reason == LWS_CALLBACK_RAW_CLOSE) {
        lws_set_opaque_user_data(socket, NULL);
        bl_hub_remove(&c->peer);
        if (c->is_due)
            TAILQ_REMOVE(&sockets->due, c, due_link);
        discard(c);
        if (uv_is_active((uv_handle_t *)&sockets->stop_timer) && LIST_EMPTY(&sockets->hub->peers))
            uv_stop(sockets->loop);
    }
    return 0;
}

static void adopt(void *context) {
    connection *c = context;
    bl_sockets *sockets = c->peer.hub->sockets;
    sockets->adopting = c;
    /* libwebsockets closes the descriptor, also when it fails. */
    lws_adopt_descriptor_vhost(sockets->host, LWS_ADOPT_SOCKET, (lws_sock_file_fd_type){.sockfd = c->descriptor},
                               BL_LIVE_PROTOCOL, NULL);
    if (sockets->adopting) {
        bl_log("A live connection could not be taken over.");
        discard(c);
    }
    sockets->adopting = NULL;
}

void bl_sockets_hand_over(bl_live *live, int socket, const bl_identity *identity,
                          void (*release)(void *handle, const bl_identity *identity), void *handle) {
    connection *c = malloc(sizeof *c);
    if (!c) {
        close(socket);
        release(handle, identity);
        return;
    }
    *c = (connection){.peer = {.identity = *identity, .hub = &live->hub},
                      .adoption = {adopt, c},
                      .descriptor = socket,
                      .release = release,
                      .handle = handle};
    if (!bl_frame_reader_start(&c->reader) || !bl_live_post(live, &c->adoption)) {
        close(socket);
        discard(c);
    }
}

static void stop_loop(uv_timer_t *timer) {
    uv_stop(timer->loop);
}

void bl_sockets_stop(bl_sockets *sockets) {
    bl_peer *peer;
    LIST_FOREACH (peer, &sockets->hub->peers, hub_link)
        bl_peer_close(peer, BL_CLOSE_GOING_AWAY, "The server is stopping.");
    uv_timer_start(&sockets->stop_timer, stop_loop, LIST_EMPTY(&sockets->hub->peers) ? 0 : STOP_MILLISECONDS, 0);
}

static void log_line(int level, const char *line) {
    (void)level;
    bl_log("libwebsockets: %s", line);
}

/** The loop is libuv's, since poll() costs milliseconds an iteration once there are thousands of idle sockets. */
static bool create_context(bl_sockets *sockets) {
    void *loops[] = {sockets->loop};
    sockets->protocols[0] = (struct lws_protocols){BL_LIVE_PROTOCOL, on_socket};
    struct lws_context_creation_info info = {.port = CONTEXT_PORT_NO_LISTEN_SERVER,
                                             .protocols = sockets->protocols,
                                             .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
                                             .foreign_loops = loops,
                                             .pcontext = &sockets->context,
                                             .pt_serv_buf_size = READ_SIZE,
                                             .user = sockets};
    lws_set_log_level(LLL_ERR, log_line);
    sockets->context = lws_create_context(&info);
    sockets->host = sockets->context ? lws_create_vhost(sockets->context, &info) : NULL;
    return sockets->host != NULL;
}

bool bl_sockets_open(bl_hub *hub, uv_loop_t *loop) {
    bl_sockets *sockets = hub->sockets = malloc(sizeof *sockets);
    if (!sockets)
        return false;
    *sockets = (bl_sockets){hub, loop};
    hub->wake = wake;
    hub->set_reading = set_reading;
    TAILQ_INIT(&sockets->due);
    uv_prepare_init(loop, &sockets->iteration_end);
    sockets->iteration_end.data = sockets;
    uv_prepare_start(&sockets->iteration_end, end_iteration);
    uv_timer_init(loop, &sockets->stop_timer);
    return create_context(sockets);
}

void bl_sockets_close(bl_sockets *sockets, uv_loop_t *loop) {
    if (!sockets) {
        uv_run(loop, UV_RUN_DEFAULT);
        return;
    }
    uv_close((uv_handle_t *)&sockets->iteration_end, NULL);
    uv_close((uv_handle_t *)&sockets->stop_timer, NULL);
    /* On a loop that is not its own, libwebsockets ends in two steps, with a run of the loop between. */
    lws_context_destroy(sockets->context);
    uv_run(loop, UV_RUN_DEFAULT);
    lws_context_destroy(sockets->context);
    bl_buffer_free(&sockets->output);
    free(sockets);
}

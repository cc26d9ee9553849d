/*
 * WebSockets on the HTTP port. Only this file sees libwebsockets on the server.
 *
 * libmicrohttpd has authenticated the request and sent the 101 by the time that a socket arrives here, but
 * libwebsockets can't take a socket whose handshake is over. So it adopts one end of a socket pair, with a made-up
 * request as the bytes already read, and answers into the pair. That is synchronous, and in the callback that ends it
 * the real socket is put in the pair's place with dup2(). Peeking at the first bytes instead fails when the upgrade
 * comes on a connection that has been kept alive.
 */
#include "net/websockets.h"

#include "base/limits.h"
#include "support/log.h"

#include <fcntl.h>
#include <libwebsockets.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
#include <uv.h>

/* Every connection has a buffer of READ_SIZE, and in time its pages are all touched. */
enum { READ_SIZE = 16 << 10, WRITE_SIZE = 256 << 10, CLOSE_SECONDS = 2, STOP_MILLISECONDS = 500 };

typedef struct connection {
    bl_peer peer; /**< First, so that a pointer to the peer is one to its connection. */
    struct lws *socket;
    bl_buffer inbox; /**< The fragments so far. */
    bool is_discarding;
    bool has_sent_close;
    bool is_closing; /**< The client has sent its close frame. */
    bool is_due;     /**< It is in the list `due`. */
    TAILQ_ENTRY(connection) due_link;
    bl_job adoption;
    int descriptor; /**< Until libwebsockets has the socket. */
    void (*release)(void *handle);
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
    connection *adopting;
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

static void set_reading(bl_peer *peer, bool is_reading) {
    lws_rx_flow_control(((connection *)peer)->socket, is_reading);
}

static void discard(connection *c) {
    if (!c->socket)
        close(c->descriptor);
    c->release(c->handle);
    bl_buffer_free(&c->inbox);
    free(c);
}

static int establish(bl_sockets *sockets, struct lws *socket) {
    connection *c = sockets->adopting;
    int on = 1;
    if (!c || dup3(c->descriptor, lws_get_socket_fd(socket), O_CLOEXEC) < 0)
        return -1;
    setsockopt(c->descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    close(c->descriptor);
    sockets->adopting = NULL;
    c->socket = socket;
    lws_set_opaque_user_data(socket, c);
    bl_hub_add(sockets->hub, &c->peer);
    bl_peer_note_alive(&c->peer, uv_now(sockets->loop));
    return 0;
}

static void receive(bl_sockets *sockets, connection *c, const char *bytes, size_t size) {
    bool is_last = lws_is_final_fragment(c->socket);
    size_t most = sockets->hub->limits.message;
    void (*take)(bl_peer *, const char *, size_t) =
        lws_frame_is_binary(c->socket) ? bl_hub_receive_binary : bl_hub_receive;
    if (!c->is_discarding && c->inbox.size + size + lws_remaining_packet_payload(c->socket) > most) {
        bl_peer_send_error(&c->peer, "limit", "This message is larger than the message limit of %s (max-message).",
                           bl_size_describe(most).text);
        c->is_discarding = true;
    }
    if (!c->is_discarding && is_last && !c->inbox.size) {
        take(&c->peer, bytes, size);
    } else if (!c->is_discarding) {
        bl_buffer_append(&c->inbox, bytes, size);
        if (c->inbox.failed)
            bl_peer_close_for_memory(&c->peer);
        else if (is_last)
            take(&c->peer, c->inbox.bytes, c->inbox.size);
    }
    if (is_last) {
        bl_buffer_free(&c->inbox);
        c->is_discarding = false;
    }
}

/**
 * One write a call. It is whole frames, since libwebsockets may put a pong between two writes.
 *
 * The close frame is ours too: on libuv, version 4.1 drops the socket before it has sent that of lws_close_reason().
 * The connection then ends with the client's answer, or else at the timeout that wake() has set.
 */
static int transmit(bl_sockets *sockets, connection *c) {
    bl_peer *peer = &c->peer;
    if (c->has_sent_close)
        return 0;
    bl_buffer *out = &sockets->output;
    bl_buffer_clear(out);
    bl_buffer_extend(out, LWS_PRE);
    bool flushes_first = peer->close_code == BL_CLOSE_GOING_AWAY && bl_outbox_size(&peer->outbox);
    c->has_sent_close = peer->close_reason && !flushes_first;
    if (c->has_sent_close)
        bl_close_frame_write(out, peer->close_code, peer->close_reason);
    bool has_more = !c->has_sent_close && (bl_peer_next_output(peer, out) || peer->close_reason);
    if (out->failed || (out->size > LWS_PRE && lws_write(c->socket, (unsigned char *)out->bytes + LWS_PRE,
                                                         out->size - LWS_PRE, LWS_WRITE_RAW) < 0))
        return -1;
    if (has_more)
        lws_callback_on_writable(c->socket);
    return 0;
}

/**
 * Writes to each connection that was woken, before the loop sleeps. Waiting to hear that a socket is writable would
 * cost four more system calls, so that is left to those that are behind.
 */
static void end_iteration(uv_prepare_t *iteration_end) {
    bl_sockets *sockets = iteration_end->data;
    for (connection *c; (c = TAILQ_FIRST(&sockets->due)) != NULL;) {
        bool must_wait = c->peer.close_reason || c->is_closing || lws_partial_buffered(c->socket);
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
    if (reason == LWS_CALLBACK_ESTABLISHED)
        return establish(sockets, socket);
    if (c && reason == LWS_CALLBACK_SERVER_WRITEABLE)
        return transmit(sockets, c);
    if (c && reason == LWS_CALLBACK_WS_PEER_INITIATED_CLOSE) {
        c->is_closing = true;
        return c->has_sent_close ? -1 : 0; /* An answer to our close needs none. */
    }
    if (c && reason == LWS_CALLBACK_RECEIVE)
        receive(sockets, c, bytes, size);
    if (c && reason == LWS_CALLBACK_RECEIVE_PONG)
        bl_peer_note_alive(&c->peer, uv_now(sockets->loop));
    if (c && reason == LWS_CALLBACK_CLOSED) {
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
    static const char request[] = "GET / HTTP/1.1\r\nHost: backlot\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                                  "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n";
    connection *c = context;
    bl_sockets *sockets = c->peer.hub->sockets;
    int pair[2];
    sockets->adopting = c;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, pair) == 0) {
        lws_adopt_socket_vhost_readbuf(sockets->host, pair[0], request, sizeof request - 1);
        close(pair[1]);
    }
    if (sockets->adopting) {
        bl_log("A live connection could not be taken over.");
        discard(c);
    }
    sockets->adopting = NULL;
}

void bl_sockets_hand_over(bl_live *live, int socket, const bl_identity *identity, void (*release)(void *handle),
                          void *handle) {
    connection *c = malloc(sizeof *c);
    if (!c) {
        close(socket);
        release(handle);
        return;
    }
    *c = (connection){.peer = {.identity = *identity, .hub = &live->hub},
                      .adoption = {adopt, c},
                      .descriptor = socket,
                      .release = release,
                      .handle = handle};
    if (!bl_live_post(live, &c->adoption))
        discard(c);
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
    /* Version 4.1 notes each adoption at the level of an error. */
    if (!strstr(line, "adopt_socket_readbuf: calling service"))
        bl_log("libwebsockets: %s", line);
}

/** The loop is libuv's, since poll() costs milliseconds an iteration once there are thousands of idle sockets. */
static bool create_context(bl_sockets *sockets) {
    static const lws_retry_bo_t no_pings = {0}; /* See pings.c. */
    void *loops[] = {sockets->loop};
    sockets->protocols[0] =
        (struct lws_protocols){BL_LIVE_PROTOCOL, on_socket, .rx_buffer_size = READ_SIZE, .tx_packet_size = WRITE_SIZE};
    struct lws_context_creation_info info = {.port = CONTEXT_PORT_NO_LISTEN_SERVER,
                                             .protocols = sockets->protocols,
                                             .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
                                             .foreign_loops = loops,
                                             .pcontext = &sockets->context,
                                             .pt_serv_buf_size = READ_SIZE,
                                             .retry_and_idle_policy = &no_pings,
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

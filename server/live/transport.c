/*
 * WebSockets on the HTTP port. Only this file sees libwebsockets on the server.
 *
 * libmicrohttpd has authenticated the request and sent the 101 by the time that a socket arrives here, but
 * libwebsockets can't take a socket whose handshake is over. So it adopts one end of a socket pair, with a made-up
 * request as the bytes already read, and answers into the pair. That is synchronous, and in the callback that ends it
 * the real socket is put in the pair's place with dup2(). Peeking at the first bytes instead fails when the upgrade
 * comes on a connection that has been kept alive.
 */
#include "base/limits.h"
#include "live/hub.h"
#include "live/live.h"
#include "log.h"

#include <fcntl.h>
#include <libwebsockets.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
#include <uv.h>

/* Every connection has a buffer of READ_SIZE, and in time its pages are all touched. */
enum { READ_SIZE = 16 << 10, WRITE_SIZE = 256 << 10, FAREWELL_SECONDS = 2, STOP_MILLISECONDS = 500 };

typedef struct connection {
    bl_peer peer; /**< First, so that a peer is its connection. */
    struct lws *socket;
    bl_buffer inbox; /**< The fragments so far. */
    bool is_discarding;
    bool has_sent_close;
    bool is_closing; /**< The client has sent its close frame. */
    bool is_due;     /**< It is among the `due`. */
    TAILQ_ENTRY(connection) due_link;
    int descriptor; /**< Until libwebsockets has the socket. */
    void (*release)(void *handle);
    void *handle;
} connection;

/** A request by REST. Its thread waits, and owns it. */
typedef struct call {
    bl_peer peer; /**< First, so that a peer is its call. */
    bl_live_work work;
    const void *argument;
    bl_buffer *answer;
    bool is_done; /**< Guarded by the lock. */
    struct call *next_answered;
} call;

/** Something for the live thread to do. libwebsockets may be touched from no other. */
typedef struct errand {
    enum { ADOPT, ANNOUNCE, FOLLOW_CHANNELS, REVIEW, CALL } kind;
    connection *connection;
    int64_t id, seq, person;
    call *call;
} errand;

struct bl_live {
    bl_hub hub; /**< First, so that the hub is its bl_live. */
    pthread_t thread;
    uv_loop_t loop;
    uv_async_t doorbell;
    uv_prepare_t turn_end;
    TAILQ_HEAD(, connection) due; /**< Those that were woken in this turn of the loop. */
    uv_timer_t stop_timer;
    uv_timer_t expiry_timer;
    uv_timer_t ping_timer;
    struct lws_context *context;
    struct lws_vhost *host;
    struct lws_protocols protocols[2];
    connection *adopting;
    bl_buffer output;
    call *answered;

    pthread_mutex_t lock;
    pthread_cond_t call_done;
    bl_buffer errands;
    bool is_stopping;
};

static void wake(bl_peer *peer) {
    connection *c = (connection *)peer;
    if (!c->is_due)
        TAILQ_INSERT_TAIL(&((bl_live *)peer->hub)->due, c, due_link);
    c->is_due = true;
    /* One that has stopped reading never becomes writable. */
    if (peer->farewell)
        lws_set_timeout(c->socket, PENDING_TIMEOUT_USER_OK, FAREWELL_SECONDS);
}

static void ring(bl_hub *hub) {
    bl_live *live = (bl_live *)hub;
    pthread_mutex_lock(&live->lock);
    if (!live->is_stopping)
        uv_async_send(&live->doorbell);
    pthread_mutex_unlock(&live->lock);
}

/** The caller is let go later, when the hub no longer has it in hand. */
static void answer_call(bl_peer *peer, const bl_buffer *message) {
    bl_live *live = (bl_live *)peer->hub;
    call *answered = (call *)peer;
    bl_buffer_append(answered->answer, message->bytes, message->size);
    answered->answer->failed |= message->failed;
    answered->next_answered = live->answered;
    live->answered = answered;
    peer->farewell = "Answered.";
    ring(peer->hub);
}

static void release_calls(bl_live *live) {
    if (!live->answered)
        return;
    pthread_mutex_lock(&live->lock);
    for (; live->answered; live->answered = live->answered->next_answered)
        live->answered->is_done = true;
    pthread_cond_broadcast(&live->call_done);
    pthread_mutex_unlock(&live->lock);
}

static void discard(connection *c) {
    if (!c->socket)
        close(c->descriptor);
    c->release(c->handle);
    bl_buffer_free(&c->inbox);
    free(c);
}

static int establish(bl_live *live, struct lws *socket) {
    connection *c = live->adopting;
    int on = 1;
    if (!c || dup3(c->descriptor, lws_get_socket_fd(socket), O_CLOEXEC) < 0)
        return -1;
    setsockopt(c->descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    close(c->descriptor);
    live->adopting = NULL;
    c->socket = socket;
    lws_set_opaque_user_data(socket, c);
    bl_hub_add(&live->hub, &c->peer);
    bl_peer_note_alive(&c->peer, uv_now(&live->loop));
    return 0;
}

static void receive(bl_live *live, connection *c, const char *bytes, size_t size) {
    bool is_last = lws_is_final_fragment(c->socket);
    size_t most = live->hub.limits.message;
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
            bl_peer_dismiss(&c->peer, BL_CLOSE_INTERNAL, "The server is out of memory.");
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
static int transmit(bl_live *live, connection *c) {
    bl_peer *peer = &c->peer;
    if (c->has_sent_close)
        return 0;
    bl_buffer *out = &live->output;
    bl_buffer_clear(out);
    bl_buffer_extend(out, LWS_PRE);
    bool has_last_words = peer->close_code == BL_CLOSE_GOING_AWAY && bl_outbox_size(&peer->outbox);
    c->has_sent_close = peer->farewell && !has_last_words;
    if (c->has_sent_close)
        bl_close_frame_write(out, peer->close_code, peer->farewell);
    bool has_more = !c->has_sent_close && (bl_peer_next_output(peer, out) || peer->farewell);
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
static void end_turn(uv_prepare_t *turn_end) {
    bl_live *live = turn_end->data;
    for (connection *c; (c = TAILQ_FIRST(&live->due)) != NULL;) {
        bool must_wait = c->peer.farewell || c->is_closing || lws_partial_buffered(c->socket);
        if (!must_wait && transmit(live, c) < 0)
            bl_peer_dismiss(&c->peer, BL_CLOSE_INTERNAL, "A write failed.");
        bl_peer_end_turn(&c->peer);
        if (must_wait || c->peer.farewell)
            lws_callback_on_writable(c->socket);
        TAILQ_REMOVE(&live->due, c, due_link);
        c->is_due = false;
    }
    bl_hub_end_turn(&live->hub);
}

static int on_socket(struct lws *socket, enum lws_callback_reasons reason, void *user, void *bytes, size_t size) {
    (void)user;
    if (!socket)
        return 0;
    bl_live *live = lws_context_user(lws_get_context(socket));
    connection *c = lws_get_opaque_user_data(socket);
    if (reason == LWS_CALLBACK_ESTABLISHED)
        return establish(live, socket);
    if (c && reason == LWS_CALLBACK_SERVER_WRITEABLE)
        return transmit(live, c);
    if (c && reason == LWS_CALLBACK_WS_PEER_INITIATED_CLOSE) {
        c->is_closing = true;
        return c->has_sent_close ? -1 : 0; /* An answer to our close needs none. */
    }
    if (c && reason == LWS_CALLBACK_RECEIVE)
        receive(live, c, bytes, size);
    if (c && reason == LWS_CALLBACK_RECEIVE_PONG)
        bl_peer_note_alive(&c->peer, uv_now(&live->loop));
    if (c && reason == LWS_CALLBACK_CLOSED) {
        lws_set_opaque_user_data(socket, NULL);
        bl_hub_remove(&c->peer);
        if (c->is_due)
            TAILQ_REMOVE(&live->due, c, due_link);
        discard(c);
        if (uv_is_active((uv_handle_t *)&live->stop_timer) && LIST_EMPTY(&live->hub.peers))
            uv_stop(&live->loop);
    }
    return 0;
}

static void adopt(bl_live *live, connection *c) {
    static const char request[] = "GET / HTTP/1.1\r\nHost: backlot\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                                  "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n";
    int pair[2];
    live->adopting = c;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, pair) == 0) {
        lws_adopt_socket_vhost_readbuf(live->host, pair[0], request, sizeof request - 1);
        close(pair[1]);
    }
    if (live->adopting) {
        bl_log("A live connection could not be taken over.");
        discard(c);
    }
    live->adopting = NULL;
}

static void stop_loop(uv_timer_t *timer) {
    uv_stop(timer->loop);
}

static void run_errands(uv_async_t *doorbell) {
    bl_live *live = doorbell->data;
    pthread_mutex_lock(&live->lock);
    bl_buffer taken = live->errands;
    live->errands = (bl_buffer){0};
    bool is_stopping = live->is_stopping;
    pthread_mutex_unlock(&live->lock);
    bl_peer *peer;
    for (size_t at = 0; at < taken.size; at += sizeof(errand)) {
        errand task;
        memcpy(&task, taken.bytes + at, sizeof task);
        if (task.kind == ADOPT)
            adopt(live, task.connection);
        else if (task.kind == ANNOUNCE)
            bl_hub_announce(&live->hub, task.id, task.seq);
        else if (task.kind == FOLLOW_CHANNELS)
            bl_hub_follow_channels(&live->hub, task.id);
        else if (task.kind == CALL)
            bl_hub_call(&live->hub, &task.call->peer, task.id, task.call->work, task.call->argument);
        else
            bl_hub_review(&live->hub, task.id, task.person);
    }
    bl_buffer_free(&taken);
    bl_hub_collect_previews(&live->hub);
    release_calls(live);
    if (!is_stopping)
        return;
    LIST_FOREACH (peer, &live->hub.peers, hub_link)
        bl_peer_dismiss(peer, BL_CLOSE_GOING_AWAY, "The server is stopping.");
    uv_timer_start(&live->stop_timer, stop_loop, LIST_EMPTY(&live->hub.peers) ? 0 : STOP_MILLISECONDS, 0);
}

static bool send_errand(bl_live *live, errand task) {
    pthread_mutex_lock(&live->lock);
    size_t before = live->errands.size;
    if (!live->is_stopping) {
        bl_buffer_cut(&live->errands, before);
        bl_buffer_append(&live->errands, &task, sizeof task);
        uv_async_send(&live->doorbell);
    }
    bool sent = live->errands.size > before;
    pthread_mutex_unlock(&live->lock);
    return sent;
}

void bl_live_adopt(bl_live *live, int socket, const bl_identity *identity, void (*release)(void *handle),
                   void *handle) {
    connection *c = malloc(sizeof *c);
    if (!c) {
        close(socket);
        release(handle);
        return;
    }
    *c = (connection){.peer.identity = *identity, .descriptor = socket, .release = release, .handle = handle};
    if (!send_errand(live, (errand){ADOPT, c}))
        discard(c);
}

void bl_live_announce(bl_live *live, int64_t project, int64_t seq) {
    send_errand(live, (errand){ANNOUNCE, .id = project, .seq = seq});
}

void bl_live_announce_channels(bl_live *live, int64_t project) {
    send_errand(live, (errand){FOLLOW_CHANNELS, .id = project});
}

void bl_live_review(bl_live *live, int64_t token, int64_t person) {
    send_errand(live, (errand){REVIEW, .id = token, .person = person});
}

static void expire(uv_timer_t *timer) {
    bl_hub_expire(timer->data);
    bl_hub_expire_requests(timer->data);
}

static void ping(uv_timer_t *timer) {
    uv_timer_start(timer, ping, bl_hub_ping(timer->data, uv_now(timer->loop)), 0);
}

bool bl_live_call(bl_live *live, const bl_identity *identity, int64_t project, bl_live_work work, const void *argument,
                  bl_buffer *answer) {
    call waiting = {{.identity = *identity, .deliver = answer_call}, work, argument, answer};
    if (!send_errand(live, (errand){CALL, .id = project, .call = &waiting}))
        return false;
    pthread_mutex_lock(&live->lock);
    while (!waiting.is_done)
        pthread_cond_wait(&live->call_done, &live->lock);
    pthread_mutex_unlock(&live->lock);
    return !answer->failed;
}

static void close_loop(bl_live *live) {
    uv_close((uv_handle_t *)&live->doorbell, NULL);
    uv_close((uv_handle_t *)&live->turn_end, NULL);
    uv_close((uv_handle_t *)&live->stop_timer, NULL);
    uv_close((uv_handle_t *)&live->expiry_timer, NULL);
    uv_close((uv_handle_t *)&live->ping_timer, NULL);
    /* On a loop that is not its own, libwebsockets ends in two steps, with a run of the loop between. */
    lws_context_destroy(live->context);
    uv_run(&live->loop, UV_RUN_DEFAULT);
    lws_context_destroy(live->context);
    uv_loop_close(&live->loop);
    bl_hub_end_previews(&live->hub);
    release_calls(live);
}

static void *run_loop(void *argument) {
    bl_live *live = argument;
    uv_run(&live->loop, UV_RUN_DEFAULT);
    close_loop(live);
    return NULL;
}

static void log_line(int level, const char *line) {
    (void)level;
    /* Version 4.1 notes each adoption at the level of an error. */
    if (!strstr(line, "adopt_socket_readbuf: calling service"))
        bl_log("libwebsockets: %s", line);
}

/** The loop is libuv's, since poll() costs milliseconds a turn once there are thousands of idle sockets. */
static bool create_context(bl_live *live) {
    static const lws_retry_bo_t no_pings = {0}; /* See pings.c. */
    void *loops[] = {&live->loop};
    live->protocols[0] =
        (struct lws_protocols){BL_LIVE_PROTOCOL, on_socket, .rx_buffer_size = READ_SIZE, .tx_packet_size = WRITE_SIZE};
    struct lws_context_creation_info info = {.port = CONTEXT_PORT_NO_LISTEN_SERVER,
                                             .protocols = live->protocols,
                                             .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
                                             .foreign_loops = loops,
                                             .pcontext = &live->context,
                                             .pt_serv_buf_size = READ_SIZE,
                                             .retry_and_idle_policy = &no_pings,
                                             .gid = -1,
                                             .uid = -1,
                                             .user = live};
    lws_set_log_level(LLL_ERR, log_line);
    live->context = lws_create_context(&info);
    live->host = live->context ? lws_create_vhost(live->context, &info) : NULL;
    return live->host != NULL;
}

bl_live *bl_live_start(bl_store *store, const bl_limits *limits, int most_previews, int ping_seconds) {
    bl_live *live = calloc(1, sizeof *live);
    if (!live || uv_loop_init(&live->loop) != 0) {
        free(live);
        return NULL;
    }
    /* Ids start at a point taken from the clock, so that one from before a restart names nobody after it. */
    live->hub = (bl_hub){store, *limits, wake, ring, most_previews, .next_id = (uint32_t)bl_now() * 2654435761U};
    pthread_mutex_init(&live->lock, NULL);
    pthread_cond_init(&live->call_done, NULL);
    TAILQ_INIT(&live->hub.pending);
    uv_async_init(&live->loop, &live->doorbell, run_errands);
    TAILQ_INIT(&live->due);
    uv_prepare_init(&live->loop, &live->turn_end);
    live->turn_end.data = live;
    uv_prepare_start(&live->turn_end, end_turn);
    uv_timer_init(&live->loop, &live->stop_timer);
    uv_timer_init(&live->loop, &live->expiry_timer);
    live->expiry_timer.data = &live->hub;
    uv_timer_start(&live->expiry_timer, expire, 1000, 1000);
    live->hub.ping_milliseconds = (uint64_t)ping_seconds * 1000;
    TAILQ_INIT(&live->hub.resting);
    TAILQ_INIT(&live->hub.pinged);
    uv_timer_init(&live->loop, &live->ping_timer);
    live->ping_timer.data = &live->hub;
    ping(&live->ping_timer);
    live->doorbell.data = live;
    if (create_context(live) && pthread_create(&live->thread, NULL, run_loop, live) == 0)
        return live;
    close_loop(live);
    bl_live_destroy(live);
    return NULL;
}

void bl_live_stop(bl_live *live) {
    if (!live)
        return;
    pthread_mutex_lock(&live->lock);
    live->is_stopping = true;
    uv_async_send(&live->doorbell);
    pthread_mutex_unlock(&live->lock);
    pthread_join(live->thread, NULL);
}

void bl_live_destroy(bl_live *live) {
    if (!live)
        return;
    bl_hub_free(&live->hub);
    bl_buffer_free(&live->output);
    pthread_cond_destroy(&live->call_done);
    pthread_mutex_destroy(&live->lock);
    free(live);
}

/* The only client file that sees libwebsockets. */
#include "hosts/socket.h"

#include "base/maths.h"
#include "hosts/platform.h"
#include "wire/message.h"

#include <libwebsockets.h>
#include <string.h>

enum { BUFFER_SIZE = 64 << 10, LARGEST_MESSAGE = 256 << 20, DESCRIPTORS = 16 };

/* In seconds. A connection that lasts for STEADY counts as a success. */
static const double FIRST_PAUSE = 0.1, LONGEST_PAUSE = 2, STEADY = 2;

/* A server that vanishes without closing is noticed by its silence. */
static const lws_retry_bo_t idle_policy = {.secs_since_valid_ping = 15, .secs_since_valid_hangup = 30};

typedef struct record_head {
    size_t size;
    enum lws_write_protocol form;
} record_head;

struct bl_socket {
    lws_sorted_usec_list_t timer; /**< First, so that its callback can find the socket. */
    bl_socket_options options;
    struct lws_context *context;
    struct lws *connection;
    bool is_trying; /**< From the start of an attempt until `on_close`. */
    bool is_open;
    bool is_refused;
    double tried_at, next_try, pause;
    uint64_t random;
    char reason[512];
    bl_buffer incoming;
    bl_buffer outgoing; /**< For each message: a record_head, the room that libwebsockets wants, and its bytes. */
    size_t sent;
};

/** The first reason for the end of a connection is the one that counts. */
BL_PRINTF(2, 3) static void set_reason(bl_socket *socket, const char *format, ...) {
    if (socket->reason[0])
        return;
    va_list values;
    va_start(values, format);
    vsnprintf(socket->reason, sizeof socket->reason, format, values);
    va_end(values);
}

static void end_attempt(bl_socket *socket) {
    if (!socket->is_trying)
        return;
    set_reason(socket, socket->is_open ? "The connection to %.200s was lost." : "No server answers at %.200s.",
               socket->options.address->url);
    double now = bl_clock();
    socket->pause = socket->is_open && now - socket->tried_at > STEADY
                        ? FIRST_PAUSE
                        : bl_clamp(socket->pause * 2, FIRST_PAUSE, LONGEST_PAUSE);
    /* Games that lost one server together don't all come back at the same moment. */
    socket->next_try = now + socket->pause * (0.5 + bl_random(&socket->random) / 2);
    socket->is_trying = socket->is_open = false;
    socket->connection = NULL;
    socket->sent = 0;
    bl_buffer_clear(&socket->outgoing);
    bl_buffer_clear(&socket->incoming);
    socket->options.on_close(socket->options.context, socket->reason, socket->is_refused);
}

static void note_failure(bl_socket *socket, struct lws *connection, const char *cause) {
    unsigned status = lws_http_client_http_response(connection);
    const bl_address *address = socket->options.address;
    socket->is_refused = status == 401 || status == 403;
    if (socket->is_refused)
        set_reason(socket,
                   *address->token ? "%.200s does not accept this token." : "%.200s needs a token. Set BACKLOT_TOKEN.",
                   address->url);
    else if (status)
        set_reason(socket, "%.200s answered with status %u, and opened no WebSocket.", address->url, status);
    else if (address->is_secure && cause)
        set_reason(socket, "No secure connection could be made to %.200s: %.200s.", address->url, cause);
}

static int add_token(const bl_socket *socket, struct lws *connection, unsigned char **cursor, size_t room) {
    bl_buffer value = {.allocator = socket->options.allocator};
    bl_buffer_print(&value, "Bearer %s", socket->options.address->token);
    int failed = value.failed ||
                 lws_add_http_header_by_token(connection, WSI_TOKEN_HTTP_AUTHORIZATION, (unsigned char *)value.bytes,
                                              (int)value.size, cursor, *cursor + room);
    bl_buffer_free(&value);
    return failed ? -1 : 0;
}

static void receive(bl_socket *socket, const void *bytes, size_t size) {
    bl_buffer_append(&socket->incoming, bytes, size);
    if (socket->incoming.failed)
        bl_socket_drop(socket, "A message from the server is too large to hold.");
    if (!lws_is_final_fragment(socket->connection))
        return;
    if (!socket->reason[0] && !lws_frame_is_binary(socket->connection))
        socket->options.on_message(socket->options.context, bl_buffer_text(&socket->incoming), socket->incoming.size);
    bl_buffer_clear(&socket->incoming);
}

static int write_next(bl_socket *socket) {
    if (socket->reason[0])
        return -1;
    if (socket->sent == socket->outgoing.size)
        return 0;
    record_head head;
    memcpy(&head, socket->outgoing.bytes + socket->sent, sizeof head);
    unsigned char *bytes = (unsigned char *)socket->outgoing.bytes + socket->sent + sizeof head + LWS_PRE;
    socket->sent += sizeof head + LWS_PRE + head.size;
    if (lws_write(socket->connection, bytes, head.size, head.form) < 0)
        return -1;
    if (socket->sent > socket->outgoing.size / 2) {
        bl_buffer_consume(&socket->outgoing, socket->sent);
        socket->sent = 0;
    }
    if (socket->outgoing.size)
        lws_callback_on_writable(socket->connection);
    return 0;
}

static int handle(struct lws *connection, enum lws_callback_reasons event, void *user, void *data, size_t size) {
    (void)user;
    bl_socket *socket = lws_context_user(lws_get_context(connection));
    if (!socket->is_trying)
        return 0;
    switch (event) {
    case LWS_CALLBACK_CLIENT_APPEND_HANDSHAKE_HEADER:
        return *socket->options.address->token ? add_token(socket, connection, data, size) : 0;
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        socket->connection = connection;
        socket->is_open = true;
        socket->options.on_open(socket->options.context);
        return 0;
    case LWS_CALLBACK_CLIENT_RECEIVE:
        receive(socket, data, size);
        return 0;
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        return write_next(socket);
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        if (size > 2)
            set_reason(socket, "The server closed the connection: %.*s", (int)size - 2, (const char *)data + 2);
        return 0;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        note_failure(socket, connection, data);
        end_attempt(socket);
        return 0;
    case LWS_CALLBACK_CLIENT_CLOSED:
    case LWS_CALLBACK_WSI_DESTROY:
        if (connection == socket->connection)
            end_attempt(socket);
        return 0;
    default:
        return 0;
    }
}

static const struct lws_protocols protocols[] = {{BL_LIVE_PROTOCOL, handle, .rx_buffer_size = BUFFER_SIZE}, {0}};

static void start_attempt(bl_socket *socket) {
    const bl_address *address = socket->options.address;
    char path[512];
    snprintf(path, sizeof path, "%.400s" BL_LIVE_PATH, address->prefix);
    socket->is_trying = true;
    socket->is_refused = false;
    socket->reason[0] = '\0';
    socket->tried_at = bl_clock();
    /* A redirect would take the token to another host. */
    int flags = LCCSCF_HTTP_NO_FOLLOW_REDIRECT | (address->is_secure ? LCCSCF_USE_SSL : 0);
    struct lws_client_connect_info request = {.context = socket->context,
                                              .address = address->host,
                                              .port = address->port,
                                              .ssl_connection = flags,
                                              .path = path,
                                              .host = address->authority,
                                              .protocol = BL_LIVE_PROTOCOL,
                                              .alpn = "http/1.1",
                                              .pwsi = &socket->connection,
                                              .retry_and_idle_policy = &idle_policy};
    if (!lws_client_connect_via_info(&request))
        end_attempt(socket);
}

bl_socket *bl_socket_create(const bl_socket_options *options) {
    bl_socket *socket = bl_allocate(&options->allocator, 1, sizeof *socket);
    if (!socket)
        return NULL;
    socket->options = *options;
    socket->incoming = (bl_buffer){.limit = LARGEST_MESSAGE, .allocator = options->allocator};
    socket->outgoing.allocator = options->allocator;
    socket->random = (uint64_t)(bl_clock() * 1e9);
    /* Otherwise each failed attempt would be printed on the game's standard error. */
    lws_set_log_level(0, NULL);
    /* An empty proxy keeps it from using http_proxy, which it would do even for this machine. */
    struct lws_context_creation_info settings = {
        .port = CONTEXT_PORT_NO_LISTEN,
        .protocols = protocols,
        .user = socket,
        .gid = -1,
        .uid = -1,
        .http_proxy_address = "",
        .client_ssl_ca_filepath = options->address->ca_file,
        .fd_limit_per_thread = DESCRIPTORS,
        .pt_serv_buf_size = BUFFER_SIZE,
        .options = options->address->is_secure ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0};
    socket->context = lws_create_context(&settings);
    if (socket->context)
        return socket;
    bl_free(&options->allocator, socket);
    return NULL;
}

void bl_socket_destroy(bl_socket *socket) {
    if (!socket)
        return;
    socket->is_trying = false;
    lws_context_destroy(socket->context);
    bl_buffer_free(&socket->incoming);
    bl_buffer_free(&socket->outgoing);
    bl_allocator allocator = socket->options.allocator;
    bl_free(&allocator, socket);
}

static void end_wait(lws_sorted_usec_list_t *timer) {
    bl_socket_wake((bl_socket *)timer);
}

void bl_socket_run(bl_socket *socket, double seconds) {
    if (!socket->is_trying && bl_clock() >= socket->next_try) {
        start_attempt(socket);
        return;
    }
    if (!socket->is_trying)
        seconds = bl_clamp(socket->next_try - bl_clock(), 0, seconds);
    /* lws_service() ignores its timeout, and sleeps until its next timer. */
    lws_sul_schedule(socket->context, 0, &socket->timer, end_wait, (lws_usec_t)(bl_clamp(seconds, 0, 3600) * 1e6) + 1);
    lws_service(socket->context, 0);
    lws_sul_cancel(&socket->timer);
}

void bl_socket_wake(bl_socket *socket) {
    lws_cancel_service(socket->context);
}

static void queue(bl_socket *socket, const char *bytes, record_head head) {
    if (!socket->is_open)
        return;
    char *record = bl_buffer_extend(&socket->outgoing, sizeof head + LWS_PRE + head.size);
    if (!record) {
        bl_socket_drop(socket, "There is not enough memory to send a message.");
        return;
    }
    memcpy(record, &head, sizeof head);
    memcpy(record + sizeof head + LWS_PRE, bytes, head.size);
    lws_callback_on_writable(socket->connection);
}

void bl_socket_send(bl_socket *socket, const char *text, size_t size) {
    queue(socket, text, (record_head){size, LWS_WRITE_TEXT});
}

void bl_socket_send_binary(bl_socket *socket, const char *bytes, size_t size) {
    queue(socket, bytes, (record_head){size, LWS_WRITE_BINARY});
}

size_t bl_socket_backlog(const bl_socket *socket) {
    return socket->outgoing.size - socket->sent;
}

void bl_socket_drop(bl_socket *socket, const char *reason) {
    if (!socket->is_open)
        return;
    set_reason(socket, "%s", reason);
    lws_set_timeout(socket->connection, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
}

#include "net/http.h"

#include "base/hash.h"
#include "base/number.h"
#include "net/connection_limits.h"
#include "net/http_forms.h"
#include "net/linger.h"
#include "net/reply_cache.h"
#include "net/tls.h"
#include "net/websockets.h"
#include "routes/request/budgets.h"
#include "routes/request/origins.h"
#include "routes/request/request.h"
#include "routes/router.h"
#include "support/clock.h"
#include "support/workers.h"

#include <fcntl.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_BLOCKING_THREADS = 64, /* Writes share a flush only if they wait at the same time. */
    HASHING_THREADS = 2,
    LARGE_THREADS = 2,
    MOST_DISCARDED = 256 << 20,
    DRAIN_MILLISECONDS = 2000
};

struct bl_http {
    bl_server *server;
    struct MHD_Daemon *daemon;
    bl_workers *pools[BL_POOL_COUNT];
    bl_linger *linger;
    bl_reply_cache *replies;
    bl_connection_limits *limits;
    bl_tls *tls;
    unsigned most_live;
    int listener;          /**< With TLS, or else -1: the daemon closes one that it listens on. */
    atomic_int unanswered; /**< Requests that went to a worker and whose reply is not yet sent. */
};

typedef struct exchange {
    bl_request request;
    bl_http *http;
    struct MHD_Connection *connection;
    int64_t started;
    uint64_t admitted_at; /**< The store's version. */
    bl_job job;
    bl_reply_key key;
    bool is_plain_read; /**< A GET with no body. It is admitted late, in case its reply has been kept. */
    bool went_to_worker;
    bool left_body_unread;
    size_t body_size; /**< As its head gives it, or SIZE_MAX. */
    size_t discarded;
} exchange;

static const char *find_header(void *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static const char *find_query(void *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
}

/** libmicrohttpd would turn %2F into a "/" and cut a path at %00, so decoding is left until the path is split. */
static size_t keep_escapes(void *context, struct MHD_Connection *connection, char *text) {
    (void)context, (void)connection;
    return strlen(text);
}

static void count_live(bl_server *server, const bl_identity *identity, int change) {
    atomic_fetch_add(&server->live_count, change);
    if (bl_identity_is_game(identity))
        bl_quota_add(&server->budgets->game_sockets, bl_identity_holder(identity), change);
}

static void forget_live(void *server, const bl_identity *identity) {
    count_live(server, identity, -1);
}

static void check_room_for_live(bl_http *http, bl_request *request) {
    if (atomic_load(&http->server->live_count) >= (int)http->most_live)
        bl_reply_problem(request, 503, "limit", "The server has its %u live connections (max-live-connections).",
                         http->most_live);
    else if (bl_identity_is_game(&request->identity) &&
             !bl_quota_admits(&http->server->budgets->game_sockets, bl_identity_holder(&request->identity), 100))
        bl_reply_problem(request, 503, "limit", "This token has its share of live connections (max-live-connections).");
}

/**
 * libmicrohttpd is told at once that the connection is over. It then closes its descriptor without a shutdown, which
 * leaves ours open. Otherwise it would hold a descriptor and 32 KiB for each, and walk them all to resume any request.
 */
static void hand_over(void *context, struct MHD_Connection *connection, void *state, const char *early,
                      size_t early_size, MHD_socket socket, struct MHD_UpgradeResponseHandle *handle) {
    (void)context, (void)connection, (void)early;
    const exchange *x = state;
    /* A client must wait for the 101 before it sends a frame. */
    int own = early_size ? -1 : fcntl(socket, F_DUPFD_CLOEXEC, 0);
    if (own >= 0) {
        count_live(x->http->server, &x->request.identity, 1);
        bl_sockets_hand_over(x->http->server->live, own, &x->request.identity, forget_live, x->http->server);
    }
    MHD_upgrade_action(handle, MHD_UPGRADE_ACTION_CLOSE);
}

static bl_connection_slot *slot_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void note_connection(void *context, struct MHD_Connection *connection, void **slot,
                            enum MHD_ConnectionNotificationCode change) {
    const bl_http *http = context;
    if (change == MHD_CONNECTION_NOTIFY_CLOSED) {
        bl_connection_limits_remove(http->limits, *slot);
        return;
    }
    int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    const union MHD_ConnectionInfo *from = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS);
    *slot = bl_connection_limits_add(http->limits, socket, from ? from->client_addr : NULL);
}

static enum MHD_Result send_reply(exchange *x) {
    const bl_reply *reply = &x->request.reply;
    bl_request_record(&x->request, x->started);
    bl_reply_add_cors(&x->request);
    bl_request_recount(&x->request);
    bool is_kept = bl_reply_cache_accepts(&x->key, reply);
    struct MHD_Response *response = reply->upgrades ? MHD_create_response_for_upgrade(hand_over, NULL)
                                                    : bl_response_create(x->http->server->store, reply, is_kept);
    if (!response)
        return MHD_NO;
    bl_response_add_headers(response, reply);
    enum MHD_Result result = MHD_queue_response(x->connection, (unsigned)reply->status, response);
    if (is_kept)
        bl_reply_cache_put(x->http->replies, &x->key, &x->request.identity, response);
    else
        MHD_destroy_response(response);
    return result;
}

static void release_response(void *response) {
    MHD_destroy_response(response);
}

/** Returns false when no reply is kept for the request. */
static bool send_kept_reply(exchange *x, enum MHD_Result *result) {
    x->key = (bl_reply_key){bl_connection_digest(x->connection, x->request.target),
                            bl_store_version(x->http->server->store)};
    struct MHD_Response *response = bl_reply_cache_borrow(x->http->replies, &x->key, &x->request.identity);
    if (!response)
        return false;
    *result = MHD_queue_response(x->connection, MHD_HTTP_OK, response);
    bl_reply_cache_return(x->http->replies, &x->key);
    x->request.reply.status = MHD_HTTP_OK;
    bl_request_record(&x->request, x->started);
    return true;
}

static void run_on_worker(void *context) {
    exchange *x = context;
    x->request.is_on_worker = true;
    bl_request_run_metered(&x->request, bl_request_run);
    MHD_resume_connection(x->connection);
}

/** Only the team's requests protect their connections from eviction, since anyone can start the others and stall. */
static bool admit(exchange *x) {
    x->admitted_at = bl_store_version(x->http->server->store);
    bool is_admitted = bl_request_admit(&x->request) && bl_request_reserve(&x->request, x->body_size);
    bl_connection_slot_set_busy(slot_of(x->connection),
                                is_admitted && x->request.route->roles && !bl_identity_is_game(&x->request.identity));
    return is_admitted;
}

/** Called with the head of a request. A refusal goes out at once, without waiting for a body. */
static enum MHD_Result begin(exchange *x) {
    bl_request *request = &x->request;
    const char *length_text = bl_request_header(request, "Content-Length");
    int64_t length = 0;
    if (length_text && (!bl_integer_parse(length_text, &length) || length < 0))
        length = INT64_MAX;
    x->body_size = bl_request_header(request, "Transfer-Encoding") ? SIZE_MAX : (size_t)length;
    bool has_body = x->body_size > 0;
    bool is_within_limits = bl_connection_limits_check(x->http->limits, slot_of(x->connection), request);
    x->is_plain_read = is_within_limits && !has_body && strcmp(request->method, "GET") == 0;
    if (is_within_limits &&
        (x->is_plain_read || (admit(x) && bl_body_is_plain(request) && bl_body_fits(request, (size_t)length))))
        return MHD_YES;
    x->left_body_unread = has_body;
    return x->left_body_unread ? send_reply(x) : MHD_YES;
}

/** libmicrohttpd can't reply in the middle of a body, so the rest of one that went wrong is dropped, up to a point. */
static enum MHD_Result receive(exchange *x, const char *bytes, size_t size) {
    if (!x->request.reply.status && bl_body_add(&x->request, bytes, size))
        return MHD_YES;
    bl_body_free(&x->request.body);
    x->discarded += size;
    return x->discarded <= MOST_DISCARDED ? MHD_YES : MHD_NO;
}

/** Whose turn a request waits for in a worker pool: its token's or its person's, or for a sign-in its address's. */
static int owner_of(bl_request *request) {
    if (request->route->roles)
        return bl_identity_holder(&request->identity);
    const char *address = bl_request_address(request);
    return BL_HOLDERS + (address ? (int)(bl_hash_bytes(0, address, strlen(address)) % BL_HOLDERS) : 0);
}

static enum MHD_Result finish(exchange *x) {
    bl_request *request = &x->request;
    enum MHD_Result result;
    if (x->is_plain_read && send_kept_reply(x, &result))
        return result;
    if (x->is_plain_read)
        admit(x);
    x->is_plain_read = false; /* This is called again when a worker has made the reply. */
    request->may_have_lost_rights =
        request->body.size && (request->identity.expires || x->admitted_at != bl_store_version(x->http->server->store));
    if (!request->reply.status && request->route->pool == BL_POOL_NONE)
        bl_request_run(request);
    if (request->reply.upgrades)
        check_room_for_live(x->http, request);
    /* Its socket is about to be shared, and must not be shut down from this side. */
    if (request->reply.upgrades)
        bl_connection_slot_set_busy(slot_of(x->connection), true);
    if (request->reply.status)
        return send_reply(x);
    x->went_to_worker = true;
    x->job = (bl_job){run_on_worker, x, owner_of(request)};
    atomic_fetch_add(&x->http->unanswered, 1);
    MHD_suspend_connection(x->connection);
    if (!bl_workers_add(x->http->pools[bl_body_pool(request)], &x->job)) {
        bl_reply_problem(request, 503, "stopping", "The server is stopping.");
        MHD_resume_connection(x->connection);
    }
    return MHD_YES;
}

static enum MHD_Result serve(void *context, struct MHD_Connection *connection, const char *target, const char *method,
                             const char *version, const char *bytes, size_t *size, void **state) {
    (void)version;
    exchange *x = *state;
    if (x && *size) {
        size_t received = *size;
        *size = 0;
        return receive(x, bytes, received);
    }
    if (x)
        return finish(x);
    bl_http *http = context;
    *state = x = malloc(sizeof *x);
    if (!x)
        return MHD_NO;
    *x = (exchange){
        {http->server, method, target, find_header, find_query, connection}, http, connection, bl_nanoseconds()};
    return begin(x);
}

static void complete(void *context, struct MHD_Connection *connection, void **state,
                     enum MHD_RequestTerminationCode why) {
    bl_http *http = context;
    exchange *x = *state;
    if (!x)
        return;
    if (x->left_body_unread && why == MHD_REQUEST_TERMINATED_COMPLETED_OK)
        bl_linger_add(http->linger, MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
    if (!x->request.reply.upgrades)
        bl_connection_slot_set_busy(slot_of(connection), false);
    if (x->went_to_worker)
        atomic_fetch_sub(&http->unanswered, 1);
    bl_request_release(&x->request);
    bl_request_free(&x->request);
    free(x);
    *state = NULL;
}

static void add_connection(void *daemon, int socket, const struct sockaddr *client, socklen_t client_size) {
    MHD_add_connection(daemon, socket, client, client_size);
}

/** In place of MHD_quiesce_daemon(), which races with the daemon's own epoll threads and can then abort the process. */
static enum MHD_Result is_open(void *context, const struct sockaddr *client, socklen_t client_size) {
    (void)client, (void)client_size;
    const bl_http *http = context;
    return atomic_load(&http->server->is_stopping) ? MHD_NO : MHD_YES;
}

bl_http *bl_http_start(bl_server *server, bl_certificate *certificate, int listener, unsigned descriptors) {
    bl_http *http = calloc(1, sizeof *http);
    if (!http)
        return NULL;
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    int threads = online < 2 ? 2 : online > 16 ? 16 : (int)online;
    http->server = server;
    http->listener = -1;
    bool has_tls = certificate != NULL;
    const int pool_sizes[BL_POOL_COUNT] = {
        [BL_POOL_BLOCKING] = MOST_BLOCKING_THREADS, [BL_POOL_HASHING] = HASHING_THREADS, [BL_POOL_SIMULATING] = threads,
        [BL_POOL_COMPUTING] = threads * 2,          [BL_POOL_LARGE] = LARGE_THREADS,     [BL_POOL_GAMES] = threads * 2};
    bool has_pools = true;
    for (int pool = BL_POOL_BLOCKING; pool < BL_POOL_COUNT; pool++)
        has_pools &= (http->pools[pool] = bl_workers_create(pool_sizes[pool])) != NULL;
    http->linger = bl_linger_start();
    http->replies = bl_reply_cache_create(release_response);
    /* A connection takes one descriptor, and two more through TLS. */
    unsigned most_connections = descriptors / 4;
    http->most_live = descriptors - most_connections;
    if (http->most_live > server->caps.live_connections)
        http->most_live = (unsigned)server->caps.live_connections;
    /* A tenth is kept for the team. */
    server->budgets->game_sockets.size = http->most_live - http->most_live / 10;
    http->limits = bl_connection_limits_create(&server->caps, most_connections);
    if (has_pools && http->linger && http->replies && http->limits)
        http->daemon =
            MHD_start_daemon(MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_UPGRADE | MHD_ALLOW_SUSPEND_RESUME |
                                 (has_tls ? MHD_USE_NO_LISTEN_SOCKET : 0),
                             0, is_open, http, serve, http, MHD_OPTION_THREAD_POOL_SIZE, (unsigned)threads,
                             MHD_OPTION_CONNECTION_LIMIT, most_connections, MHD_OPTION_CONNECTION_TIMEOUT,
                             (unsigned)server->caps.idle_seconds, MHD_OPTION_NOTIFY_CONNECTION, note_connection, http,
                             MHD_OPTION_UNESCAPE_CALLBACK, keep_escapes, NULL, MHD_OPTION_NOTIFY_COMPLETED, complete,
                             http, has_tls ? MHD_OPTION_END : MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_END);
    if (http->daemon && has_tls)
        http->tls = bl_tls_start(&(bl_tls_options){certificate, &server->metrics, listener, threads, most_connections,
                                                   add_connection, http->daemon});
    if (http->tls)
        http->listener = listener;
    if (has_tls ? http->tls != NULL : http->daemon != NULL)
        return http;
    bl_http_stop(http);
    return NULL;
}

void bl_http_drain(bl_http *http) {
    if (!http)
        return;
    if (http->tls)
        bl_tls_quiesce(http->tls);
    for (int pool = 0; pool < BL_COUNT(http->pools); pool++)
        bl_workers_stop(http->pools[pool]);
    for (int64_t deadline = bl_now() + DRAIN_MILLISECONDS; atomic_load(&http->unanswered) && bl_now() < deadline;)
        usleep(2000);
}

void bl_http_stop(bl_http *http) {
    if (!http)
        return;
    if (http->daemon)
        MHD_stop_daemon(http->daemon);
    bl_reply_cache_destroy(http->replies);
    bl_tls_stop(http->tls);
    if (http->listener >= 0)
        close(http->listener);
    bl_linger_stop(http->linger);
    bl_connection_limits_destroy(http->limits);
    for (int pool = 0; pool < BL_COUNT(http->pools); pool++)
        bl_workers_destroy(http->pools[pool]);
    free(http);
}

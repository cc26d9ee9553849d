/* The socket's thread and the jobs' thread, so that a large file holds up no frame and no ping. */
#include "hosts/default/host.h"

#include "base/error.h"
#include "hosts/hasher.h"
#include "hosts/platform.h"
#include "hosts/socket.h"
#include "hosts/transfers.h"
#include "wire/queue.h"

#include <stdlib.h>
#include <string.h>

static const double LONGEST_SLEEP = 3600;

typedef struct bl_default_network {
    /* Fixed once the threads run. */
    bl_allocator allocator;
    bl_address address;
    bl_socket *socket;
    bl_transfers *transfers;
    bl_thread socket_thread, job_thread;

    bl_host_socket *listener; /**< The socket thread's own. */

    /* Guarded by `monitor`, on which the game waits. It is held only to pass flags and messages. */
    bl_monitor monitor;
    bl_host_socket *to_open;
    bool must_close, has_news, is_stopping;
    bl_buffer outgoing; /**< A queue. */
    size_t backlog;     /**< The socket's own, as of its last round. */

    /* Guarded by `jobs`. */
    bl_monitor jobs;
    bl_host_job *job;
    bool ends_jobs;
} network;

static network *network_of(void *context) {
    return ((bl_default_host *)context)->network;
}

/* Waiting. */

static void tell_waiter(network *net) {
    bl_monitor_enter(&net->monitor);
    net->has_news = true;
    bl_monitor_notify(&net->monitor);
    bl_monitor_leave(&net->monitor);
}

static void wait_for_news(void *context, double seconds) {
    network *net = network_of(context);
    bl_monitor_enter(&net->monitor);
    if (!net->has_news)
        bl_monitor_wait(&net->monitor, bl_clock() + seconds);
    net->has_news = false;
    bl_monitor_leave(&net->monitor);
}

/* The socket. */

static void open_socket(void *context, bl_host_socket *listener) {
    network *net = network_of(context);
    bl_monitor_enter(&net->monitor);
    net->to_open = listener;
    net->must_close = false;
    bl_buffer_clear(&net->outgoing);
    bl_monitor_leave(&net->monitor);
    bl_socket_wake(net->socket);
}

static void close_socket(void *context) {
    network *net = network_of(context);
    bl_monitor_enter(&net->monitor);
    net->must_close = true;
    bl_monitor_leave(&net->monitor);
    bl_socket_wake(net->socket);
}

static void send_message(void *context, const void *bytes, size_t size, bool is_binary) {
    network *net = network_of(context);
    bl_monitor_enter(&net->monitor);
    bool is_first = net->outgoing.size == 0;
    bl_queue_append(&net->outgoing, bytes, size, is_binary);
    bl_monitor_leave(&net->monitor);
    if (is_first)
        bl_socket_wake(net->socket);
}

static size_t measure_backlog(void *context) {
    network *net = network_of(context);
    bl_monitor_enter(&net->monitor);
    size_t backlog = net->backlog + net->outgoing.size;
    bl_monitor_leave(&net->monitor);
    return backlog;
}

static void pass_open(void *context) {
    bl_host_socket_opened(((network *)context)->listener);
}

static void pass_message(void *context, const char *text, size_t size) {
    bl_host_socket_received(((network *)context)->listener, text, size);
    tell_waiter(context);
}

static void pass_close(void *context, const char *reason, bool is_refused) {
    bl_host_socket_closed(((network *)context)->listener, is_refused, reason);
    tell_waiter(context);
}

/** Does what the game has asked. Returns false when it is time to stop. */
static bool take_orders(network *net, bl_buffer *messages) {
    bl_monitor_enter(&net->monitor);
    bl_host_socket *to_open = net->to_open;
    bool must_close = net->must_close, goes_on = !net->is_stopping;
    net->to_open = NULL;
    net->must_close = false;
    bl_buffer_swap(messages, &net->outgoing);
    net->backlog = bl_socket_backlog(net->socket) + messages->size;
    bl_monitor_leave(&net->monitor);
    if (to_open) {
        net->listener = to_open;
        bl_socket_open(net->socket);
    }
    if (must_close || messages->failed)
        bl_socket_drop(net->socket, "The link ran out of memory, and starts over.");
    for (bl_queued message = {0}; !messages->failed && bl_queue_next(messages, &message);)
        (message.is_binary ? bl_socket_send_binary : bl_socket_send)(net->socket, message.bytes, message.size);
    bl_buffer_clear(messages);
    bl_socket_flush(net->socket);
    bl_monitor_enter(&net->monitor);
    net->backlog = bl_socket_backlog(net->socket);
    bl_monitor_leave(&net->monitor);
    return goes_on;
}

static void run_socket(void *context) {
    network *net = context;
    bl_buffer messages = {.allocator = net->allocator};
    while (take_orders(net, &messages))
        bl_socket_run(net->socket, LONGEST_SLEEP);
    /* Closing a TLS connection writes to it. This thread takes no SIGPIPE for that, and the game's would. */
    bl_socket_abandon(net->socket);
    bl_buffer_free(&messages);
}

/* Requests and jobs. */

static void start_request(void *context, bl_host_request *request, const char *method, const char *target,
                          const void *body, size_t size) {
    bl_transfers_start(network_of(context)->transfers, request, method, target, body, size);
}

static void start_job(void *context, bl_host_job *job) {
    network *net = network_of(context);
    bl_monitor_enter(&net->jobs);
    net->job = job;
    bl_monitor_notify(&net->jobs);
    bl_monitor_leave(&net->jobs);
}

/** NULL when it is time to stop. */
static bl_host_job *await_job(network *net) {
    bl_monitor_enter(&net->jobs);
    while (!net->job && !net->ends_jobs)
        bl_monitor_wait(&net->jobs, bl_clock() + LONGEST_SLEEP);
    bl_host_job *job = net->ends_jobs ? NULL : net->job;
    net->job = NULL;
    bl_monitor_leave(&net->jobs);
    return job;
}

static void run_jobs(void *context) {
    for (bl_host_job *job; (job = await_job(context)) != NULL; tell_waiter(context))
        bl_host_job_run(job);
}

static bool hash(void *context, const void *bytes, size_t size, char hex[65]) {
    (void)context;
    bl_digest digest = bl_digest_of(bytes, size);
    memcpy(hex, digest.hex, sizeof digest.hex);
    return hex[0] != '\0';
}

/* Starting and stopping. */

static void stop(void *context) {
    network *net = network_of(context);
    bl_monitor_enter(&net->monitor);
    net->is_stopping = true;
    bl_monitor_leave(&net->monitor);
    bl_monitor_enter(&net->jobs);
    net->ends_jobs = true;
    bl_monitor_notify(&net->jobs);
    bl_monitor_leave(&net->jobs);
    if (net->socket)
        bl_socket_wake(net->socket);
    bl_transfers_stop(net->transfers);
    bl_thread_join(&net->socket_thread);
    bl_thread_join(&net->job_thread);
}

void bl_default_network_free(bl_default_host *host) {
    network *net = host->network;
    if (!net)
        return;
    bl_transfers_destroy(net->transfers);
    bl_socket_destroy(net->socket);
    bl_buffer_free(&net->outgoing);
    bl_monitor_end(&net->monitor);
    bl_monitor_end(&net->jobs);
}

static const char *setting(const char *given, const char *variable, const char *fallback) {
    const char *value = given ? given : getenv(variable);
    return value && *value ? value : fallback;
}

static bl_status read_address(bl_arena *arena, const bl_link_options *options, bl_address *address, bl_error *error) {
    const char *ca_file = bl_arena_copy_text(arena, options->ca_file);
    const char *fault = options->published
                            ? bl_address_read(arena, options->published, NULL, address)
                            : bl_address_read(arena, setting(options->url, "BACKLOT_URL", BL_DEFAULT_URL),
                                              setting(options->token, "BACKLOT_TOKEN", ""), address);
    address->ca_file = ca_file ? ca_file : address->ca_file;
    return !fault ? BL_STATUS_OK
                  : bl_error_set(error, arena->failed ? BL_STATUS_NO_MEMORY : BL_STATUS_INVALID, "%s", fault);
}

static bool add_socket(bl_host *hooks, network *net) {
    hooks->open_socket = open_socket;
    hooks->send = send_message;
    hooks->backlog = measure_backlog;
    hooks->close_socket = close_socket;
    net->socket = bl_socket_create(
        &(bl_socket_options){&net->address, pass_open, pass_message, pass_close, net, net->allocator, true});
    return net->socket && bl_thread_start(&net->socket_thread, run_socket, net);
}

bl_status bl_default_host_add_network(bl_host *hooks, const bl_link_options *options, bl_error *error) {
    bl_default_host *host = hooks->context;
    network *net = host->network = bl_arena_take(&host->arena, 1, sizeof *net);
    if (!net)
        return bl_error_set(error, BL_STATUS_NO_MEMORY, "There is not enough memory for the link.");
    net->allocator = net->outgoing.allocator = options->allocator;
    bl_monitor_start(&net->monitor);
    bl_monitor_start(&net->jobs);
    hooks->stop = stop;
    if (read_address(&host->arena, options, &net->address, error) != BL_STATUS_OK)
        return error->status;
    net->transfers = bl_transfers_create(&net->address, options->allocator);
    if (!net->transfers || (!options->published && !add_socket(hooks, net)) ||
        !bl_thread_start(&net->job_thread, run_jobs, net))
        return bl_error_set(error, BL_STATUS_NO_MEMORY, "The link could not start its threads.");
    hooks->url = net->address.url;
    hooks->wait = wait_for_news;
    hooks->start_request = start_request;
    hooks->start_job = start_job;
    hooks->sha256 = hash;
    return BL_STATUS_OK;
}

/* A thread and a connection for each request that is under way. A thread is made when first needed, and then kept. */
#include "hosts/transfers.h"

#include "hosts/http.h"
#include "hosts/platform.h"

#include <stdatomic.h>

/* More than a link has requests. */
enum { MOST_WORKERS = 16 };

typedef struct worker {
    bl_transfers *transfers;
    bl_thread thread;
    bl_host_request *request; /**< NULL while it is idle. It and `exchange` are set under the monitor. */
    bl_exchange exchange;
} worker;

struct bl_transfers {
    const bl_address *address;
    bl_allocator allocator;
    bl_monitor monitor;
    atomic_bool is_stopping;
    worker workers[MOST_WORKERS];
};

static bool is_stopping(void *transfers) {
    return ((bl_transfers *)transfers)->is_stopping;
}

static bool take_data(void *request, const void *bytes, size_t size) {
    return bl_host_request_receive(request, bytes, size);
}

static bool await_request(worker *self) {
    bl_transfers *transfers = self->transfers;
    bl_monitor_enter(&transfers->monitor);
    while (!self->request && !transfers->is_stopping)
        bl_monitor_wait(&transfers->monitor, bl_clock() + 3600);
    bl_monitor_leave(&transfers->monitor);
    return !transfers->is_stopping;
}

static void work(void *context) {
    worker *self = context;
    bl_transfers *transfers = self->transfers;
    bl_client client = {transfers->address, is_stopping, transfers};
    while (await_request(self)) {
        bl_arena arena = {.allocator = transfers->allocator};
        bl_host_request *request = self->request;
        bl_exchange exchange = self->exchange;
        const char *condition = bl_host_request_condition(request);
        exchange.header = condition ? bl_arena_print(&arena, "If-None-Match: %s", condition) : NULL;
        double retry_after = bl_client_send_once(&client, &exchange, &arena);
        if (exchange.etag)
            bl_host_request_set_etag(request, exchange.etag, strlen(exchange.etag));
        /* The worker is free before the link hears, since the link may then start its next request at once. */
        bl_monitor_enter(&transfers->monitor);
        self->request = NULL;
        bl_monitor_leave(&transfers->monitor);
        if (exchange.reply.size)
            bl_host_request_receive(request, exchange.reply.bytes, exchange.reply.size);
        if (!transfers->is_stopping)
            bl_host_request_finish(request, exchange.status, retry_after, exchange.fault);
        bl_buffer_free(&exchange.reply);
        bl_arena_free(&arena);
    }
    bl_client_close(&client);
}

bl_transfers *bl_transfers_create(const bl_address *address, bl_allocator allocator) {
    bl_transfers *transfers = bl_allocate(&allocator, 1, sizeof *transfers);
    if (!transfers)
        return NULL;
    transfers->address = address;
    transfers->allocator = allocator;
    bl_monitor_start(&transfers->monitor);
    return transfers;
}

static worker *find_idle(bl_transfers *transfers) {
    for (worker *each = transfers->workers; each < transfers->workers + MOST_WORKERS; each++) {
        if (each->request)
            continue;
        if (each->thread.is_started)
            return each;
        each->transfers = transfers;
        return bl_thread_start(&each->thread, work, each) ? each : NULL;
    }
    return NULL;
}

void bl_transfers_start(bl_transfers *transfers, bl_host_request *request, const char *method, const char *target,
                        const void *body, size_t size) {
    enum { LARGEST_REFUSAL = 1 << 20 };
    bl_monitor_enter(&transfers->monitor);
    bool is_wanted = !transfers->is_stopping;
    worker *idle = is_wanted ? find_idle(transfers) : NULL;
    if (idle) {
        idle->request = request;
        idle->exchange = (bl_exchange){method,
                                       target,
                                       size ? "application/json" : NULL,
                                       .body = body,
                                       .body_size = size,
                                       .on_data = take_data,
                                       .context = request,
                                       .is_outside_api = true,
                                       .reply = {.limit = LARGEST_REFUSAL, .allocator = transfers->allocator}};
        bl_monitor_notify(&transfers->monitor);
    }
    bl_monitor_leave(&transfers->monitor);
    if (is_wanted && !idle)
        bl_host_request_finish(request, 0, 0, "No thread could be started for a request.");
}

void bl_transfers_stop(bl_transfers *transfers) {
    if (!transfers)
        return;
    bl_monitor_enter(&transfers->monitor);
    transfers->is_stopping = true;
    bl_monitor_notify(&transfers->monitor);
    bl_monitor_leave(&transfers->monitor);
    for (int i = 0; i < MOST_WORKERS; i++)
        bl_thread_join(&transfers->workers[i].thread);
}

void bl_transfers_destroy(bl_transfers *transfers) {
    if (!transfers)
        return;
    bl_allocator allocator = transfers->allocator;
    bl_monitor_end(&transfers->monitor);
    bl_free(&allocator, transfers);
}

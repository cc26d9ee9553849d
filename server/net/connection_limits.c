#include "net/connection_limits.h"
#include "support/clock.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

/* Addresses that hash alike share one rate limit. In return the table never grows, and needs no lock. */
enum { ALLOWANCES = 1 << 16, BURST_SECONDS = 5, NANOSECONDS = 1000000000 };

struct bl_connection_slot {
    TAILQ_ENTRY(bl_connection_slot) others;
    int socket;
    char address[INET6_ADDRSTRLEN];
    bool is_exempt;  /**< From the rate limit. */
    bool is_listed;  /**< It is in the list `admitted` or `surplus`. */
    bool is_surplus; /**< The server was full, so its request will be refused. */
    atomic_bool is_busy;
};

struct bl_connection_limits {
    bl_caps caps;
    pthread_mutex_t lock;
    TAILQ_HEAD(, bl_connection_slot) admitted, surplus; /**< Oldest first. */
    int64_t admitted_count, surplus_count, most_surplus;
    /** For each address, the time at which its requests so far would have been within the rate. */
    _Atomic int64_t paid_until[ALLOWANCES];
};

bl_connection_limits *bl_connection_limits_create(const bl_caps *caps, unsigned room) {
    bl_connection_limits *limits = calloc(1, sizeof *limits);
    if (!limits)
        return NULL;
    limits->caps = *caps;
    /* Some room is kept for connections that are being refused, and some for those being closed. */
    limits->most_surplus = room / 16 + 1;
    if (caps->connections > room - 2 * limits->most_surplus)
        limits->caps.connections = room - 2 * limits->most_surplus;
    pthread_mutex_init(&limits->lock, NULL);
    TAILQ_INIT(&limits->admitted);
    TAILQ_INIT(&limits->surplus);
    return limits;
}

void bl_connection_limits_destroy(bl_connection_limits *limits) {
    if (limits)
        pthread_mutex_destroy(&limits->lock);
    free(limits);
}

static void unlist(bl_connection_limits *limits, bl_connection_slot *slot) {
    if (slot->is_listed && slot->is_surplus) {
        TAILQ_REMOVE(&limits->surplus, slot, others);
        limits->surplus_count--;
    } else if (slot->is_listed) {
        TAILQ_REMOVE(&limits->admitted, slot, others);
        limits->admitted_count--;
    }
    slot->is_listed = false;
}

/** The transport sees the end of the stream, and closes the connection as it would any other. */
static void evict(bl_connection_limits *limits, bl_connection_slot *slot) {
    unlist(limits, slot);
    shutdown(slot->socket, SHUT_RDWR);
}

static bool make_room(bl_connection_limits *limits) {
    if (limits->admitted_count < limits->caps.connections)
        return true;
    bl_connection_slot *oldest = TAILQ_FIRST(&limits->admitted);
    while (oldest && atomic_load(&oldest->is_busy))
        oldest = TAILQ_NEXT(oldest, others);
    if (oldest)
        evict(limits, oldest);
    return oldest != NULL;
}

static void note_address(bl_connection_slot *slot, const void *from, int family) {
    if (family == AF_INET)
        inet_ntop(family, &((const struct sockaddr_in *)from)->sin_addr, slot->address, sizeof slot->address);
    else if (family == AF_INET6)
        inet_ntop(family, &((const struct sockaddr_in6 *)from)->sin6_addr, slot->address, sizeof slot->address);
}

static bool is_loopback(const char *address) {
    return bl_text_starts_with(address, "127.") || bl_text_starts_with(address, "::ffff:127.") ||
           strcmp(address, "::1") == 0;
}

bl_connection_slot *bl_connection_limits_add(bl_connection_limits *limits, int socket, const struct sockaddr *from) {
    bl_connection_slot *slot = calloc(1, sizeof *slot);
    if (!slot)
        return NULL;
    slot->socket = socket;
    note_address(slot, from, from ? from->sa_family : AF_UNSPEC);
    slot->is_exempt = !limits->caps.request_rate || (limits->caps.exempts_loopback && is_loopback(slot->address));
    slot->is_listed = true;
    pthread_mutex_lock(&limits->lock);
    slot->is_surplus = !make_room(limits);
    if (slot->is_surplus) {
        TAILQ_INSERT_TAIL(&limits->surplus, slot, others);
        if (++limits->surplus_count > limits->most_surplus)
            evict(limits, TAILQ_FIRST(&limits->surplus));
    } else {
        TAILQ_INSERT_TAIL(&limits->admitted, slot, others);
        limits->admitted_count++;
    }
    pthread_mutex_unlock(&limits->lock);
    return slot;
}

void bl_connection_limits_remove(bl_connection_limits *limits, bl_connection_slot *slot) {
    if (!slot)
        return;
    pthread_mutex_lock(&limits->lock);
    unlist(limits, slot);
    pthread_mutex_unlock(&limits->lock);
    free(slot);
}

static bool is_within_rate(bl_connection_limits *limits, const char *address) {
    uint32_t hash = 2166136261U;
    for (; address && *address; address++)
        hash = (hash ^ (unsigned char)*address) * 16777619U;
    _Atomic int64_t *paid_until = &limits->paid_until[(hash ^ hash >> 16) % ALLOWANCES];
    int64_t now = bl_nanoseconds(), old = atomic_load(paid_until), next;
    do {
        next = (old > now ? old : now) + NANOSECONDS / limits->caps.request_rate;
        if (next - now > (int64_t)BURST_SECONDS * NANOSECONDS)
            return false;
    } while (!atomic_compare_exchange_weak(paid_until, &old, next));
    return true;
}

bool bl_connection_limits_check(bl_connection_limits *limits, const bl_connection_slot *slot, bl_request *request) {
    if (!slot)
        return bl_reply_no_memory(request);
    memcpy(request->address, slot->address, sizeof slot->address);
    if (slot->is_surplus) {
        bl_reply_problem(request, 503, "limit", "The server has its %lld connections (max-connections). Try again.",
                         (long long)limits->caps.connections);
        bl_reply_header(request, "Connection", "close");
    } else if (!slot->is_exempt && !is_within_rate(limits, bl_request_address(request))) {
        bl_reply_problem(request, 429, "limit",
                         "This address sends more than %lld requests a second (max-request-rate). Slow down.",
                         (long long)limits->caps.request_rate);
    } else {
        return true;
    }
    bl_reply_header(request, "Retry-After", "1");
    return false;
}

void bl_connection_slot_set_busy(bl_connection_slot *slot, bool is_busy) {
    if (slot)
        atomic_store(&slot->is_busy, is_busy);
}

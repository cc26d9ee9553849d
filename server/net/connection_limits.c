#include "net/connection_limits.h"

#include "routes/request/credentials.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

/* Addresses that hash alike share an allowance. In return the table never grows, and needs no lock. */
enum { ALLOWANCES = 1 << 16, BURST_SECONDS = 5, NANOSECONDS = 1000000000 };

struct bl_guest {
    TAILQ_ENTRY(bl_guest) others;
    int socket;
    char address[INET6_ADDRSTRLEN];
    bool is_spared;  /**< From the cap on the rate. */
    bool is_listed;  /**< It holds one of the places. */
    bool is_surplus; /**< It found no place. */
    atomic_bool is_busy;
};

struct bl_door {
    bl_caps caps;
    pthread_mutex_t lock;
    TAILQ_HEAD(, bl_guest) placed, surplus; /**< Oldest first. */
    int64_t placed_count, surplus_count, most_surplus;
    /** For each address, the time at which its requests so far would have been within the rate. */
    _Atomic int64_t paid_until[ALLOWANCES];
};

bl_door *bl_door_create(const bl_caps *caps, unsigned room) {
    bl_door *door = calloc(1, sizeof *door);
    if (!door)
        return NULL;
    door->caps = *caps;
    /* Some room is kept for connections that are being refused, and some for those being closed. */
    door->most_surplus = room / 16 + 1;
    if (caps->connections > room - 2 * door->most_surplus)
        door->caps.connections = room - 2 * door->most_surplus;
    pthread_mutex_init(&door->lock, NULL);
    TAILQ_INIT(&door->placed);
    TAILQ_INIT(&door->surplus);
    return door;
}

void bl_door_destroy(bl_door *door) {
    if (door)
        pthread_mutex_destroy(&door->lock);
    free(door);
}

static void unlist(bl_door *door, bl_guest *guest) {
    if (guest->is_listed && guest->is_surplus) {
        TAILQ_REMOVE(&door->surplus, guest, others);
        door->surplus_count--;
    } else if (guest->is_listed) {
        TAILQ_REMOVE(&door->placed, guest, others);
        door->placed_count--;
    }
    guest->is_listed = false;
}

/** The transport sees the end of the stream, and closes the connection as it would any other. */
static void turn_out(bl_door *door, bl_guest *guest) {
    unlist(door, guest);
    shutdown(guest->socket, SHUT_RDWR);
}

static bool make_place(bl_door *door) {
    if (door->placed_count < door->caps.connections)
        return true;
    bl_guest *oldest = TAILQ_FIRST(&door->placed);
    while (oldest && atomic_load(&oldest->is_busy))
        oldest = TAILQ_NEXT(oldest, others);
    if (oldest)
        turn_out(door, oldest);
    return oldest != NULL;
}

static void note_address(bl_guest *guest, const void *from, int family) {
    if (family == AF_INET)
        inet_ntop(family, &((const struct sockaddr_in *)from)->sin_addr, guest->address, sizeof guest->address);
    else if (family == AF_INET6)
        inet_ntop(family, &((const struct sockaddr_in6 *)from)->sin6_addr, guest->address, sizeof guest->address);
}

static bool is_loopback(const char *address) {
    return bl_text_starts_with(address, "127.") || bl_text_starts_with(address, "::ffff:127.") ||
           strcmp(address, "::1") == 0;
}

bl_guest *bl_door_enter(bl_door *door, int socket, const struct sockaddr *from) {
    bl_guest *guest = calloc(1, sizeof *guest);
    if (!guest)
        return NULL;
    guest->socket = socket;
    note_address(guest, from, from ? from->sa_family : AF_UNSPEC);
    guest->is_spared = !door->caps.request_rate || (door->caps.spares_loopback && is_loopback(guest->address));
    guest->is_listed = true;
    pthread_mutex_lock(&door->lock);
    guest->is_surplus = !make_place(door);
    if (guest->is_surplus) {
        TAILQ_INSERT_TAIL(&door->surplus, guest, others);
        if (++door->surplus_count > door->most_surplus)
            turn_out(door, TAILQ_FIRST(&door->surplus));
    } else {
        TAILQ_INSERT_TAIL(&door->placed, guest, others);
        door->placed_count++;
    }
    pthread_mutex_unlock(&door->lock);
    return guest;
}

void bl_door_leave(bl_door *door, bl_guest *guest) {
    if (!guest)
        return;
    pthread_mutex_lock(&door->lock);
    unlist(door, guest);
    pthread_mutex_unlock(&door->lock);
    free(guest);
}

static bool is_within_rate(bl_door *door, const char *address) {
    uint32_t hash = 2166136261U;
    for (; address && *address; address++)
        hash = (hash ^ (unsigned char)*address) * 16777619U;
    _Atomic int64_t *paid_until = &door->paid_until[(hash ^ hash >> 16) % ALLOWANCES];
    int64_t now = bl_nanoseconds(), old = atomic_load(paid_until), next;
    do {
        next = (old > now ? old : now) + NANOSECONDS / door->caps.request_rate;
        if (next - now > (int64_t)BURST_SECONDS * NANOSECONDS)
            return false;
    } while (!atomic_compare_exchange_weak(paid_until, &old, next));
    return true;
}

bool bl_door_let_in(bl_door *door, const bl_guest *guest, bl_request *request) {
    if (!guest)
        return bl_reply_no_memory(request);
    memcpy(request->address, guest->address, sizeof guest->address);
    if (guest->is_surplus) {
        bl_reply_problem(request, 503, "limit", "The server has its %lld connections (max-connections). Try again.",
                         (long long)door->caps.connections);
        bl_reply_header(request, "Connection", "close");
    } else if (!guest->is_spared && !is_within_rate(door, bl_request_address(request))) {
        bl_reply_problem(request, 429, "limit",
                         "This address sends more than %lld requests a second (max-request-rate). Slow down.",
                         (long long)door->caps.request_rate);
    } else {
        return true;
    }
    bl_reply_header(request, "Retry-After", "1");
    return false;
}

void bl_guest_set_busy(bl_guest *guest, bool is_busy) {
    if (guest)
        atomic_store(&guest->is_busy, is_busy);
}

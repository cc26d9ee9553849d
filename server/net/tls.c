#include "net/tls.h"

#include "net/certificate.h"
#include "support/clock.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/queue.h>
#include <unistd.h>

enum {
    BLOCK = 64 << 10,
    BLOCKS_PER_ITERATION = 8, /* So that one large transfer can't hold up the others on its thread. */
    EVENTS_PER_ITERATION = 64,
    HANDSHAKE_MILLISECONDS = 10000,
    FLUSH_MILLISECONDS = 60000,
    LINGER_MILLISECONDS = 10000,
    STOP_MILLISECONDS = 1000
};

/** One direction. What was read and could not yet be written waits here, so an idle connection holds no buffer. */
typedef struct flow {
    bl_buffer waiting;
    bool has_ended;
} flow;

typedef struct relay {
    enum { DETECTING, HANDSHAKE, OPEN, LINGERING, CLOSED } stage;
    SSL *session;
    int client, plain;
    flow inward, outward;
    int64_t deadline; /**< 0 while the server has the connection, since it has timeouts of its own. */
    LIST_ENTRY(relay) link;
} relay;

typedef struct relay_thread {
    bl_tls *tls;
    pthread_t thread;
    int poller;
    LIST_HEAD(, relay) relays, closed;
    char block[BLOCK];
} relay_thread;

struct bl_tls {
    bl_tls_options options;
    pthread_mutex_t lock; /**< Held while `serve` is called. */
    atomic_bool is_quiet;
    atomic_uint connections;
    int stop_event;
    int started;
    relay_thread threads[];
};

enum { WOULD_BLOCK = -1, BROKEN = -2 };

static int64_t now(void) {
    return bl_nanoseconds() / 1000000;
}

/** Sockets are edge-triggered. Watching one again reports it once more if it is ready. */
static bool watch(const relay_thread *self, relay *r, int socket, int operation) {
    struct epoll_event event = {EPOLLIN | EPOLLOUT | EPOLLRDHUP | EPOLLET, {r}};
    return epoll_ctl(self->poller, operation, socket, &event) == 0;
}

static void end_session(relay *r) {
    SSL_free(r->session);
    if (r->plain >= 0)
        close(r->plain);
    r->session = NULL;
    r->plain = -1;
    bl_buffer_free(&r->inward.waiting);
    bl_buffer_free(&r->outward.waiting);
}

/** The relay is freed at the end of the loop's iteration, since events that are not yet handled may point to it. */
static void close_relay(relay_thread *self, relay *r) {
    end_session(r);
    close(r->client);
    r->stage = CLOSED;
    LIST_REMOVE(r, link);
    LIST_INSERT_HEAD(&self->closed, r, link);
    atomic_fetch_sub(&self->tls->connections, 1);
}

/** Closing a socket with unread data resets it, and the client might then never see the last reply. */
static void start_lingering(relay *r) {
    end_session(r);
    shutdown(r->client, SHUT_WR);
    r->stage = LINGERING;
    r->deadline = now() + LINGER_MILLISECONDS;
}

/* These give a count of bytes, 0 at the end, WOULD_BLOCK or BROKEN. */

static int plain_outcome(ssize_t result) {
    return result >= 0 ? (int)result : errno == EAGAIN ? WOULD_BLOCK : BROKEN;
}

static int secure_outcome(const relay *r, int result) {
    if (result > 0)
        return result;
    int error = SSL_get_error(r->session, result);
    ERR_clear_error();
    if (error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE)
        return WOULD_BLOCK;
    return error == SSL_ERROR_ZERO_RETURN ? 0 : BROKEN;
}

static int take(const relay *r, const flow *f, char *block) {
    if (f == &r->inward)
        return secure_outcome(r, SSL_read(r->session, block, BLOCK));
    int count = plain_outcome(recv(r->plain, block, BLOCK, 0));
    return count == BROKEN ? 0 : count;
}

static int give(const relay *r, const flow *f, const char *bytes, int size) {
    if (f == &r->outward)
        return secure_outcome(r, SSL_write(r->session, bytes, size));
    /* What the server no longer reads is dropped, since its reply must still get out. */
    int count = plain_outcome(send(r->plain, bytes, (size_t)size, MSG_NOSIGNAL));
    return count == BROKEN ? size : count;
}

/** Moves one block, or what is left of one. */
static int move_block(const relay *r, flow *f, char *block) {
    bool is_new = !f->waiting.size;
    int size = f->has_ended ? 0 : is_new ? take(r, f, block) : (int)f->waiting.size;
    if (size <= 0)
        return size;
    const char *bytes = is_new ? block : f->waiting.bytes;
    int done = 0, count = 0;
    while (done < size && (count = give(r, f, bytes + done, size - done)) > 0)
        done += count;
    if (done == size) {
        bl_buffer_free(&f->waiting);
        return size;
    }
    if (is_new)
        bl_buffer_append(&f->waiting, bytes + done, (size_t)(size - done));
    else
        bl_buffer_consume(&f->waiting, (size_t)done);
    return count == WOULD_BLOCK && !f->waiting.failed ? WOULD_BLOCK : BROKEN;
}

static int move(const relay *r, flow *f, char *block) {
    int count = 1;
    for (int i = 0; i < BLOCKS_PER_ITERATION && count > 0; i++)
        count = move_block(r, f, block);
    return count;
}

static bool pass_on(relay_thread *self, relay *r) {
    int inward = move(r, &r->inward, self->block);
    if (inward == 0 && !r->inward.has_ended) {
        r->inward.has_ended = true;
        shutdown(r->plain, SHUT_WR);
    }
    int outward = inward == BROKEN ? BROKEN : move(r, &r->outward, self->block);
    if (outward == 0) {
        secure_outcome(r, SSL_shutdown(r->session));
        start_lingering(r);
    } else if (inward > 0 || outward > 0) {
        watch(self, r, r->plain, EPOLL_CTL_MOD);
        watch(self, r, r->client, EPOLL_CTL_MOD);
    }
    return outward != BROKEN;
}

static bool linger(relay_thread *self, relay *r) {
    int count = 1;
    for (int i = 0; i < BLOCKS_PER_ITERATION && count > 0; i++)
        count = plain_outcome(recv(r->client, self->block, BLOCK, 0));
    return count == WOULD_BLOCK || (count > 0 && watch(self, r, r->client, EPOLL_CTL_MOD));
}

/** A TLS record starts with a byte below the space, and a plain request with a letter. */
static bool detect_tls(relay *r) {
    static const char refusal[] = "HTTP/1.1 400 Bad Request\r\nContent-Type: application/problem+json\r\n"
                                  "Connection: close\r\n\r\n"
                                  "{\"title\":\"Bad Request\",\"status\":400,\"code\":\"needs-tls\","
                                  "\"detail\":\"This port speaks TLS. Start the address with https://.\"}";
    char first;
    int count = plain_outcome(recv(r->client, &first, 1, MSG_PEEK));
    if (count <= 0)
        return count == WOULD_BLOCK;
    r->stage = HANDSHAKE;
    if (first >= 'A' && first <= 'Z') {
        send(r->client, refusal, sizeof refusal - 1, MSG_NOSIGNAL);
        start_lingering(r);
    }
    return true;
}

static bool hand_over(relay_thread *self, relay *r) {
    bl_tls *tls = self->tls;
    struct sockaddr_storage client;
    socklen_t size = sizeof client;
    int pair[2];
    if (getpeername(r->client, (struct sockaddr *)&client, &size) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, pair) != 0)
        return false;
    r->plain = pair[0];
    r->stage = OPEN;
    r->deadline = 0;
    pthread_mutex_lock(&tls->lock);
    bool is_served = !atomic_load(&tls->is_quiet) && watch(self, r, r->plain, EPOLL_CTL_ADD);
    if (is_served)
        tls->options.serve(tls->options.context, pair[1], (struct sockaddr *)&client, size);
    else
        close(pair[1]);
    pthread_mutex_unlock(&tls->lock);
    return is_served;
}

static bool do_handshake(relay_thread *self, relay *r) {
    const bl_tls_options *options = &self->tls->options;
    if (!r->session) {
        r->session = bl_certificate_start_session(options->certificate);
        if (!r->session || !SSL_set_fd(r->session, r->client))
            return false;
    }
    int outcome = secure_outcome(r, SSL_accept(r->session));
    if (outcome == WOULD_BLOCK)
        return true;
    bl_count(outcome > 0 ? &options->metrics->handshakes : &options->metrics->failed_handshakes);
    return outcome > 0 && hand_over(self, r);
}

/** Goes through as many stages as it can. Returns false when the connection is over. */
static bool advance(relay_thread *self, relay *r, uint32_t events) {
    /* Once either side has hung up, a client that reads nothing must not keep the rest for ever. */
    if (events & (EPOLLRDHUP | EPOLLHUP))
        r->deadline = r->stage == OPEN ? now() + FLUSH_MILLISECONDS : r->deadline;
    return (r->stage != DETECTING || detect_tls(r)) && (r->stage != HANDSHAKE || do_handshake(self, r)) &&
           (r->stage != OPEN || pass_on(self, r)) && (r->stage != LINGERING || linger(self, r));
}

static void accept_client(relay_thread *self) {
    bl_tls *tls = self->tls;
    int client = accept4(tls->options.listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC), on = 1;
    if (client < 0) {
        /* The listener stays ready while descriptors are short, and this thread would spin. */
        if (errno == EMFILE || errno == ENFILE)
            usleep(1000);
        return;
    }
    bool has_room = atomic_fetch_add(&tls->connections, 1) < tls->options.most_connections;
    relay *r = has_room && !atomic_load(&tls->is_quiet) ? malloc(sizeof *r) : NULL;
    if (!r) {
        atomic_fetch_sub(&tls->connections, 1);
        close(client);
        return;
    }
    *r = (relay){.client = client, .plain = -1, .deadline = now() + HANDSHAKE_MILLISECONDS};
    LIST_INSERT_HEAD(&self->relays, r, link);
    setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (!watch(self, r, client, EPOLL_CTL_ADD))
        close_relay(self, r);
}

/** Closes the relays whose deadline is before `time`; and when the server is stopping, those with nothing left to send.
 */
static void sweep(relay_thread *self, int64_t time, bool is_stopping) {
    for (relay *r = LIST_FIRST(&self->relays), *next; r; r = next) {
        next = LIST_NEXT(r, link);
        if (time == INT64_MAX || (r->deadline && r->deadline < time) || (is_stopping && r->stage != OPEN))
            close_relay(self, r);
    }
}

static void free_closed(relay_thread *self) {
    for (relay *r = LIST_FIRST(&self->closed), *next; r; r = next) {
        next = LIST_NEXT(r, link);
        free(r);
    }
    LIST_INIT(&self->closed);
}

static void *run(void *argument) {
    relay_thread *self = argument;
    int64_t next_sweep = 0, end = 0;
    while (!end || !LIST_EMPTY(&self->relays)) {
        struct epoll_event events[EVENTS_PER_ITERATION];
        int count = epoll_wait(self->poller, events, EVENTS_PER_ITERATION, end ? 50 : 1000);
        for (int i = 0; i < count; i++) {
            void *subject = events[i].data.ptr;
            if (subject == self)
                accept_client(self);
            else if (!subject)
                end = now() + STOP_MILLISECONDS;
            else if (((relay *)subject)->stage != CLOSED && !advance(self, subject, events[i].events))
                close_relay(self, subject);
        }
        int64_t time = now();
        if (end || time >= next_sweep) {
            sweep(self, end && time > end ? INT64_MAX : time, end != 0);
            next_sweep = time + 1000;
        }
        free_closed(self);
    }
    return NULL;
}

static bool start_thread(bl_tls *tls, relay_thread *self) {
    self->tls = tls;
    self->poller = epoll_create1(EPOLL_CLOEXEC);
    if (self->poller < 0)
        return false;
    /* Every thread hears of a new client, and the least busy gets to it first. */
    struct epoll_event client = {EPOLLIN, {self}}, stop = {EPOLLIN | EPOLLONESHOT};
    if (epoll_ctl(self->poller, EPOLL_CTL_ADD, tls->options.listener, &client) == 0 &&
        epoll_ctl(self->poller, EPOLL_CTL_ADD, tls->stop_event, &stop) == 0 &&
        pthread_create(&self->thread, NULL, run, self) == 0)
        return true;
    close(self->poller);
    return false;
}

bl_tls *bl_tls_start(const bl_tls_options *options) {
    bl_tls *tls = calloc(1, sizeof *tls + (size_t)options->threads * sizeof(relay_thread));
    if (!tls)
        return NULL;
    tls->options = *options;
    pthread_mutex_init(&tls->lock, NULL);
    tls->stop_event = eventfd(0, EFD_CLOEXEC);
    while (tls->started < options->threads && start_thread(tls, &tls->threads[tls->started]))
        tls->started++;
    if (tls->started == options->threads)
        return tls;
    bl_tls_stop(tls);
    return NULL;
}

void bl_tls_quiesce(bl_tls *tls) {
    pthread_mutex_lock(&tls->lock);
    atomic_store(&tls->is_quiet, true);
    pthread_mutex_unlock(&tls->lock);
}

void bl_tls_stop(bl_tls *tls) {
    if (!tls)
        return;
    eventfd_write(tls->stop_event, 1);
    for (int i = 0; i < tls->started; i++) {
        pthread_join(tls->threads[i].thread, NULL);
        close(tls->threads[i].poller);
    }
    if (tls->stop_event >= 0)
        close(tls->stop_event);
    pthread_mutex_destroy(&tls->lock);
    free(tls);
}

/* The live thread: its loop, and the errands by which other threads reach the hub. */
#include "live/live.h"

#include "net/websockets.h"
#include "support/clock.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/** A request by REST. Its thread waits, and owns it. */
typedef struct call {
    bl_peer peer; /**< First, so that a peer is its call. */
    bl_live_work work;
    const void *argument;
    bl_buffer *answer;
    bool is_done; /**< Guarded by the lock. */
    struct call *next_answered;
} call;

/** Something for the live thread to do. */
typedef struct errand {
    enum { ADOPT, ANNOUNCE, FOLLOW_CHANNELS, REVIEW, CALL } kind;
    bl_arrival *arrival; /**< The errand owns it. */
    int64_t id, seq, person;
    call *call;
} errand;

struct bl_live {
    bl_hub hub; /**< First, so that the hub is its bl_live. */
    pthread_t thread;
    uv_loop_t loop;
    uv_async_t doorbell;
    uv_timer_t expiry_timer;
    uv_timer_t ping_timer;
    call *answered;

    pthread_mutex_t lock;
    pthread_cond_t call_done;
    bl_buffer errands;
    bool is_stopping;
};

static void notify(bl_hub *hub) {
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
    peer->close_reason = "Answered.";
    notify(peer->hub);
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

static void run_errands(uv_async_t *doorbell) {
    bl_live *live = doorbell->data;
    pthread_mutex_lock(&live->lock);
    bl_buffer taken = live->errands;
    live->errands = (bl_buffer){0};
    bool is_stopping = live->is_stopping;
    pthread_mutex_unlock(&live->lock);
    for (size_t at = 0; at < taken.size; at += sizeof(errand)) {
        errand task;
        memcpy(&task, taken.bytes + at, sizeof task);
        if (task.kind == ADOPT)
            bl_sockets_adopt(live->hub.sockets, task.arrival);
        else if (task.kind == ANNOUNCE)
            bl_hub_announce(&live->hub, task.id, task.seq);
        else if (task.kind == FOLLOW_CHANNELS)
            bl_hub_follow_channels(&live->hub, task.id);
        else if (task.kind == CALL)
            bl_hub_call(&live->hub, &task.call->peer, task.id, task.call->work, task.call->argument);
        else
            bl_hub_review(&live->hub, task.id, task.person);
        free(task.arrival);
    }
    bl_buffer_free(&taken);
    bl_hub_collect_previews(&live->hub);
    release_calls(live);
    if (is_stopping)
        bl_sockets_dismiss(live->hub.sockets);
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
    bl_arrival arrival = {socket, *identity, release, handle}, *kept = malloc(sizeof *kept);
    if (kept)
        *kept = arrival;
    if (kept && send_errand(live, (errand){ADOPT, kept}))
        return;
    bl_arrival_refuse(&arrival);
    free(kept);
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
    uv_close((uv_handle_t *)&live->expiry_timer, NULL);
    uv_close((uv_handle_t *)&live->ping_timer, NULL);
    bl_sockets_close(live->hub.sockets, &live->loop);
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

bl_live *bl_live_start(bl_store *store, const bl_limits *limits, int most_previews, int ping_seconds) {
    bl_live *live = calloc(1, sizeof *live);
    if (!live || uv_loop_init(&live->loop) != 0) {
        free(live);
        return NULL;
    }
    /* Ids start at a point taken from the clock, so that one from before a restart names nobody after it. */
    live->hub = (bl_hub){store, *limits, .notify = notify, most_previews, .next_id = (uint32_t)bl_now() * 2654435761U};
    pthread_mutex_init(&live->lock, NULL);
    pthread_cond_init(&live->call_done, NULL);
    TAILQ_INIT(&live->hub.pending);
    uv_async_init(&live->loop, &live->doorbell, run_errands);
    uv_timer_init(&live->loop, &live->expiry_timer);
    live->expiry_timer.data = &live->hub;
    uv_timer_start(&live->expiry_timer, expire, 1000, 1000);
    live->hub.ping_milliseconds = (uint64_t)ping_seconds * 1000;
    TAILQ_INIT(&live->hub.awaiting_ping);
    TAILQ_INIT(&live->hub.awaiting_pong);
    uv_timer_init(&live->loop, &live->ping_timer);
    live->ping_timer.data = &live->hub;
    ping(&live->ping_timer);
    live->doorbell.data = live;
    if (bl_sockets_open(&live->hub, &live->loop) && pthread_create(&live->thread, NULL, run_loop, live) == 0)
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
    pthread_cond_destroy(&live->call_done);
    pthread_mutex_destroy(&live->lock);
    free(live);
}

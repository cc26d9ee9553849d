/* The queue of tasks for the live thread, and calls that wait for its answer. */
#include "live/thread.h"
#include "support/clock.h"

#include <stdlib.h>

/** Work for which another thread waits. It is on that thread's stack. */
typedef struct bl_live_call {
    bl_peer peer; /**< First, so that a pointer to the peer is one to its call. */
    bl_job task;
    int64_t project;
    bl_live_work work;
    const void *argument;
    bl_buffer *answer;
    bool is_done; /**< Guarded by the lock. */
    struct bl_live_call *next_answered;
} call;

static void notify(bl_hub *hub) {
    bl_live *live = (bl_live *)hub;
    pthread_mutex_lock(&live->lock);
    if (!live->is_stopping)
        live->wake(live->transport);
    pthread_mutex_unlock(&live->lock);
}

bool bl_live_post(bl_live *live, bl_job *task) {
    pthread_mutex_lock(&live->lock);
    bool is_queued = !live->is_stopping;
    if (is_queued) {
        task->next = NULL;
        *(live->first_task ? &live->last_task->next : &live->first_task) = task;
        live->last_task = task;
        live->wake(live->transport);
    }
    pthread_mutex_unlock(&live->lock);
    return is_queued;
}

/** The calling thread is woken later, by release_calls(), since the hub may still be using its peer. */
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

static void start_call(void *context) {
    call *started = context;
    bl_hub_call(&started->peer, started->project, started->work, started->argument);
}

bool bl_live_call(bl_live *live, const bl_identity *identity, int64_t project, bl_live_work work, const void *argument,
                  bl_buffer *answer) {
    call waiting = {{.identity = *identity, .deliver = answer_call, .hub = &live->hub},
                    {start_call, &waiting},
                    project,
                    work,
                    argument,
                    answer};
    if (!bl_live_post(live, &waiting.task))
        return false;
    pthread_mutex_lock(&live->lock);
    while (!waiting.is_done)
        pthread_cond_wait(&live->call_done, &live->lock);
    pthread_mutex_unlock(&live->lock);
    return !answer->failed; /* NOLINT(clang-analyzer-core.StackAddressEscape): the live thread has unlisted it. */
}

void bl_live_run(bl_live *live, int64_t project, bl_live_work work, const void *argument) {
    bl_buffer ignored = {0};
    bl_live_call(live, &(bl_identity){0}, project, work, argument, &ignored);
    bl_buffer_free(&ignored);
}

bool bl_live_run_tasks(bl_live *live) {
    pthread_mutex_lock(&live->lock);
    bl_job *task = live->first_task;
    live->first_task = live->last_task = NULL;
    bool is_stopping = live->is_stopping;
    pthread_mutex_unlock(&live->lock);
    for (bl_job *next; task; task = next) {
        next = task->next;
        task->run(task->context);
    }
    bl_hub_collect_previews(&live->hub);
    release_calls(live);
    return is_stopping;
}

bl_live *bl_live_create(bl_store *store, const bl_limits *limits, const bl_caps *caps, bl_budgets *budgets,
                        int most_previews, int ping_seconds) {
    bl_live *live = calloc(1, sizeof *live);
    double *paid_until = calloc(BL_HOLDERS, sizeof *paid_until);
    if (!live || !paid_until || (live->reader = bl_workers_create(1)) == NULL) {
        free(paid_until);
        free(live);
        return NULL;
    }
    /* Ids start at a point taken from the clock, so that one from before a restart names nobody after it. */
    live->hub = (bl_hub){store,
                         *limits,
                         .caps = *caps,
                         .budgets = budgets,
                         .notify = notify,
                         .most_previews = most_previews,
                         .tokens_paid_until = paid_until,
                         .ping_milliseconds = (uint64_t)ping_seconds * 1000,
                         .next_id = (uint32_t)bl_now() * 2654435761U};
    TAILQ_INIT(&live->hub.pending);
    TAILQ_INIT(&live->hub.waiting);
    TAILQ_INIT(&live->hub.awaiting_ping);
    TAILQ_INIT(&live->hub.awaiting_pong);
    pthread_mutex_init(&live->read_order, NULL);
    pthread_mutex_init(&live->lock, NULL);
    pthread_cond_init(&live->call_done, NULL);
    return live;
}

void bl_live_stop(bl_live *live) {
    bl_workers_stop(live->reader);
    pthread_mutex_lock(&live->lock);
    live->is_stopping = true;
    live->wake(live->transport);
    pthread_mutex_unlock(&live->lock);
}

void bl_live_finish(bl_live *live) {
    bl_hub_end_previews(&live->hub);
    release_calls(live);
}

void bl_live_destroy(bl_live *live) {
    if (!live)
        return;
    bl_workers_destroy(live->reader);
    bl_hub_free(&live->hub);
    pthread_cond_destroy(&live->call_done);
    pthread_mutex_destroy(&live->lock);
    pthread_mutex_destroy(&live->read_order);
    free(live);
}

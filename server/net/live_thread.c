#include "net/live_thread.h"

#include "net/websockets.h"

#include <stdlib.h>
#include <uv.h>

struct bl_live_thread {
    bl_live *live;
    pthread_t thread;
    uv_loop_t loop;
    uv_async_t wakeup;
    uv_timer_t expiry_timer, ping_timer;
};

static void wake(void *wakeup) {
    uv_async_send(wakeup);
}

static void run_tasks(uv_async_t *wakeup) {
    bl_live *live = wakeup->data;
    if (bl_live_run_tasks(live))
        bl_sockets_stop(live->hub.sockets);
}

static void expire(uv_timer_t *timer) {
    bl_hub_expire(timer->data);
    bl_hub_expire_requests(timer->data);
    bl_hub_resume_games(timer->data);
}

static void ping(uv_timer_t *timer) {
    uv_timer_start(timer, ping, bl_hub_ping(timer->data, uv_now(timer->loop)), 0);
}

static void *run_loop(void *argument) {
    bl_live_thread *self = argument;
    /* Every client's frames wait while this thread does. */
    bl_store_forbid_thread();
    uv_run(&self->loop, UV_RUN_DEFAULT);
    return NULL;
}

bl_live_thread *bl_live_thread_start(bl_live *live) {
    bl_live_thread *self = calloc(1, sizeof *self);
    if (!self || uv_loop_init(&self->loop) != 0) {
        free(self);
        return NULL;
    }
    self->live = live;
    live->wake = wake;
    live->transport = &self->wakeup;
    uv_async_init(&self->loop, &self->wakeup, run_tasks);
    uv_timer_init(&self->loop, &self->expiry_timer);
    uv_timer_init(&self->loop, &self->ping_timer);
    self->wakeup.data = live;
    self->expiry_timer.data = self->ping_timer.data = &live->hub;
    uv_timer_start(&self->expiry_timer, expire, 1000, 1000);
    ping(&self->ping_timer);
    if (bl_sockets_open(&live->hub, &self->loop) && pthread_create(&self->thread, NULL, run_loop, self) == 0)
        return self;
    bl_live_thread_destroy(self);
    return NULL;
}

void bl_live_thread_stop(bl_live_thread *thread) {
    if (!thread)
        return;
    bl_live_stop(thread->live);
    pthread_join(thread->thread, NULL);
}

void bl_live_thread_destroy(bl_live_thread *thread) {
    if (!thread)
        return;
    uv_close((uv_handle_t *)&thread->wakeup, NULL);
    uv_close((uv_handle_t *)&thread->expiry_timer, NULL);
    uv_close((uv_handle_t *)&thread->ping_timer, NULL);
    bl_sockets_close(thread->live->hub.sockets, &thread->loop);
    uv_loop_close(&thread->loop);
    bl_live_finish(thread->live);
    free(thread);
}

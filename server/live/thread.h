/** The queue of tasks by which other threads reach the hub, and what the transport that runs the live thread calls. */
#ifndef BL_LIVE_THREAD_H
#define BL_LIVE_THREAD_H

#include "live/hub.h"
#include "support/workers.h"

#include <pthread.h>

struct bl_live {
    bl_hub hub;                    /**< First, so that a pointer to the hub is one to its bl_live. */
    struct bl_live_call *answered; /**< Calls whose threads have yet to be woken. */

    bl_workers *reader; /**< One thread, which reads the store for the live thread. */
    /** Held from the start of a read until its result is queued, so the hub never applies an older one after a newer.
     */
    pthread_mutex_t read_order;

    /** Set by the transport before any other use. Has it call bl_live_run_tasks() soon; called from any thread. */
    void (*wake)(void *transport);
    void *transport;

    pthread_mutex_t lock; /**< Guards what follows. */
    pthread_cond_t call_done;
    bl_job *first_task, *last_task;
    bool is_stopping;
    LIST_HEAD(, bl_loan) loans;
};

/** Has the live thread run `task`, after those queued before it. Returns false when the server is stopping. */
bool bl_live_post(bl_live *live, bl_job *task);

/** Sends `changed` to the editors, but for those on `except_branch`, which may be 0. */
void bl_room_tell_change(bl_hub *hub, const bl_room *room, const char *what, int64_t except_branch);

/** bl_live_call() with no caller to check and no answer to read. `work` must still send one. */
void bl_live_run(bl_live *live, int64_t project, bl_live_work work, const void *argument);

/** Waits for the reads under way, then refuses further tasks and wakes the live thread for the last time. */
void bl_live_stop(bl_live *live);

/* On the live thread. */

/** Returns true when these were the last tasks, and the connections should be closed. */
bool bl_live_run_tasks(bl_live *live);

/** Call it once every connection is closed. */
void bl_live_finish(bl_live *live);

#endif

/** A pool of threads for work that may block, started as they are needed. */
#ifndef BL_SUPPORT_WORKERS_H
#define BL_SUPPORT_WORKERS_H

#include <stdbool.h>

typedef struct bl_workers bl_workers;

/** It belongs to the caller, and must last until `run` is called. */
typedef struct bl_job {
    void (*run)(void *context);
    void *context;
    int owner; /**< Owners take turns, so one with many jobs waiting does not hold up another. */
    struct bl_job *next;
    struct bl_job *last, *next_owner; /**< Set in the first of an owner's waiting jobs. */
} bl_job;

bl_workers *bl_workers_create(int most_threads);

/** Returns false when the pool has stopped, or can't start a thread. */
bool bl_workers_add(bl_workers *workers, bl_job *job);

/** Refuses further jobs, and waits for those that were added. */
void bl_workers_stop(bl_workers *workers);

void bl_workers_destroy(bl_workers *workers);

#endif

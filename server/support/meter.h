/**
 * Holds what threads allocate to a budget. The daemon is linked so that its own calls of malloc() and its relatives
 * come here (see METERED in the Makefile), so no handler can miss the count. Libraries' calls are not counted.
 *
 * Metered threads share an eighth of a budget. One that finds no room there takes the rest, and the next waits for it.
 * So one thread can always finish, and the total holds although nobody knows beforehand how much a job will take.
 */
#ifndef BL_SUPPORT_METER_H
#define BL_SUPPORT_METER_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

typedef enum bl_meter_refusal {
    BL_METER_NOT_REFUSED,
    BL_METER_TOO_LARGE, /**< It needs more than any one thread may have. */
    BL_METER_BUSY       /**< Others had the memory for too long, or too many were waiting for it. */
} bl_meter_refusal;

typedef struct bl_memory_use {
    size_t bytes, peak;
    int waiting;
    uint64_t refusals;
} bl_memory_use;

typedef struct bl_memory_budget {
    const char *setting; /**< The flag that sets its size. */
    size_t size, shared_room, most_each;

    pthread_mutex_t lock; /**< Guards what follows. */
    pthread_cond_t changed;
    size_t shared_bytes;
    struct bl_meter *large; /**< The one that has all but `shared_room`, or NULL. */
    TAILQ_HEAD(, bl_meter) waiting;
    bl_memory_use use;
} bl_memory_budget;

/** What one thread has allocated and not freed. */
typedef struct bl_meter {
    bl_memory_budget *budget;
    size_t used, granted;
    bool was_heavy;
    bool is_hurried, is_committed;
    int64_t nanoseconds_waited;
    /** Once it is set, an allocation has failed, so whatever the thread has worked out may be incomplete. */
    bl_meter_refusal refusal;
    TAILQ_ENTRY(bl_meter) link;
} bl_meter;

/** Without `takes_turns`, for threads that keep their memory, each may have half and none waits. It must not move. */
void bl_memory_budget_start(bl_memory_budget *budget, const char *setting, size_t size, bool takes_turns);
void bl_memory_budget_end(bl_memory_budget *budget);
bl_memory_use bl_memory_budget_use(bl_memory_budget *budget);

/** Meters this thread until bl_meter_stop(). */
void bl_meter_start(bl_meter *meter, bl_memory_budget *budget);
void bl_meter_stop(bl_meter *meter);

/* These are about the calling thread, which need not be metered. */

/** Sets its meter, or none, and returns the one that it had. Use none for memory that another thread will free. */
bl_meter *bl_meter_swap(bl_meter *meter);

bool bl_meter_has_refused(void);

/** Call it before doing what can't be undone. Unless it returns false, the thread is never again held up or refused. */
bool bl_meter_commit(void);

/** While it is hurried, as under a lock that every request takes, the thread is not held up or refused. */
void bl_meter_hurry(bool is_hurried);

/** Locks a mutex whose holder may be waiting for memory. If it must wait, it gives up its turn first. */
void bl_meter_lock(pthread_mutex_t *mutex);

#endif

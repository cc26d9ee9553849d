#include "support/meter.h"

#include "support/clock.h"

#include <malloc.h>
#include <time.h>

enum {
    FREE_BYTES = 4 << 20, /* An ordinary request stays within this, and so takes no lock and never waits. */
    GRANT_STEP = 1 << 20,
    HEAVY_BYTES = 32 << 20,
    MOST_WAITING = 16, /* Each holds a worker, and most of those must stay free for ordinary requests. */
    PATIENCE_SECONDS = 20,
    NANOSECONDS = 1000000000
};

static _Thread_local bl_meter *current;

void bl_memory_budget_start(bl_memory_budget *budget, const char *setting, size_t size, bool takes_turns) {
    *budget =
        (bl_memory_budget){setting, size, takes_turns ? size / 8 : size, takes_turns ? size - size / 8 : size / 2};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&budget->changed, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&budget->lock, NULL);
    TAILQ_INIT(&budget->waiting);
}

void bl_memory_budget_end(bl_memory_budget *budget) {
    pthread_cond_destroy(&budget->changed);
    pthread_mutex_destroy(&budget->lock);
}

bl_memory_use bl_memory_budget_use(bl_memory_budget *budget) {
    pthread_mutex_lock(&budget->lock);
    bl_memory_use use = budget->use;
    pthread_mutex_unlock(&budget->lock);
    return use;
}

/* The callers of these three hold the budget's lock. */

static void set_grant(bl_meter *meter, size_t granted, bool is_large) {
    bl_memory_budget *budget = meter->budget;
    bool was_large = budget->large == meter;
    if (granted < meter->granted || is_large != was_large)
        pthread_cond_broadcast(&budget->changed);
    budget->shared_bytes = budget->shared_bytes - (was_large ? 0 : meter->granted) + (is_large ? 0 : granted);
    if (is_large || was_large)
        budget->large = is_large ? meter : NULL;
    budget->use.bytes = budget->use.bytes - meter->granted + granted;
    if (budget->use.bytes > budget->use.peak)
        budget->use.peak = budget->use.bytes;
    meter->granted = granted;
    meter->was_heavy |= granted > HEAVY_BYTES;
}

static bool try_grant(bl_meter *meter, size_t wanted) {
    const bl_memory_budget *budget = meter->budget;
    const bl_meter *first = TAILQ_FIRST(&budget->waiting);
    bool fits = budget->large != meter && budget->shared_bytes - meter->granted + wanted <= budget->shared_room;
    bool has_turn =
        budget->large == meter || (budget->shared_room < budget->size && !budget->large && (!first || first == meter));
    if (fits || has_turn)
        set_grant(meter, wanted, !fits);
    return fits || has_turn;
}

static bool wait_for_grant(bl_meter *meter, size_t wanted) {
    bl_memory_budget *budget = meter->budget;
    if (budget->shared_room == budget->size || budget->use.waiting >= MOST_WAITING)
        return false;
    int64_t started = bl_nanoseconds();
    int64_t until = started + (int64_t)PATIENCE_SECONDS * NANOSECONDS - meter->nanoseconds_waited;
    const struct timespec deadline = {until / NANOSECONDS, until % NANOSECONDS};
    TAILQ_INSERT_TAIL(&budget->waiting, meter, link);
    budget->use.waiting++;
    bool is_granted = false;
    while (!is_granted && pthread_cond_timedwait(&budget->changed, &budget->lock, &deadline) == 0)
        is_granted = try_grant(meter, wanted);
    budget->use.waiting--;
    TAILQ_REMOVE(&budget->waiting, meter, link);
    pthread_cond_broadcast(&budget->changed);
    meter->nanoseconds_waited += bl_nanoseconds() - started;
    return is_granted;
}

static size_t grant_for(size_t used) {
    return used > FREE_BYTES ? ((used - FREE_BYTES) / GRANT_STEP + 1) * GRANT_STEP : 0;
}

static bool ask_for_more(bl_meter *meter, size_t growth) {
    bl_memory_budget *budget = meter->budget;
    bool must_go_on = meter->is_hurried || meter->is_committed;
    if (growth > SIZE_MAX / 2 || (meter->refusal && !must_go_on))
        return false;
    size_t wanted = grant_for(meter->used + growth);
    pthread_mutex_lock(&budget->lock);
    bool is_granted = must_go_on || wanted <= budget->most_each;
    if (must_go_on)
        set_grant(meter, wanted, budget->large == meter);
    else if (is_granted)
        is_granted = try_grant(meter, wanted) || wait_for_grant(meter, wanted);
    if (!is_granted) {
        meter->refusal = wanted > budget->most_each ? BL_METER_TOO_LARGE : BL_METER_BUSY;
        budget->use.refusals++;
    }
    pthread_mutex_unlock(&budget->lock);
    return is_granted;
}

static void give_back(bl_meter *meter, size_t kept, bool keeps_turn) {
    pthread_mutex_lock(&meter->budget->lock);
    set_grant(meter, kept, keeps_turn && meter->budget->large == meter);
    pthread_mutex_unlock(&meter->budget->lock);
}

void bl_meter_start(bl_meter *meter, bl_memory_budget *budget) {
    *meter = (bl_meter){budget};
    current = meter;
}

void bl_meter_stop(bl_meter *meter) {
    current = NULL;
#ifdef __GLIBC__
    /* Otherwise each of glibc's arenas keeps all that its heaviest request took. */
    if (meter->was_heavy)
        malloc_trim(0);
#endif
    if (meter->granted)
        give_back(meter, 0, false);
}

bl_meter *bl_meter_swap(bl_meter *meter) {
    bl_meter *old = current;
    current = meter;
    return old;
}

bool bl_meter_has_refused(void) {
    return current && current->refusal;
}

bool bl_meter_commit(void) {
    if (current && !current->refusal)
        current->is_committed = true;
    return !bl_meter_has_refused();
}

void bl_meter_hurry(bool is_hurried) {
    if (current)
        current->is_hurried = is_hurried;
}

void bl_meter_lock(pthread_mutex_t *mutex) {
    if (pthread_mutex_trylock(mutex) == 0)
        return;
    if (current && current->granted)
        give_back(current, current->granted, false);
    pthread_mutex_lock(mutex);
}

/* The linker's --wrap sends each call of `name` to __wrap_name, and __real_name to the C library. */

void *bl_real_malloc(size_t size) __asm__("__real_malloc");
void *bl_real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *bl_real_realloc(void *memory, size_t size) __asm__("__real_realloc");
void bl_real_free(void *memory) __asm__("__real_free");
__attribute__((used)) void *bl_metered_malloc(size_t size) __asm__("__wrap_malloc");
__attribute__((used)) void *bl_metered_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
__attribute__((used)) void *bl_metered_realloc(void *memory, size_t size) __asm__("__wrap_realloc");
__attribute__((used)) void bl_metered_free(void *memory) __asm__("__wrap_free");

static bool may_grow(bl_meter *meter, size_t growth) {
    size_t covered = FREE_BYTES + meter->granted;
    return (growth <= covered && meter->used <= covered - growth) || ask_for_more(meter, growth);
}

static void *note_allocated(bl_meter *meter, void *memory) {
    meter->used += malloc_usable_size(memory);
    return memory;
}

/** The memory may be from before the meter started. A grant never falls to 0 here, so bl_meter_stop() ends its turn. */
static void note_freed(bl_meter *meter, size_t size) {
    meter->used -= size < meter->used ? size : meter->used;
    if (meter->granted > meter->used + FREE_BYTES)
        give_back(meter, meter->used + GRANT_STEP, true);
}

void *bl_metered_malloc(size_t size) {
    bl_meter *meter = current;
    if (!meter)
        return bl_real_malloc(size);
    return may_grow(meter, size) ? note_allocated(meter, bl_real_malloc(size)) : NULL;
}

void *bl_metered_calloc(size_t count, size_t size) {
    bl_meter *meter = current;
    if (!meter)
        return bl_real_calloc(count, size);
    return may_grow(meter, count * size) ? note_allocated(meter, bl_real_calloc(count, size)) : NULL;
}

void *bl_metered_realloc(void *memory, size_t size) {
    bl_meter *meter = current;
    if (!meter)
        return bl_real_realloc(memory, size);
    size_t old_size = malloc_usable_size(memory);
    void *moved = size <= old_size || may_grow(meter, size - old_size) ? bl_real_realloc(memory, size) : NULL;
    if (note_allocated(meter, moved))
        note_freed(meter, old_size);
    return moved;
}

void bl_metered_free(void *memory) {
    if (memory && current)
        note_freed(current, malloc_usable_size(memory));
    bl_real_free(memory);
}

/* A pool of readers, and one writer that commits waiting writes together. */
#include "store/db.h"
#include "support/log.h"
#include "support/meter.h"

#include <semaphore.h>
#include <stdlib.h>

typedef struct bl_write {
    bool (*work)(bl_db *db, void *context);
    void (*then)(void *context);
    void *context;
    bl_store_fault fault;
    bool is_kept;
    bool leads;
    sem_t woken; /**< With a condition variable, all of a batch would queue for the lock as they woke. */
    struct bl_write *next;
} bl_write;

static const bl_store_fault no_memory = {.happened = true, .message = "out of memory"};

static _Thread_local bool is_forbidden_thread;

void bl_store_forbid_thread(void) {
    is_forbidden_thread = true;
}

static void check_thread(void) {
    if (is_forbidden_thread) {
        bl_log("The store was used on a thread that must not wait on it. This is a bug in Backlot.");
        abort();
    }
}

bl_db *bl_store_begin_read(bl_store *store) {
    check_thread();
    pthread_mutex_lock(&store->readers_lock);
    bl_db *db = store->idle_readers;
    if (db)
        store->idle_readers = db->next_idle;
    pthread_mutex_unlock(&store->readers_lock);
    if (!db)
        db = bl_db_open(store, false);
    bl_db_run(db, bl_db_query(db, "BEGIN", ""));
    return db;
}

bool bl_db_has_failed(const bl_db *db) {
    return !db || db->fault.happened || bl_meter_has_refused();
}

bool bl_store_end_read(bl_db *db, bl_store_fault *fault) {
    if (db) {
        bl_db_reset_statements(db);
        bl_db_run(db, bl_db_query(db, "COMMIT", ""));
    }
    if (!db || db->fault.happened) {
        bl_log("A read failed: %s", db ? db->fault.message : no_memory.message);
        if (fault)
            *fault = db ? db->fault : no_memory;
        bl_db_close(db);
        return false;
    }
    bl_store *store = db->store;
    pthread_mutex_lock(&store->readers_lock);
    db->next_idle = store->idle_readers;
    store->idle_readers = db;
    pthread_mutex_unlock(&store->readers_lock);
    return true;
}

uint64_t bl_store_version(const bl_store *store) {
    return atomic_load(&store->version);
}

void bl_db_release_savepoint(bl_db *db) {
    bl_db_reset_statements(db);
    if (db->has_savepoint)
        bl_db_run(db, bl_db_query(db, "RELEASE one", ""));
    db->has_savepoint = false;
}

/** SQLite may roll a whole transaction back on any failure, so one fails them all. */
static void write_together(bl_db *db, bl_write *first) {
    db->fault = (bl_store_fault){0};
    bl_db_run(db, bl_db_query(db, "BEGIN IMMEDIATE", ""));
    for (bl_write *write = first; write && !db->fault.happened; write = write->next) {
        bl_db_run(db, bl_db_query(db, "SAVEPOINT one", ""));
        db->has_savepoint = true;
        write->is_kept = write->work(db, write->context);
        bl_db_reset_statements(db);
        if (!write->is_kept && db->has_savepoint)
            bl_db_run(db, bl_db_query(db, "ROLLBACK TO one", ""));
        else if (!write->is_kept && !db->fault.happened)
            db->fault = no_memory;
        bl_db_release_savepoint(db);
    }
    atomic_fetch_add(&db->store->version, 1);
    bl_db_run(db, bl_db_query(db, "COMMIT", ""));
    atomic_fetch_add(&db->store->version, 1);
    bl_db_reset_statements(db);
    if (!db->fault.happened) {
        for (const bl_write *write = first; write; write = write->next)
            if (write->is_kept && write->then)
                write->then(write->context);
        return;
    }
    bl_log("A write failed: %s", db->fault.message);
    sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
    for (bl_write *write = first; write; write = write->next)
        write->fault = db->fault;
}

/** Commits every waiting write. The first write to have arrived meanwhile then leads the next batch. */
static void lead(bl_store *store) {
    pthread_mutex_lock(&store->writer_lock);
    bl_write *batch = store->first_waiting;
    store->first_waiting = store->last_waiting = NULL;
    pthread_mutex_unlock(&store->writer_lock);
    write_together(store->writer, batch);
    pthread_mutex_lock(&store->writer_lock);
    bl_write *successor = store->first_waiting;
    store->is_writing = successor != NULL;
    pthread_mutex_unlock(&store->writer_lock);
    if (successor) {
        successor->leads = true;
        sem_post(&successor->woken);
    }
    /* The first write is the leader's own. Each other one is on its caller's stack, and is invalid once that is woken.
     */
    for (bl_write *write = batch->next, *next; write; write = next) {
        next = write->next;
        sem_post(&write->woken);
    }
}

bool bl_store_write(bl_store *store, bool (*work)(bl_db *db, void *context), void *context, bl_store_fault *fault) {
    return bl_store_write_then(store, work, NULL, context, fault);
}

bool bl_store_write_then(bl_store *store, bool (*work)(bl_db *db, void *context), void (*then)(void *context),
                         void *context, bl_store_fault *fault) {
    check_thread();
    /* A request that was refused memory may have skipped a check. */
    if (!bl_meter_commit()) {
        if (fault)
            *fault = no_memory;
        return false;
    }
    bl_write write = {.work = work, .then = then, .context = context};
    sem_init(&write.woken, 0, 0);
    pthread_mutex_lock(&store->writer_lock);
    *(store->first_waiting ? &store->last_waiting->next : &store->first_waiting) = &write;
    store->last_waiting = &write;
    bool waits = store->is_writing;
    store->is_writing = true;
    pthread_mutex_unlock(&store->writer_lock);
    while (waits && sem_wait(&write.woken) != 0)
        continue;
    if (!waits || write.leads)
        lead(store);
    sem_destroy(&write.woken);
    if (fault && write.fault.happened)
        *fault = write.fault;
    return !write.fault.happened; /* NOLINT(clang-analyzer-core.StackAddressEscape): a leader has unlisted it. */
}

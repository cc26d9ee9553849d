/* Opens a data folder: takes its lock, and brings its database up to date. */
#include "hosts/platform.h"
#include "store/db.h"
#include "support/embedded.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { APPLICATION_ID = 0x426b6c74 }; /* "Bklt" */

bool bl_store_refuse(bl_store_fault *fault, const char *format, ...) {
    *fault = (bl_store_fault){.happened = true};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->message, sizeof fault->message, format, arguments);
    va_end(arguments);
    return false;
}

static char *path_in(const char *folder, const char *name) {
    bl_buffer path = {0};
    bl_buffer_print(&path, "%s/%s", folder, name);
    return path.bytes;
}

int bl_folder_lock(const char *folder, bl_store_fault *fault) {
    char *path = path_in(folder, "backlot.lock");
    int lock = path && bl_make_folders(folder) ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1, error = errno;
    free(path);
    if (lock < 0) {
        bl_store_refuse(fault, "The data folder %s can't be used: %s.", folder, strerror(error));
    } else if (flock(lock, LOCK_EX | LOCK_NB) != 0) {
        bl_store_refuse(fault, "Another Backlot is serving the data folder %s. Stop it, or choose another --data.",
                        folder);
        close(lock);
        return -1;
    }
    return lock;
}

static bool lock_folder(bl_store *store, bl_store_fault *fault) {
    store->lock_file = bl_folder_lock(store->folder, fault);
    if (store->lock_file < 0)
        return false;
    char *unfinished = path_in(store->folder, BL_UNFINISHED_BACKUP);
    if (unfinished)
        unlink(unfinished);
    free(unfinished);
    /* SQLite gives its other files the mode of this one, so all of them are private. */
    int database = open(store->database_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (database >= 0)
        close(database);
    return true;
}

static void execute(bl_db *db, const char *sql) {
    if (!db->fault.happened && sqlite3_exec(db->handle, sql, NULL, NULL, NULL) != SQLITE_OK)
        bl_db_fail(db);
}

static bool migrate(bl_db *db, bl_store_fault *fault) {
    const char *path = db->store->database_path;
    int known = 0;
    while (bl_embedded_migrations[known].path)
        known++;
    int64_t version = bl_db_integer(db, bl_db_query(db, "PRAGMA user_version", ""));
    bool is_empty = bl_db_integer(db, bl_db_query(db, "SELECT count(*) FROM sqlite_schema", "")) == 0;
    if (!is_empty && bl_db_integer(db, bl_db_query(db, "PRAGMA application_id", "")) != APPLICATION_ID)
        return bl_store_refuse(fault, "%s is not a Backlot database. It was left as it is.", path);
    if (version > known || version < 0)
        return bl_store_refuse(
            fault, "%s has schema %lld, and this Backlot knows up to %d. Upgrade Backlot; the file was left as it is.",
            path, (long long)version, known);
    execute(db, "PRAGMA journal_mode = WAL");
    for (int next = (int)version; next < known; next++) {
        char finish[128];
        snprintf(finish, sizeof finish, "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT", APPLICATION_ID,
                 next + 1);
        execute(db, "BEGIN IMMEDIATE");
        execute(db, bl_embedded_migrations[next].bytes);
        execute(db, finish);
    }
    /* Uploads that the last run left half done. */
    execute(db, "DELETE FROM blobs WHERE sha256 IS NULL");
    sqlite3_stmt *epoch = bl_db_query(db, "SELECT value FROM settings WHERE name = 'epoch'", "");
    if (bl_db_next(db, epoch))
        snprintf(db->store->epoch, sizeof db->store->epoch, "%s", bl_column_text(epoch, 0));
    bl_db_reset_statements(db);
    return !db->fault.happened || bl_store_refuse(fault, "%s can't be opened: %.300s.", path, db->fault.message);
}

bl_store *bl_store_open(const char *folder, bl_store_fault *fault) {
    bl_store_refuse(fault, "There is not enough memory to open the store.");
    bl_store *store = calloc(1, sizeof *store);
    if (!store)
        return NULL;
    /* Counting its memory would have every allocation of every connection take one lock. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    store->lock_file = -1;
    pthread_mutex_init(&store->readers_lock, NULL);
    pthread_mutex_init(&store->writer_lock, NULL);
    store->folder = strdup(folder);
    store->database_path = path_in(folder, "backlot.db");
    if (store->folder && store->database_path && lock_folder(store, fault))
        store->writer = bl_db_open(store, true);
    if (!store->writer || !migrate(store->writer, fault)) {
        bl_store_close(store);
        return NULL;
    }
    bl_store_begin_run(store);
    *fault = (bl_store_fault){0};
    return store;
}

static int is_set(void *flag) {
    return flag && atomic_load((const atomic_bool *)flag);
}

bl_db *bl_db_open_standalone(const char *path, const atomic_bool *is_cancelled, bl_store_fault *fault) {
    bl_db *db = bl_db_open(&(bl_store){.database_path = (char *)path}, false);
    if (!db) {
        bl_store_refuse(fault, "There is not enough memory to open %s.", path);
        return NULL;
    }
    db->store = NULL;
    int64_t application = bl_db_integer(db, bl_db_query(db, "PRAGMA application_id", ""));
    if (db->fault.happened ? db->fault.is_damage : application == APPLICATION_ID) {
        sqlite3_progress_handler(db->handle, 100, is_set, (void *)is_cancelled);
        return db;
    }
    bl_store_refuse(fault, "%.300s can't be read as a Backlot database%s%.100s.", path, db->fault.happened ? ": " : "",
                    db->fault.message);
    bl_db_close(db);
    return NULL;
}

bool bl_store_checkpoint(bl_store *store, bl_store_fault *fault) {
    return sqlite3_wal_checkpoint_v2(store->writer->handle, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL) ==
               SQLITE_OK ||
           bl_store_refuse(fault, "%s can't be written: %s.", store->database_path,
                           sqlite3_errmsg(store->writer->handle));
}

void bl_store_close(bl_store *store) {
    if (!store)
        return;
    while (store->idle_readers) {
        bl_db *reader = store->idle_readers;
        store->idle_readers = reader->next_idle;
        bl_db_close(reader);
    }
    bl_db_close(store->writer);
    if (store->lock_file >= 0)
        close(store->lock_file);
    pthread_mutex_destroy(&store->readers_lock);
    pthread_mutex_destroy(&store->writer_lock);
    free(store->database_path);
    free(store->folder);
    free(store);
}

const char *bl_store_epoch(const bl_store *store) {
    return store->epoch;
}

int bl_store_scratch_file(const bl_store *store) {
    char *path = path_in(store->folder, "upload-XXXXXX");
    int file = path ? mkostemp(path, O_CLOEXEC) : -1;
    if (file >= 0)
        unlink(path);
    free(path);
    return file;
}

bl_store_space bl_store_measure(const bl_store *store) {
    struct statvfs disk;
    char *log = path_in(store->folder, "backlot.db-wal");
    uint64_t used = bl_entry_at(store->database_path, true).size + (log ? bl_entry_at(log, true).size : 0);
    free(log);
    return (bl_store_space){used, statvfs(store->folder, &disk) == 0 ? disk.f_bavail * disk.f_frsize : 0};
}

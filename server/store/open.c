/* Opens a data folder: takes its lock, and brings its database up to date. */
#include "embedded.h"
#include "platform/platform.h"
#include "store/db.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { APPLICATION_ID = 0x426b6c74 }; /* "Bklt" */

BL_PRINTF(2, 3) static bool refuse(bl_store_fault *fault, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->message, sizeof fault->message, format, arguments);
    va_end(arguments);
    fault->happened = true;
    return false;
}

static char *path_in(const char *folder, const char *name) {
    bl_buffer path = {0};
    bl_buffer_print(&path, "%s/%s", folder, name);
    return path.bytes;
}

static bool lock_folder(bl_store *store, bl_store_fault *fault) {
    char *path = path_in(store->folder, "backlot.lock");
    if (path && bl_make_folders(store->folder))
        store->lock_file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    int error = errno;
    free(path);
    if (store->lock_file < 0)
        return refuse(fault, "The data folder %s can't be used: %s.", store->folder, strerror(error));
    if (flock(store->lock_file, LOCK_EX | LOCK_NB) != 0)
        return refuse(fault, "Another Backlot is serving the data folder %s. Stop it, or choose another --data.",
                      store->folder);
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
        return refuse(fault, "%s is not a Backlot database. It was left as it is.", path);
    if (version > known || version < 0)
        return refuse(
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
    bl_db_settle(db);
    return !db->fault.happened || refuse(fault, "%s can't be opened: %.300s.", path, db->fault.message);
}

bl_store *bl_store_open(const char *folder, bl_store_fault *fault) {
    refuse(fault, "There is not enough memory to open the store.");
    bl_store *store = calloc(1, sizeof *store);
    if (!store)
        return NULL;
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
    *fault = (bl_store_fault){0};
    return store;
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

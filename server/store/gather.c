/*
 * SQLite writes its log in two calls for each page. Here those of a commit are joined into a few large ones.
 *
 * That is safe because the writer has `synchronous = FULL`: SQLite flushes the log before it shows anyone a commit, and
 * what is gathered goes out ahead of that flush. Whatever is left at the end belongs to a commit that failed.
 */
#include "store/db.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_WRITE = 65536 }; /* SQLite's largest page, and so the most that a file's xWrite() must take. */

struct bl_gatherer {
    sqlite3_io_methods methods; /**< First, so that a file leads to its gatherer. */
    const sqlite3_io_methods *own;
    sqlite3_int64 offset;
    int size;
    char bytes[LARGEST_WRITE];
};

static bl_gatherer *gatherer_of(const sqlite3_file *log) {
    return (bl_gatherer *)log->pMethods;
}

static int write_gathered(sqlite3_file *log) {
    bl_gatherer *g = gatherer_of(log);
    int size = g->size;
    g->size = 0;
    return size ? g->own->xWrite(log, g->bytes, size, g->offset) : SQLITE_OK;
}

static int gather(sqlite3_file *log, const void *bytes, int size, sqlite3_int64 offset) {
    bl_gatherer *g = gatherer_of(log);
    int result = offset == g->offset + g->size && size <= LARGEST_WRITE - g->size ? SQLITE_OK : write_gathered(log);
    if (result != SQLITE_OK || size > LARGEST_WRITE)
        return result != SQLITE_OK ? result : g->own->xWrite(log, bytes, size, offset);
    g->offset = offset - g->size;
    memcpy(g->bytes + g->size, bytes, (size_t)size);
    g->size += size;
    return SQLITE_OK;
}

static int read_after(sqlite3_file *log, void *out, int size, sqlite3_int64 offset) {
    int result = write_gathered(log);
    return result == SQLITE_OK ? gatherer_of(log)->own->xRead(log, out, size, offset) : result;
}

static int flush_after(sqlite3_file *log, int flags) {
    int result = write_gathered(log);
    return result == SQLITE_OK ? gatherer_of(log)->own->xSync(log, flags) : result;
}

static int measure_after(sqlite3_file *log, sqlite3_int64 *size) {
    int result = write_gathered(log);
    return result == SQLITE_OK ? gatherer_of(log)->own->xFileSize(log, size) : result;
}

static int truncate_after(sqlite3_file *log, sqlite3_int64 size) {
    int result = write_gathered(log);
    return result == SQLITE_OK ? gatherer_of(log)->own->xTruncate(log, size) : result;
}

void bl_db_commit(bl_db *db) {
    sqlite3_file *log = NULL;
    if (!db->gatherer)
        db->gatherer = malloc(sizeof *db->gatherer);
    bl_gatherer *g = db->gatherer;
    bool gathers = g && sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_JOURNAL_POINTER, &log) == SQLITE_OK &&
                   log && log->pMethods;
    if (gathers) {
        g->own = log->pMethods;
        g->methods = *g->own;
        g->methods.xWrite = gather;
        g->methods.xRead = read_after;
        g->methods.xSync = flush_after;
        g->methods.xFileSize = measure_after;
        g->methods.xTruncate = truncate_after;
        g->offset = g->size = 0;
        log->pMethods = &g->methods;
    }
    bl_db_run(db, bl_db_query(db, "COMMIT", ""));
    if (gathers && log->pMethods == &g->methods)
        log->pMethods = g->own;
}

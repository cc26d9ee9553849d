/** One SQLite connection, with its prepared statements and its sticky failure. */
#ifndef BL_STORE_DB_H
#define BL_STORE_DB_H

#include "store/branches.h"

#include <pthread.h>
#include <sqlite3.h>
#include <stdatomic.h>

#define BL_UNFINISHED_BACKUP "backup.part"

enum { BL_STATEMENT_SLOTS = 1024, BL_FORK_SLOTS = 256 };

/** The most that one write of a long job deletes, so that other writes get their turn. */
enum { BL_ROWS_PER_WRITE = 256, BL_BYTES_PER_WRITE = 8 << 20 };

/** Where a branch was made. That never changes, so each connection remembers it. Main has no parent. */
typedef struct bl_fork {
    int64_t id, main, parent, seq;
} bl_fork;

typedef struct bl_statement {
    const char *sql;
    sqlite3_stmt *prepared;
    bool is_running;
    struct bl_statement *next_running;
} bl_statement;

/** The row that a running query is on. Its bytes are SQLite's, and last until bl_db_reset_statements(). */
typedef struct bl_open_chunk {
    int64_t blob, number;
    const char *bytes;
    size_t size;
} bl_open_chunk;

struct bl_db {
    bl_open_chunk chunk;
    bl_store *store;
    sqlite3 *handle;
    bl_store_fault fault;
    bl_statement *running;
    bl_db *next_idle;
    bool has_savepoint;
    bl_fork forks[BL_FORK_SLOTS];
    bl_statement statements[BL_STATEMENT_SLOTS];
};

struct bl_store {
    char *folder;
    char *database_path;
    int lock_file;
    char epoch[32];
    char run[64];

    pthread_mutex_t readers_lock;
    bl_db *idle_readers;

    pthread_mutex_t writer_lock;
    bl_db *writer;
    _Atomic uint64_t version;
    bool is_writing;
    struct bl_write *first_waiting, *last_waiting;
};

/** Returns NULL only when out of memory; a failure to open is the connection's fault. */
bl_db *bl_db_open(bl_store *store, bool for_writing);
void bl_db_close(bl_db *db);

/** Opens a Backlot database for reading, with no store. Returns NULL with a fault. Its statements stop when cancelled.
 */
bl_db *bl_db_open_standalone(const char *path, const atomic_bool *is_cancelled, bl_store_fault *fault);

/** Makes a data folder if it is missing, and returns the descriptor that holds its lock; or -1 with a fault. */
int bl_folder_lock(const char *folder, bl_store_fault *fault);

/** Moves all of the log into the database. Nothing else may be using the store. */
bool bl_store_checkpoint(bl_store *store, bl_store_fault *fault);

/** Names this run of the server, and records where the one before it ended. */
void bl_store_begin_run(bl_store *store);

/** The SQL function short_hash(text): the start of its SHA-256. */
void bl_sql_short_hash(sqlite3_context *call, int count, sqlite3_value **values);

/** Fills in a fault, and returns false. */
bool bl_store_refuse(bl_store_fault *fault, const char *format, ...) BL_PRINTF(2, 3);

/**
 * Starts a statement, which must be a string literal since it is cached by its address. `types` has a letter for each
 * parameter: `i` an int64_t; `n` an int64_t, with 0 for NULL; `t` text or NULL; `b` a pointer and a size_t; `p` the id
 * of any branch, which is bound as that of its project.
 */
sqlite3_stmt *bl_db_query(bl_db *db, const char *sql, const char *types, ...);

/** The same, for a statement that runs once for each `layer` of a lineage, side by side. */
sqlite3_stmt *bl_db_query_layer(bl_db *db, int layer, const char *sql, const char *types, ...);

/** Steps to the next row. */
bool bl_db_next(bl_db *db, sqlite3_stmt *query);

/** The first column of the first row, or 0. */
int64_t bl_db_integer(bl_db *db, sqlite3_stmt *query);

/** Runs a statement that gives no rows, and returns how many it changed. */
int bl_db_run(bl_db *db, sqlite3_stmt *statement);

/** Ends every statement that was not read to its end. */
void bl_db_reset_statements(bl_db *db);

/** Records SQLite's last error as the connection's fault, unless it has one. */
void bl_db_fail(bl_db *db);

/** Finds the blob of `content` or, for one chunk in memory, stores it. Notes that `project` has it. Returns 0 when it
 * can't. Content `expires` until a commit has used it. */
int64_t bl_db_hold_content(bl_db *db, int64_t project, const bl_content *content, bool expires);

#define BL_PROJECT_COLUMNS "id, seq, created, name, oldest, last_plain_etag, ifnull(main, id)"

/** Steps a query of those columns. */
bool bl_db_next_project(bl_db *db, sqlite3_stmt *query, bl_project *project);

bl_fork bl_db_fork(bl_db *db, int64_t project);

/** The branch that stores the commit `seq` of `project`: itself, or one that it descends from. */
int64_t bl_db_owner_of(bl_db *db, int64_t project, int64_t seq);

/**
 * Records that `at` has what `source` has of `branch` and its ancestors. It does not look up the fork of `at`, which
 * this connection would remember even if the write that makes that branch were undone.
 */
void bl_db_inherit_lineage(bl_db *db, bl_point at, bl_point source, int64_t branch);

/** True when a branch was made at this commit, or may be merged from it. */
bool bl_db_is_kept_whole(bl_db *db, bl_point at);

/** True when two revisions of a path have the same kind and names, and so are found by the same searches. */
bool bl_file_is_found_alike(const bl_stored_file *a, const bl_stored_file *b);

/** Removes a revision, and whatever only it needed. Returns how many bytes of content that freed. */
int64_t bl_db_remove_revision(bl_db *db, bl_point at, const char *path, int64_t blob);

static inline const char *bl_column_text(sqlite3_stmt *query, int column) {
    return (const char *)sqlite3_column_text(query, column);
}

/** The same, copied into `arena` unless that is NULL. */
static inline const char *bl_column_keep(sqlite3_stmt *query, int column, bl_arena *arena) {
    const char *text = bl_column_text(query, column);
    return arena ? bl_arena_copy_text(arena, text) : text;
}

#endif

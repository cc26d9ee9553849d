#include "store/db.h"

#include "data/files/source.h"

#include "base/text.h"
#include "data/documents/index.h"
#include "intake/names.h"
#include "intake/secrets.h"
#include "store/misjudged.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

void bl_db_fail(bl_db *db) {
    if (db->fault.happened)
        return;
    int code = sqlite3_errcode(db->handle), system_error = sqlite3_system_errno(db->handle);
    db->fault.happened = true;
    db->fault.is_damage = code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
    db->fault.disk_is_full =
        code == SQLITE_FULL || (code == SQLITE_IOERR && (system_error == ENOSPC || system_error == EDQUOT));
    snprintf(db->fault.message, sizeof db->fault.message, "%s", sqlite3_errmsg(db->handle));
}

/** fold(text), since SQLite's lower() knows only ASCII. */
static void fold(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    const char *text = (const char *)sqlite3_value_text(values[0]);
    bl_arena arena = {0};
    sqlite3_result_text(context, text ? bl_text_folded(&arena, text) : NULL, -1, SQLITE_TRANSIENT);
    if (arena.failed)
        sqlite3_result_error_nomem(context);
    bl_arena_free(&arena);
}

/** path_key(path) and name_key(path, name). */
static void give_key(sqlite3_context *call, int count, sqlite3_value **values) {
    bl_arena arena = {0};
    const char *text = (const char *)sqlite3_value_text(values[0]);
    const char *key = !text        ? NULL
                      : count == 1 ? bl_path_key(&arena, text)
                                   : bl_name_key(&arena, text, (const char *)sqlite3_value_text(values[1]));
    if (arena.failed)
        sqlite3_result_error_nomem(call);
    else
        sqlite3_result_text(call, key, -1, SQLITE_TRANSIENT);
    bl_arena_free(&arena);
}

static void fold_name(sqlite3_context *call, int count, sqlite3_value **values) {
    (void)count;
    bl_arena arena = {0};
    const char *path = (const char *)sqlite3_value_text(values[0]);
    sqlite3_result_text(call, path ? bl_name_folded(&arena, path) : NULL, -1, SQLITE_TRANSIENT);
    if (arena.failed)
        sqlite3_result_error_nomem(call);
    bl_arena_free(&arena);
}

/** is_secret(path, first chunk). An empty file has no chunk. */
static void is_secret(sqlite3_context *call, int count, sqlite3_value **values) {
    (void)count;
    const char *path = (const char *)sqlite3_value_text(values[0]), *start = sqlite3_value_blob(values[1]);
    size_t size = start ? (size_t)sqlite3_value_bytes(values[1]) : 0;
    sqlite3_result_int(call, path && bl_secret_reason(path, start ? start : "", size));
}

static bool add_functions(sqlite3 *handle) {
    int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    return sqlite3_create_function(handle, "short_hash", 1, flags, NULL, bl_sql_short_hash, NULL, NULL) == SQLITE_OK &&
           sqlite3_create_function(handle, "path_key", 1, flags, NULL, give_key, NULL, NULL) == SQLITE_OK &&
           sqlite3_create_function(handle, "fold_name", 1, flags, NULL, fold_name, NULL, NULL) == SQLITE_OK &&
           sqlite3_create_function(handle, "is_secret", 2, flags, NULL, is_secret, NULL, NULL) == SQLITE_OK &&
           sqlite3_create_function(handle, "is_misjudged", 3, flags, NULL, bl_sql_is_misjudged, NULL, NULL) ==
               SQLITE_OK &&
           sqlite3_create_function(handle, "name_key", 2, flags, NULL, give_key, NULL, NULL) == SQLITE_OK;
}

bl_db *bl_db_open(bl_store *store, bool for_writing) {
    bl_db *db = calloc(1, sizeof *db);
    if (!db)
        return NULL;
    db->store = store;
    int flags = SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_READWRITE | (for_writing ? SQLITE_OPEN_CREATE : 0);
    /* In WAL mode, FULL is what makes an answered write outlive a power cut. A checkpoint holds up every writer, and
     * at the default of 1,000 pages one comes about every 200 writes. */
    const char *settings = for_writing
                               ? "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY;"
                                 "PRAGMA journal_size_limit = 67108864; PRAGMA wal_autocheckpoint = 10000"
                               : "PRAGMA query_only = ON; PRAGMA cache_size = -1024; PRAGMA temp_store = MEMORY";
    if (sqlite3_open_v2(store->database_path, &db->handle, flags, NULL) != SQLITE_OK ||
        sqlite3_busy_timeout(db->handle, 5000) != SQLITE_OK || !add_functions(db->handle) ||
        sqlite3_create_function(db->handle, "fold", 1, SQLITE_UTF8, NULL, fold, NULL, NULL) != SQLITE_OK ||
        sqlite3_exec(db->handle, settings, NULL, NULL, NULL) != SQLITE_OK)
        bl_db_fail(db);
    return db;
}

void bl_db_close(bl_db *db) {
    if (!db)
        return;
    for (int i = 0; i < BL_STATEMENT_SLOTS; i++)
        sqlite3_finalize(db->statements[i].prepared);
    sqlite3_close(db->handle);
    free(db);
}

/** `key` is an address within `sql`, so one text can have several statements. */
static sqlite3_stmt *prepare(bl_db *db, const char *sql, const char *key) {
    size_t slot = ((uintptr_t)key * 0x9e3779b97f4a7c15U >> 40) % BL_STATEMENT_SLOTS;
    for (int tried = 0; db->statements[slot].sql && db->statements[slot].sql != key;
         slot = (slot + 1) % BL_STATEMENT_SLOTS)
        if (++tried == BL_STATEMENT_SLOTS)
            abort(); /* The code has more statements than there are slots. */
    bl_statement *statement = &db->statements[slot];
    if (!statement->sql &&
        sqlite3_prepare_v3(db->handle, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement->prepared, NULL) != SQLITE_OK)
        return NULL;
    statement->sql = key;
    if (statement->is_running) {
        sqlite3_reset(statement->prepared);
    } else {
        statement->is_running = true;
        statement->next_running = db->running;
        db->running = statement;
    }
    return statement->prepared;
}

static int bind(bl_db *db, sqlite3_stmt *query, int index, char type, va_list *arguments) {
    if (type == 't')
        return sqlite3_bind_text(query, index, va_arg(*arguments, const char *), -1, SQLITE_STATIC);
    if (type == 'b') {
        const void *bytes = va_arg(*arguments, const void *);
        return sqlite3_bind_blob64(query, index, bytes, va_arg(*arguments, size_t), SQLITE_STATIC);
    }
    int64_t value = va_arg(*arguments, int64_t);
    value = type == 'p' ? bl_db_main_of(db, value) : value;
    return type == 'n' && !value ? sqlite3_bind_null(query, index) : sqlite3_bind_int64(query, index, value);
}

static sqlite3_stmt *start(bl_db *db, int layer, const char *sql, const char *types, va_list *arguments) {
    if (!db || db->fault.happened)
        return NULL;
    sqlite3_stmt *query = prepare(db, sql, sql + layer);
    for (int i = 0; query && types[i]; i++)
        if (bind(db, query, i + 1, types[i], arguments) != SQLITE_OK)
            query = NULL;
    if (!query)
        bl_db_fail(db);
    return query;
}

sqlite3_stmt *bl_db_query(bl_db *db, const char *sql, const char *types, ...) {
    va_list arguments;
    va_start(arguments, types);
    sqlite3_stmt *query = start(db, 0, sql, types, &arguments);
    va_end(arguments);
    return query;
}

sqlite3_stmt *bl_db_query_layer(bl_db *db, int layer, const char *sql, const char *types, ...) {
    va_list arguments;
    va_start(arguments, types);
    sqlite3_stmt *query = start(db, layer, sql, types, &arguments);
    va_end(arguments);
    return query;
}

bool bl_db_next(bl_db *db, sqlite3_stmt *query) {
    int result = query ? sqlite3_step(query) : SQLITE_DONE;
    if (result != SQLITE_ROW && result != SQLITE_DONE)
        bl_db_fail(db);
    return result == SQLITE_ROW;
}

int64_t bl_db_integer(bl_db *db, sqlite3_stmt *query) {
    int64_t value = bl_db_next(db, query) ? sqlite3_column_int64(query, 0) : 0;
    if (sqlite3_reset(query) != SQLITE_OK)
        bl_db_fail(db);
    return value;
}

int bl_db_run(bl_db *db, sqlite3_stmt *statement) {
    bl_db_next(db, statement);
    return statement && !db->fault.happened ? sqlite3_changes(db->handle) : 0;
}

void bl_db_reset_statements(bl_db *db) {
    db->chunk.bytes = NULL;
    for (; db->running; db->running = db->running->next_running) {
        sqlite3_reset(db->running->prepared);
        db->running->is_running = false;
    }
}

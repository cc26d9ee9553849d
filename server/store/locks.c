#include "store/locks.h"
#include "store/db.h"
#include "support/clock.h"

#include <stdio.h>

#define LOCKS "SELECT path, owner, note, created, expires, owner_id FROM locks WHERE project = ? AND expires > ? AND "

static bool next_lock(bl_db *db, sqlite3_stmt *query, bl_arena *arena, bl_lock *lock) {
    if (!bl_db_next(db, query))
        return false;
    *lock = (bl_lock){bl_column_keep(query, 0, arena), bl_column_keep(query, 1, arena), bl_column_keep(query, 2, arena),
                      sqlite3_column_int64(query, 3), sqlite3_column_int64(query, 4)};
    snprintf(lock->owner_id.text, sizeof lock->owner_id.text, "%s", bl_column_text(query, 5));
    return true;
}

bool bl_db_find_lock(bl_db *db, int64_t project, const char *path, bl_arena *arena, bl_lock *lock) {
    return next_lock(db, bl_db_query(db, LOCKS "folded_path = fold(?)", "pit", project, bl_now(), path), arena, lock);
}

void bl_db_list_locks(bl_db *db, int64_t project, const char *from, bool (*visit)(void *context, const bl_lock *lock),
                      void *context) {
    sqlite3_stmt *query = bl_db_query(db, LOCKS "path >= ? ORDER BY path", "pit", project, bl_now(), from);
    for (bl_lock lock; next_lock(db, query, NULL, &lock) && visit(context, &lock);)
        continue;
}

void bl_db_put_lock(bl_db *db, int64_t project, const bl_lock *lock) {
    bl_db_run(db, bl_db_query(db, "DELETE FROM locks WHERE project = ? AND expires <= ?", "pi", project, bl_now()));
    bl_db_run(db,
              bl_db_query(db, "REPLACE INTO locks VALUES (?1, fold(?2), ?2, ?3, ?4, ?5, ?6, ?7)", "ptttiit", project,
                          lock->path, lock->owner, lock->note, lock->created, lock->expires, lock->owner_id.text));
}

void bl_db_remove_locks_of(bl_db *db, bl_owner_id owner) {
    bl_db_run(db, bl_db_query(db, "DELETE FROM locks WHERE owner_id = ?", "t", owner.text));
}

void bl_db_remove_lock(bl_db *db, int64_t project, const char *path) {
    bl_db_run(db,
              bl_db_query(db, "DELETE FROM locks WHERE project = ? AND folded_path = fold(?)", "pt", project, path));
}

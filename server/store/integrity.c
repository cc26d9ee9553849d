#include "store/db.h"
#include "store/maintenance.h"

#include <string.h>

BL_PRINTF(2, 3) static void note(bl_integrity *integrity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (integrity->fault_count < BL_MOST_FAULTS)
        integrity->faults[integrity->fault_count++] = bl_arena_print_list(integrity->arena, format, arguments);
    va_end(arguments);
}

/** Each gives a sentence for each fault. They hold for the tables of every schema that a backup can have. */
static const char *const checks[] = {
    "SELECT 'SQLite: ' || integrity_check FROM pragma_integrity_check WHERE integrity_check != 'ok'",
    "SELECT format('A row of %s refers to one of %s that is missing.', \"table\", parent) FROM "
    "pragma_foreign_key_check",
    "SELECT format('%s, revision %d of %s, has no content.', path, revisions.seq, projects.name) FROM revisions "
    "JOIN projects ON projects.id = project LEFT JOIN blobs ON blobs.id = blob WHERE blob IS NOT NULL AND sha256 IS "
    "NULL",
    "SELECT format('The release %s has lost files.', name) FROM releases "
    "WHERE NOT deleted AND file_count != (SELECT count(*) FROM release_files WHERE release = releases.id)",
};

static void note_damaged_content(bl_db *db, bl_integrity *integrity, int64_t blob, const char *sha256) {
    static const char sql[] =
        "SELECT format('%s, revision %d of %s,', path, revisions.seq, projects.name) FROM revisions "
        "JOIN projects ON projects.id = project WHERE blob = ? ORDER BY revisions.seq DESC LIMIT 1";
    sqlite3_stmt *query = bl_db_query(db, sql, "i", blob);
    note(integrity, "%s does not match its hash %s.",
         bl_db_next(db, query) ? bl_column_text(query, 0) : "Content that no commit uses", sha256);
}

static void check_contents(bl_db *db, bl_integrity *integrity) {
    sqlite3_stmt *blobs = bl_db_query(db, "SELECT id, sha256, size FROM blobs WHERE sha256 IS NOT NULL", "");
    while (integrity->fault_count < BL_MOST_FAULTS && !bl_db_has_failed(db) && bl_db_next(db, blobs)) {
        int64_t blob = sqlite3_column_int64(blobs, 0), size = 0;
        sqlite3_stmt *chunks = bl_db_query(db, "SELECT data FROM chunks WHERE blob = ? ORDER BY number", "i", blob);
        bl_hasher hasher = {0};
        while (bl_db_next(db, chunks)) {
            const void *bytes = sqlite3_column_blob(chunks, 0);
            bl_hasher_add(&hasher, bytes, (size_t)sqlite3_column_bytes(chunks, 0));
            size += sqlite3_column_bytes(chunks, 0);
        }
        bl_digest digest = bl_hasher_finish(&hasher);
        integrity->contents++;
        integrity->bytes += size;
        const char *sha256 = bl_column_text(blobs, 1);
        if (!bl_db_has_failed(db) && (strcmp(digest.hex, sha256) != 0 || size != sqlite3_column_int64(blobs, 2)))
            note_damaged_content(db, integrity, blob, sha256);
    }
}

bool bl_database_check(const char *path, bl_integrity *integrity, bl_store_fault *fault) {
    bl_db *db = bl_db_open_standalone(path, integrity->is_cancelled, fault);
    if (!db)
        return false;
    bl_db_run(db, bl_db_query(db, "BEGIN", ""));
    for (int i = 0; i < BL_COUNT(checks); i++) {
        sqlite3_stmt *query = bl_db_query(db, checks[i], "");
        while (integrity->fault_count < BL_MOST_FAULTS && bl_db_next(db, query))
            note(integrity, "%s", bl_column_text(query, 0));
    }
    check_contents(db, integrity);
    if (db->fault.is_damage)
        note(integrity, "SQLite: %s.", db->fault.message);
    bool is_checked = !db->fault.happened || db->fault.is_damage ||
                      bl_store_refuse(fault, "%s could not be checked: %.200s.", path, db->fault.message);
    bl_db_close(db);
    return is_checked;
}

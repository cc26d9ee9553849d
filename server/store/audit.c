#include "store/db.h"
#include "store/people.h"
#include "support/clock.h"

void bl_db_add_audit(bl_db *db, const bl_audit_entry *entry) {
    static const char sql[] =
        "INSERT INTO audit (time, actor, address, action, project, detail) VALUES (?, ?, ?, ?, ?, ?)";
    bl_db_run(db, bl_db_query(db, sql, "ittttt", bl_now(), entry->actor, entry->address, entry->action, entry->project,
                              entry->detail));
}

void bl_db_list_audit(bl_db *db, const bl_audit_entry *like, bool (*visit)(void *context, const bl_audit_entry *entry),
                      void *context) {
    static const char sql[] = "SELECT id, time, actor, address, action, project, detail FROM audit WHERE id <= ?1 "
                              "AND (?2 IS NULL OR fold(actor) = fold(?2)) AND (?3 IS NULL OR project = ?3) "
                              "AND (?4 IS NULL OR instr(action, ?4) = 1) ORDER BY id DESC";
    sqlite3_stmt *query = bl_db_query(db, sql, "ittt", like->id, like->actor, like->project, like->action);
    while (
        bl_db_next(db, query) &&
        visit(context, &(bl_audit_entry){sqlite3_column_int64(query, 0), sqlite3_column_int64(query, 1),
                                         bl_column_text(query, 2), bl_column_text(query, 3), bl_column_text(query, 4),
                                         bl_column_text(query, 5), bl_column_text(query, 6)}))
        continue;
}

#include "store/protection.h"
#include "store/db.h"

/** Everybody who has an owner id, with their name. */
#define OWNERS                                                                                                         \
    "WITH owners (owner_id, name) AS (SELECT 'person/' || id, name FROM people "                                       \
    "UNION ALL SELECT 'token/' || id, name FROM tokens WHERE person IS NULL AND role IN ('admin', 'editor') "          \
    "UNION ALL SELECT 'admin', 'admin') "

bl_protection bl_db_protection(bl_db *db, int64_t project) {
    sqlite3_stmt *query = bl_db_query(db, "SELECT approvals, checks FROM protections WHERE project = ?", "p", project);
    if (!bl_db_next(db, query))
        return (bl_protection){0};
    return (bl_protection){true, sqlite3_column_int(query, 0), sqlite3_column_int(query, 1) != 0};
}

void bl_db_reset_protection(bl_db *db, int64_t project, bl_protection protection) {
    bl_db_run(db, bl_db_query(db, "DELETE FROM channel_movers WHERE project = ?", "p", project));
    bl_db_run(db, bl_db_query(db, "DELETE FROM protections WHERE project = ?", "p", project));
    if (protection.requires_proposal)
        bl_db_run(db, bl_db_query(db, "INSERT INTO protections VALUES (?, ?, ?)", "pii", project,
                                  (int64_t)protection.approvals, (int64_t)protection.requires_checks));
}

void bl_db_protect_channel(bl_db *db, int64_t project, const char *channel) {
    bl_db_run(db, bl_db_query(db, "REPLACE INTO channel_movers VALUES (?, ?, '')", "pt", project, channel));
}

bool bl_db_add_mover(bl_db *db, int64_t project, const char *channel, const char *name) {
    static const char sql[] = OWNERS "REPLACE INTO channel_movers SELECT ?, ?, owner_id FROM owners WHERE name = ?";
    bl_person person;
    if (bl_db_find_person(db, name, &person))
        name = person.name;
    return bl_db_run(db, bl_db_query(db, sql, "ptt", project, channel, name)) > 0;
}

bool bl_db_may_move(bl_db *db, int64_t project, const char *channel, bl_owner_id who) {
    static const char sql[] =
        "SELECT ifnull(max(owner_id = ?), 1) FROM channel_movers WHERE project = ? AND channel = ?";
    return bl_db_integer(db, bl_db_query(db, sql, "tpt", who.text, project, channel)) != 0;
}

void bl_db_list_movers(bl_db *db, int64_t project, const char *only,
                       void (*visit)(void *context, const char *channel, const char *name), void *context) {
    static const char sql[] =
        OWNERS "SELECT DISTINCT channel, name FROM channel_movers LEFT JOIN owners USING (owner_id) "
               "WHERE project = ? AND channel = ifnull(?, channel) ORDER BY channel, name";
    sqlite3_stmt *query = bl_db_query(db, sql, "pt", project, only);
    while (bl_db_next(db, query))
        visit(context, bl_column_text(query, 0), bl_column_text(query, 1));
}

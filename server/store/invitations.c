#include "store/db.h"
#include "store/people.h"
#include "support/clock.h"

#define INVITATIONS                                                                                                    \
    "SELECT invitations.id, invitations.role, project, person, expires, projects.name, people.name, note, author "     \
    "FROM invitations LEFT JOIN projects ON projects.id = project LEFT JOIN people ON people.id = person "             \
    "WHERE expires > ? AND "

static bool next_invitation(bl_db *db, sqlite3_stmt *query, bl_invitation *invitation) {
    if (!bl_db_next(db, query))
        return false;
    *invitation = (bl_invitation){
        .id = sqlite3_column_int64(query, 0),
        .role = bl_role_named(bl_column_text(query, 1)),
        .project = sqlite3_column_int64(query, 2),
        .person = sqlite3_column_int64(query, 3),
        .expires = sqlite3_column_int64(query, 4),
        .project_name = bl_column_text(query, 5),
        .person_name = bl_column_text(query, 6),
        .note = bl_column_text(query, 7),
        .author = bl_column_text(query, 8),
    };
    return true;
}

bool bl_db_find_invitation(bl_db *db, const bl_digest *hash, bl_invitation *invitation) {
    return next_invitation(db, bl_db_query(db, INVITATIONS "hash = ?", "it", bl_now(), hash->hex), invitation);
}

void bl_db_list_invitations(bl_db *db, int64_t from, bool (*visit)(void *context, const bl_invitation *invitation),
                            void *context) {
    sqlite3_stmt *query = bl_db_query(db, INVITATIONS "invitations.id >= ? ORDER BY 1", "ii", bl_now(), from);
    bl_invitation invitation;
    while (next_invitation(db, query, &invitation) && visit(context, &invitation))
        continue;
}

void bl_db_add_invitation(bl_db *db, const bl_digest *hash, bl_owner_id author, bl_invitation *invitation) {
    static const char sql[] = "INSERT INTO invitations (hash, role, project, person, note, author, expires, author_id) "
                              "VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
    bl_db_run(db,
              bl_db_query(db, sql, "ttnnttit", hash->hex, bl_role_names[invitation->role], invitation->project,
                          invitation->person, invitation->note, invitation->author, invitation->expires, author.text));
    invitation->id = sqlite3_last_insert_rowid(db->handle);
}

void bl_db_remove_invitations_by(bl_db *db, bl_owner_id author) {
    bl_db_run(db, bl_db_query(db, "DELETE FROM invitations WHERE author_id = ?", "t", author.text));
}

bool bl_db_remove_invitation(bl_db *db, int64_t id) {
    return bl_db_run(db, bl_db_query(db, "DELETE FROM invitations WHERE id = ? AND expires > ?", "ii", id, bl_now()));
}

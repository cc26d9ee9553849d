#include "store/db.h"
#include "store/people.h"
#include "support/clock.h"

#include <stdio.h>

#define TOKENS                                                                                                         \
    "SELECT tokens.id, tokens.name, tokens.role, project, projects.name, tokens.created, expires, person, "            \
    "people.name, channel, branch FROM tokens LEFT JOIN projects ON projects.id = project "                            \
    "LEFT JOIN people ON people.id = person "
#define UNEXPIRED "(expires IS NULL OR expires > ?)"

static void visit_tokens(bl_db *db, sqlite3_stmt *query, bl_token_visitor visit, void *context) {
    while (bl_db_next(db, query)) {
        bl_token token = {
            .id = sqlite3_column_int64(query, 0),
            .name = bl_column_text(query, 1),
            .role = bl_role_named(bl_column_text(query, 2)),
            .project = sqlite3_column_int64(query, 3),
            .project_name = bl_column_text(query, 4),
            .created = sqlite3_column_int64(query, 5),
            .expires = sqlite3_column_int64(query, 6),
            .person = sqlite3_column_int64(query, 7),
            .person_name = bl_column_text(query, 8),
            .channel = bl_column_text(query, 9),
            .branch = bl_column_text(query, 10),
        };
        if (!visit(context, &token))
            return;
    }
}

void bl_db_find_token(bl_db *db, const bl_digest *hash, bl_token_visitor visit, void *context) {
    visit_tokens(db, bl_db_query(db, TOKENS "WHERE hash = ? AND " UNEXPIRED, "ti", hash->hex, bl_now()), visit,
                 context);
}

void bl_db_list_tokens(bl_db *db, int64_t person, int64_t from, bl_token_visitor visit, void *context) {
    static const char sql[] = TOKENS "WHERE (?1 = 0 OR person = ?1) AND tokens.id >= ?2 ORDER BY tokens.id";
    visit_tokens(db, bl_db_query(db, sql, "ii", person, from), visit, context);
}

bool bl_db_has_token(bl_db *db, int64_t id) {
    return bl_db_integer(db, bl_db_query(db, "SELECT 1 FROM tokens WHERE id = ? AND " UNEXPIRED, "ii", id, bl_now()));
}

bool bl_db_has_admin(bl_db *db) {
    static const char sql[] = "SELECT 1 FROM people WHERE role = 'admin' UNION ALL "
                              "SELECT 1 FROM tokens WHERE role = 'admin' AND person IS NULL AND " UNEXPIRED;
    return bl_db_integer(db, bl_db_query(db, sql, "i", bl_now()));
}

void bl_db_add_token(bl_db *db, const bl_digest *hash, bl_token *token) {
    static const char sql[] =
        "INSERT INTO tokens (hash, name, role, project, created, expires, person, channel, branch) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
    token->created = bl_now();
    bl_db_run(db, bl_db_query(db, sql, "tttninntt", hash->hex, token->name, bl_role_names[token->role], token->project,
                              token->created, token->expires, token->person, token->channel, token->branch));
    token->id = sqlite3_last_insert_rowid(db->handle);
}

void bl_db_remove_token(bl_db *db, int64_t id) {
    bl_db_run(db, bl_db_query(db, "DELETE FROM tokens WHERE id = ?", "i", id));
    bl_db_forget_owner(db, bl_owner_id_of(0, id));
}

bool bl_db_find_session(bl_db *db, const bl_digest *hash, bl_session *session) {
    sqlite3_stmt *query =
        bl_db_query(db, "SELECT token_hash, person, expires FROM sessions WHERE hash = ? AND expires > ?", "ti",
                    hash->hex, bl_now());
    if (!bl_db_next(db, query))
        return false;
    *session = (bl_session){.person = sqlite3_column_int64(query, 1), .expires = sqlite3_column_int64(query, 2)};
    snprintf(session->token_hash.hex, sizeof session->token_hash.hex, "%s", bl_column_text(query, 0));
    return true;
}

void bl_db_add_session(bl_db *db, const bl_digest *hash, const bl_session *session) {
    bl_db_run(db, bl_db_query(db, "INSERT INTO sessions (hash, token_hash, person, expires) VALUES (?, ?, ?, ?)",
                              "ttni", hash->hex, session->token_hash.hex, session->person, session->expires));
}

void bl_db_remove_session(bl_db *db, const bl_digest *hash) {
    bl_db_run(db, bl_db_query(db, "DELETE FROM sessions WHERE hash = ?", "t", hash->hex));
}

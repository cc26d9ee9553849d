#include "log.h"
#include "store/db.h"

#include <stdio.h>

#define TOKENS                                                                                                         \
    "SELECT tokens.id, tokens.name, role, project, projects.name, tokens.created "                                     \
    "FROM tokens LEFT JOIN projects ON projects.id = project "

static void visit_tokens(bl_db *db, sqlite3_stmt *query, bl_token_visitor visit, void *context) {
    while (bl_db_next(db, query) &&
           visit(context,
                 &(bl_token){sqlite3_column_int64(query, 0), bl_column_text(query, 1), bl_column_text(query, 2),
                             sqlite3_column_int64(query, 3), bl_column_text(query, 4), sqlite3_column_int64(query, 5)}))
        continue;
}

void bl_db_find_token(bl_db *db, const bl_digest *hash, bl_token_visitor visit, void *context) {
    visit_tokens(db, bl_db_query(db, TOKENS "WHERE hash = ?", "t", hash->hex), visit, context);
}

void bl_db_list_tokens(bl_db *db, int64_t from, bl_token_visitor visit, void *context) {
    visit_tokens(db, bl_db_query(db, TOKENS "WHERE tokens.id >= ? ORDER BY tokens.id", "i", from), visit, context);
}

bool bl_db_has_token(bl_db *db, int64_t id) {
    return bl_db_integer(db, bl_db_query(db, "SELECT count(*) FROM tokens WHERE id = ?", "i", id));
}

int64_t bl_db_count_tokens(bl_db *db, const char *role) {
    return bl_db_integer(db, bl_db_query(db, "SELECT count(*) FROM tokens WHERE role = ?", "t", role));
}

void bl_db_add_token(bl_db *db, const bl_digest *hash, bl_token *token) {
    token->created = bl_now();
    bl_db_run(db, bl_db_query(db, "INSERT INTO tokens (hash, name, role, project, created) VALUES (?, ?, ?, ?, ?)",
                              "tttni", hash->hex, token->name, token->role, token->project, token->created));
    token->id = sqlite3_last_insert_rowid(db->handle);
}

bool bl_db_remove_token(bl_db *db, int64_t id) {
    return bl_db_run(db, bl_db_query(db, "DELETE FROM tokens WHERE id = ?", "i", id));
}

bool bl_db_find_session(bl_db *db, const bl_digest *hash, bl_digest *token_hash) {
    sqlite3_stmt *query =
        bl_db_query(db, "SELECT token_hash FROM sessions WHERE hash = ? AND expires > ?", "ti", hash->hex, bl_now());
    if (!bl_db_next(db, query))
        return false;
    snprintf(token_hash->hex, sizeof token_hash->hex, "%s", bl_column_text(query, 0));
    return true;
}

void bl_db_add_session(bl_db *db, const bl_digest *hash, const bl_digest *token_hash, int64_t expires) {
    bl_db_run(db, bl_db_query(db, "INSERT INTO sessions VALUES (?, ?, ?)", "tti", hash->hex, token_hash->hex, expires));
}

void bl_db_remove_session(bl_db *db, const bl_digest *hash) {
    bl_db_run(db, bl_db_query(db, "DELETE FROM sessions WHERE hash = ?", "t", hash->hex));
}

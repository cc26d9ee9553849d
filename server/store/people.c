/* Accounts, their roles, and the count of wrong passwords. */
#include "store/people.h"

#include "base/text.h"
#include "store/db.h"
#include "store/locks.h"
#include "support/clock.h"

#include <stdio.h>
#include <string.h>

#define PEOPLE "SELECT id, role, created, last_sign_in, name, password FROM people "

const char *const bl_role_names[] = {"admin", "editor", "viewer", "game", NULL};

bl_role bl_role_named(const char *name) {
    int role = name ? bl_names_find(bl_names_of(bl_role_names), name) : -1;
    return role < 0 ? BL_ROLE_NONE : (bl_role)role;
}

bl_owner_id bl_owner_id_of(int64_t person, int64_t token) {
    bl_owner_id id = {"admin"};
    if (person || token)
        snprintf(id.text, sizeof id.text, "%s/%lld", person ? "person" : "token", (long long)(person ? person : token));
    return id;
}

bool bl_owner_id_equal(bl_owner_id one, bl_owner_id other) {
    return one.text[0] && strcmp(one.text, other.text) == 0;
}

static bool next_person(bl_db *db, sqlite3_stmt *query, bl_person *person) {
    *person = (bl_person){.role = BL_ROLE_NONE};
    if (!bl_db_next(db, query))
        return false;
    *person = (bl_person){sqlite3_column_int64(query, 0), bl_role_named(bl_column_text(query, 1)),
                          sqlite3_column_int64(query, 2), sqlite3_column_int64(query, 3)};
    snprintf(person->name, sizeof person->name, "%s", bl_column_text(query, 4));
    snprintf(person->password.text, sizeof person->password.text, "%s", bl_column_text(query, 5));
    return true;
}

bool bl_db_find_person(bl_db *db, const char *name, bl_person *person) {
    return next_person(db, bl_db_query(db, PEOPLE "WHERE folded_name = fold(?)", "t", name), person);
}

bool bl_db_read_person(bl_db *db, int64_t id, bl_person *person) {
    return next_person(db, bl_db_query(db, PEOPLE "WHERE id = ?", "i", id), person);
}

void bl_db_list_people(bl_db *db, const char *from, bool (*visit)(void *context, const bl_person *person),
                       void *context) {
    sqlite3_stmt *query = bl_db_query(db, PEOPLE "WHERE folded_name >= fold(?) ORDER BY folded_name", "t", from);
    bl_person person;
    while (next_person(db, query, &person) && visit(context, &person))
        continue;
}

bool bl_db_add_person(bl_db *db, bl_person *person) {
    /* "admin" is the name of the token in BACKLOT_ADMIN_TOKEN. */
    static const char sql[] =
        "INSERT OR IGNORE INTO people (name, folded_name, password, role, created, last_sign_in) "
        "SELECT ?1, fold(?1), ?2, ?3, ?4, ?4 "
        "WHERE fold(?1) NOT IN (SELECT fold(name) FROM tokens WHERE person IS NULL UNION ALL SELECT 'admin')";
    if (!bl_db_run(db, bl_db_query(db, sql, "ttti", person->name, person->password.text, bl_role_names[person->role],
                                   bl_now())))
        return false;
    person->id = sqlite3_last_insert_rowid(db->handle);
    return true;
}

void bl_db_forget_owner(bl_db *db, bl_owner_id owner) {
    bl_db_remove_locks_of(db, owner);
    bl_db_remove_approvals_by(db, owner, 0);
    bl_db_remove_invitations_by(db, owner);
}

void bl_db_remove_person(bl_db *db, int64_t id) {
    bl_db_run(db, bl_db_query(db, "DELETE FROM people WHERE id = ?", "i", id));
    bl_db_forget_owner(db, bl_owner_id_of(id, 0));
}

bool bl_db_has_admin_account(bl_db *db) {
    return bl_db_integer(db, bl_db_query(db, "SELECT 1 FROM people WHERE role = 'admin'", ""));
}

void bl_db_note_sign_in(bl_db *db, int64_t person) {
    bl_db_run(db, bl_db_query(db, "UPDATE people SET last_sign_in = ? WHERE id = ?", "ii", bl_now(), person));
}

void bl_db_set_password(bl_db *db, int64_t person, const bl_password_hash *password, const bl_digest *kept_session) {
    bl_db_run(db, bl_db_query(db, "UPDATE people SET password = ? WHERE id = ?", "ti", password->text, person));
    bl_db_run(db,
              bl_db_query(db, "DELETE FROM sessions WHERE person = ? AND hash != ?", "it", person, kept_session->hex));
    bl_db_run(db, bl_db_query(db, "DELETE FROM invitations WHERE person = ?", "i", person));
}

void bl_db_end_delegations(bl_db *db, int64_t person) {
    bl_db_run(db, bl_db_query(db, "DELETE FROM tokens WHERE person = ?", "i", person));
    bl_db_run(db, bl_db_query(db, "DELETE FROM known_addresses WHERE person = ?", "i", person));
    bl_db_remove_invitations_by(db, bl_owner_id_of(person, 0));
}

bl_role bl_db_own_role(bl_db *db, int64_t person, int64_t project) {
    sqlite3_stmt *query =
        project ? bl_db_query(db, "SELECT role FROM members WHERE person = ? AND project = ?", "ip", person, project)
                : bl_db_query(db, "SELECT role FROM people WHERE id = ?", "i", person);
    return bl_role_named(bl_db_next(db, query) ? bl_column_text(query, 0) : NULL);
}

void bl_db_set_role(bl_db *db, int64_t person, int64_t project, bl_role role) {
    const char *sql = !project               ? "UPDATE people SET role = ?3 WHERE id = ?1"
                      : role == BL_ROLE_NONE ? "DELETE FROM members WHERE person = ?1 AND project = ?2 AND ?3 IS NULL"
                                             : "INSERT OR REPLACE INTO members VALUES (?1, ?2, ?3)";
    bl_db_run(db, bl_db_query(db, sql, "ipt", person, project, bl_role_names[role]));
    /* Or a link that they made while they were an administrator would make them one again. */
    if (!project && role != BL_ROLE_ADMIN)
        bl_db_remove_invitations_by(db, bl_owner_id_of(person, 0));
}

void bl_db_list_roles(bl_db *db, int64_t person, void (*visit)(void *context, const char *project, bl_role role),
                      void *context) {
    sqlite3_stmt *query = bl_db_query(
        db, "SELECT name, role FROM members JOIN projects ON id = project WHERE person = ? ORDER BY name", "i", person);
    while (bl_db_next(db, query))
        visit(context, bl_column_text(query, 0), bl_role_named(bl_column_text(query, 1)));
}

bl_guesses bl_db_find_guesses(bl_db *db, const bl_digest *key) {
    sqlite3_stmt *query = bl_db_query(db, "SELECT count, time FROM guesses WHERE hash = ?", "t", key->hex);
    return bl_db_next(db, query) ? (bl_guesses){sqlite3_column_int64(query, 0), sqlite3_column_int64(query, 1)}
                                 : (bl_guesses){0};
}

void bl_db_put_guesses(bl_db *db, const bl_digest *key, bl_guesses guesses) {
    bl_db_run(db,
              bl_db_query(db, "REPLACE INTO guesses VALUES (?, ?, ?)", "tii", key->hex, guesses.count, guesses.time));
}

void bl_db_forget_guesses(bl_db *db, const bl_digest *key) {
    bl_db_run(db, bl_db_query(db, "DELETE FROM guesses WHERE hash = ?", "t", key->hex));
}

bool bl_db_is_known_address(bl_db *db, int64_t person, const char *address) {
    return bl_db_integer(
        db, bl_db_query(db, "SELECT 1 FROM known_addresses WHERE person = ? AND address = ?", "it", person, address));
}

void bl_db_add_known_address(bl_db *db, int64_t person, const char *address) {
    bl_db_run(db, bl_db_query(db, "REPLACE INTO known_addresses VALUES (?, ?, ?)", "iti", person, address, bl_now()));
}

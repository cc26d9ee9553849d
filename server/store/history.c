#include "store/history.h"

#include "store/db.h"
#include "support/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A client that has been away for more runs than this starts from the manifest. */
static const int64_t RUNS_KEPT = 100;

static bl_commit_id id_of(int64_t seq, const char *hash) {
    bl_commit_id id = {""};
    if (hash && *hash)
        snprintf(id.text, sizeof id.text, "%lld-%.*s", (long long)seq, BL_SHORT_HASH_DIGITS, hash);
    return id;
}

bl_commit_id bl_db_commit_id(bl_db *db, int64_t project, int64_t seq) {
    static const char sql[] = "SELECT hash FROM commits WHERE project = ?1 AND seq = ?2 UNION ALL "
                              "SELECT hash FROM pruned_commits WHERE project = ?1 AND seq = ?2";
    if (seq == 0)
        return id_of(0, "0000000000000000");
    sqlite3_stmt *query = bl_db_query(db, sql, "ii", bl_db_owner_of(db, project, seq), seq);
    return id_of(seq, bl_db_next(db, query) ? bl_column_text(query, 0) : NULL);
}

int64_t bl_commit_id_seq(const char *id) {
    enum { MOST_DIGITS = 18 };
    size_t digits = strspn(id, "0123456789");
    if (!digits || digits > MOST_DIGITS || id[digits] != '-')
        return -1;
    const char *hash = id + digits + 1;
    bool has_hash = strspn(hash, "0123456789abcdef") == BL_SHORT_HASH_DIGITS && !hash[BL_SHORT_HASH_DIGITS];
    return has_hash ? strtoll(id, NULL, 10) : -1;
}

bool bl_db_has_commit(bl_db *db, int64_t project, const char *id) {
    int64_t seq = bl_commit_id_seq(id);
    return seq >= 0 && strcmp(bl_db_commit_id(db, project, seq).text, id) == 0;
}

/** With its NUL, so that no two lists of texts give the same bytes. */
static void hash_text(bl_hasher *hasher, const char *text) {
    bl_hasher_add(hasher, text, strlen(text) + 1);
}

void bl_hash_change(bl_hasher *changes, const char *path, const bl_content *content) {
    hash_text(changes, path);
    hash_text(changes, content ? content->digest.hex : "");
}

int64_t bl_db_add_commit(bl_db *db, int64_t project, const char *author, const char *message, bl_hasher *changes,
                         bl_commit_id *id) {
    int64_t seq = bl_db_project_seq(db, project) + 1, time = bl_now();
    bl_hasher_add(changes, &time, sizeof time);
    hash_text(changes, author);
    hash_text(changes, message);
    hash_text(changes, bl_db_commit_id(db, project, seq - 1).text);
    bl_digest hash = bl_hasher_finish(changes);
    hash.hex[BL_SHORT_HASH_DIGITS] = '\0';
    *id = id_of(seq, hash.hex);
    bl_db_run(db, bl_db_query(db, "UPDATE projects SET seq = ? WHERE id = ?", "ii", seq, project));
    bl_db_run(db,
              bl_db_query(db, "INSERT INTO commits (project, seq, author, time, message, hash) VALUES (?,?,?,?,?,?)",
                          "iititt", project, seq, author, time, message, hash.hex));
    return seq;
}

void bl_sql_short_hash(sqlite3_context *call, int count, sqlite3_value **values) {
    (void)count;
    const unsigned char *text = sqlite3_value_text(values[0]);
    bl_digest digest = bl_digest_of(text, (size_t)sqlite3_value_bytes(values[0]));
    if (text && digest.hex[0])
        sqlite3_result_text(call, digest.hex, BL_SHORT_HASH_DIGITS, SQLITE_TRANSIENT);
    else
        sqlite3_result_error_nomem(call);
}

/* Runs. */

static bool record_run(bl_db *db, void *name) {
    static const char ending[] =
        "INSERT INTO runs SELECT value, id, seq, (SELECT ifnull(max(number), 0) + 1 FROM runs) "
        "FROM settings, projects WHERE settings.name = 'run'";
    bl_db_run(db, bl_db_query(db, ending, ""));
    bl_db_run(db,
              bl_db_query(db, "DELETE FROM runs WHERE number <= (SELECT max(number) FROM runs) - ?", "i", RUNS_KEPT));
    bl_db_run(db, bl_db_query(db, "INSERT OR REPLACE INTO settings VALUES ('run', ?)", "t", (const char *)name));
    return true;
}

void bl_store_begin_run(bl_store *store) {
    unsigned long long random;
    sqlite3_randomness(sizeof random, &random);
    snprintf(store->run, sizeof store->run, "%s.%016llx", store->epoch, random);
    /* With a full disk the server still serves reads. Clients of the run before then get a reset. */
    bl_store_write(store, record_run, store->run, NULL);
}

const char *bl_store_run(const bl_store *store) {
    return store->run;
}

bool bl_db_run_has_commit(bl_db *db, int64_t project, const char *run, int64_t seq) {
    if (db && (strcmp(run, db->store->run) == 0 || strcmp(run, db->store->epoch) == 0))
        return seq <= bl_db_project_seq(db, project);
    return bl_db_integer(db, bl_db_query(db, "SELECT 1 FROM runs WHERE name = ? AND project = ? AND seq >= ?", "tii",
                                         run, project, seq));
}

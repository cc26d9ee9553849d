/* Making, finding and deleting branches. */
#include "store/db.h"
#include "support/clock.h"

#include <string.h>

#define BRANCHES "SELECT " BL_PROJECT_COLUMNS " FROM projects WHERE NOT deleted AND "

bool bl_db_read_branch(bl_db *db, int64_t id, bl_project *branch) {
    return bl_db_next_project(db, bl_db_query(db, BRANCHES "id = ?", "i", id), branch);
}

bool bl_db_find_branch(bl_db *db, const bl_project *project, const char *name, bl_project *branch) {
    if (strcmp(name, BL_MAIN) == 0)
        return bl_db_read_branch(db, project->main, branch);
    bl_project found;
    sqlite3_stmt *query = bl_db_query(db, BRANCHES "name = ? || '@' || ?", "tt", project->name, name);
    if (!bl_db_next_project(db, query, &found) || strcmp(found.branch, name) != 0)
        return false;
    *branch = found;
    return true;
}

void bl_db_list_branches(bl_db *db, const bl_project *project, const char *from,
                         bool (*visit)(void *context, const bl_project *branch), void *context) {
    sqlite3_stmt *query = bl_db_query(db, BRANCHES "main = ? AND name >= ? || '@' || ? ORDER BY name", "itt",
                                      project->main, project->name, from);
    for (bl_project branch; bl_db_next_project(db, query, &branch) && visit(context, &branch);)
        continue;
}

const char *bl_db_branch_author(bl_db *db, int64_t id, bl_arena *arena) {
    sqlite3_stmt *query = bl_db_query(db, "SELECT creator FROM projects WHERE id = ?", "i", id);
    return bl_db_next(db, query) ? bl_column_keep(query, 0, arena) : NULL;
}

bool bl_db_add_branch(bl_db *db, bl_point from, const char *name, const char *author, bl_project *branch) {
    static const char sql[] =
        "INSERT OR IGNORE INTO projects (name, seq, created, last_plain_etag, main, parent, fork, creator) "
        "SELECT name || '@' || ?2, ?3, ?4, min(last_plain_etag, ?3), id, ?5, ?3, ?6 FROM projects WHERE id = ?1";
    if (from.seq < bl_db_fork(db, from.project).seq)
        from.project = bl_db_owner_of(db, from.project, from.seq);
    if (!bl_db_run(db, bl_db_query(db, sql, "ptiiit", from.project, name, from.seq, bl_now(), from.project, author)))
        return false;
    int64_t id = sqlite3_last_insert_rowid(db->handle);
    bl_db_inherit_lineage(db, (bl_point){id, from.seq}, from, from.project);
    return bl_db_read_branch(db, id, branch);
}

void bl_db_delete_branch(bl_db *db, int64_t id) {
    bl_db_run(db, bl_db_query(db, "UPDATE projects SET deleted = 1, name = name || ' ' || id WHERE id = ?", "i", id));
    bl_db_run(db, bl_db_query(db, "DELETE FROM drafts WHERE project = ?", "i", id));
}

/* Purging. */

/** Returns false when the branch has no revision left. */
static bool purge_revisions(bl_db *db, int64_t branch) {
    static const char sql[] = "SELECT seq, path, blob FROM revisions WHERE project = ? LIMIT 1";
    int64_t bytes = 0;
    for (int row = 0; row < BL_ROWS_PER_WRITE && bytes < BL_BYTES_PER_WRITE; row++) {
        sqlite3_stmt *query = bl_db_query(db, sql, "i", branch);
        if (!bl_db_next(db, query))
            return false;
        bl_arena arena = {0};
        int64_t seq = sqlite3_column_int64(query, 0), blob = sqlite3_column_int64(query, 2);
        const char *path = bl_column_keep(query, 1, &arena);
        bl_db_reset_statements(db);
        if (!arena.failed)
            bytes += bl_db_remove_revision(db, (bl_point){branch, seq}, path, blob);
        bl_arena_free(&arena);
    }
    return true;
}

static bool purge_some(bl_db *db, void *context) {
    static const char unneeded[] = "SELECT id FROM projects own WHERE main IS NOT NULL AND deleted AND NOT EXISTS "
                                   "(SELECT 1 FROM projects WHERE parent = own.id) LIMIT 1";
    static const char *const deletions[] = {
        "DELETE FROM commits WHERE project = ?", "DELETE FROM pruned_commits WHERE project = ?",
        "DELETE FROM runs WHERE project = ?",    "DELETE FROM ancestry WHERE ?1 IN (branch, other)",
        "DELETE FROM drafts WHERE project = ?",  "DELETE FROM projects WHERE id = ?"};
    int64_t *branch = context;
    *branch = bl_db_integer(db, bl_db_query(db, unneeded, ""));
    if (*branch && !purge_revisions(db, *branch))
        for (int i = 0; i < BL_COUNT(deletions); i++)
            bl_db_run(db, bl_db_query(db, deletions[i], "i", *branch));
    return true;
}

void bl_store_purge_branches(bl_store *store) {
    for (int64_t branch = 1; branch && bl_store_write(store, purge_some, &branch, NULL);)
        continue;
}

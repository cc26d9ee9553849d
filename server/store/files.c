/* Reading files and their history. */
#include "base/text.h"
#include "store/db.h"

#include <stdio.h>

#define COLUMNS "SELECT own.path, own.seq, blob, sha256, size, own.kind, name, stem, summary, converted, stand_in"
#define CONTENT " LEFT JOIN blobs ON blobs.id = blob WHERE "
#define HISTORY " FROM revisions own INDEXED BY revisions_by_path" CONTENT "project = ?1 AND "

/* The paths in a table, as they were after the commit ?2. */
#define FILES(table, index)                                                                                            \
    " FROM " table " listed" index " CROSS JOIN revisions own ON own.rowid = (SELECT rowid FROM revisions INDEXED BY " \
    "revisions_by_path WHERE project = ?1 AND path = listed.path AND seq <= ?2 ORDER BY seq DESC LIMIT 1)" CONTENT     \
    "listed.project = ?1 AND blob IS NOT NULL AND "

/* ?2 is then the release. */
#define RELEASED(index)                                                                                                \
    " FROM release_files listed" index " CROSS JOIN revisions own USING (project, seq, path)" CONTENT                  \
    "project = ?1 AND release = ?2 AND "

/** What ?2 stands for. */
static int64_t bound_of(bl_project_state at) {
    return at.release ? at.release : at.is_head ? INT64_MAX : at.seq;
}

static bool next_file(bl_db *db, sqlite3_stmt *query, bl_stored_file *file) {
    if (!bl_db_next(db, query))
        return false;
    *file = (bl_stored_file){
        .path = bl_column_text(query, 0),
        .revision = sqlite3_column_int64(query, 1),
        .content = {.blob = sqlite3_column_int64(query, 2), .size = (size_t)sqlite3_column_int64(query, 4)},
        .kind = bl_column_text(query, 5),
        .name = bl_column_text(query, 6),
        .stem = bl_column_text(query, 7),
        .summary = bl_column_text(query, 8),
        .is_converted = sqlite3_column_int(query, 9),
        .is_invalid = sqlite3_column_type(query, 10) != SQLITE_NULL,
        .last_valid = sqlite3_column_int64(query, 10),
    };
    if (file->content.blob)
        snprintf(file->content.digest.hex, sizeof file->content.digest.hex, "%s", bl_column_text(query, 3));
    return true;
}

/** If the state hides invalid revisions, replaces one by the last valid revision. Returns false when there is none. */
static bool show(bl_db *db, bl_project_state at, bl_stored_file *file) {
    /* A release has an invalid revision only where an upgrade found a secret in it. */
    if (!(at.hides_invalid || at.release) || !file->is_invalid)
        return true;
    return next_file(
        db, bl_db_query(db, COLUMNS HISTORY "path = ?3 AND seq = ?2", "iit", at.project, file->last_valid, file->path),
        file);
}

static void visit_files(bl_db *db, bl_project_state at, sqlite3_stmt *query, bl_file_visitor visit, void *context) {
    bl_stored_file file;
    while (next_file(db, query, &file) && (!show(db, at, &file) || visit(context, &file)))
        continue;
}

bool bl_db_find_file(bl_db *db, bl_project_state at, const char *path, bl_arena *arena, bl_stored_file *file) {
    sqlite3_stmt *query = bl_db_query(db,
                                      at.release ? COLUMNS RELEASED("") "path = ?3"
                                                 : COLUMNS HISTORY "path = ?3 AND seq <= ?2 ORDER BY seq DESC LIMIT 1",
                                      "iit", at.project, bound_of(at), path);
    if (!next_file(db, query, file) || !file->content.blob || !show(db, at, file)) {
        *file = (bl_stored_file){0};
        return false;
    }
    const char **texts[] = {&file->path, &file->kind, &file->name, &file->stem, &file->summary};
    for (int i = 0; i < BL_COUNT(texts); i++)
        *texts[i] = *texts[i] ? bl_arena_print(arena, "%s", *texts[i]) : NULL;
    return true;
}

/* No UTF-8 has the byte 0xff, so it sorts after every path with the prefix. */
#define FILTER                                                                                                         \
    "listed.path >= max(?3, ?4) AND listed.path < ?4 || x'ff' AND (?5 IS NULL OR own.kind = ?5) "                      \
    "AND (?6 IS NULL OR instr(fold(own.path), ?6) OR instr(fold(name), ?6)) ORDER BY listed.path"

void bl_db_list_files(bl_db *db, bl_project_state at, const bl_file_filter *filter, bl_file_visitor visit,
                      void *context) {
    const char *sql = at.release    ? COLUMNS RELEASED("") FILTER
                      : !at.is_head ? COLUMNS FILES("paths", "") FILTER
                      : filter->kind
                          ? COLUMNS FILES("paths", " INDEXED BY head_by_kind") "listed.kind = ?5 AND " FILTER
                          : COLUMNS FILES("paths", " INDEXED BY head_by_path") "folded_path IS NOT NULL AND " FILTER;
    visit_files(db, at,
                bl_db_query(db, sql, "iitttt", at.project, bound_of(at), filter->from ? filter->from : "",
                            filter->prefix ? filter->prefix : "", filter->kind, filter->search),
                visit, context);
}

/* The files that have the key ?3, and meet a condition. */
#define KEYED(condition)                                                                                               \
    COLUMNS FILES("path_keys", "") "listed.key = ?3 AND ?3 IN (own.key, name_key)" condition " ORDER BY listed.path"
#define RELEASED_BY(key) COLUMNS RELEASED(" INDEXED BY release_files_by_" key) "listed." key " = ?3"
#define KEYED_IN_RELEASE(condition)                                                                                    \
    RELEASED_BY("key") condition " UNION ALL " RELEASED_BY("name_key") condition " ORDER BY 1"
#define IS_NAMED " AND own.kind = ?4 AND ?5 IN (name, stem)"

void bl_db_list_named(bl_db *db, bl_project_state at, const char *kind, const char *name, bl_file_visitor visit,
                      void *context) {
    bl_buffer key = {0};
    bl_text_fold(&key, name);
    visit_files(db, at,
                bl_db_query(db, at.release ? KEYED_IN_RELEASE(IS_NAMED) : KEYED(IS_NAMED), "iittt", at.project,
                            bound_of(at), bl_buffer_text(&key), kind, name),
                visit, context);
    bl_buffer_free(&key);
}

void bl_db_list_keyed(bl_db *db, bl_project_state at, const char *key, bl_file_visitor visit, void *context) {
    visit_files(db, at,
                bl_db_query(db, at.release ? KEYED_IN_RELEASE("") : KEYED(""), "iit", at.project, bound_of(at), key),
                visit, context);
}

void bl_db_list_commits(bl_db *db, int64_t project, int64_t newest, const char *path,
                        bool (*visit)(void *context, const bl_commit *commit), void *context) {
    sqlite3_stmt *query =
        path
            ? bl_db_query(db,
                          "SELECT seq, author, time, message FROM revisions INDEXED BY revisions_by_path JOIN commits "
                          "USING (project, seq) "
                          "WHERE project = ? AND seq <= ? AND path = ? ORDER BY seq DESC",
                          "iit", project, newest, path)
            : bl_db_query(
                  db, "SELECT seq, author, time, message FROM commits WHERE project = ? AND seq <= ? ORDER BY seq DESC",
                  "ii", project, newest);
    while (bl_db_next(db, query) &&
           visit(context, &(bl_commit){sqlite3_column_int64(query, 0), bl_column_text(query, 1),
                                       sqlite3_column_int64(query, 2), bl_column_text(query, 3)}))
        continue;
}

int64_t bl_db_last_revision(bl_db *db, int64_t project, const char *path) {
    return bl_db_integer(
        db, bl_db_query(db, "SELECT seq" HISTORY "path = ?2 AND blob IS NOT NULL ORDER BY seq DESC LIMIT 1", "it",
                        project, path));
}

void bl_db_list_changes(bl_db *db, int64_t project, int64_t seq, const char *path, bl_file_visitor visit,
                        void *context) {
    static const char sql[] = COLUMNS " FROM revisions own" CONTENT "project = ?1 AND seq = ?2 "
                                      "AND path BETWEEN ifnull(?3, '') AND ifnull(?3, x'ff') ORDER BY path";
    visit_files(db, (bl_project_state){0}, bl_db_query(db, sql, "iit", project, seq, path), visit, context);
}

/* Files and their history. */
#include "base/text.h"
#include "log.h"
#include "store/db.h"

#include <stdio.h>

/* The `until` of a file's newest revision. It is spelled out in each statement so that SQLite uses the partial indexes.
 */
#define FOREVER "9223372036854775807"

#define COLUMNS "SELECT path, seq, blob, sha256, size, kind, name, stem, summary, converted, stand_in"
#define FILES(index) " FROM revisions INDEXED BY " index " LEFT JOIN blobs ON blobs.id = blob WHERE project = ?1 AND "
/* ?2 is then the release. */
#define RELEASED(index)                                                                                                \
    " FROM release_files own" index " CROSS JOIN revisions USING (project, seq, path) LEFT JOIN blobs ON blobs.id = "  \
    "blob WHERE project = ?1 AND release = ?2 AND "
#define RELEASED_BY(key) RELEASED(" INDEXED BY release_files_by_" key) "own." key
#define AT_HEAD "until = " FOREVER " AND "
#define AT_SEQ "seq <= ?2 AND until > ?2 AND "

/** What ?2 stands for. */
static int64_t bound_of(bl_moment at) {
    return at.release ? at.release : at.is_head ? INT64_MAX - 1 : at.seq;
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
        .is_draft = sqlite3_column_type(query, 10) != SQLITE_NULL,
        .stand_in = sqlite3_column_int64(query, 10),
    };
    if (file->content.blob)
        snprintf(file->content.digest.hex, sizeof file->content.digest.hex, "%s", bl_column_text(query, 3));
    return true;
}

/** Puts a draft's stand-in in its place, where the moment hides drafts. Returns false when there is none. */
static bool show(bl_db *db, bl_moment at, bl_stored_file *file) {
    if (!at.hides_drafts || !file->is_draft)
        return true;
    return next_file(db,
                     bl_db_query(db, COLUMNS FILES("revisions_by_path") "path = ?3 AND seq = ?2", "iit", at.project,
                                 file->stand_in, file->path),
                     file);
}

static void visit_files(bl_db *db, bl_moment at, sqlite3_stmt *query, bl_file_visitor visit, void *context) {
    bl_stored_file file;
    while (next_file(db, query, &file) && (!show(db, at, &file) || visit(context, &file)))
        continue;
}

bool bl_db_find_file(bl_db *db, bl_moment at, const char *path, bl_arena *arena, bl_stored_file *file) {
    sqlite3_stmt *query =
        bl_db_query(db,
                    at.release ? COLUMNS RELEASED("") "path = ?3"
                               : COLUMNS FILES("revisions_by_path") "path = ?3 AND seq <= ?2 ORDER BY seq DESC LIMIT 1",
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
    "path >= max(?3, ?4) AND path < ?4 || x'ff' AND (?5 IS NULL OR kind = ?5) "                                        \
    "AND (?6 IS NULL OR instr(folded_path, ?6) OR instr(fold(name), ?6)) ORDER BY path"

void bl_db_list_files(bl_db *db, bl_moment at, const bl_file_filter *filter, bl_file_visitor visit, void *context) {
    const char *sql = at.release     ? COLUMNS RELEASED("") FILTER
                      : !at.is_head  ? COLUMNS FILES("revisions_by_path") AT_SEQ FILTER
                      : filter->kind ? COLUMNS FILES("head_by_kind") AT_HEAD "kind = ?5 AND " FILTER
                                     : COLUMNS FILES("head_by_path") AT_HEAD FILTER;
    visit_files(db, at,
                bl_db_query(db, sql, "iitttt", at.project, bound_of(at), filter->from ? filter->from : "",
                            filter->prefix ? filter->prefix : "", filter->kind, filter->search),
                visit, context);
}

void bl_db_list_named(bl_db *db, bl_moment at, const char *kind, const char *name, bl_file_visitor visit,
                      void *context) {
    static const char sql[] = COLUMNS FILES("revisions_by_key") AT_SEQ
        "key = ?5 AND kind = ?3 AND ?4 IN (name, stem) UNION ALL " COLUMNS FILES("revisions_by_name_key") AT_SEQ
        "name_key = ?5 AND kind = ?3 AND name = ?4 ORDER BY 1";
    static const char released[] =
        COLUMNS RELEASED_BY("key") " = ?5 AND kind = ?3 AND ?4 IN (name, stem) UNION ALL " COLUMNS RELEASED_BY(
            "name_key") " = ?5 AND kind = ?3 AND name = ?4 ORDER BY 1";
    bl_buffer key = {0};
    bl_text_fold(&key, name);
    visit_files(db, at,
                bl_db_query(db, at.release ? released : sql, "iittt", at.project, bound_of(at), kind, name,
                            bl_buffer_text(&key)),
                visit, context);
    bl_buffer_free(&key);
}

void bl_db_list_keyed(bl_db *db, bl_moment at, const char *key, bl_file_visitor visit, void *context) {
    static const char sql[] = COLUMNS FILES("revisions_by_key") AT_SEQ
        "key = ?3 UNION ALL " COLUMNS FILES("revisions_by_name_key") AT_SEQ "name_key = ?3";
    static const char released[] =
        COLUMNS RELEASED_BY("key") " = ?3 UNION ALL " COLUMNS RELEASED_BY("name_key") " = ?3";
    visit_files(db, at, bl_db_query(db, at.release ? released : sql, "iit", at.project, bound_of(at), key), visit,
                context);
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
        db, bl_db_query(
                db, "SELECT seq" FILES("revisions_by_path") "path = ?2 AND blob IS NOT NULL ORDER BY seq DESC LIMIT 1",
                "it", project, path));
}

void bl_db_list_changes(bl_db *db, int64_t project, int64_t seq, const char *path, bl_file_visitor visit,
                        void *context) {
    static const char sql[] =
        COLUMNS " FROM revisions LEFT JOIN blobs ON blobs.id = blob WHERE project = ?1 AND seq = ?2 "
                "AND path BETWEEN ifnull(?3, '') AND ifnull(?3, x'ff') ORDER BY path";
    visit_files(db, (bl_moment){0}, bl_db_query(db, sql, "iit", project, seq, path), visit, context);
}

int64_t bl_db_add_commit(bl_db *db, int64_t project, const char *author, const char *message) {
    int64_t seq = bl_db_project_seq(db, project) + 1;
    bl_db_run(db, bl_db_query(db, "UPDATE projects SET seq = ? WHERE id = ?", "ii", seq, project));
    bl_db_run(db, bl_db_query(db, "INSERT INTO commits VALUES (?, ?, ?, ?, ?)", "iitit", project, seq, author, bl_now(),
                              message));
    return seq;
}

void bl_db_end_file(bl_db *db, int64_t project, int64_t seq, const bl_stored_file *file, bool deletes) {
    bl_db_run(db, bl_db_query(db, "UPDATE revisions SET until = ? WHERE project = ? AND seq = ? AND path = ?", "iiit",
                              seq, project, file->revision, file->path));
    if (deletes)
        bl_db_run(
            db,
            bl_db_query(
                db,
                "INSERT INTO revisions (project, seq, until, path, folded_path, kind) VALUES (?1, ?2, ?2, ?3, '', ?4)",
                "iitt", project, seq, file->path, file->kind));
}

static const char *first_path(bl_db *db, bl_arena *arena, int64_t project, const char *least, const char *most) {
    sqlite3_stmt *query =
        bl_db_query(db,
                    "SELECT path FROM revisions INDEXED BY head_by_folded_path WHERE project = ? AND " AT_HEAD
                    "folded_path BETWEEN ? AND ? LIMIT 1",
                    "itt", project, least, most);
    return bl_db_next(db, query) ? bl_arena_print(arena, "%s", bl_column_text(query, 0)) : NULL;
}

const char *bl_db_find_clash(bl_db *db, int64_t project, const char *path, bl_arena *arena) {
    const char *folded = bl_text_folded(arena, path);
    const char *clash =
        first_path(db, arena, project, bl_arena_print(arena, "%s/", folded), bl_arena_print(arena, "%s/\xff", folded));
    for (const char *end = folded; !clash; end++) {
        if (*end == '/' || !*end) {
            const char *start = bl_arena_print(arena, "%.*s", (int)(end - folded), folded);
            clash = first_path(db, arena, project, start, start);
        }
        if (!*end)
            break;
    }
    return clash;
}

bool bl_db_add_file(bl_db *db, int64_t project, const bl_stored_file *file, bl_arena *arena) {
    int64_t blob = bl_db_hold_content(db, project, &file->content, false);
    const char *folded = bl_text_folded(arena, file->path);
    if (!blob || arena->failed)
        return false;
    bl_db_run(db, bl_db_query(db,
                              "INSERT INTO revisions (project, seq, until, path, folded_path, blob, kind, name, stem, "
                              "converted, summary, key, name_key, stand_in) "
                              "VALUES (?, ?, " FOREVER
                              ", ?, ?, ?, ?, ?, ?, ?, ?, path_key(?3), name_key(?3, ?7), nullif(?11, -1))",
                              "iittitttiti", project, file->revision, file->path, folded, blob, file->kind, file->name,
                              file->stem, (int64_t)file->is_converted, file->summary,
                              file->is_draft ? file->stand_in : -1));
    return true;
}

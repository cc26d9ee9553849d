#include "store/db.h"
#include "store/maintenance.h"
#include "support/clock.h"

/* Of a row of `revisions own`: the project ?1 has a newer one of its path by the commit ?2. */
#define IS_REPLACED                                                                                                    \
    "EXISTS (SELECT 1 FROM revisions INDEXED BY revisions_by_path WHERE project = ?1 AND path = own.path AND "         \
    "seq > own.seq AND seq <= ?2)"

int64_t bl_db_seq_at_time(bl_db *db, int64_t project, int64_t time) {
    return bl_db_integer(
        db, bl_db_query(db, "SELECT seq FROM commits WHERE project = ? AND time <= ? ORDER BY seq DESC LIMIT 1", "ii",
                        project, time));
}

void bl_db_estimate_pruning(bl_db *db, bl_pruning *pruning) {
    static const char sql[] =
        "SELECT total(count), total(iif(count = (SELECT count(*) FROM revisions WHERE blob = id), size, 0)) FROM "
        "(SELECT blob AS id, count(*) AS count FROM revisions own WHERE project = ?1 AND seq < ?2 AND blob IS NOT NULL "
        "AND " IS_REPLACED
        " AND seq || '/' || path NOT IN (SELECT seq || '/' || path FROM needed_revisions WHERE project = ?1) "
        "GROUP BY blob) JOIN blobs USING (id)";
    sqlite3_stmt *query = bl_db_query(db, sql, "ii", pruning->project, pruning->oldest);
    if (bl_db_next(db, query)) {
        pruning->revisions = sqlite3_column_int64(query, 0);
        pruning->bytes = sqlite3_column_int64(query, 1);
    }
}

void bl_db_set_oldest(bl_db *db, int64_t project, int64_t oldest) {
    bl_db_run(db, bl_db_query(db, "UPDATE projects SET oldest = max(oldest, ?) WHERE id = ?", "ii", oldest, project));
}

/** Pruning walks from new to old, so an invalid revision is gone before its last valid revision is considered. */
typedef struct walk {
    bl_pruning *pruning;
    bool takes_deletions;
    int64_t seq; /**< With `path`, the revision that it has come to. */
    bl_buffer path;
    bool has_ended;
} walk;

/** Returns how many bytes that freed. */
static int64_t release_content(bl_db *db, int64_t project, int64_t blob) {
    if (!bl_db_run(
            db,
            bl_db_query(
                db,
                "DELETE FROM holdings WHERE blob = ?1 AND project = ?2 AND NOT EXISTS "
                "(SELECT 1 FROM revisions CROSS JOIN projects ON id = project WHERE blob = ?1 AND ?2 IN (id, main))",
                "ip", blob, project)))
        return 0;
    /* Another project may have staged it for a commit that is yet to come. */
    bl_db_run(db, bl_db_query(db,
                              "UPDATE blobs SET expires = ?2 WHERE id = ?1 AND NOT EXISTS "
                              "(SELECT 1 FROM revisions WHERE blob = ?1)",
                              "ii", blob, bl_now() + BL_DAY));
    return bl_db_integer(db, bl_db_query(db,
                                         "DELETE FROM blobs WHERE id = ?1 AND expires IS NOT NULL AND NOT EXISTS "
                                         "(SELECT 1 FROM holdings WHERE blob = ?1) RETURNING size",
                                         "i", blob));
}

/**
 * A deletion is needed while an older revision of its path is kept, here or in a branch's parent, which would otherwise
 * seem to be the file. It is also needed in a commit that a branch keeps, as clients may yet be told of that one.
 */
static bool is_needed(bl_db *db, const walk *w) {
    int64_t project = w->pruning->project;
    if (w->takes_deletions && (bl_db_fork(db, project).parent || bl_db_is_kept_whole(db, (bl_point){project, w->seq})))
        return true;
    const char *sql = w->takes_deletions
                          ? "SELECT 1 FROM revisions INDEXED BY revisions_by_path WHERE project = ?1 AND path = ?3 AND "
                            "seq < ?2 AND blob IS NOT NULL"
                          : "SELECT 1 FROM needed_revisions WHERE project = ?1 AND seq = ?2 AND path = ?3";
    return bl_db_integer(db, bl_db_query(db, sql, "iit", project, w->seq, bl_buffer_text(&w->path)));
}

int64_t bl_db_remove_revision(bl_db *db, bl_point at, const char *path, int64_t blob) {
    int64_t project = at.project, seq = at.seq;
    static const char keys[] =
        "WITH gone AS (SELECT key, name_key FROM revisions WHERE project = ?1 AND seq = ?2 AND path = ?3) "
        "DELETE FROM path_keys WHERE project = ?1 AND path = ?3 AND "
        "key IN (SELECT key FROM gone UNION ALL SELECT name_key FROM gone) AND NOT EXISTS "
        "(SELECT 1 FROM revisions other INDEXED BY revisions_by_path WHERE project = ?1 AND path = ?3 AND seq != ?2 "
        "AND path_keys.key IN (other.key, name_key))";
    static const char kinds[] =
        "DELETE FROM path_kinds WHERE project = ?1 AND path = ?3 AND "
        "kind = (SELECT kind FROM revisions WHERE project = ?1 AND seq = ?2 AND path = ?3) AND NOT EXISTS "
        "(SELECT 1 FROM revisions other INDEXED BY revisions_by_path WHERE project = ?1 AND path = ?3 AND seq != ?2 "
        "AND other.kind = path_kinds.kind)";
    bl_db_run(db, bl_db_query(db, keys, "iit", project, seq, path));
    bl_db_run(db, bl_db_query(db, kinds, "iit", project, seq, path));
    bl_db_run(db, bl_db_query(db, "DELETE FROM revisions WHERE project = ? AND seq = ? AND path = ?", "iit", project,
                              seq, path));
    bl_db_run(db, bl_db_query(db,
                              "DELETE FROM paths WHERE project = ?1 AND path = ?2 AND NOT EXISTS "
                              "(SELECT 1 FROM revisions INDEXED BY revisions_by_path WHERE project = ?1 AND path = ?2)",
                              "it", project, path));
    bl_db_run(db, bl_db_query(db,
                              "DELETE FROM commits WHERE project = ?1 AND seq = ?2 AND NOT EXISTS "
                              "(SELECT 1 FROM revisions WHERE project = ?1 AND seq = ?2)",
                              "ii", project, seq));
    return blob ? release_content(db, project, blob) : 0;
}

static void step(bl_db *db, walk *w) {
    static const char sql[] = "SELECT seq, path, blob IS NULL OR " IS_REPLACED ", blob FROM revisions own "
                              "WHERE project = ?1 AND (seq, path) < (?3, ?4) ORDER BY seq DESC, path DESC LIMIT 1";
    bl_pruning *pruning = w->pruning;
    sqlite3_stmt *query =
        bl_db_query(db, sql, "iiit", pruning->project, pruning->oldest, w->seq, bl_buffer_text(&w->path));
    w->has_ended = !bl_db_next(db, query);
    if (w->has_ended)
        return;
    bl_buffer path = {0};
    bl_buffer_add(&path, bl_column_text(query, 1));
    w->seq = sqlite3_column_int64(query, 0);
    bool is_over = sqlite3_column_int(query, 2);
    int64_t blob = sqlite3_column_int64(query, 3);
    bl_db_reset_statements(db);
    bl_buffer_free(&w->path);
    w->path = path;
    if (path.failed || !is_over || w->takes_deletions != !blob || is_needed(db, w))
        return;
    pruning->bytes += bl_db_remove_revision(db, (bl_point){pruning->project, w->seq}, path.bytes, blob);
    pruning->revisions += blob != 0;
}

static bool prune_some(bl_db *db, void *context) {
    walk *w = context;
    int64_t most_bytes = w->pruning->bytes + BL_BYTES_PER_WRITE;
    for (int row = 0; row < BL_ROWS_PER_WRITE && w->pruning->bytes < most_bytes && !w->has_ended; row++)
        step(db, w);
    return true;
}

bool bl_store_prune(bl_store *store, bl_pruning *pruning, const atomic_bool *is_cancelled, bl_store_fault *fault) {
    bool is_going = true;
    for (int pass = 0; pass < 2; pass++) {
        walk w = {pruning, pass == 1, pruning->oldest};
        while (is_going && !w.has_ended)
            is_going = atomic_load(is_cancelled) ? bl_store_refuse(fault, "The server is stopping.")
                                                 : bl_store_write(store, prune_some, &w, fault);
        bl_buffer_free(&w.path);
    }
    return is_going;
}

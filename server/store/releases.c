/* Releases and channels. */
#include "store/releases.h"
#include "store/db.h"
#include "support/clock.h"

#define IS_NEWEST "move.id = (SELECT max(id) FROM moves WHERE project = move.project AND channel = move.channel)"

#define RELEASES                                                                                                       \
    "SELECT id, name, seq, base, notes, author, time, file_count, (SELECT json_group_array(channel) FROM "             \
    "(SELECT channel FROM moves move WHERE project = ?1 AND release = releases.id AND " IS_NEWEST " ORDER BY 1)) "     \
    "FROM releases WHERE project = ?1 AND NOT deleted AND "

static bool next_release(bl_db *db, sqlite3_stmt *query, bl_arena *arena, bl_release *release) {
    if (!bl_db_next(db, query))
        return false;
    *release =
        (bl_release){sqlite3_column_int64(query, 0),  bl_column_keep(query, 1, arena), sqlite3_column_int64(query, 2),
                     bl_column_keep(query, 3, arena), bl_column_keep(query, 4, arena), bl_column_keep(query, 5, arena),
                     sqlite3_column_int64(query, 6),  sqlite3_column_int64(query, 7),  bl_column_keep(query, 8, arena)};
    return true;
}

bool bl_db_find_release(bl_db *db, int64_t project, const char *name, bl_arena *arena, bl_release *release) {
    return next_release(db, bl_db_query(db, RELEASES "name = ?2", "pt", project, name), arena, release);
}

void bl_db_list_releases(bl_db *db, int64_t project, int64_t newest,
                         bool (*visit)(void *context, const bl_release *release), void *context) {
    sqlite3_stmt *query = bl_db_query(db, RELEASES "id <= ?2 ORDER BY id DESC", "pi", project, newest);
    for (bl_release release; next_release(db, query, NULL, &release) && visit(context, &release);)
        continue;
}

bool bl_db_release_name_is_taken(bl_db *db, int64_t project, const char *name) {
    return bl_db_integer(
        db, bl_db_query(db, "SELECT count(*) FROM releases WHERE project = ? AND name = ?", "pt", project, name));
}

void bl_db_add_release(bl_db *db, int64_t project, bl_release *release) {
    bl_db_run(
        db,
        bl_db_query(
            db, "INSERT INTO releases (project, name, seq, base, notes, author, time) VALUES (?, ?, ?, ?, ?, ?, ?)",
            "ptittti", project, release->name, release->seq, release->base, release->notes, release->author, bl_now()));
    release->id = sqlite3_last_insert_rowid(db->handle);
}

void bl_db_add_release_file(bl_db *db, int64_t project, int64_t release, const bl_stored_file *file) {
    bl_db_run(db, bl_db_query(db,
                              "INSERT INTO release_files SELECT ?, project, path, seq, key, name_key FROM revisions "
                              "WHERE project = ? AND seq = ? AND path = ?",
                              "ipit", release, project, file->revision, file->path));
}

void bl_db_finish_release(bl_db *db, int64_t project, int64_t release) {
    static const char count[] =
        "UPDATE releases SET file_count = (SELECT count(*) FROM release_files WHERE release = ?1) WHERE id = ?1";
    static const char changes[] =
        "UPDATE releases SET changed_paths = (SELECT json_group_array(path) FROM (SELECT path FROM release_files "
        "WHERE release IN (?1, ?2) GROUP BY path HAVING count(*) = 1 OR min(seq) < max(seq))) WHERE id = ?1";
    int64_t before =
        bl_db_integer(db, bl_db_query(db, "SELECT max(id) FROM releases WHERE project = ? AND id < ? AND NOT deleted",
                                      "pi", project, release));
    bl_db_run(db, bl_db_query(db, count, "i", release));
    if (before)
        bl_db_run(db, bl_db_query(db, changes, "ii", release, before));
}

/* Each release after the older one was compared with that or a later one, so together they have every difference. */
#define BETWEEN_RELEASES "releases.id > min(?2, ?3) AND releases.id <= max(?2, ?3) AND +project = ?1"

bool bl_db_list_release_changes(bl_db *db, int64_t project, int64_t a, int64_t b, int64_t most,
                                void (*visit)(void *context, const char *path), void *context) {
    static const char is_known[] =
        "SELECT count(*) = count(changed_paths) AND "
        "total(json_array_length(changed_paths)) <= ?4 FROM releases WHERE " BETWEEN_RELEASES;
    static const char paths[] = "SELECT DISTINCT value FROM releases, json_each(changed_paths) WHERE " BETWEEN_RELEASES;
    if (!bl_db_integer(db, bl_db_query(db, is_known, "piii", project, a, b, most)))
        return false;
    sqlite3_stmt *query = bl_db_query(db, paths, "pii", project, a, b);
    while (bl_db_next(db, query))
        visit(context, bl_column_text(query, 0));
    return true;
}

void bl_db_remove_release(bl_db *db, int64_t project, int64_t release) {
    bl_db_run(db, bl_db_query(db, "DELETE FROM release_files WHERE release = ?", "i", release));
    bl_db_run(db, bl_db_query(db, "UPDATE releases SET deleted = 1 WHERE id = ?", "i", release));
    /* Rollbacks step over it from now on. */
    while (bl_db_run(
        db, bl_db_query(
                db,
                "UPDATE moves SET previous = (SELECT previous FROM moves earlier WHERE earlier.id = moves.previous) "
                "WHERE project = ?1 AND previous IN (SELECT id FROM moves WHERE project = ?1 AND release = ?2)",
                "pi", project, release)))
        continue;
}

#define MOVES                                                                                                          \
    "SELECT move.id, channel, release, name, seq, (SELECT name FROM moves JOIN releases ON releases.id = release "     \
    "WHERE moves.id = move.previous), action, move.author, move.time "                                                 \
    "FROM moves move JOIN releases ON releases.id = release WHERE move.project = ?1 AND "

static bool next_channel(bl_db *db, sqlite3_stmt *query, bl_arena *arena, bl_channel *channel) {
    if (!bl_db_next(db, query))
        return false;
    *channel =
        (bl_channel){sqlite3_column_int64(query, 0),  bl_column_keep(query, 1, arena), sqlite3_column_int64(query, 2),
                     bl_column_keep(query, 3, arena), sqlite3_column_int64(query, 4),  bl_column_keep(query, 5, arena),
                     bl_column_keep(query, 6, arena), bl_column_keep(query, 7, arena), sqlite3_column_int64(query, 8)};
    return true;
}

static void visit_channels(bl_db *db, sqlite3_stmt *query, bl_channel_visitor visit, void *context) {
    for (bl_channel channel; next_channel(db, query, NULL, &channel) && visit(context, &channel);)
        continue;
}

bool bl_db_find_channel(bl_db *db, int64_t project, const char *name, bl_arena *arena, bl_channel *channel) {
    return next_channel(db, bl_db_query(db, MOVES "channel = ?2 ORDER BY move.id DESC LIMIT 1", "pt", project, name),
                        arena, channel);
}

void bl_db_list_channels(bl_db *db, int64_t project, const char *from, bl_channel_visitor visit, void *context) {
    visit_channels(db, bl_db_query(db, MOVES "channel >= ?2 AND " IS_NEWEST " ORDER BY channel", "pt", project, from),
                   visit, context);
}

void bl_db_list_moves(bl_db *db, int64_t project, const char *name, int64_t newest, bl_channel_visitor visit,
                      void *context) {
    visit_channels(
        db, bl_db_query(db, MOVES "channel = ?2 AND move.id <= ?3 ORDER BY move.id DESC", "pti", project, name, newest),
        visit, context);
}

#define ADD_MOVE "INSERT INTO moves (project, channel, release, previous, action, author, time) "

void bl_db_promote(bl_db *db, int64_t project, const bl_channel *to) {
    bl_db_run(db, bl_db_query(db, ADD_MOVE "VALUES (?, ?, ?, ?, ?, ?, ?)", "ptintti", project, to->name, to->release,
                              to->move, to->action, to->author, bl_now()));
}

void bl_db_roll_back(bl_db *db, const bl_channel *channel, const char *author) {
    bl_db_run(db, bl_db_query(db,
                              ADD_MOVE "SELECT project, channel, release, previous, 'rollback', ?, ? FROM moves "
                                       "WHERE id = (SELECT previous FROM moves WHERE id = ?)",
                              "tii", author, bl_now(), channel->move));
}

bool bl_db_remove_channel(bl_db *db, int64_t project, const char *name) {
    return bl_db_run(db, bl_db_query(db, "DELETE FROM moves WHERE project = ? AND channel = ?", "pt", project, name));
}

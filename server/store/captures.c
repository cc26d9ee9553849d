#include "store/captures.h"
#include "store/db.h"

#include <string.h>

#define CAPTURES(note)                                                                                                 \
    "SELECT id, name, sender, time, size, " note " FROM captures JOIN capture_notes ON capture = id "                  \
    "WHERE project = ? AND "
#define RECORDINGS(bytes)                                                                                              \
    "SELECT instance, graph, game, length(bytes), " bytes " FROM capture_recordings WHERE capture = ? "

static bool next_capture(bl_db *db, sqlite3_stmt *query, bl_arena *arena, bl_capture *capture) {
    if (!bl_db_next(db, query))
        return false;
    *capture =
        (bl_capture){sqlite3_column_int64(query, 0), bl_column_keep(query, 1, arena), bl_column_keep(query, 2, arena),
                     sqlite3_column_int64(query, 3), sqlite3_column_int64(query, 4),  bl_column_keep(query, 5, arena)};
    return true;
}

bool bl_db_find_capture(bl_db *db, int64_t project, const char *name, bl_arena *arena, bl_capture *capture) {
    return next_capture(db, bl_db_query(db, CAPTURES("note") "name = ?", "pt", project, name), arena, capture);
}

void bl_db_list_captures(bl_db *db, int64_t project, int64_t newest,
                         bool (*visit)(void *context, const bl_capture *capture), void *context) {
    sqlite3_stmt *query =
        bl_db_query(db, CAPTURES("substr(note, 1, 1000)") "id <= ? ORDER BY id DESC", "pi", project, newest);
    for (bl_capture capture; next_capture(db, query, NULL, &capture) && visit(context, &capture);)
        continue;
}

void bl_db_add_capture(bl_db *db, int64_t project, bl_capture *capture) {
    bl_db_run(db, bl_db_query(db, "INSERT INTO captures VALUES (NULL, ?, ?, ?, ?, ?, 0)", "pttii", project,
                              capture->name, capture->sender, capture->time, (int64_t)strlen(capture->note)));
    capture->id = sqlite3_last_insert_rowid(db->handle);
    bl_db_run(db, bl_db_query(db, "INSERT INTO capture_notes VALUES (?, ?)", "it", capture->id, capture->note));
}

void bl_db_remove_capture(bl_db *db, int64_t id) {
    bl_db_run(db, bl_db_query(db, "DELETE FROM captures WHERE id = ?", "i", id));
}

bool bl_db_remove_older_capture(bl_db *db, int64_t project, const bl_capture *capture) {
    static const char sql[] = "DELETE FROM captures WHERE id = (SELECT id FROM captures WHERE project = ? AND "
                              "sender = ? AND id < ? ORDER BY id DESC LIMIT 1)";
    return bl_db_run(db, bl_db_query(db, sql, "pti", project, capture->sender, capture->id));
}

bl_capture_usage bl_db_capture_usage(bl_db *db, int64_t project) {
    sqlite3_stmt *query =
        bl_db_query(db, "SELECT sum(recording_count), sum(size) FROM captures WHERE project = ?", "p", project);
    return bl_db_next(db, query) ? (bl_capture_usage){sqlite3_column_int64(query, 0), sqlite3_column_int64(query, 1)}
                                 : (bl_capture_usage){0};
}

static bool next_recording(bl_db *db, sqlite3_stmt *query, bl_arena *arena, bl_captured_recording *recording) {
    if (!bl_db_next(db, query))
        return false;
    *recording = (bl_captured_recording){bl_column_keep(query, 0, arena), bl_column_keep(query, 1, arena),
                                         bl_column_keep(query, 2, arena), (size_t)sqlite3_column_int64(query, 3)};
    return true;
}

bool bl_db_find_captured_recording(bl_db *db, int64_t capture, const char *instance, bl_arena *arena,
                                   bl_captured_recording *recording) {
    sqlite3_stmt *query = bl_db_query(db, RECORDINGS("bytes") "AND instance = ?", "it", capture, instance);
    if (!next_recording(db, query, arena, recording))
        return false;
    const char *bytes = recording->size ? sqlite3_column_blob(query, 4) : "";
    recording->bytes = bytes ? bl_arena_copy(arena, bytes, recording->size) : NULL;
    arena->failed |= !recording->bytes;
    return recording->bytes != NULL;
}

void bl_db_list_captured_recordings(bl_db *db, int64_t capture,
                                    bool (*visit)(void *context, const bl_captured_recording *recording),
                                    void *context) {
    sqlite3_stmt *query = bl_db_query(db, RECORDINGS("NULL") "ORDER BY instance", "i", capture);
    for (bl_captured_recording each; next_recording(db, query, NULL, &each) && visit(context, &each);)
        continue;
}

/* The graph and the game are for lists, so a sender can't make them long. */
void bl_db_add_captured_recording(bl_db *db, int64_t capture, const bl_captured_recording *recording) {
    static const char sql[] = "INSERT INTO capture_recordings VALUES (?, ?, substr(?, 1, 1024), substr(?, 1, 200), ?)";
    bl_db_run(db, bl_db_query(db, sql, "itttb", capture, recording->instance, recording->graph, recording->game,
                              recording->bytes, recording->size));
    bl_db_run(db,
              bl_db_query(db, "UPDATE captures SET size = size + ?, recording_count = recording_count + 1 WHERE id = ?",
                          "ii", (int64_t)recording->size, capture));
}

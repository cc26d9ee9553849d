#include "store/drafts.h"
#include "store/db.h"

#include <stdio.h>

#define DRAFTS(text)                                                                                                   \
    "SELECT id, path, base, note, author, owner, time, " text ", owner_id FROM drafts WHERE project = ?1 AND "

static bool next_draft(bl_db *db, sqlite3_stmt *query, bl_arena *arena, bl_draft *draft) {
    if (!bl_db_next(db, query))
        return false;
    *draft =
        (bl_draft){sqlite3_column_int64(query, 0),  bl_column_keep(query, 1, arena), sqlite3_column_int64(query, 2),
                   bl_column_keep(query, 3, arena), bl_column_keep(query, 4, arena), bl_column_keep(query, 5, arena),
                   sqlite3_column_int64(query, 6),  bl_column_keep(query, 7, arena)};
    snprintf(draft->owner_id.text, sizeof draft->owner_id.text, "%s", bl_column_text(query, 8));
    return true;
}

bool bl_db_find_draft(bl_db *db, int64_t project, int64_t id, bl_arena *arena, bl_draft *draft) {
    bl_draft side;
    if (!next_draft(db, bl_db_query(db, DRAFTS("text") "id = ?2 AND side_of IS NULL", "ii", project, id), arena, draft))
        return false;
    if (next_draft(db, bl_db_query(db, DRAFTS("text") "side_of = ?2", "ii", project, id), arena, &side)) {
        draft->side.path = side.path;
        draft->side.text = side.text;
        draft->side.base = side.base;
    }
    return true;
}

void bl_db_list_drafts(bl_db *db, int64_t project, const bl_draft *filter,
                       bool (*visit)(void *context, const bl_draft *draft), void *context) {
    sqlite3_stmt *query = bl_db_query(db,
                                      DRAFTS("NULL") "side_of IS NULL AND id >= ?2 AND owner = ifnull(?3, owner) AND "
                                                     "path = ifnull(?4, path) ORDER BY id",
                                      "iitt", project, filter->id, filter->owner, filter->path);
    for (bl_draft draft; next_draft(db, query, NULL, &draft) && visit(context, &draft);)
        continue;
}

/** Replacing a draft's row deletes that of its side file. */
static int64_t put_row(bl_db *db, int64_t project, const bl_draft *draft, int64_t side_of) {
    bl_db_run(db, bl_db_query(db, "REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", "nititttittn",
                              draft->id, project, draft->path, draft->base, draft->note, draft->author, draft->owner,
                              draft->time, draft->text, draft->owner_id.text, side_of));
    return sqlite3_last_insert_rowid(db->handle);
}

void bl_db_put_draft(bl_db *db, int64_t project, bl_draft *draft) {
    draft->id = put_row(db, project, draft, 0);
    if (draft->side.text)
        put_row(db, project,
                &(bl_draft){0, draft->side.path, draft->side.base, "", "", "", draft->time, draft->side.text},
                draft->id);
}

void bl_db_remove_draft(bl_db *db, int64_t project, int64_t id) {
    bl_db_run(db, bl_db_query(db, "DELETE FROM drafts WHERE project = ? AND id = ?", "ii", project, id));
}

/* Adding to history. */
#include "base/text.h"
#include "data/documents/index.h"
#include "data/files/source.h"
#include "store/db.h"

void bl_db_delete_file(bl_db *db, int64_t project, int64_t seq, const bl_stored_file *file) {
    bl_db_run(db, bl_db_query(db, "UPDATE paths SET folded_path = NULL, kind = NULL WHERE project = ? AND path = ?",
                              "it", project, file->path));
    bl_db_run(db, bl_db_query(db, "INSERT INTO revisions (project, seq, path, kind) VALUES (?, ?, ?, ?)", "iitt",
                              project, seq, file->path, file->kind));
}

static void add_key(bl_db *db, int64_t project, const char *key, const char *path) {
    if (key)
        bl_db_run(db, bl_db_query(db, "INSERT OR IGNORE INTO path_keys VALUES (?, ?, ?)", "itt", project, key, path));
}

bool bl_db_add_file(bl_db *db, int64_t project, const bl_stored_file *file, const bl_stored_file *before,
                    bl_arena *arena) {
    static const char revision[] = "INSERT INTO revisions (project, seq, path, blob, kind, name, stem, converted, "
                                   "summary, key, name_key, stand_in) "
                                   "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, -1))";
    static const char head[] =
        "INSERT INTO paths VALUES (?1, ?2, fold_name(?2), ?3) ON CONFLICT (project, path) DO UPDATE "
        "SET folded_path = fold_name(?2), kind = ?3";
    int64_t blob = bl_db_hold_content(db, project, &file->content, false);
    const char *key = bl_path_key(arena, file->path), *name_key = bl_name_key(arena, file->path, file->name);
    if (!blob || arena->failed)
        return false;
    bl_db_run(db, bl_db_query(db, revision, "iititttittti", project, file->revision, file->path, blob, file->kind,
                              file->name, file->stem, (int64_t)file->is_converted, file->summary, key, name_key,
                              file->is_invalid ? file->last_valid : -1));
    if (!before->revision || !bl_text_equal(before->kind, file->kind))
        bl_db_run(db, bl_db_query(db, head, "itt", project, file->path, file->kind));
    add_key(db, project, before->revision ? NULL : key, file->path);
    add_key(db, project, name_key, file->path);
    return true;
}

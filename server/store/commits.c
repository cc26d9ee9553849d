/* Adding to history. */
#include "base/text.h"
#include "data/documents/index.h"
#include "data/files/source.h"
#include "store/db.h"

void bl_db_delete_file(bl_db *db, int64_t project, int64_t seq, const bl_stored_file *file) {
    bl_db_run(db, bl_db_query(db, "REPLACE INTO paths VALUES (?1, ?2, NULL, NULL, fold_name(?2))", "it", project,
                              file->path));
    bl_db_run(db, bl_db_query(db, "INSERT INTO revisions (project, seq, path, kind) VALUES (?, ?, ?, ?)", "iitt",
                              project, seq, file->path, file->kind));
}

static void add_key(bl_db *db, int64_t project, const char *key, const char *path) {
    if (key)
        bl_db_run(db, bl_db_query(db, "INSERT OR IGNORE INTO path_keys VALUES (?, ?, ?)", "itt", project, key, path));
}

/** A path that a branch has from its parent stays out of the head's indexes, since its spelling is found there. */
static void add_path(bl_db *db, int64_t project, const bl_stored_file *file, bool is_inherited) {
    bl_db_run(db, is_inherited
                      ? bl_db_query(db, "INSERT INTO paths (project, path) VALUES (?, ?)", "it", project, file->path)
                      : bl_db_query(db, "REPLACE INTO paths VALUES (?1, ?2, fold_name(?2), ?3, NULL)", "itt", project,
                                    file->path, file->kind));
}

bool bl_db_add_file(bl_db *db, int64_t project, const bl_stored_file *file, const bl_stored_file *before,
                    bl_arena *arena) {
    static const char revision[] = "INSERT INTO revisions (project, seq, path, blob, kind, name, stem, converted, "
                                   "summary, key, name_key, stand_in) "
                                   "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, -1))";
    int64_t blob = bl_db_hold_content(db, project, &file->content, false);
    const char *key = bl_path_key(arena, file->path), *name_key = bl_name_key(arena, file->path, file->name);
    if (!blob || arena->failed)
        return false;
    bl_db_run(db, bl_db_query(db, revision, "iititttittti", project, file->revision, file->path, blob, file->kind,
                              file->name, file->stem, (int64_t)file->is_converted, file->summary, key, name_key,
                              file->is_invalid ? file->last_valid : -1));
    /* Also when the revision before is one that a branch reads from its parent. */
    bool is_first = before->revision <= bl_db_fork(db, project).seq;
    if (is_first || !bl_text_equal(before->kind, file->kind))
        add_path(db, project, file, is_first && before->revision);
    /* It is found by the rows of the revision before, also when those are a parent's: see visit_files(). */
    if (before->revision && bl_file_is_found_alike(before, file))
        return true;
    if (file->kind)
        bl_db_run(db, bl_db_query(db, "INSERT OR IGNORE INTO path_kinds VALUES (?, ?, ?)", "itt", project, file->kind,
                                  file->path));
    add_key(db, project, key, file->path);
    add_key(db, project, name_key, file->path);
    return true;
}

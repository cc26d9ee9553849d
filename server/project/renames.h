/**
 * Which file became which. History holds only a deletion and an addition, as it does in git, so a rename is recognised:
 * one commit deletes a file and adds one with its bytes, or with its name in another folder, or says that it renames.
 */
#ifndef BL_PROJECT_RENAMES_H
#define BL_PROJECT_RENAMES_H

#include "store/store.h"

/** Both are NULL when there was no rename. */
typedef struct bl_rename {
    const char *from, *to;
} bl_rename;

/** The rename by which `commit` deleted or added `path`. Its texts are `path` and one in `arena`. */
bl_rename bl_rename_in(bl_db *db, int64_t project, const bl_commit *commit, const char *path, bl_arena *arena);

/** The last commit up to `newest` that changed `path`, with its texts in `arena`. Its `seq` is 0 if there is none. */
bl_commit bl_last_commit(bl_db *db, int64_t project, int64_t newest, const char *path, bl_arena *arena);

/** Like bl_revision_find(), but the file may have had another path then. For the revision that an edit started from. */
bool bl_base_find(bl_db *db, int64_t project, const char *path, int64_t revision, bl_arena *arena,
                  bl_stored_file *file);

#endif

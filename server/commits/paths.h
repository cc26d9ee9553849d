/** What a commit refuses in the path of a new file. */
#ifndef BL_COMMITS_PATHS_H
#define BL_COMMITS_PATHS_H

#include "store/store.h"

/** Why a new file at `path` can't stand beside those at the head, as sentences that start with the path; or NULL. */
const char *bl_path_find_clash(bl_db *db, int64_t project, const char *path, bl_arena *arena);

#endif

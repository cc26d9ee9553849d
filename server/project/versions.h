/** Stored files as versions, for core's merge and diff, and which files differ between two states of a project. */
#ifndef BL_PROJECT_VERSIONS_H
#define BL_PROJECT_VERSIONS_H

#include "data/merge/merge.h"
#include "store/store.h"

/** Has the bytes, in `arena`, only if they may merge. Content with no digest is a file that is not there. */
bl_version bl_version_load(bl_db *db, bl_arena *arena, const bl_limits *limits, const char *path,
                           const bl_content *content);

/** Finds exactly this revision of a path. For 0 it finds that there was no file. */
bool bl_revision_find(bl_db *db, int64_t project, const char *path, int64_t revision, bl_arena *arena,
                      bl_stored_file *file);

/** A side whose revision is 0 has no such file. */
typedef struct bl_file_pair {
    const char *path;
    bl_stored_file older, newer;
} bl_file_pair;

typedef struct bl_file_pairs {
    bl_file_pair *items;
    int count;
} bl_file_pairs;

/** The files whose bytes differ, sorted by path. `path`, when given, is the only one that is looked at. */
bl_file_pairs bl_states_compare(bl_db *db, bl_arena *arena, bl_project_state older, bl_project_state newer,
                                const char *path);

#endif

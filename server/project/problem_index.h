/**
 * The problem index: a project's diagnostics, and which file refers to which. It is kept in memory and updated on
 * demand, by examining only the files that a change can have affected. Writes pay nothing for it. A large one is also
 * saved, and an empty one starts from that.
 */
#ifndef BL_PROJECT_PROBLEM_INDEX_H
#define BL_PROJECT_PROBLEM_INDEX_H

#include "project/view.h"

typedef struct bl_problem_index bl_problem_index;

typedef struct bl_use {
    const char *pointer;
    const char *target;
} bl_use;

typedef struct bl_indexed_file {
    const char *path;
    const char *kind;        /**< NULL for none. */
    const char *diagnostics; /**< A JSON array, or NULL. */
    const bl_use *uses;
    int use_count;
    bool stops_release; /**< One of its diagnostics does. */
} bl_indexed_file;

/** Sorted by path. They last until the index is closed. */
typedef struct bl_indexed_files {
    const bl_indexed_file **items;
    int count;
} bl_indexed_files;

/** Brings the index up to `at` in the read `db`, and locks it until it is closed. Returns NULL on a failure. */
bl_problem_index *bl_problem_index_open(bl_project_context *projects, bl_db *db, bl_project_state at);
void bl_problem_index_close(bl_problem_index *index);

/** For the head this may be later than the read's own. */
int64_t bl_problem_index_seq(const bl_problem_index *index);

/** The files that have diagnostics. */
bl_indexed_files bl_problem_index_problems(const bl_problem_index *index, bl_arena *arena);

/** The files that depend on a bl_path_key() or a bl_name_key(). NULL finds none. */
bl_indexed_files bl_problem_index_needing(const bl_problem_index *index, const char *key, bl_arena *arena);

/** The files that looked for a file of this path's stem, or have it. Those that use the file are among them. */
bl_indexed_files bl_problem_index_dependents(const bl_problem_index *index, const char *path, bl_arena *arena);

/** NULL for a file that is neither examined nor flagged, such as a picture. */
const bl_indexed_file *bl_problem_index_find(const bl_problem_index *index, const char *path);

/** Empties every index, and removes the saved ones. Call it when history is pruned, since an index can't catch up
 * through deleted commits. */
void bl_problem_indexes_clear(bl_project_context *projects);

/** Call it once no request is running. */
void bl_problem_indexes_free(bl_project_context *projects);

#endif

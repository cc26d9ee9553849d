/** What two branches have changed since the newest commits that both contain. */
#ifndef BL_PROJECT_COMPARISON_H
#define BL_PROJECT_COMPARISON_H

#include "store/branches.h"

/** One path in its three versions. One with no digest is a file that is not there. */
typedef struct bl_compared_file {
    const char *path;
    bl_stored_file base, source, target;
    bool has_no_base; /**< Merges that crossed both changed it, so any difference between the two sides is a clash. */
} bl_compared_file;

typedef struct bl_compared_files {
    bl_compared_file *items;
    int count;
} bl_compared_files;

/**
 * The files that `source` has changed, sorted by path. One of the two must descend from the other. It costs as much as
 * their commits since the fork, however large the project is.
 */
bl_compared_files bl_branches_compare(bl_db *db, bl_arena *arena, bl_point source, bl_point target);

bool bl_stored_files_equal(const bl_stored_file *a, const bl_stored_file *b);

/** How many of them `target` does not have already. */
int bl_compared_count_new(bl_compared_files files);

#endif

/**
 * Branches. Each has an id of the same sort as a project's, and a project's own id is that of its branch `main`. Any
 * call that takes a `project` takes either: files, history and drafts are then the branch's, and what a project has
 * only once (content, locks, releases, captures, members and webhooks) is the project's.
 *
 * A branch numbers its commits on from the one that it was made at, so a seq or a revision means something only
 * together with its branch.
 */
#ifndef BL_STORE_BRANCHES_H
#define BL_STORE_BRANCHES_H

#include "store/store.h"

/** Main, a branch of it, a branch of that, and so on. */
enum { BL_LONGEST_LINEAGE = 8 };

/* lineage.c */

/** One commit of one branch. */
typedef struct bl_point {
    int64_t project, seq;
} bl_point;

typedef struct bl_points {
    bl_point items[BL_LONGEST_LINEAGE];
    int count;
} bl_points;

static inline bl_project_state bl_state_at(bl_point point) {
    return (bl_project_state){point.project, point.seq};
}

/** The id of the project that a branch is in. */
int64_t bl_db_main_of(bl_db *db, int64_t project);

/** `at`, then its parent at the commit that it was made from, and so on to main. */
bl_points bl_db_lineage(bl_db *db, bl_point at);

/** True when `branch` was made from `other`, directly or not. */
bool bl_db_descends_from(bl_db *db, int64_t branch, int64_t other);

/** Visits every path that may differ between two commits of one project, some more than once. */
void bl_db_list_diverged(bl_db *db, bl_point a, bl_point b, void (*visit)(void *context, const char *path),
                         void *context);

/* ancestry.c */

/** The newest commit of `other` that `at` contains, or -1. It knows only of ancestors and descendants. */
int64_t bl_db_newest_contained(bl_db *db, bl_point at, int64_t other);

/** Records that the commit `at` and those after it contain `source`. */
void bl_db_add_ancestry(bl_db *db, bl_point at, bl_point source);

/** The newest commits that both contain. There is more than one only when merges among three branches have crossed. */
bl_points bl_db_merge_bases(bl_db *db, bl_point a, bl_point b);

/** False when pruning has taken some of the files of that commit, or of one that a merge of it would start from. */
bool bl_db_is_whole(bl_db *db, bl_point at);

/* branches.c */

/** `project` is any branch of the project. Letter case counts. */
bool bl_db_find_branch(bl_db *db, const bl_project *project, const char *name, bl_project *branch);

/** False for one that was deleted. */
bool bl_db_read_branch(bl_db *db, int64_t id, bl_project *branch);

/** All but main, by name. */
void bl_db_list_branches(bl_db *db, const bl_project *project, const char *from,
                         bool (*visit)(void *context, const bl_project *branch), void *context);

/** Who made it, or NULL for main. */
const char *bl_db_branch_author(bl_db *db, int64_t id, bl_arena *arena);

/** Returns false when the name is taken, in any letter case. The lineage of `from` must have room for one more. */
bool bl_db_add_branch(bl_db *db, bl_point from, const char *name, const char *author, bl_project *branch);

/** Frees its name, and ends all reads and writes of it. bl_store_purge_branches() frees its space. */
void bl_db_delete_branch(bl_db *db, int64_t id);

/** Removes, in short writes, what is left of deleted branches that no other was made from. */
void bl_store_purge_branches(bl_store *store);

#endif

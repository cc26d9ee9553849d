/**
 * Merging one branch into another that it descends from, or the other way, which is called an update. In both
 * directions the descendant's side of a clash is "mine", and the ancestor's is "theirs".
 */
#ifndef BL_COMMITS_BRANCH_MERGES_H
#define BL_COMMITS_BRANCH_MERGES_H

#include "commits/commit.h"
#include "project/comparison.h"

typedef struct bl_merge_plan {
    bl_point source, target; /**< The two heads. */
    bool is_update;
    int64_t contained;       /**< The newest commit of the source that the target had. */
    bl_compared_files files; /**< One for each of the request's changes. */
} bl_merge_plan;

/**
 * Fills `request`, whose `project` is the target, with a change for each file that `source` has changed, and with the
 * conflicts that its `resolve` and `prefer` leave open. It stores nothing. A failure shows in the request's arena.
 */
bl_merge_plan bl_merge_plan_make(bl_project_context *projects, bl_db *db, int64_t source, bl_commit_request *request);

/** Records the merge; call it in the request's `finish`. BL_COMMIT_STALE means that it must be planned again. */
bl_commit_outcome bl_merge_plan_record(const bl_merge_plan *plan, bl_db *db, bl_commit_request *request);

#endif

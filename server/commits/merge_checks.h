/** What a merge can break among a project's files, though each merged text is sound alone. */
#ifndef BL_COMMITS_MERGE_CHECKS_H
#define BL_COMMITS_MERGE_CHECKS_H

#include "commits/commit.h"

/**
 * `request` holds the merged changes, and `as_sent` the same before the merge. For each change, gives the first fault
 * that its document or side file would have and that neither the writer's version of the project nor the stored one
 * has; or NULL. Returns NULL when out of memory.
 */
const char **bl_merge_check(bl_project_context *projects, bl_db *db, const bl_commit_request *request,
                            const bl_change *as_sent);

#endif

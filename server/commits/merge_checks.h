/** What a merge can break among a project's files, though each merged text is sound alone. */
#ifndef BL_COMMITS_MERGE_CHECKS_H
#define BL_COMMITS_MERGE_CHECKS_H

#include "commits/commit.h"
#include "project/view.h"

/**
 * `request` holds the merged changes, and `as_sent` the same before the merge. For each change, gives the first fault
 * that its document or side file would have and that neither the writer's version of the project nor the stored one
 * has; or NULL. Returns NULL when out of memory.
 */
const char **bl_merge_check(bl_project_context *projects, bl_db *db, const bl_commit_request *request,
                            const bl_change *as_sent);

/** The same for one file, given the project in its three versions. */
const char *bl_merge_check_file(bl_view *merged, bl_view *mine, bl_view *theirs, const char *path);

/** Makes the view show the project as these changes would leave it. */
void bl_view_lay_over(bl_view *view, const bl_change *changes, int count);

/** A text that is the same for a document and its side file. */
const char *bl_pair_key(bl_arena *arena, const char *path);

#endif

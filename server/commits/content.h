/** What a commit refuses in a file of no kind, unless its author confirms it. */
#ifndef BL_COMMITS_CONTENT_H
#define BL_COMMITS_CONTENT_H

#include "commits/commit.h"
#include "project/view.h"

/**
 * Reports an error in `report` when the change would store a secret, or replace a file that can be read by one that
 * can't. `after` is the project as the commit would leave it.
 */
void bl_change_check_content(bl_project_context *projects, bl_view *after, const bl_change *change, bl_json *report);

#endif

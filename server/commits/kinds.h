/** Which kind a commit stores each file as. */
#ifndef BL_COMMITS_KINDS_H
#define BL_COMMITS_KINDS_H

#include "commits/commit.h"
#include "data/documents/kind_table.h"
#include "project/view.h"

/** What the settings in `view` say of the file at `path`. */
bl_ruling bl_view_ruling(bl_view *view, const char *path);

/**
 * The kind to read a change as, or NULL to judge it afresh. Unless the settings say otherwise a file keeps its kind, so
 * that an edit which breaks it is refused and does not just turn it into a file of no kind.
 */
const bl_kind *bl_change_kind(const bl_change *change, bl_ruling ruling);

/** True when `document`, which was read as that kind, says that it is of another. */
bool bl_change_declares_other_kind(const bl_change *change, bl_ruling ruling, const bl_document *document);

/**
 * When `request` changes the settings, appends a change with the same content for each file that they give another
 * kind. `request->changes` is then a new array. `after` is the project as the commit would leave it.
 */
void bl_commit_add_rejudged(bl_project_context *projects, bl_view *after, bl_commit_request *request);

#endif

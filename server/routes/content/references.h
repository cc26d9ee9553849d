/** Which files use which, for the handlers that delete or rename. */
#ifndef BL_ROUTES_CONTENT_REFERENCES_H
#define BL_ROUTES_CONTENT_REFERENCES_H

#include "project/problem_index.h"
#include "routes/request/request.h"

/* references.c */

/** Opens the problem index in the request's read. Returns NULL, having replied, on a failure. */
bl_problem_index *bl_request_problem_index(bl_request *request, bl_project_state at);

/** True when `use` refers to `path` from another file. */
bool bl_use_refers_to(const bl_indexed_file *user, const bl_use *use, const char *path);

/* deletions.c */

/** Adds a path to the commit's `users`. */
void bl_commit_note_user(bl_commit_request *commit, const char *path);
/** BL_COMMITTED, unless the commit would delete a file that one which it leaves alone still uses. */
bl_commit_outcome bl_request_guard_deletions(bl_request *request, bl_commit_request *commit);

#endif

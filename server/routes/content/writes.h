/** What the routes that write share: conditions, the commit, and its replies. */
#ifndef BL_ROUTES_CONTENT_WRITES_H
#define BL_ROUTES_CONTENT_WRITES_H

#include "routes/request/request.h"

const char *bl_etag(bl_request *request, const bl_stored_file *file);
/** True when the header `name` has `*` or this revision's ETag. */
bool bl_request_matches(bl_request *request, const char *name, const bl_stored_file *file);
/** Sets the change's `if_revision` from the request's conditions. Returns false, having replied, when they fail. */
bool bl_request_check_conditions(bl_request *request, bl_change *change, bool needs_if_match);
/** Reads `?resolve=` and `?prefer=`. Returns false, with the commit's `reason` set, when they are malformed. */
bool bl_request_read_choices(bl_request *request, bl_commit_request *commit);

/** Ends the request's read, and commits as its caller. */
bl_commit_outcome bl_request_commit(bl_request *request, bl_commit_request *commit);
void bl_reply_refused_commit(bl_request *request, const bl_commit_request *commit, bl_commit_outcome outcome);
/** Commits one change and replies. `note` is a diagnostic to add, or NULL. */
bl_commit_outcome bl_request_write(bl_request *request, bl_change *change, const bl_json *note);

void bl_reply_committed(bl_request *request, const bl_commit_request *commit);
/** Returns true when it was committed. */
bool bl_request_commit_and_reply(bl_request *request, bl_commit_request *commit);

void bl_lock_write(bl_buffer *out, const char *key, const bl_lock *lock, const bl_identity *caller);

/** Replies with 409 and the lock. Returns false. */
bool bl_reply_locked(bl_request *request, const bl_lock *lock);

#endif

/** The handlers for merges, history, drafts, locks, releases and channels, and what they share. */
#ifndef BL_ROUTES_TEAM_TEAM_H
#define BL_ROUTES_TEAM_TEAM_H

#include "routes/content/content.h"

/* merges.c */
void bl_post_merge(bl_request *request);
void bl_get_diff(bl_request *request);

/* restores.c */
void bl_post_restore(bl_request *request);
/** A field that is a seq or a name, as text; NULL when it is missing. Reports any other value. */
const char *bl_read_state_name(bl_reader *reader, const bl_json_value *value);

/* drafts.c */
void bl_list_drafts(bl_request *request);
void bl_post_draft(bl_request *request);
void bl_get_draft(bl_request *request);
void bl_patch_draft(bl_request *request);
void bl_delete_draft(bl_request *request);
void bl_commit_draft(bl_request *request);

/* locks.c */
void bl_list_locks(bl_request *request);
void bl_put_lock(bl_request *request);
void bl_delete_lock(bl_request *request);
/** Replies with 409 and the lock. Returns false. */
bool bl_reply_locked(bl_request *request, const bl_lock *lock);

/* releases.c */
void bl_list_releases(bl_request *request);
void bl_post_release(bl_request *request);
void bl_get_release(bl_request *request);
void bl_delete_release(bl_request *request);
/** Finds a release by its name or its channel's. Returns false, having replied, when there is none. */
bool bl_request_find_release(bl_request *request, const char *name, bl_release *release);
/** Why `name` can't be a release's or a channel's, or NULL. */
const char *bl_release_name_fault(const char *name);

/* channels.c */
void bl_check_release(bl_request *request);
void bl_list_channels(bl_request *request);
void bl_get_channel(bl_request *request);
void bl_put_channel(bl_request *request);
void bl_delete_channel(bl_request *request);
void bl_list_moves(bl_request *request);
void bl_post_rollback(bl_request *request);

/* bundles.c */
void bl_get_bundle(bl_request *request);

#endif

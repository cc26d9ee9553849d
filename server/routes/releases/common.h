/** What the handlers for releases, channels and bundles share. */
#ifndef BL_ROUTES_RELEASES_COMMON_H
#define BL_ROUTES_RELEASES_COMMON_H

#include "routes/request/request.h"
#include "store/releases.h"

/** Finds a release by its name or its channel's. Returns false, having replied, when there is none. */
bool bl_request_find_release(bl_request *request, const char *name, bl_release *release);
/** Why `name` can't be a release's or a channel's, or NULL. */
const char *bl_release_name_fault(const char *name);

/** Tells the webhooks, in the write `db`, of a channel, a release or both. Returns false, having replied, on a failure.
 */
bool bl_request_report(bl_request *request, bl_db *db, bl_event_type type, const char *action, const char *channel,
                       const char *release, int64_t seq);

#endif

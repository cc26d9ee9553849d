/** The handlers for webhooks, backups and pruning. */
#ifndef BL_ROUTES_ADMINISTRATION_ADMINISTRATION_H
#define BL_ROUTES_ADMINISTRATION_ADMINISTRATION_H

#include "routes/request/request.h"

/* webhooks.c */
void bl_list_webhooks(bl_request *request);
void bl_post_webhook(bl_request *request);
void bl_patch_webhook(bl_request *request);
void bl_delete_webhook(bl_request *request);
void bl_list_deliveries(bl_request *request);
void bl_post_delivery(bl_request *request);
/** Tells the webhooks, in the write `db`, of a channel, a release or both. Returns false, having replied, on a failure.
 */
bool bl_request_report(bl_request *request, bl_db *db, bl_event_type type, const char *action, const char *channel,
                       const char *release, int64_t seq);

/* upkeep.c */
void bl_get_backup(bl_request *request);
void bl_get_integrity(bl_request *request);
void bl_post_prune(bl_request *request);

#endif

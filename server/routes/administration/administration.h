/** The handlers for the audit log, metrics, webhooks, backups and pruning. */
#ifndef BL_ROUTES_ADMINISTRATION_ADMINISTRATION_H
#define BL_ROUTES_ADMINISTRATION_ADMINISTRATION_H

#include "routes/request/request.h"

/* audit.c */
void bl_list_audit(bl_request *request);

/* maintenance.c */
void bl_get_backup(bl_request *request);
void bl_get_integrity(bl_request *request);
void bl_post_prune(bl_request *request);

/* monitoring.c */
void bl_get_metrics(bl_request *request);

/* webhooks.c */
void bl_list_webhooks(bl_request *request);
void bl_post_webhook(bl_request *request);
void bl_patch_webhook(bl_request *request);
void bl_delete_webhook(bl_request *request);
void bl_list_deliveries(bl_request *request);
void bl_post_delivery(bl_request *request);

#endif

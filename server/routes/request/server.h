/** The parts of the daemon that a handler can reach. */
#ifndef BL_ROUTES_REQUEST_SERVER_H
#define BL_ROUTES_REQUEST_SERVER_H

#include "auth/auth.h"
#include "commits/commit.h"
#include "support/budgets.h"

typedef struct bl_server {
    bl_store *store;
    bl_auth auth;
    bl_project_context projects;
    bl_webhooks *webhooks;
    const char *webhook_networks; /**< The private ones that may be called, or NULL. */
    bl_live *live;
    bl_committer committer;
    bl_metrics metrics;
    bl_limits limits;
    bl_caps caps;
    bl_budgets *budgets;
    atomic_int live_count; /**< Of WebSockets. */
    bool has_tls;
    atomic_bool is_stopping;
    atomic_bool is_in_maintenance; /**< A backup, an integrity check or a pruning is under way. */
} bl_server;

#endif

/** The parts of the daemon that requests share. */
#ifndef BL_ROUTES_REQUEST_SERVER_H
#define BL_ROUTES_REQUEST_SERVER_H

#include "auth/auth.h"
#include "data/files/resource.h"
#include "live/live.h"
#include "store/store.h"
#include "support/caps.h"
#include "support/metrics.h"
#include "webhooks/webhooks.h"

#include <pthread.h>
#include <stdatomic.h>

enum { BL_FILE_MUTEXES = 64 };

typedef struct bl_server {
    bl_store *store;
    bl_live *live;
    bl_webhooks *webhooks;
    const char *webhook_networks;       /**< The private ones that may be called, or NULL. */
    struct bl_certificate *certificate; /**< NULL for plain HTTP. */
    bl_metrics metrics;
    bl_auth auth;
    bl_limits limits;
    bl_caps caps;
    atomic_bool is_stopping;
    atomic_bool is_in_maintenance; /**< A backup, an integrity check or a pruning is under way. */
    /** Patches of one file take turns, so that none has to be tried over and over. */
    pthread_mutex_t file_mutexes[BL_FILE_MUTEXES];
    bl_cache cache; /**< Of rigs, clips and the like. */
    struct bl_problem_index *indexes;
    pthread_mutex_t cache_lock; /**< For those two. */
} bl_server;

/** Adds the project "demo" unless it has files already. */
bool bl_demo_add(bl_server *server, bl_store_fault *fault);

#endif

/** What all requests share when they read projects. */
#ifndef BL_PROJECT_CONTEXT_H
#define BL_PROJECT_CONTEXT_H

#include "base/limits.h"
#include "data/files/resource.h"
#include "project/manifests.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct bl_project_context {
    bl_limits limits;
    const atomic_bool *is_stopping;   /**< Once it is set, long work is cancelled. */
    bl_cache cache;                   /**< The asset cache: rigs, clips and the like. */
    struct bl_problem_index *indexes; /**< One for each project that has been asked about, and a few for branches. */
    pthread_mutex_t cache_lock;       /**< Guards `cache`, the list of `indexes` and what follows. */
    uint64_t index_uses;
    const char *folder;             /**< The data folder. */
    atomic_uint_least64_t examined; /**< The files that problem indexes have examined. */
    bl_manifests manifests;
} bl_project_context;

/** `projects` must not move afterwards. */
void bl_project_context_start(bl_project_context *projects, const char *folder, const bl_limits *limits,
                              const atomic_bool *is_stopping);

/** Call it once no request is running. */
void bl_project_context_end(bl_project_context *projects);

#endif

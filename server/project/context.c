#include "project/context.h"

#include "project/problem_index.h"
#include "support/meter.h"

enum { CACHE_BUDGET = 128 << 20 };

static void set_locked(void *lock, bool is_locked) {
    bl_meter_hurry(is_locked);
    (is_locked ? pthread_mutex_lock : pthread_mutex_unlock)(lock);
}

void bl_project_context_start(bl_project_context *projects, const char *folder, const bl_limits *limits,
                              const atomic_bool *is_stopping) {
    *projects = (bl_project_context){*limits,
                                     is_stopping,
                                     {.budget = CACHE_BUDGET, .lock = set_locked, .context = &projects->cache_lock},
                                     .folder = folder};
    bl_manifests_start(&projects->manifests);
    pthread_mutex_init(&projects->cache_lock, NULL);
}

void bl_project_context_end(bl_project_context *projects) {
    bl_problem_indexes_free(projects);
    bl_manifests_end(&projects->manifests);
    bl_cache_clear(&projects->cache);
    pthread_mutex_destroy(&projects->cache_lock);
}

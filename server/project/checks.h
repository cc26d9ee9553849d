/** What stops a release from being promoted: broken references, left-out models and failing recordings. */
#ifndef BL_PROJECT_CHECKS_H
#define BL_PROJECT_CHECKS_H

#include "project/context.h"
#include "store/store.h"
#include "json/json.h"

typedef struct bl_checks {
    bl_buffer diagnostics; /**< A JSON array of the first 1,000. Free it afterwards. */
    int count;
    const char *first; /**< As "path:line:column: message". */
} bl_checks;

bool bl_diagnostic_stops_release(const bl_diagnostic *diagnostic);

/** It may take long, so call it on a worker. A failure shows in `arena`, or when the read ends. */
bl_checks bl_release_check(bl_project_context *projects, bl_db *db, bl_project_state release, bl_arena *arena);

#endif

/** What some changes would do to a project: the problems that they bring, and the recordings that play differently. */
#ifndef BL_PROJECT_REVIEW_H
#define BL_PROJECT_REVIEW_H

#include "project/context.h"
#include "project/versions.h"

typedef struct bl_review {
    bl_buffer problems, recordings; /**< JSON arrays, of the first 1,000 each. */
    /** What would stop a release, and the project did not have before: faults in files, and failing recordings. */
    int fault_count;
    const char *first_fault;
} bl_review;

/** It may take long, so call it on a worker. A failure shows in `arena`, or when the read ends. */
bl_review bl_review_changes(bl_project_context *projects, bl_db *db, bl_project_state before, bl_file_pairs changes,
                            bl_arena *arena);

void bl_review_free(bl_review *review);

#endif

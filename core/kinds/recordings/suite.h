/** Recordings as tests: the same run for a folder, for a project and for a release that is being promoted. */
#ifndef BL_KINDS_RECORDINGS_SUITE_H
#define BL_KINDS_RECORDINGS_SUITE_H

#include "animation/replay/coverage.h"
#include "kinds/recordings/recordings.h"

/** Start from all zero, with the first part set. A lack of memory shows in the arena. */
typedef struct bl_suite {
    bl_arena *arena;
    bl_limits limits;
    bl_cancel cancel;

    int failed_count; /**< With those that could not be run. */
    bool is_cancelled;
    bl_buffer results;
    bl_coverage **graphs;
    int graph_count;
} bl_suite;

typedef enum bl_test_outcome { BL_TEST_PASSED, BL_TEST_FAILED, BL_TEST_ERROR } bl_test_outcome;

typedef struct bl_test_result {
    bl_test_outcome outcome;
    const char *sentence; /**< In the suite's arena. NULL when it passed. */
} bl_test_result;

/** Runs the recording at `path`. `document` was read among its project's files, or is NULL when it could not be. */
bl_test_result bl_suite_run(bl_suite *suite, const char *path, const bl_document *document);

/** The coverage of a valid graph so far, or NULL when out of memory. */
bl_coverage *bl_suite_coverage(bl_suite *suite, const bl_document *graph);

/** Writes `{passed, results, coverage}`. */
void bl_suite_write(const bl_suite *suite, bl_buffer *out);

void bl_suite_free(bl_suite *suite);

#endif

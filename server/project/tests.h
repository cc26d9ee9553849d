/** A project's recordings, run as tests. */
#ifndef BL_PROJECT_TESTS_H
#define BL_PROJECT_TESTS_H

#include "kinds/recordings/suite.h"
#include "project/view.h"

/** Zero means every test, and no capture. */
typedef struct bl_test_choice {
    const char *prefix;
    const char *graph; /**< The path of the graph that they test. */
    bool with_captures;
    /** Hears of each that failed or could not be run. May be NULL. */
    void (*on_failure)(void *context, const char *path, const char *sentence);
    void *context;
    /** Also runs the recordings of this state that are laid over the view. May be NULL. */
    const bl_project_state *laid_over;
    /** A recording is then run only if a file that it depends on has changed, and the suite gets no results of it. */
    bool wants_only_failures;
} bl_test_choice;

/** An empty one, which is cancelled when the server stops. */
bl_suite bl_suite_for(const bl_view *view, bl_project_context *projects);

/** Runs the view's stored recordings, on a worker. End the result with bl_suite_free(). */
bl_suite bl_view_test(bl_view *view, bl_project_context *projects, const bl_test_choice *choice);

#endif

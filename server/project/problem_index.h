/**
 * What is wrong in a project, and what refers to what. A project's survey is kept in memory and brought up to date when
 * it is asked for, by examining just the files that the commits since can have affected. Writes pay nothing for it.
 */
#ifndef BL_PROJECT_PROBLEM_INDEX_H
#define BL_PROJECT_PROBLEM_INDEX_H

#include "project/view.h"

typedef struct bl_survey bl_survey;

typedef struct bl_use {
    const char *pointer;
    const char *target;
} bl_use;

typedef struct bl_finding {
    const char *path;
    const char *kind;        /**< NULL for none. */
    const char *diagnostics; /**< A JSON array, or NULL. */
    const bl_use *uses;
    int use_count;
} bl_finding;

/** Findings, sorted by path. They last until the survey is closed. */
typedef struct bl_findings {
    const bl_finding **items;
    int count;
} bl_findings;

/** The survey at `at`, in the read `db`, for this thread alone until it is closed. Returns NULL on a failure. */
bl_survey *bl_survey_open(bl_server *server, bl_db *db, bl_moment at);
void bl_survey_close(bl_survey *survey);

/** For the head this may be later than the read's own. */
int64_t bl_survey_seq(const bl_survey *survey);

/** The files that have diagnostics. */
bl_findings bl_survey_problems(const bl_survey *survey, bl_arena *arena);

/** The files that looked for a file of this path's stem, or have it. Those that use the file are among them. */
bl_findings bl_survey_dependents(const bl_survey *survey, const char *path, bl_arena *arena);

/** NULL for a file of which there is nothing to say. */
const bl_finding *bl_survey_find(const bl_survey *survey, const char *path);

/** Has every survey made afresh, as it must be once history that it has not caught up with is gone. */
void bl_surveys_forget(bl_server *server);

/** Once no request runs. */
void bl_surveys_free(bl_server *server);

#endif

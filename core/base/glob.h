/** Matching one name against a pattern with `*`, `?` and brackets. */
#ifndef BL_BASE_GLOB_H
#define BL_BASE_GLOB_H

#include <stdbool.h>

/** As fnmatch() on bytes, which is not in standard C. tests/unit/glob.c holds this one to glibc's. */
bool bl_glob_matches(const char *pattern, const char *name, bool ignores_case);

#endif

/** Patterns for paths, in the syntax of .gitignore. */
#ifndef BL_DATA_FILES_PATTERNS_H
#define BL_DATA_FILES_PATTERNS_H

#include "base/memory.h"

#define BL_IGNORE_FILE ".backlotignore"

enum { BL_LARGEST_IGNORE_FILE = 1 << 20 };

typedef struct bl_pattern {
    const char **parts; /**< A pattern for each part of a path, or "**" for any number of parts. */
    int part_count;
    bool is_anchored, is_exception, is_for_folders;
} bl_pattern;

/** Start from all zero. */
typedef struct bl_patterns {
    bl_pattern *items;
    int count;
} bl_patterns;

/** Adds the lines of a file, which may be in any encoding that a document may. */
void bl_patterns_add(bl_arena *arena, bl_patterns *patterns, const char *bytes, size_t size);

/** Adds one line. Returns false when it is no pattern, such as a blank line or a comment. */
bool bl_patterns_add_line(bl_arena *arena, bl_patterns *patterns, const char *line);

/** Adds those for what no project wants, such as editors' scratch files. */
void bl_patterns_add_usual(bl_arena *arena, bl_patterns *patterns);

/** The last pattern that matches the start of `path` that ends with the part `name`, or NULL. */
const bl_pattern *bl_patterns_match(const bl_patterns *patterns, const char *path, const char *name, bool is_folder);

/** True when the file, or a folder above it, is ignored. */
bool bl_patterns_cover(const bl_patterns *patterns, const char *path);

/** The last pattern that matches the file or a folder above it, or NULL. Unlike in git, an exception always counts. */
const bl_pattern *bl_patterns_last(const bl_patterns *patterns, const char *path);

/** True when the pattern ends in a name, with no wildcard. */
bool bl_pattern_is_exact(const bl_pattern *pattern);

#endif

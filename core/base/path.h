/** Paths inside a project: relative, with `/` between their parts. */
#ifndef BL_BASE_PATH_H
#define BL_BASE_PATH_H

#include "base/memory.h"

/** Where the command line keeps what it knows of a folder. No project has a path with such a part. */
#define BL_SYNC_FOLDER ".backlot-sync"

/** A project's settings, at its top. */
#define BL_SETTINGS_PATH "backlot.json"

/** How the name of a JSON Schema usually ends. */
#define BL_SCHEMA_ENDING ".schema.json"

/** What a side file has in place of its owner's extension. */
#define BL_SIDE_ENDING ".backlot.json"

/** Why `path` can't be in a project, as the end of a sentence that starts with the path; or NULL when it can. */
const char *bl_path_fault(const char *path);

/** The part after the last `/`. */
const char *bl_path_name(const char *path);

/** That part without its last extension. Gives "" when out of memory. */
const char *bl_path_stem(bl_arena *arena, const char *path);

/** True for STEM.backlot.json, which holds what Backlot adds to the file beside it. */
bool bl_path_is_side_file(const char *path);

#endif

/** The project that a file on the user's disk is in, for a command that was given only the file. */
#ifndef BL_CLI_SURROUNDINGS_H
#define BL_CLI_SURROUNDINGS_H

#include "data/documents/index.h"
#include "data/files/files.h"

/** It must stay where it is, and lasts as long as its arena. */
typedef struct bl_surroundings {
    bl_arena *arena;
    const char *root; /**< Ends with "/". */
    const char *path; /**< Of the file, from there. */
    bl_source source; /**< It walks the folder only once a file other than the settings is looked for. */
    bl_index index;
    bool is_walked;
} bl_surroundings;

/**
 * The project's top is the nearest folder with settings, or that is synced, or is a git work tree. With none, it is the
 * file's own folder, or `climb` folders above that.
 */
void bl_surroundings_find(bl_surroundings *around, bl_arena *arena, const char *file, int climb);

#endif

/** Finding the files in a folder. */
#ifndef BL_HOSTS_FILES_WALK_H
#define BL_HOSTS_FILES_WALK_H

#include "base/memory.h"
#include "hosts/platform.h"

typedef struct bl_found {
    const char *path;      /**< From the folder that was walked, with `/` between its parts. */
    const char *full_path; /**< For opening it. */
    bl_entry entry;        /**< A symbolic link is not followed. */
    int error;             /**< The errno for what could not be looked at or into; else 0. */
} bl_found;

/**
 * Lists everything beneath `folder`, sorted by path, but for `.git`, BL_SYNC_FOLDER and the folders that could be
 * entered. Returns NULL, with the cause in errno, when `folder` itself can't be read or memory runs out.
 */
const bl_found *bl_folder_walk(bl_arena *arena, const char *folder, int *count);

/** The same, without what `skips` is true of, nor what is beneath that. */
const bl_found *bl_folder_walk_some(bl_arena *arena, const char *folder,
                                    bool (*skips)(void *context, const bl_found *found), void *context, int *count);

#endif

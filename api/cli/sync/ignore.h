/** Which files of a folder are not kept in step: some that no project wants, then .backlotignore in git's syntax. */
#ifndef BL_CLI_SYNC_IGNORE_H
#define BL_CLI_SYNC_IGNORE_H

#include "data/files/patterns.h"
#include "hosts/files/walk.h"

typedef bl_patterns bl_ignore;

/** Adds the lines of a stream just opened, and closes it. A file that is not there has none. False as below. */
bool bl_ignore_add(bl_arena *arena, FILE *stream, bl_ignore *ignore);

/** False, with the cause in errno, when there is an ignore file that can't be read. */
bool bl_ignore_read(bl_arena *arena, const char *folder, bl_ignore *ignore);

/** True when the file, or a folder above it, is ignored. */
bool bl_ignore_covers(const bl_ignore *ignore, const char *path);

/** True for what a walk leaves out, when it has entered the folders above. */
bool bl_ignore_skips(const bl_ignore *ignore, const bl_found *found);

/** bl_folder_walk() without what is ignored. It does list the temporary files of bl_new_file_open(). */
const bl_found *bl_ignore_walk(bl_arena *arena, const char *folder, const bl_ignore *ignore, int *count);

#endif

/** What a pass keeps out of the project: what is ignored, secrets, what only git's rules exclude, and bad names. */
#ifndef BL_CLI_SYNC_SCREENING_H
#define BL_CLI_SYNC_SCREENING_H

#include "cli/sync/sync.h"

typedef struct bl_screening bl_screening;

/** Sets the pass's ignore rules, to those that it is about to pull if it is. Returns NULL when that ends the pass. */
bl_screening *bl_screening_start(bl_sync *sync);

/** Sets aside the files that are not for the project, before any is hashed. */
bool bl_screen_listed_files(bl_screening *screening);

/** Leaves out the changes that must not be sent, once the plan has them. */
bool bl_screen_changes(bl_screening *screening);

#endif

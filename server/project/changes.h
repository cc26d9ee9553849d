/** A commit's changes as JSON, the same in history, in the live stream and in webhooks. */
#ifndef BL_PROJECT_CHANGES_H
#define BL_PROJECT_CHANGES_H

#include "store/store.h"

/** Writes what a commit did to one file. */
void bl_change_write(bl_buffer *out, const bl_stored_file *file);

#endif

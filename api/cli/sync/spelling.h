/**
 * A folder may spell a name otherwise than its project does, in letter case or in how accents are encoded, and neither
 * is made to change. A pass works in the folder's spelling, and the remote translates.
 */
#ifndef BL_CLI_SYNC_SPELLING_H
#define BL_CLI_SYNC_SPELLING_H

#include "cli/sync/sync.h"

/** Sets the remote's spellings, and puts the paths of the manifest and of the bases into the folder's. */
void bl_sync_respell(bl_sync *sync, const bl_found *found, int count);

#endif

/** Reading a project from a folder, with no server. */
#ifndef BACKLOT_FOLDER_H
#define BACKLOT_FOLDER_H

#include <backlot/library.h>

BL_BEGIN_API

/**
 * A library of every document beneath `folder`. Symbolic links are not followed. Look at bl_library_error() for faults
 * in the documents. Returns NULL, with the cause in errno and in `options->error`, when a file can't be read or memory
 * runs out. libbacklot-runtime, which opens no file, lacks this function.
 */
BL_API bl_library *bl_library_load(const char *folder, const bl_library_options *options);

BL_END_API

#endif

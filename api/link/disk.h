/** Whole files in the link's cache folder. All leave the cause of a failure in errno. */
#ifndef BL_LINK_DISK_H
#define BL_LINK_DISK_H

#include "base/buffer.h"

#define BL_CAPTURES_FOLDER "captures"

/** Makes the folders too. A reader sees the old file or the new, never a part. */
bool bl_disk_write(const char *root, const char *path, const bl_buffer *bytes);

/** Appends the file to `out`. */
bool bl_disk_read(const char *root, const char *path, bl_buffer *out);

#endif

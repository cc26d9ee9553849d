/** Reading and writing files. Each function leaves the cause of a failure in errno. */
#ifndef BL_HOSTS_FILES_FILES_H
#define BL_HOSTS_FILES_FILES_H

#include "base/buffer.h"
#include "hosts/platform.h"

/** Appends what is left of `stream`, which may be NULL, and closes it. False when it or `out` failed. */
bool bl_stream_read(FILE *stream, bl_buffer *out);

/** Fills `out` from a file. False when it has fewer bytes than that. */
bool bl_file_read_part(const char *path, size_t offset, size_t size, void *out);

/** The same as the `fetch` of a bl_outside_file whose location is a path. */
bool bl_file_fetch(void *context, const char *path, size_t offset, size_t size, void *out);

/** Makes or replaces `path` inside `root` as a bl_new_file. With `is_durable` it outlasts a power cut. */
bool bl_file_write_beneath(const char *root, const char *path, const void *bytes, size_t size, bool is_durable);

/** Removes the folders that lead from `root` to `path`, as far as they are empty. */
void bl_remove_empty_folders(const char *root, const char *path);

/** Removes a file with a temporary name, unless some process is still writing it. */
void bl_remove_if_abandoned(const char *root, const char *path);

#endif

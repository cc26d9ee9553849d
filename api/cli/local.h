/** Users' files on their own disk, as the commands judge them. */
#ifndef BL_CLI_LOCAL_H
#define BL_CLI_LOCAL_H

#include "base/table.h"
#include "data/documents/document.h"
#include "hosts/hasher.h"

#include <stdio.h>

/**
 * Reads and checks a document. A .json file that doesn't parse has errors, and not just a warning, when it looks like
 * a kind or `is_named` by the user. Returns NULL with the cause in errno.
 */
bl_document *bl_local_read(const char *path, const bl_limits *limits, bool is_named);

/**
 * Reads `document` again among its project's files when it is data or a schema, since alone it is only JSON. It takes
 * `document`, which may be NULL, and `path` is where that was read from.
 */
bl_document *bl_local_check_data(const char *path, bl_document *document);

/** Replaces or makes a file at once, following no symbolic link in its name. False with the cause in errno. */
bool bl_local_write(const char *path, const void *bytes, size_t size);

/** The folder that holds `path`. */
const char *bl_local_folder(bl_arena *arena, const char *path);

/** Hashes what is left of `stream`, which may be NULL, and closes it. False with the cause in errno. */
bool bl_local_hash(FILE *stream, bl_digest *digest);

/** Paths that can stand together on any file system. Start from all zero, with `arena` set in both tables. */
typedef struct bl_path_set {
    bl_table files, folders;
} bl_path_set;

/** Adds `path`, which must outlive the set, and returns NULL; or says why it can't be there, as a sentence. */
const char *bl_path_set_add(bl_path_set *set, const char *path);

#endif

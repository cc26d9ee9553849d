/** The inside of a library, for those who fill one from a folder or from the network. */
#ifndef BL_DATA_LIBRARY_LIBRARY_H
#define BL_DATA_LIBRARY_LIBRARY_H

#include "data/files/source.h"

#include <backlot/library.h>

/** A file that is read only if a document needs it. */
typedef struct bl_outside_file {
    const char *path;
    size_t size;
    const char *location; /**< Is copied, and given to `fetch`. */
    bool (*fetch)(void *context, const char *location, size_t offset, size_t size, void *out);
    void *context; /**< Must last for as long as libraries with this file are changed. */
} bl_outside_file;

/** bl_library_change(), with such files added or replaced too. They are never taken for documents. */
bl_library *bl_library_change_outside(const bl_library *old, const bl_file *files, int count,
                                      const bl_outside_file *outside, int outside_count);

/** Its files, for reading among them a document that it leaves unread. It has no cache. */
bl_source bl_library_source(const bl_library *library);

#endif

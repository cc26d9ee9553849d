/** Files that the build puts into the binary. Each list ends with a NULL path. */
#ifndef BL_SUPPORT_EMBEDDED_H
#define BL_SUPPORT_EMBEDDED_H

#include <stddef.h>

typedef struct bl_embedded_file {
    const char *path;
    const char *bytes; /**< A NUL follows them. */
    size_t size;
} bl_embedded_file;

/** Each sorted by path. */
extern const bl_embedded_file bl_embedded_migrations[], bl_embedded_demo[], bl_embedded_api[], bl_embedded_web[];

#endif

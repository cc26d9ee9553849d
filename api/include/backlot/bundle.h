/** Running on an exported release, with no server. */
#ifndef BACKLOT_BUNDLE_H
#define BACKLOT_BUNDLE_H

#include <backlot/library.h>

BL_BEGIN_API

typedef struct bl_bundle_info {
    char project[80];
    char release[80];
    int64_t seq;
    char fault[640]; /**< For people: why it could not be loaded. */
} bl_bundle_info;

/**
 * A library of the bundle's files, every one of which is first checked against its checksum. Returns NULL for a file
 * that is missing, damaged or of a newer version. `options` and `info` may be NULL. bl_library_change() may read models
 * and clips from `path` again, so leave the file as it is while you use that.
 */
BL_API bl_library *bl_library_load_bundle(const char *path, const bl_library_options *options, bl_bundle_info *info);

BL_END_API

#endif

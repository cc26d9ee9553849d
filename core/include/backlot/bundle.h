/** Running on an exported release, with no server. */
#ifndef BACKLOT_BUNDLE_H
#define BACKLOT_BUNDLE_H

#include <backlot/library.h>

BL_BEGIN_API

typedef struct bl_bundle_info {
    char project[80];
    char release[80];
    int64_t seq;
    BL_RESERVED(16);
} bl_bundle_info;

/**
 * A library of the bundle's files, every one of which is first checked against its checksum. `bytes` must outlive it,
 * and every library that is made from it. Returns NULL, and fills `options->error`, for a bundle that is damaged or of
 * a newer version. `options` and `info` may be NULL.
 */
BL_API bl_library *bl_library_read_bundle(const void *bytes, size_t size, const bl_library_options *options,
                                          bl_bundle_info *info);

/**
 * The same from a file. Its documents and graphs then need it no more, but bl_library_change() and reading a model or
 * another such file do: leave it as it is while you use those. libbacklot-runtime, which opens no file, lacks this
 * function.
 */
BL_API bl_library *bl_library_load_bundle(const char *path, const bl_library_options *options, bl_bundle_info *info);

BL_END_API

#endif

/**
 * A release as one file. docs/releases.md has the format: a header, the files' contents, a JSON index and a trailer.
 * The index comes last so that a bundle is written in one pass.
 */
#ifndef BL_DATA_LIBRARY_BUNDLE_H
#define BL_DATA_LIBRARY_BUNDLE_H

#include "data/library/library.h"
#include "json/json.h"

#include <backlot/bundle.h>

enum { BL_BUNDLE_VERSION = 1, BL_BUNDLE_HEADER_SIZE = 12, BL_BUNDLE_TRAILER_SIZE = 20 };

typedef struct bl_bundled_file {
    const char *path;
    const char *kind; /**< NULL for none. */
    const char *sha256;
    size_t offset, size;
    uint32_t crc;
} bl_bundled_file;

typedef struct bl_bundle_index {
    const char *project, *release;
    int64_t seq;
    bl_bundled_file *files;
    int count;
} bl_bundle_index;

/** The CRC-32 of zip and PNG. Start with 0, and pass the result on to the next part. */
uint32_t bl_crc32(uint32_t crc, const void *bytes, size_t size);

void bl_bundle_write_header(bl_buffer *out);

/** Writes the index and the trailer into an empty buffer. */
void bl_bundle_write_end(bl_buffer *out, const bl_bundle_index *index);

uint32_t bl_bundle_index_crc(const unsigned char trailer[BL_BUNDLE_TRAILER_SIZE]);

/** For both, `bundle` says where the bundle's bytes are, and its `path` is what messages call it. */
bl_status bl_bundle_read_index(const bl_outside_file *bundle, bl_arena *arena, bl_bundle_index *index, bl_error *error);
bl_library *bl_bundle_load(const bl_outside_file *bundle, const bl_library_options *options, bl_bundle_info *info);

#endif

/** Runs the converter, backlot-convert, on one FBX or BVH file. Assimp is only ever loaded in that process. */
#ifndef BL_CONVERT_CONVERT_H
#define BL_CONVERT_CONVERT_H

#include "wire/digest.h"

#include <backlot/base.h>

#define BL_CONVERTER_NAME "backlot-convert"

/** How the JSON of a converted file starts. The source's SHA-256 follows. */
#define BL_STAMP_START "{\"asset\":{\"extras\":{\"backlotSource\":\""

enum {
    BL_STAMP_OFFSET = 20,
    /** How much of a file's start bl_conversion_source() needs. */
    BL_STAMP_END = BL_STAMP_OFFSET + sizeof BL_STAMP_START - 1 + 64,
    /** The converter's exit status when it has printed why it refuses the file. */
    BL_CONVERTER_REFUSED = 3,
};

typedef struct bl_convert_caps {
    int64_t seconds;   /**< Of processor time. */
    int64_t mebibytes; /**< Of memory. */
    size_t file;       /**< The size of the result. */
} bl_convert_caps;

typedef enum bl_convert_outcome {
    BL_CONVERTED,
    BL_CONVERT_REFUSED,    /**< The file is damaged, or over a cap. */
    BL_CONVERT_UNAVAILABLE /**< The converter could not be run. */
} bl_convert_outcome;

typedef struct bl_convert_result {
    bl_convert_outcome outcome;
    char reason[512]; /**< Whole sentences. */
} bl_convert_result;

/**
 * Converts the file that is open as `source`, and writes a .glb file to `out`. Both are at their start. `path` only
 * tells the format. The converter is looked for beside the running program. This blocks.
 */
bl_convert_result bl_convert(const char *path, int source, int out, bl_convert_caps caps);

/** The SHA-256 of the source that a file was converted from, or "" for one that Backlot did not write. */
bl_digest bl_conversion_source(const char start[BL_STAMP_END]);

#endif

/** JSON Patch (RFC 6902) and JSON Merge Patch (RFC 7396), applied to the user's text. */
#ifndef BL_JSON_PATCH_H
#define BL_JSON_PATCH_H

#include "json/json.h"

typedef enum bl_patch_form { BL_JSON_PATCH, BL_MERGE_PATCH } bl_patch_form;

typedef enum bl_patch_result {
    BL_PATCH_APPLIED,
    BL_PATCH_MALFORMED,   /**< It would fit no document. */
    BL_PATCH_NO_TARGET,   /**< A path is not in this document. */
    BL_PATCH_TEST_FAILED, /**< A `test` operation found another value. */
    BL_PATCH_TOO_LARGE,   /**< The result or the work is beyond a limit. */
    BL_PATCH_NO_MEMORY
} bl_patch_result;

/**
 * Appends the patched text of `document` to `out`. Both texts were read without error. A fault is reported in `patch`,
 * and `out` must then be dropped. `limits` may be NULL.
 */
bl_patch_result bl_patch_apply(const bl_json *document, bl_json *patch, bl_patch_form form, const bl_limits *limits,
                               bl_buffer *out);

/** The value that a JSON Pointer leads to from `root`, or NULL. */
const bl_json_value *bl_json_at(bl_arena *arena, const bl_json_value *root, const char *pointer);

#endif

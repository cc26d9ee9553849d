/** What differs between two versions of a file, in words. It knows items again as the merge does. */
#ifndef BL_DATA_MERGE_DIFF_H
#define BL_DATA_MERGE_DIFF_H

#include "data/merge/merge.h"

enum { BL_MOST_DIFFERENCES = 1000 };

typedef struct bl_difference {
    const char *op;      /**< "add", "remove", "change" or "reorder". */
    const char *pointer; /**< Into the newer text, or for "remove" the older. */
    const char *label;
    const char *text; /**< Such as "posture ready: rotationZ 0 → 35". */
    bool is_cosmetic;
    const char *before, *after; /**< As JSON, or NULL. */
} bl_difference;

typedef struct bl_diff {
    const char *summary; /**< Such as "2 changes", "layout only" or "added". */
    bl_difference *differences;
    int count;
    int total; /**< Beyond BL_MOST_DIFFERENCES they are only counted. */
} bl_diff;

/** Uses the path, the kind and the limits of `options`. All that it makes is in `arena`. False when out of memory. */
bool bl_diff_versions(bl_arena *arena, bl_version older, bl_version newer, const bl_merge_options *options,
                      bl_diff *diff);

/** Writes `summary`, `differences` and `differenceCount` into the object that `out` has open. */
void bl_diff_write(bl_buffer *out, const bl_diff *diff);

#endif

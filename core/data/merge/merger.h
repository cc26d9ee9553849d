/** One merge under way. */
#ifndef BL_DATA_MERGE_MERGER_H
#define BL_DATA_MERGE_MERGER_H

#include "data/merge/compare.h"
#include "json/edit.h"

typedef struct bl_merger {
    bl_comparison comparison;
    const bl_merge_options *options;
    bl_merge *merge;
    bl_editor editor; /**< Of `theirs`. */
} bl_merger;

typedef struct bl_three_values {
    bl_value base, mine, theirs;
} bl_three_values;

/** Makes the changes of `mine` in the editor. */
void bl_merger_run(bl_merger *merger, bl_three_values roots);

/**
 * Gives the conflict its id, from its place and the hashes of the two values. Returns the side that the options choose
 * for it. When they choose none, it is listed and the result is BL_NEITHER_SIDE.
 */
bl_side bl_merger_settle(bl_merger *merger, bl_conflict conflict, uint64_t mine, uint64_t theirs);

#endif

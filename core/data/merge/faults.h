/** What can be wrong with a merged text though each side's is sound. */
#ifndef BL_DATA_MERGE_FAULTS_H
#define BL_DATA_MERGE_FAULTS_H

#include "data/merge/compare.h"

/**
 * The first error, or warning of a name that means nothing or two things, that `merged` has and neither side has; or
 * NULL. Either side may be NULL. `arena` gives the allocator, and is told of a failure.
 */
const bl_diagnostic *bl_new_fault(bl_arena *arena, const bl_json *merged, const bl_json *mine, const bl_json *theirs);

/** For a file that can't be checked alone: says which name one side removed and the other uses, or gives NULL. */
const char *bl_new_dangling_name(const bl_comparison *comparison, const bl_json_value *merged,
                                 const bl_json_value *mine, const bl_json_value *theirs);

/**
 * A move within a tree is a deletion and an addition, and so meets no clash when the other side deletes that item or
 * moves it elsewhere. Says which item that is, or gives NULL.
 */
const char *bl_contested_move(const bl_comparison *comparison, const bl_json_value *base, const bl_json_value *mine,
                              const bl_json_value *theirs);

#endif

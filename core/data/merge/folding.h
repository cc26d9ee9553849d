/**
 * A diff treats a list of numbers as one value, yet each number of it would take forty times its text once read. So a
 * long list is read as two numbers, a hash of the rest, which take up the same span of the text.
 */
#ifndef BL_DATA_MERGE_FOLDING_H
#define BL_DATA_MERGE_FOLDING_H

#include "data/merge/merge.h"

/** Gives `version` itself when it has no long list of numbers, and else a folded copy of the same size in `arena`. */
bl_version bl_version_fold(bl_arena *arena, bl_version version);

#endif

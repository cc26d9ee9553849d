/** What the names of joints say: their words, their side, and which names of two rigs are the same. */
#ifndef BL_ANIMATION_RIG_NAMES_H
#define BL_ANIMATION_RIG_NAMES_H

#include "animation/rig/rig.h"

/**
 * A name's words in lower case, each with a space before and after, and without its namespace or side. Numbers are
 * words. "rig:LeftUpLeg", "l_up_leg" and "UpLeg.L" all give " up leg " and BL_LEFT. Gives "" when out of memory.
 */
const char *bl_name_words(bl_arena *arena, const char *name, bl_body_side *side);

/** The name with left for right, such as "hand.R" for "hand.L". One with no side gives itself. */
const char *bl_name_opposite(bl_arena *arena, const char *name);

/**
 * For each joint of `from`, the joint of `to` with its name, or -1. Failing the very name, it is the one that differs
 * only by a prefix, a numeric suffix or letter case. No joint is given twice. Returns NULL when out of memory.
 */
int *bl_names_match(bl_arena *arena, const bl_rig *from, const bl_rig *to);

#endif

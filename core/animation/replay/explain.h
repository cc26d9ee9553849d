/** Why a condition has the value that it has. */
#ifndef BL_ANIMATION_REPLAY_EXPLAIN_H
#define BL_ANIMATION_REPLAY_EXPLAIN_H

#include "animation/animator/animator.h"

/** What a condition saw when it was evaluated. */
typedef struct bl_sight {
    const bl_animator *animator;
    const double *values;
    bl_facts facts;
} bl_sight;

static inline bool bl_holds_in(const bl_expression *condition, const bl_sight *sight) {
    return bl_expression_value(condition, sight->values, &sight->facts) != 0;
}

/** As in "`speed > 2` was false because `speed` was 1.5", with no full stop. The condition is not empty. */
const char *bl_explain(const bl_expression *condition, const bl_sight *sight, bl_arena *scratch);

/** Writes `{text, value, terms: [{text, start, end, value, decisive}]}`, or nothing for an empty condition. */
void bl_write_explained(bl_buffer *out, const char *key, const bl_expression *condition, const bl_sight *sight,
                        bl_arena *scratch);

/** A number to four decimals, unless it is smaller than those show. */
const char *bl_spell_number(bl_arena *scratch, double value);
const char *bl_spell_exactly(bl_arena *scratch, double value);

#endif

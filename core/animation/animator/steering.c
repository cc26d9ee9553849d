/* What an expression can ask about the nodes that play. */
#include "animation/animator/node.h"

static uint64_t own_windows(const bl_playing *playing, bool with_closed) {
    return playing->windows | (with_closed ? playing->closed_windows : 0);
}

static uint64_t current_windows(const bl_playing *playing, bool with_closed) {
    uint64_t windows = own_windows(playing, with_closed);
    for (const bl_playing *child = playing->first; child; child = bl_next_current(playing->node->type, child))
        windows |= current_windows(child, with_closed);
    return windows;
}

bl_facts bl_facts_of(const bl_animator *animator, const bl_playing *playing, bool is_for_condition) {
    const bl_playing *state = playing && playing->node->type->has_states ? playing->first : playing;
    if (!state)
        return (bl_facts){.curves = animator->curves};
    return (bl_facts){bl_phase_of(bl_clock_of(state)->phase), state->age,
                      animator->graph->windows.count ? current_windows(playing, is_for_condition) : 0,
                      animator->curves};
}

double bl_evaluate(const bl_animator *animator, const bl_expression *expression, const bl_playing *playing,
                   bool is_condition) {
    bl_facts facts = bl_facts_of(animator, expression->is_probing ? playing : NULL, is_condition);
    return bl_expression_value(expression, animator->values, &facts);
}

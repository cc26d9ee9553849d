/* What an expression can ask about the nodes that play. */
#include "animation/animator/node.h"

typedef struct probe {
    bl_probe base;
    const bl_animator *animator;
    const bl_playing *playing;
} probe;

static double answer(const bl_probe *base, const bl_instruction *instruction) {
    const bl_playing *playing = ((const probe *)base)->playing;
    const bl_playing *state = playing && playing->node->type->has_states ? playing->first : playing;
    if (!state)
        return 0;
    return instruction->opcode == BL_OP_PHASE ? bl_phase_of(bl_clock_of(state)->phase) : state->age;
}

double bl_evaluate(const bl_animator *animator, const bl_expression *expression, const double *inputs,
                   const bl_playing *playing) {
    probe asked = {{answer}, animator, playing};
    return bl_expression_value(expression, inputs, &asked.base);
}

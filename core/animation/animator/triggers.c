/* What becomes of a press: a switch uses it, or a state keeps it for an exit time. */
#include "animation/animator/animator.h"

/** The input that an instruction reads if that is a trigger that is true; else -1. */
static int press_at(const bl_animator *animator, const bl_expression *condition, int index) {
    const bl_instruction *instruction = &condition->code[index];
    return instruction->opcode == BL_OP_INPUT && animator->graph->inputs[instruction->input].type == BL_INPUT_TRIGGER &&
                   animator->values[instruction->input] != 0
               ? instruction->input
               : -1;
}

static bool reads(const bl_animator *animator, const bl_expression *condition, bool must_be_unused) {
    for (int i = 0; condition->reads_trigger && i < condition->count; i++) {
        int input = press_at(animator, condition, i);
        if (input >= 0 && !(must_be_unused && animator->presses[input].use))
            return true;
    }
    return false;
}

bool bl_reads_press(const bl_animator *animator, const bl_expression *condition) {
    return reads(animator, condition, false);
}

bool bl_reads_unused_press(const bl_animator *animator, const bl_expression *condition) {
    return reads(animator, condition, true);
}

void bl_use_presses(bl_animator *animator, const bl_expression *condition) {
    for (int i = 0; condition->reads_trigger && i < condition->count; i++) {
        int input = press_at(animator, condition, i);
        if (input < 0 || animator->presses[input].use)
            continue;
        animator->presses[input].wait = 0;
        animator->presses[input].use = animator->entering ? BL_USED : BL_USED_AT_START;
        if (animator->graph->feeds[input].expression)
            bl_use_presses(animator, animator->graph->feeds[input].expression);
    }
}

void bl_note_presses(const bl_animator *animator, bl_playing *state, bool is_entering) {
    for (int i = 0; i < state->node->awaited_count; i++) {
        int input = state->node->awaited[i].input;
        bl_press_use use = animator->presses[input].use;
        if (animator->values[input] != 0 && use != BL_USED_AT_START && !(is_entering && use))
            state->presses |= (uint64_t)1 << i;
    }
}

uint64_t bl_presses_for(const bl_node *state, const bl_transition *transition) {
    uint64_t bits = 0;
    for (int i = 0; i < state->awaited_count; i++)
        bits |= (uint64_t)(&state->transitions[state->awaited[i].transition] == transition) << i;
    return bits;
}

uint64_t bl_recall_presses(const bl_node *state, uint64_t presses, double *values, double value) {
    uint64_t changed = 0;
    for (int i = 0; presses && i < state->awaited_count; i++) {
        if (presses >> i & 1 && values[state->awaited[i].input] != value) {
            values[state->awaited[i].input] = value;
            changed |= (uint64_t)1 << i;
        }
    }
    return changed;
}

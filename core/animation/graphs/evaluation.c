/* Running a compiled expression. */
#include "animation/graphs/expression.h"

#include "base/maths.h"

#include <math.h>

static double apply(bl_opcode opcode, double a, double b) {
    switch (opcode) {
    case BL_OP_MIN:
        return b < a ? b : a;
    case BL_OP_MAX:
        return b > a ? b : a;
    case BL_OP_MULTIPLY:
        return a * b;
    case BL_OP_DIVIDE:
        return a / b;
    case BL_OP_ADD:
        return a + b;
    case BL_OP_SUBTRACT:
        return a - b;
    case BL_OP_LESS:
        return a < b;
    case BL_OP_AT_MOST:
        return a <= b;
    case BL_OP_GREATER:
        return a > b;
    case BL_OP_AT_LEAST:
        return a >= b;
    case BL_OP_EQUAL:
        return a == b;
    case BL_OP_UNEQUAL:
        return a != b;
    case BL_OP_AND:
        return a != 0 && b != 0;
    default:
        return a != 0 || b != 0;
    }
}

static double fact(const bl_instruction *instruction, const bl_facts *facts) {
    switch (instruction->opcode) {
    case BL_OP_PHASE:
        return facts->phase;
    case BL_OP_TIME:
        return facts->time;
    case BL_OP_DURING:
        return instruction->input >= 0 && facts->windows >> instruction->input & 1;
    default:
        return instruction->input >= 0 && facts->curves ? facts->curves[instruction->input] : 0;
    }
}

double bl_expression_value(const bl_expression *expression, const double *inputs, const bl_facts *facts) {
    double below[BL_MOST_OPERANDS + 1], top = 1;
    int depth = 0;
    /* The compiler has checked that each instruction finds its operands, which the analyzer can't know. */
    // NOLINTBEGIN(clang-analyzer-core.*)
    for (int i = 0; i < expression->count; i++) {
        const bl_instruction *instruction = &expression->code[i];
        switch (instruction->opcode) {
        case BL_OP_VALUE:
        case BL_OP_INPUT:
            below[depth++] = top;
            top = instruction->opcode == BL_OP_INPUT ? inputs[instruction->input] : instruction->value;
            break;
        case BL_OP_PHASE:
        case BL_OP_TIME:
        case BL_OP_DURING:
        case BL_OP_CURVE:
            below[depth++] = top;
            top = fact(instruction, facts);
            break;
        case BL_OP_ABS:
            top = fabs(top);
            break;
        case BL_OP_CLAMP:
            depth -= 2;
            top = apply(BL_OP_MIN, apply(BL_OP_MAX, below[depth], below[depth + 1]), top);
            break;
        case BL_OP_NEGATE:
            top = -top;
            break;
        case BL_OP_NOT:
            top = top == 0;
            break;
        case BL_OP_SIN:
            top = bl_sin(top);
            break;
        case BL_OP_COS:
            top = bl_cos(top);
            break;
        case BL_OP_NEAR:
            depth -= 2;
            top = fabs(below[depth] - below[depth + 1]) <= top;
            break;
        default:
            top = apply(instruction->opcode, below[--depth], top);
        }
    }
    // NOLINTEND(clang-analyzer-core.*)
    return top;
}

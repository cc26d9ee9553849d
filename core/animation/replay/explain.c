#include "animation/replay/explain.h"

#include "json/writer.h"

#include <math.h>
#include <string.h>

/** What one instruction gave. */
typedef struct term {
    double value;
    int first;        /**< The first instruction of its operands, or itself. */
    bool is_truth;    /**< As against a number. */
    bool is_decisive; /**< The condition's value rests on it. */
    bool is_compared;
} term;

static bool is_comparison(bl_opcode opcode) {
    return (opcode >= BL_OP_LESS && opcode <= BL_OP_UNEQUAL) || opcode == BL_OP_NEAR;
}

static const char *text_of(const bl_expression *condition, int index, bl_arena *scratch) {
    bl_span span = condition->spans[index];
    return bl_arena_print(scratch, "%.*s", (int)(span.end - span.start), condition->text + span.start);
}

/** True for an input, a constant, or a call such as phase(): anything with no operands but a literal. */
static bool is_named(const bl_expression *condition, int index) {
    return bl_operand_count(condition->code[index].opcode) == 0 && !condition->spans[index].is_literal;
}

/** An `and` that is false rests on its false side alone, and an `or` that is true on its true side. */
static void mark_decisive(const bl_expression *condition, term *terms) {
    terms[condition->count - 1].is_decisive = true;
    for (int i = condition->count - 1; i >= 0; i--) {
        bl_opcode opcode = condition->code[i].opcode;
        for (int left = bl_operand_count(opcode), at = i - 1; left > 0; left--, at = terms[at].first - 1) {
            bool is_outvoted = (opcode == BL_OP_AND || opcode == BL_OP_OR) && terms[at].value != terms[i].value;
            terms[at].is_decisive = terms[i].is_decisive && !is_outvoted;
            terms[at].is_compared = is_comparison(opcode);
        }
    }
}

/** Each value comes from the evaluator that the animator uses, one instruction at a time. NULL when out of memory. */
static term *evaluate(const bl_expression *condition, const bl_sight *sight, bl_arena *scratch) {
    term *terms = bl_arena_take(scratch, (size_t)condition->count, sizeof *terms);
    for (int i = 0; terms && i < condition->count; i++) {
        bl_instruction code[4];
        bl_opcode opcode = condition->code[i].opcode;
        int count = bl_operand_count(opcode);
        code[count] = condition->code[i];
        terms[i].first = i;
        for (int k = count - 1; k >= 0; k--) {
            const term *operand = &terms[terms[i].first - 1];
            code[k] = (bl_instruction){BL_OP_VALUE, 0, operand->value};
            terms[i].first = operand->first;
        }
        terms[i].value = bl_expression_value(&(bl_expression){code, count + 1}, sight->values, &sight->facts);
        terms[i].is_truth = condition->spans[i].is_truth;
    }
    if (terms)
        mark_decisive(condition, terms);
    return terms;
}

static double rounded(double value) {
    return fabs(value) >= 0.001 && fabs(value) < 1e9 ? round(value * 1e4) / 1e4 : value;
}

const char *bl_spell_exactly(bl_arena *scratch, double value) {
    bl_buffer digits = {.allocator = scratch->allocator};
    bl_write_number(&digits, NULL, value);
    scratch->failed |= digits.failed;
    const char *text = bl_arena_print(scratch, "%s", bl_buffer_text(&digits));
    bl_buffer_free(&digits);
    return text;
}

const char *bl_spell_number(bl_arena *scratch, double value) {
    return bl_spell_exactly(scratch, rounded(value));
}

/** False when rounding would make the sentence untrue, as in "`x >= 2` was false because `x` was 2". */
static bool may_round(const bl_expression *condition, const bl_sight *sight, bl_arena *scratch) {
    const bl_graph *graph = sight->animator->graph;
    double *values = bl_arena_take(scratch, (size_t)graph->value_count, sizeof *values), curves[BL_MOST_SIGNALS];
    for (int i = 0; values && i < graph->value_count; i++)
        values[i] = rounded(sight->values[i]);
    for (int i = 0; i < graph->curves.count; i++)
        curves[i] = rounded(sight->facts.curves[i]);
    bl_sight rough = {sight->animator,
                      values,
                      {rounded(sight->facts.phase), rounded(sight->facts.time), sight->facts.windows, curves}};
    return values && bl_holds_in(condition, &rough) == bl_holds_in(condition, sight);
}

static const char *spell_cause(const char *name, const bl_instruction *instruction, const term *cause, bool rounds,
                               const bl_animator *animator, bl_arena *scratch) {
    double value = cause->value;
    if (cause->is_truth)
        return bl_arena_print(scratch, "`%s` was %s", name, value != 0 ? "true" : "false");
    const char *text = bl_arena_print(
        scratch, "`%s` was %s", name,
        bl_spell_exactly(scratch, rounds && instruction->opcode != BL_OP_VALUE ? rounded(value) : value));
    if (instruction->opcode == BL_OP_INPUT && rounded(animator->wanted[instruction->input]) != rounded(value))
        return bl_arena_print(scratch, "%s (damped, on its way to %s)", text,
                              bl_spell_number(scratch, animator->wanted[instruction->input]));
    return text;
}

const char *bl_explain(const bl_expression *condition, const bl_sight *sight, bl_arena *scratch) {
    const term *terms = evaluate(condition, sight, scratch);
    if (!terms)
        return "";
    bool rounds = may_round(condition, sight, scratch);
    bl_table named = {.arena = scratch};
    const char *causes = "", *last = NULL;
    for (int i = 0; condition->count > 1 && i < condition->count; i++) {
        const char *name = terms[i].is_decisive && is_named(condition, i) ? text_of(condition, i, scratch) : NULL;
        if (!name || bl_table_claim(&named, name, name))
            continue;
        causes = last ? bl_arena_print(scratch, "%s%s%s", causes, *causes ? ", " : "", last) : causes;
        last = spell_cause(name, &condition->code[i], &terms[i], rounds, sight->animator, scratch);
    }
    return bl_arena_print(scratch, "`%s` was %s%s%s%s%s", condition->text,
                          terms[condition->count - 1].value != 0 ? "true" : "false", last ? " because " : "", causes,
                          *causes ? " and " : "", last ? last : "");
}

void bl_write_explained(bl_buffer *out, const char *key, const bl_expression *condition, const bl_sight *sight,
                        bl_arena *scratch) {
    const term *terms = condition->count ? evaluate(condition, sight, scratch) : NULL;
    if (!terms)
        return;
    bl_write_object(out, key);
    bl_write_text(out, "text", condition->text);
    bl_write_flag(out, "value", terms[condition->count - 1].value != 0);
    bl_write_array(out, "terms");
    for (int i = 0; i < condition->count; i++) {
        bl_opcode opcode = condition->code[i].opcode;
        bool is_shown =
            bl_operand_count(opcode) == 0 ? is_named(condition, i) : terms[i].is_compared || is_comparison(opcode);
        if (!is_shown)
            continue;
        bl_write_object(out, NULL);
        bl_write_text(out, "text", text_of(condition, i, scratch));
        bl_write_integer(out, "start", (int64_t)bl_utf8_count(condition->text, condition->spans[i].start));
        bl_write_integer(out, "end", (int64_t)bl_utf8_count(condition->text, condition->spans[i].end));
        if (terms[i].is_truth)
            bl_write_flag(out, "value", terms[i].value != 0);
        else
            bl_write_number(out, "value", terms[i].value);
        bl_write_flag(out, "decisive", terms[i].is_decisive);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_object_end(out);
}
